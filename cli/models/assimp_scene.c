// Walks assimp's tree of nodes. Each node with meshes is a part.
//
// assimp cuts a mesh into one for each material, so a node's meshes are joined again, and nodes with the same
// meshes share the result. What it drops it only logs, so its log is watched.
#include "models/readers.h"

#include "formats/name_set.h"
#include "models/assimp_files.h"
#include "models/assimp_formats.h"
#include "models/child_process.h"
#include "models/load.h"
#include "models/mesh_draft.h"
#include "models/references.h"
#include "models/vector.h"
#include "shell/memory.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE_BYTES = 300 };

// How many steps of float a model, and each part, must be across where it lies.
enum { LEAST_MODEL_STEPS = 8192, LEAST_PART_STEPS = 64 };

typedef struct message {
    char text[MAX_MESSAGE_BYTES];
} message;

typedef struct import {
    const struct aiScene *source;
    model *scene;
    name_set mesh_lists; // The bytes of each node's list of meshes; its number is that of the joined mesh.
    bool *is_used;       // For each of assimp's meshes.
    assimp_format format;
    name_set node_names; // For bones.
    placement *node_places;
    size_t node_capacity;
    size_t loss_count;
    message first_loss;
    bool keeps_uvs;
} import;

// One line, free of control characters, as it may quote the file.
static message tidy_message(const char *text) {
    message tidy = {{0}};
    for (size_t size = 0; text[size] && text[size] != '\n' && size + 1 < sizeof tidy.text; size++)
        tidy.text[size] = (char)((unsigned char)text[size] < ' ' ? '?' : text[size]);
    return tidy;
}

static bool has_any(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strstr(text, *words))
            return true;
    return false;
}

// A line is such as "Warn,  T0: Some faces had out-of-range indices. Those faces were dropped."
static void watch_log(const char *line, char *context) {
    static const char *const LOSSES[] = {"dropp",
                                         "kipping",
                                         "ailed to",
                                         "out of range",
                                         "out-of-range",
                                         "overflow",
                                         "nable to resolve",
                                         "nable to load",
                                         "unrecognized geometry",
                                         "handler for modifier",
                                         "not supported",
                                         "Unsupported node",
                                         "Not enough",
                                         "Unsupported RotationMode",
                                         "Unresolved reference",
                                         NULL};
    // The numbers are Blender's for an armature, a lattice and a speaker.
    static const char *const NO_SURFACE[] = {
        "aterial",        "exture",    "nimation", "VMAP", "color", "UV",
        "pivot subchunk", "ThumbNail", "MD5ANIM",  "ight", "amera", "layer element",
        "shader",         "`25`",      "`22`",     "`12`", NULL};
    import *job = (import *)(void *)context;
    const char *text = strstr(line, ": ");
    if (!text || (*line != 'W' && *line != 'E') || !has_any(text, LOSSES) || has_any(text, NO_SURFACE))
        return;
    if (job->loss_count++ == 0)
        job->first_loss = tidy_message(text + 2);
}

static void append_uv(mesh_draft *draft, const struct aiMesh *mesh, unsigned vertex) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    draft_set_uv(draft, uvs ? (float[]){uvs[vertex].x, uvs[vertex].y} : (float[]){NAN, NAN});
}

static placement placement_of(const struct aiMatrix4x4 *m) {
    return (placement){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// The sum of the weighted places that a vertex's bones give it.
typedef struct blend {
    placement sum;
    double weight;
} blend;

static bool blend_bones(import *job, const struct aiMesh *mesh, blend *blends, place where) {
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        size_t count = job->node_names.count;
        size_t node = name_set_add(&job->node_names, (text_span){bone->mName.data, strlen(bone->mName.data)});
        if (node == count)
            return report_error_at(where, "assimp finds no node for the bone %s; " ASSIMP_WAY_OUT,
                                   quote(bone->mName.data).text);
        placement unbind = placement_of(&bone->mOffsetMatrix),
                  posed = place_within(&job->node_places[node], &unbind);
        for (const struct aiVertexWeight *next = bone->mWeights;
             next && next < bone->mWeights + bone->mNumWeights; next++) {
            if (next->mVertexId >= mesh->mNumVertices)
                return report_error_at(where, "a bone moves a vertex that its mesh does not have");
            add_weighted_placement(&blends[next->mVertexId].sum, next->mWeight, &posed);
            blends[next->mVertexId].weight += next->mWeight;
        }
    }
    return true;
}

// With `unskinned`, which is for those that have no bones, they go to their places in the scene.
static bool append_vertices(import *job, mesh_draft *draft, const struct aiMesh *mesh,
                            const placement *unskinned, place where) {
    blend *blends = allocate(unskinned ? mesh->mNumVertices : 0, sizeof *blends);
    bool succeeded = !unskinned || blend_bones(job, mesh, blends, where);
    for (unsigned i = 0; succeeded && i < mesh->mNumVertices; i++) {
        vector given = {{mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z}}, placed = given;
        if (unskinned) {
            place_point(blends[i].weight > 0 ? &blends[i].sum : unskinned, given.at, placed.at);
            placed = divide(placed, blends[i].weight);
        }
        succeeded = draft_add_vertex(draft, placed.at, where);
    }
    free(blends);
    return succeeded;
}

static bool append_mesh(import *job, mesh_draft *draft, const struct aiMesh *mesh, const placement *unskinned,
                        place where) {
    size_t first = draft->vertex_count;
    if (!append_vertices(job, draft, mesh, unskinned, where))
        return false;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices < 3) // A point or a line.
            continue;
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (!draft_add_checked_corner(draft, (double)first + face->mIndices[corner], draft->vertex_count,
                                          where))
                return false;
            if (job->keeps_uvs)
                append_uv(draft, mesh, face->mIndices[corner]);
        }
        if (!draft_end_face(draft, where))
            return false;
    }
    return true;
}

