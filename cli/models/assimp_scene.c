// Walks assimp's tree of nodes. Each node with meshes is a part.
//
// assimp cuts a mesh into one for each material, so a node's meshes are joined again, and nodes with the same
// meshes share the result. What it drops it only logs, so its log is watched.
#include "models/assimp_scene.h"

#include "formats/name_set.h"
#include "models/format.h"
#include "models/mesh_draft.h"
#include "models/vector.h"
#include "shell/memory.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_MESSAGE_BYTES = 300 };

// assimp calls a file in memory by this name.
static const char MEMORY_FILE_NAME[] = "$$$___magic___$$$";

typedef struct message {
    char text[MAX_MESSAGE_BYTES];
} message;

typedef struct import {
    const struct aiScene *source;
    model *scene;
    name_set mesh_lists; // The bytes of each node's list of meshes; its number is that of the joined mesh.
    bool *is_used;       // For each of assimp's meshes.
    size_t loss_count;
    message first_loss;
    bool has_bad_indices, keeps_uvs;
} import;

// One line, free of control characters, as it may quote the file.
static message tidy_message(const char *text) {
    message tidy = {{0}};
    for (size_t size = 0; *text && *text != '\n' && size + 1 < sizeof tidy.text; size++) {
        bool is_name = strncmp(text, MEMORY_FILE_NAME, strlen(MEMORY_FILE_NAME)) == 0;
        tidy.text[size] = (char)(is_name ? '*' : (unsigned char)*text < ' ' ? '?' : *text);
        text += is_name ? strlen(MEMORY_FILE_NAME) : 1;
    }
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
    static const char *const LOSSES[] = {"dropp",        "kipping",      "ailed to",
                                         "out of range", "out-of-range", NULL};
    static const char *const NO_SURFACE[] = {"aterial",     "exture", "nimation", "LINES",
                                             "IfcPolyline", "VMAP",   NULL};
    import *job = (import *)(void *)context;
    const char *text = strstr(line, ": ");
    if (!text || (*line != 'W' && *line != 'E') || !has_any(text, LOSSES) || has_any(text, NO_SURFACE))
        return;
    job->has_bad_indices |= strstr(text, "out-of-range indices") != NULL;
    if (job->loss_count++ == 0)
        job->first_loss = tidy_message(text + 2);
}

static void append_uv(mesh_draft *draft, const struct aiMesh *mesh, unsigned vertex) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    draft_set_uv(draft, uvs ? (float[]){uvs[vertex].x, uvs[vertex].y} : (float[]){NAN, NAN});
}

static bool append_mesh(mesh_draft *draft, const struct aiMesh *mesh, bool keeps_uvs, place where) {
    size_t first = draft->vertex_count;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D vertex = mesh->mVertices[i];
        if (!draft_add_vertex(draft, (double[]){vertex.x, vertex.y, vertex.z}, where))
            return false;
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices < 3) // A point or a line.
            continue;
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (!draft_add_checked_corner(draft, (double)first + face->mIndices[corner], draft->vertex_count,
                                          where))
                return false;
            if (keeps_uvs)
                append_uv(draft, mesh, face->mIndices[corner]);
        }
        if (!draft_end_face(draft, where))
            return false;
    }
    return true;
}

