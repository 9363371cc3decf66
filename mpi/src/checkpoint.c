// Writes and reads a checkpoint through MPI-IO. docs/formats.md has its bytes.
//
// The file is a header and one record for each body, and says nothing of ranks. Each rank writes its own run
// of records, and reads an equal share. The pairs are not saved: loading finds them again.
#include "domain.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The header's words.
enum {
    MAGIC,
    VERSION,
    KIND,
    DIMENSIONS,
    BODY_COUNT,
    PAYLOAD_SIZE,
    PERIODIC_AXES,
    VECTORS,
    ORIGIN = VECTORS + 9,
    RECORD_SUM = ORIGIN + 3,
    HEADER_HASH,
    HEADER_WORDS
};

enum { WORD = 8, HEADER_SIZE = HEADER_WORDS * WORD, FORMAT_VERSION = 1 };

// How much is written or read at a time. It holds at least one record.
enum { CHUNK_SIZE = 4 * VCN_MPI_MAX_ITEM_SIZE };

static const unsigned char magic[WORD] = {'V', 'C', 'N', 'R', 'A', 'N', 'K', 'S'};

// One rank's run of records, and the arrays that they come from or go to.
typedef struct run {
    rank_team *team;
    const char *path;
    MPI_File file;
    bool are_particles;
    size_t payload_size;
    uint64_t first;
    size_t count;
    uint64_t *ids;
    void *shapes;
    vcn_body_options *options;
    unsigned char *chunk;
} run;

static unsigned char *put_word(unsigned char *bytes, uint64_t word) {
    for (int i = 0; i < WORD; i++)
        bytes[i] = (unsigned char)(word >> 8 * i);
    return bytes + WORD;
}

static uint64_t word_at(const unsigned char *bytes, size_t index) {
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++)
        word |= (uint64_t)bytes[index * WORD + (size_t)i] << 8 * i;
    return word;
}

static uint64_t hash_words(uint64_t seed, const unsigned char *bytes, size_t size) {
    uint64_t hash = mix(0, seed);
    for (size_t i = 0; i < size / WORD; i++)
        hash = mix(hash, word_at(bytes, i));
    return hash;
}

static size_t body_words(const run *work) {
    return work->are_particles ? 5 : 7;
}

static size_t record_size(const run *work) {
    return (body_words(work) + (work->payload_size + WORD - 1) / WORD) * WORD;
}

static void encode_body(const run *work, size_t index, unsigned char *record) {
    uint64_t words[7] = {work->ids[index]};
    if (work->are_particles) {
        memcpy(words + 1, (const particle *)work->shapes + index, sizeof(particle));
    } else {
        uint32_t bits[6];
        memcpy(bits, (const vcn_box *)work->shapes + index, sizeof bits);
        for (size_t i = 0; i < 3; i++)
            words[1 + i] = bits[2 * i] | (uint64_t)bits[2 * i + 1] << 32;
        vcn_body_options options = work->options ? work->options[index] : (vcn_body_options){0};
        words[4] = options.group | (uint64_t)options.is_static << 32;
        words[5] = options.layers;
        words[6] = options.ignored_layers;
    }
    for (size_t i = 0; i < body_words(work); i++)
        record = put_word(record, words[i]);
}

static void decode_body(const run *work, size_t index, const unsigned char *record) {
    uint64_t words[7] = {0};
    for (size_t i = 0; i < body_words(work); i++)
        words[i] = word_at(record, i);
    work->ids[index] = words[0];
    if (work->are_particles) {
        memcpy((particle *)work->shapes + index, words + 1, sizeof(particle));
        return;
    }
    uint32_t bits[6];
    for (size_t i = 0; i < 6; i++)
        bits[i] = (uint32_t)(words[1 + i / 2] >> i % 2 * 32);
    memcpy((vcn_box *)work->shapes + index, bits, sizeof bits);
    work->options[index] = (vcn_body_options){.is_static = words[4] >> 32 != 0,
                                              .group = (uint32_t)words[4],
                                              .layers = words[5],
                                              .ignored_layers = words[6]};
}

static bool check_file(const run *work, int code, const char *verb) {
    if (code == MPI_SUCCESS)
        return true;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, cause, &length);
    return vcni_mpi_fail(work->team, VCN_ERROR_FILE, 0, "Cannot %s '%.100s': %s.", verb, work->path, cause);
}