static bool join_meshes(import *job, const struct aiNode *node, const placement *unskinned) {
    char label[1024];
    snprintf(label, sizeof label, "%s, part %zu", job->scene->file, job->scene->part_count);
    place where = {.file = label};
    mesh_draft draft = {0};
    bool succeeded = true;
    for (unsigned i = 0; succeeded && i < node->mNumMeshes; i++)
        succeeded = append_mesh(job, &draft, job->source->mMeshes[node->mMeshes[i]], unskinned, where);
    succeeded = succeeded && draft_finish_mesh(&draft, job->scene);
    draft_release(&draft);
    return succeeded;
}

static bool add_part(import *job, const struct aiNode *node, const placement *where) {
    bool is_skinned = false;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= job->source->mNumMeshes)
            return report_error_at((place){.file = job->scene->file}, "there is no mesh %u",
                                   node->mMeshes[i]);
        job->is_used[node->mMeshes[i]] = true;
        is_skinned |= job->format.has_bones && job->source->mMeshes[node->mMeshes[i]]->mNumBones > 0;
    }
    char own_key[sizeof(size_t) + 1] = {0}; // No list of meshes has this size.
    memcpy(own_key, &job->scene->part_count, sizeof(size_t));
    text_span list = {(const char *)node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes};
    size_t mesh = name_set_add(&job->mesh_lists, is_skinned ? (text_span){own_key, sizeof own_key} : list);
    if (mesh == job->scene->mesh_count && !join_meshes(job, node, is_skinned ? where : NULL))
        return false;
    const char *name =
        *node->mName.data ? node->mName.data : job->source->mMeshes[node->mMeshes[0]]->mName.data;
    model_add_part(job->scene, (text_span){name, strlen(name)}, mesh, is_skinned ? &IN_PLACE : where);
    return true;
}

// A quarter turn comes out of assimp's float arithmetic a few roundings off, which would tilt level faces.
static void square_up(placement *where) {
    const double noise = 3 * FLT_EPSILON;
    for (int column = 0; column < 3; column++) {
        double axis[3] = {where->rows[0][column], where->rows[1][column], where->rows[2][column]};
        double size = largest_magnitude(axis);
        int zero_count = 0;
        for (int row = 0; row < 3; row++)
            zero_count += fabs(axis[row]) <= noise * size;
        for (int row = 0; zero_count == 2 && row < 3; row++)
            where->rows[row][column] =
                fabs(axis[row]) < size ? 0 : copysign(fabs(size - 1) <= noise ? 1 : size, axis[row]);
    }
}

static placement local_placement(const struct aiNode *node) {
    placement local = placement_of(&node->mTransformation);
    square_up(&local);
    return local;
}

static bool note_place(import *job, const struct aiNode *node, const placement *where) {
    size_t count = job->node_names.count;
    job->node_places = reserve(job->node_places, &job->node_capacity, count + 1, sizeof *where);
    job->node_places[count] = *where;
    name_set_add(&job->node_names, (text_span){node->mName.data, strlen(node->mName.data)});
    return true;
}

static bool add_any_part(import *job, const struct aiNode *node, const placement *where) {
    return node->mNumMeshes == 0 || add_part(job, node, where);
}

typedef bool node_visitor(import *job, const struct aiNode *node, const placement *where);

static bool visit_nodes(import *job, const struct aiNode *node, const placement *where, node_visitor *visit) {
    if (!visit(job, node, where))
        return false;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!node->mChildren[i]) // Some importers leave gaps in the tree.
            continue;
        placement local = local_placement(node->mChildren[i]), inner = place_within(where, &local);
        if (!visit_nodes(job, node->mChildren[i], &inner, visit))
            return false;
    }
    return true;
}