static bool join_meshes(const import *job, const struct aiNode *node) {
    char label[1024];
    snprintf(label, sizeof label, "%s, part %zu", job->scene->file, job->scene->part_count);
    place where = {.file = label};
    mesh_draft draft = {0};
    bool succeeded = true;
    for (unsigned i = 0; succeeded && i < node->mNumMeshes; i++)
        succeeded = node->mMeshes[i] < job->source->mNumMeshes
                        ? append_mesh(&draft, job->source->mMeshes[node->mMeshes[i]], job->keeps_uvs, where)
                        : report_error_at(where, "there is no mesh %u", node->mMeshes[i]);
    succeeded = succeeded && draft_finish_mesh(&draft, job->scene);
    draft_release(&draft);
    return succeeded;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// assimp makes up names: "IfcMappedItem" for the shape of an element above it, "nodes[7]" and "meshes[7]" for
// what has none in glTF, and "NAME-0" for the first piece of a glTF mesh.
static text_span name_of_node(const import *job, const struct aiNode *node) {
    const char *name = node->mName.data, *mesh_name = job->source->mMeshes[node->mMeshes[0]]->mName.data;
    for (const struct aiNode *above = node->mParent; above && strcmp(name, "IfcMappedItem") == 0;
         above = above->mParent)
        name = above->mName.data;
    size_t size = strlen(mesh_name);
    if (starts_with(name, "nodes[") && size > 0 && !starts_with(mesh_name, "meshes[")) {
        bool is_piece = node->mNumMeshes > 1 && size > 2 && strcmp(mesh_name + size - 2, "-0") == 0;
        return (text_span){mesh_name, is_piece ? size - 2 : size};
    }
    return *name && !strstr(name, MEMORY_FILE_NAME) ? (text_span){name, strlen(name)}
                                                    : (text_span){mesh_name, size};
}

static bool add_part(import *job, const struct aiNode *node, const placement *where) {
    size_t mesh = name_set_add(
        &job->mesh_lists, (text_span){(const char *)node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes});
    if (mesh == job->scene->mesh_count && !join_meshes(job, node))
        return false;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        job->is_used[node->mMeshes[i]] = true;
    model_add_part(job->scene, name_of_node(job, node), mesh, where);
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

static placement place_node(const placement *outer, const struct aiMatrix4x4 *m) {
    placement inner = {
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
    square_up(&inner);
    return place_within(outer, &inner);
}

static bool add_node(import *job, const struct aiNode *node, const placement *parent) {
    if (!node) // Some importers leave gaps in the tree.
        return true;
    placement where = place_node(parent, &node->mTransformation);
    if (node->mNumMeshes > 0 && !add_part(job, node, &where))
        return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(job, node->mChildren[i], &where))
            return false;
    return true;
}

static bool add_all_nodes(import *job) {
    job->is_used = allocate(job->source->mNumMeshes, sizeof *job->is_used);
    bool succeeded = add_node(job, job->source->mRootNode, &IN_PLACE);
    unsigned unused_count = 0;
    for (unsigned i = 0; i < job->source->mNumMeshes; i++)
        unused_count += !job->is_used[i];
    free(job->is_used);
    if (succeeded && unused_count > 0)
        report_warning_at((place){.file = job->scene->file},
                          "no node places %u of the %u meshes, so they are left out", unused_count,
                          job->source->mNumMeshes);
    return succeeded;
}

// Some importers need the real name, to find a file's companions. NULL if the bytes or the format are not
// what assimp would find under it.
static const char *find_name_on_disk(const char *path, text_span bytes, const char *format) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    struct stat facts;
    bool is_same = stat(name, &facts) == 0 && (uint64_t)facts.st_size == bytes.size;
    return is_same && strcmp(model_format_of_path(name).name, format) == 0 ? name : NULL;
}

static const struct aiScene *run_importer(const model_file *file, import *job) {
    text_span bytes = skip_byte_order_mark(file->bytes);
    const char *name = find_name_on_disk(job->scene->file, bytes, file->format);
    struct aiLogStream log = {watch_log, (char *)job};
    aiAttachLogStream(&log);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *source = name ? aiImportFileExWithProperties(name, 0, NULL, settings)
                                        : aiImportFileFromMemoryWithProperties(
                                              bytes.text, (unsigned)bytes.size, 0, file->format, settings);
    aiReleasePropertyStore(settings);
    aiDetachAllLogStreams();
    return source;
}

static bool convert(import *job) {
    place where = {.file = job->scene->file};
    if (job->has_bad_indices)
        return report_error_at(where, "some faces use vertices that their mesh does not have");
    if (!job->source && strstr(aiGetErrorString(), "No suitable reader"))
        return report_error_at(where,
                               "this is no model of a known format, such as OBJ, STL, PLY, OFF or glTF; "
                               "if it is, name the format with --format");
    if (!job->source)
        return report_error_at(where, "assimp cannot read it: %s", tidy_message(aiGetErrorString()).text);
    if (job->loss_count > 0)
        report_warning_at(where,
                          "the surface may be incomplete; assimp had trouble %zu time%s, first with: %s",
                          job->loss_count, plural(job->loss_count), job->first_loss.text);
    return add_all_nodes(job);
}

bool import_assimp_scene(const model_file *file, model *scene) {
import job = {.scene = scene, .keeps_uvs = file->keeps_uvs };
    job.source = run_importer(file, &job);
    bool succeeded = convert(&job);
    name_set_release(&job.mesh_lists);
    aiReleaseImport(job.source);
    return succeeded;
}