// A full disk may show only as a short count.
static bool transfer(const run *work, bool writes, uint64_t offset, unsigned char *bytes, size_t size) {
    MPI_Status status;
    int code = writes ? MPI_File_write_at(work->file, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &status)
                      : MPI_File_read_at(work->file, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &status);
    int done = 0;
    if (code == MPI_SUCCESS && (MPI_Get_count(&status, MPI_BYTE, &done) != MPI_SUCCESS || done != (int)size))
        code = MPI_ERR_IO;
    return check_file(work, code, writes ? "write" : "read");
}

static bool open_file(run *work, int mode) {
    int code = MPI_File_open(work->team->communicator, work->path, mode, MPI_INFO_NULL, &work->file);
    if (check_file(work, code, "open"))
        MPI_File_set_errhandler(work->file, MPI_ERRORS_RETURN);
    return vcni_mpi_agree(work->team);
}

static size_t records_in_chunk(const run *work, size_t done) {
    size_t most = CHUNK_SIZE / record_size(work);
    return work->count - done < most ? work->count - done : most;
}

// The hashes of the records are added up, so that any split among ranks gives the same.
static uint64_t sum_over_ranks(const run *work, uint64_t sum) {
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, work->team->communicator);
    return sum;
}

static uint64_t write_records(const run *work, const void *payload) {
    size_t size = record_size(work);
    uint64_t sum = 0;
    for (size_t done = 0; done < work->count && is_sound(work->team);) {
        size_t count = records_in_chunk(work, done);
        memset(work->chunk, 0, count * size);
        for (size_t i = done; i < done + count; i++) {
            unsigned char *record = work->chunk + (i - done) * size;
            encode_body(work, i, record);
            if (work->payload_size > 0)
                memcpy(record + body_words(work) * WORD, item_at(payload, work->payload_size, i),
                       work->payload_size);
            sum += hash_words(work->first + i, record, size);
        }
        transfer(work, true, HEADER_SIZE + (work->first + done) * size, work->chunk, count * size);
        done += count;
    }
    return sum_over_ranks(work, sum);
}

static uint64_t read_records(const run *work, unsigned char *payload) {
    size_t size = record_size(work);
    uint64_t sum = 0;
    for (size_t done = 0; done < work->count && is_sound(work->team);) {
        size_t count = records_in_chunk(work, done);
        if (!transfer(work, false, HEADER_SIZE + (work->first + done) * size, work->chunk, count * size))
            break;
        for (const unsigned char *record = work->chunk; count-- > 0; done++, record += size) {
            decode_body(work, done, record);
            memcpy(payload + done * work->payload_size, record + body_words(work) * WORD, work->payload_size);
            sum += hash_words(work->first + done, record, size);
        }
    }
    return sum_over_ranks(work, sum);
}

static void write_header(const vcn_mpi_domain *domain, const run *work, uint64_t record_sum) {
    const vcn_cell *cell = &domain->layout.frame.cell;
    uint64_t words[HEADER_WORDS] = {[MAGIC] = word_at(magic, 0),
                                    [VERSION] = FORMAT_VERSION,
                                    [KIND] = domain->options.kind,
                                    [DIMENSIONS] = domain->options.dimensions,
                                    [BODY_COUNT] = domain->layout.world_count,
                                    [PAYLOAD_SIZE] = work->payload_size,
                                    [RECORD_SUM] = record_sum};
    for (int axis = 0; axis < 3; axis++)
        words[PERIODIC_AXES] |= (uint64_t)cell->is_periodic[axis] << axis;
    memcpy(words + VECTORS, cell->vectors, sizeof cell->vectors);
    memcpy(words + ORIGIN, cell->origin, sizeof cell->origin);
    unsigned char header[HEADER_SIZE];
    for (size_t i = 0; i < HEADER_HASH; i++)
        put_word(header + i * WORD, words[i]);
    put_word(header + HEADER_HASH * WORD, hash_words(0, header, HEADER_HASH * WORD));
    transfer(work, true, 0, header, sizeof header);
}