static bool add_all_nodes(import *job) {
    const struct aiScene *source = job->source;
    job->is_used = allocate(source->mNumMeshes, sizeof *job->is_used);
    if (!visit_nodes(job, source->mRootNode, &job->format.root, note_place) ||
        !visit_nodes(job, source->mRootNode, &job->format.root, add_any_part))
        return false;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (!job->is_used[i] && source->mMeshes[i]->mNumFaces > 0)
            return report_error_at((place){.file = job->scene->file},
                                   "assimp finds no place for mesh %u of its %u; " ASSIMP_WAY_OUT, i,
                                   source->mNumMeshes);
    return true;
}

// A name may be a URI.
static bool protect_textures(const import *job) {
    bool succeeded = true;
    for (unsigned i = 0; i < job->source->mNumMaterials; i++) {
        const struct aiMaterial *material = job->source->mMaterials[i];
        for (unsigned k = 0; succeeded && material && k < material->mNumProperties; k++) {
            const struct aiMaterialProperty *property = material->mProperties[k];
            if (property->mType != aiPTI_String || strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) != 0)
                continue;
            const char *name = property->mData + sizeof(uint32_t); // After its length.
            char *plain = unescape_uri(name + (strncmp(name, "file://", 7) == 0 ? 7 : 0));
            succeeded =
                protect_reference(job->scene, name) && protect_reference(job->scene, plain) &&
                (strncmp(name, "//", 2) != 0 || protect_reference(job->scene, name + 2)); // Blender's way.
            free(plain);
        }
    }
    return succeeded;
}

static const struct aiScene *run_importer(assimp_files *files, import *job) {
    struct aiLogStream log = {watch_log, (char *)job};
    aiAttachLogStream(&log);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_MD3_LOAD_SHADERS, 0);
    const struct aiScene *source = aiImportFileExWithProperties(files->name, 0, &files->system, settings);
    aiReleasePropertyStore(settings);
    aiDetachAllLogStreams();
    return source;
}

static bool check_steps(const model *parts, double least_steps) {
    exact_box bounds = model_bounds(parts);
    if (model_triangle_count(parts) == 0 && model_vertex_count(parts) <= 1)
        return true;
    double step = ldexp(FLT_EPSILON, ilogb(fmax(farthest_coordinate(&bounds), DBL_MIN)));
    return longest_side(&bounds) >= least_steps * step || step < FLT_MIN ||
           report_error_at((place){.file = parts->file},
                           "precision would be lost: assimp reads this format as float, which has steps of "
                           "%.2g this far from the origin; "
                           "move the model near the origin, or " ASSIMP_WAY_OUT,
                           step);
}

static bool check_precision(const import *job) {
    if (job->format.stores_floats || !check_steps(job->scene, LEAST_MODEL_STEPS))
        return job->format.stores_floats;
    for (size_t i = 0; i < job->scene->part_count; i++) {
        model part = model_of_part(job->scene, i);
        if (least_stretch(&part.parts->where) > 0 && !check_steps(&part, LEAST_PART_STEPS))
            return false;
    }
    return true;
}

static bool convert(import *job, text_span bytes) {
    place where = {.file = job->scene->file};
    if (!job->source && strstr(aiGetErrorString(), "No suitable reader"))
        return report_error_at(where,
                               "this is no model of a known format, such as OBJ, STL, PLY, OFF or glTF; "
                               "if it is, name the format with --format");
    if (!job->source)
        return report_error_at(where, "assimp cannot read it: %s", tidy_message(aiGetErrorString()).text);
    if (!job->source->mRootNode)
        return true;
    job->format.root = local_placement(job->source->mRootNode);
    if (!describe_assimp_format(job->source, bytes, where, &job->format))
        return false;
    job->scene->frame = job->format.frame;
    if (job->loss_count > 0)
        return report_error_at(where, "assimp cannot read all of it: %s; " ASSIMP_WAY_OUT,
                               quote(job->first_loss.text).text);
    return protect_textures(job) && add_all_nodes(job) && model_check_placements(job->scene) &&
           check_precision(job);
}

// The process ends with this, so it frees nothing. Some importers crash when they do.
static bool import_scene(model_file *file, model *scene) {
    static import job;
    static assimp_files files;
    job = (import){.scene = scene, .keeps_uvs = file->keeps_uvs};
    assimp_files_start(&files, file, scene);
    job.source = run_importer(&files, &job);
    return !files.has_failed && convert(&job, files.bytes);
}

bool read_with_assimp(model_file *file, model *scene) {
    return read_in_child_process("assimp", import_scene, file, scene);
}