static bool agree_on_path(rank_team *team, call name, const char *path, size_t payload_size) {
    if (!path || !*path)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The path is NULL or empty.");
    uint64_t fingerprint = mix(vcni_mpi_fingerprint(name, path, path ? strlen(path) : 0), payload_size);
    return vcni_mpi_agree_on(team, fingerprint, "another path or payload_size", NULL) && path;
}

static void save(vcn_mpi_domain *domain, const char *path, const void *payload, size_t payload_size) {
    rank_team *team = &domain->team;
    const local_layout *layout = &domain->layout;
    vcni_mpi_check_payload(team, payload, layout->owned_count, payload_size);
    size_t draft_size = (path ? strlen(path) : 0) + sizeof ".part";
    char *draft = vcni_mpi_allocate(team, &team->scratch, draft_size, 1);
    run work = {.team = team,
                .path = draft,
                .are_particles = domain->options.kind == VCN_MPI_PARTICLES,
                .payload_size = payload_size,
                .count = layout->owned_count,
                .ids = layout->ids,
                .shapes = layout->shapes,
                .options = layout->options,
                .chunk = vcni_mpi_allocate(team, &team->scratch, CHUNK_SIZE, 1)};
    if (!agree_on_path(team, CALL_SAVE, path, payload_size))
        return;
    snprintf(draft, draft_size, "%s.part", path);
    MPI_Scan(&(uint64_t){work.count}, &work.first, 1, MPI_UINT64_T, MPI_SUM, team->communicator);
    work.first -= work.count;
    if (!open_file(&work, MPI_MODE_WRONLY | MPI_MODE_CREATE))
        return;
    // A longer draft may be left from a run that was stopped.
    check_file(&work, MPI_File_set_size(work.file, 0), "write");
    if (vcni_mpi_agree(team)) {
        uint64_t record_sum = write_records(&work, payload);
        if (team->rank == 0)
            write_header(domain, &work, record_sum);
        check_file(&work, MPI_File_sync(work.file), "write");
    }
    check_file(&work, MPI_File_close(&work.file), "write");
    if (vcni_mpi_agree(team) && team->rank == 0 && rename(draft, path) != 0)
        vcni_mpi_fail(team, VCN_ERROR_FILE, 0, "Cannot replace '%.100s' with the new checkpoint.", path);
    if (!is_sound(team) && team->rank == 0)
        (void)remove(draft);
    vcni_mpi_agree(team);
}

vcn_status vcn_mpi_domain_save(vcn_mpi_domain *domain, const char *path, const void *payload,
                               size_t payload_size, vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    vcni_mpi_begin(&domain->team);
    save(domain, path, payload, payload_size);
    return vcni_mpi_end(&domain->team, error);
}

static bool refuse_file(const run *work, const char *cause) {
    return vcni_mpi_fail(work->team, VCN_ERROR_FORMAT, 0, "'%.100s' %s.", work->path, cause);
}

// Also chooses this rank's run.
static bool read_header(const vcn_mpi_domain_options *options, run *work, uint64_t words[HEADER_WORDS]) {
    MPI_Offset file_size = 0;
    unsigned char header[HEADER_SIZE] = {0};
    if (!check_file(work, MPI_File_get_size(work->file, &file_size), "read") ||
        (file_size >= HEADER_SIZE && !transfer(work, false, 0, header, sizeof header)))
        return false;
    for (size_t i = 0; i < HEADER_WORDS; i++)
        words[i] = word_at(header, i);
    if (words[MAGIC] != word_at(magic, 0))
        return refuse_file(work, "is no checkpoint of a domain");
    if (words[VERSION] > FORMAT_VERSION)
        return refuse_file(work, "is from a later version");
    if (words[HEADER_HASH] != hash_words(0, header, HEADER_HASH * WORD) || words[VERSION] == 0 ||
        words[PAYLOAD_SIZE] > VCN_MPI_MAX_ITEM_SIZE)
        return refuse_file(work, "has a damaged header");
    if (words[KIND] != options->kind || words[DIMENSIONS] != options->dimensions)
        return refuse_file(work, "has another kind or other dimensions than the options");
    work->payload_size = (size_t)words[PAYLOAD_SIZE];
    uint64_t total = words[BODY_COUNT];
    uint64_t content_size = (uint64_t)file_size - HEADER_SIZE;
    if (content_size / record_size(work) != total || content_size % record_size(work) != 0)
        return refuse_file(work, "is not as long as its header says");
    uint64_t rank = (uint64_t)work->team->rank;
    uint64_t share = total / (uint64_t)work->team->size;
    uint64_t rest = total % (uint64_t)work->team->size;
    if (share + (rank < rest) > VCN_MPI_MAX_BODIES)
        return vcni_mpi_fail(work->team, VCN_ERROR_LIMIT, 0,
                             "The checkpoint has %" PRIu64 " bodies, and a rank holds at most %d.", total,
                             VCN_MPI_MAX_BODIES);
    work->first = rank * share + (rank < rest ? rank : rest);
    work->count = (size_t)(share + (rank < rest));
    return true;
}

// Leaves what this rank read in `memory`.
static bool read_file(vcn_mpi_domain *domain, const char *path, arena *memory, vcn_mpi_share *read) {
    rank_team *team = &domain->team;
    run work = {.team = team, .path = path, .are_particles = domain->options.kind == VCN_MPI_PARTICLES};
    if (!agree_on_path(team, CALL_LOAD, path, 0) || !open_file(&work, MPI_MODE_RDONLY))
        return false;
    uint64_t words[HEADER_WORDS] = {0};
    read_header(&domain->options, &work, words);
    work.chunk = vcni_mpi_allocate(team, memory, CHUNK_SIZE, 1);
    work.ids = vcni_mpi_allocate(team, memory, work.count, sizeof *work.ids);
    work.shapes = vcni_mpi_allocate(team, memory, work.count, shape_size(&domain->options));
    work.options = vcni_mpi_allocate(team, memory, work.are_particles ? 0 : work.count, sizeof *work.options);
    unsigned char *payload = vcni_mpi_allocate(team, memory, work.count, work.payload_size);
    vcn_cell *cell = vcni_mpi_allocate_zeros(team, memory, 1, sizeof *cell);
    uint64_t record_sum = read_records(&work, payload);
    check_file(&work, MPI_File_close(&work.file), "read");
    if (!vcni_mpi_agree(team))
        return false;
    if (record_sum != words[RECORD_SUM])
        refuse_file(&work, "has damaged records");
    for (int axis = 0; axis < 3; axis++)
        cell->is_periodic[axis] = words[PERIODIC_AXES] >> axis & 1;
    memcpy(cell->vectors, words + VECTORS, sizeof cell->vectors);
    memcpy(cell->origin, words + ORIGIN, sizeof cell->origin);
    *read = (vcn_mpi_share){.bodies = vcni_mpi_packed_bodies(&domain->options, work.count, work.ids,
                                                             work.shapes, work.options, cell),
                            .payload = payload,
                            .payload_size = work.payload_size};
    return vcni_mpi_agree(team);
}

static void load(vcn_mpi_domain *domain, const char *path, vcn_mpi_share *share) {
    rank_team *team = &domain->team;
    // What was read stands in for the last share, which the migration frees.
    if (!read_file(domain, path, &domain->share, share))
        return;
    vcn_mpi_migration migration = {.payload = share->payload, .payload_size = share->payload_size};
    if (vcni_mpi_migrate(domain, &share->bodies, &migration, share) &&
        vcni_mpi_update(domain, &share->bodies))
        domain->layout.began_count = 0;
    else if (team->fault.status != VCN_ERROR_MEMORY && team->fault.status != VCN_ERROR_LIMIT)
        team->fault.status = VCN_ERROR_FORMAT; // No domain would have saved these bodies.
}

vcn_status vcn_mpi_domain_load(MPI_Comm communicator, const char *path, const vcn_mpi_domain_options *options,
                               vcn_mpi_domain **domain, vcn_mpi_share *share, vcn_error *error) {
    vcn_status status = vcn_mpi_domain_create(communicator, options, domain, error);
    if (status != VCN_OK)
        return status;
    rank_team *team = &(*domain)->team;
    vcni_mpi_begin(team);
    vcn_mpi_share unused;
    if (!share)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The place for the share is NULL.");
    load(*domain, path, share ? share : &unused);
    status = vcni_mpi_end(team, error);
    if (status != VCN_OK) {
        vcn_mpi_domain_destroy(*domain);
        *domain = NULL;
    }
    return status;
}
