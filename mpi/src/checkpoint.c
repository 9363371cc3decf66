// Writes and reads a checkpoint. docs/formats.md has its bytes.
//
// The file is a header, the caller's state and one record for each body, and says nothing of ranks. Each rank
// writes its own run of records, and reads an equal share. The pairs are not saved: loading finds them again.
#include "domain.h"

#include "file.h"
#include "regions.h"

#include <inttypes.h>
#include <string.h>

// The header's words.
enum {
    MAGIC,
    VERSION,
    KIND,
    DIMENSIONS,
    BODY_COUNT,
    PAYLOAD_SIZE,
    STATE_SIZE,
    HAS_EXTRAS,
    PERIODIC_AXES,
    VECTORS,
    ORIGIN = VECTORS + 9,
    STATE_HASH = ORIGIN + 3,
    RECORD_SUM,
    HEADER_HASH,
    HEADER_WORDS
};

enum { WORD = 8, HEADER_SIZE = HEADER_WORDS * WORD, FORMAT_VERSION = 1 };

// How much is written or read at a time. It holds at least one record, or the state.
enum { CHUNK_SIZE = 4 * VCN_MPI_MAX_ITEM_SIZE };

static const unsigned char magic[WORD] = {'V', 'C', 'N', 'R', 'A', 'N', 'K', 'S'};

// The file, and one rank's run of records in it.
typedef struct run {
    rank_team *team;
    shared_file file;
    uint64_t header[HEADER_WORDS];
    uint64_t first;
    size_t count;
    unsigned char *chunk;
} run;

// Where the records are read to.
typedef struct arrays {
    uint64_t *ids;
    void *shapes;
    vcn_body_options *options;
    unsigned char *payload;
} arrays;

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

static size_t whole_words(uint64_t size) {
    return (size_t)(size + WORD - 1) / WORD * WORD;
}

static size_t body_size(const run *work) {
    return work->header[KIND] == VCN_MPI_PARTICLES ? 5 * WORD : 7 * WORD;
}

static size_t record_size(const run *work) {
    return body_size(work) + whole_words(work->header[PAYLOAD_SIZE]);
}

static uint64_t record_offset(const run *work, uint64_t position) {
    return HEADER_SIZE + whole_words(work->header[STATE_SIZE]) + position * record_size(work);
}

static size_t records_in_chunk(const run *work, size_t done) {
    size_t most = CHUNK_SIZE / record_size(work);
    return work->count - done < most ? work->count - done : most;
}

static uint64_t sum_over_ranks(const run *work, uint64_t sum) {
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, work->team->communicator);
    return sum;
}

static uint64_t check_path(rank_team *team, call name, const char *path) {
    if (!path || !*path)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The path is NULL or empty.");
    return vcni_mpi_fingerprint(name, path, path ? strlen(path) : 0);
}

static void encode_body(const run *work, const body_input *input, size_t index, unsigned char *record) {
    uint64_t words[7] = {id_at(input, index)};
    if (input->are_particles) {
        particle each = particle_at(input, index);
        memcpy(words + 1, &each, sizeof each);
    } else {
        uint32_t bits[6];
        memcpy(bits, box_at(input, index), sizeof bits);
        for (size_t i = 0; i < 3; i++)
            words[1 + i] = bits[2 * i] | (uint64_t)bits[2 * i + 1] << 32;
        vcn_body_options options = options_at(input, index);
        words[4] = options.group | (uint64_t)options.is_static << 32;
        words[5] = options.layers;
        words[6] = options.ignored_layers;
    }
    for (size_t i = 0; i < body_size(work) / WORD; i++)
        record = put_word(record, words[i]);
}

// The hashes of the records are added up, so that any split among ranks gives the same.
static void write_records(run *work, const body_input *input, const void *payload) {
    size_t size = record_size(work);
    size_t payload_size = (size_t)work->header[PAYLOAD_SIZE];
    uint64_t sum = 0;
    for (size_t done = 0; done < work->count && is_sound(work->team);) {
        size_t count = records_in_chunk(work, done);
        memset(work->chunk, 0, count * size);
        for (size_t i = done; i < done + count; i++) {
            unsigned char *record = work->chunk + (i - done) * size;
            encode_body(work, input, i, record);
            if (payload_size > 0)
                memcpy(record + body_size(work), item_at(payload, payload_size, i), payload_size);
            sum += hash_words(work->first + i, record, size);
        }
        vcni_mpi_write(&work->file, record_offset(work, work->first + done), work->chunk, count * size);
        done += count;
    }
    work->header[RECORD_SUM] = sum_over_ranks(work, sum);
}

static void write_header(run *work, const vcn_cell *cell, const void *state) {
    uint64_t *words = work->header;
    size_t size = whole_words(words[STATE_SIZE]);
    unsigned char *bytes = memset(work->chunk, 0, HEADER_SIZE + size);
    if (size > 0 && state)
        memcpy(bytes + HEADER_SIZE, state, (size_t)words[STATE_SIZE]);
    words[STATE_HASH] = hash_words(0, bytes + HEADER_SIZE, size);
    for (int axis = 0; axis < 3; axis++)
        words[PERIODIC_AXES] |= (uint64_t)cell->is_periodic[axis] << axis;
    memcpy(words + VECTORS, cell->vectors, sizeof cell->vectors);
    memcpy(words + ORIGIN, cell->origin, sizeof cell->origin);
    for (size_t i = 0; i < HEADER_HASH; i++)
        put_word(bytes + i * WORD, words[i]);
    put_word(bytes + HEADER_HASH * WORD, hash_words(0, bytes, HEADER_HASH * WORD));
    vcni_mpi_write(&work->file, 0, bytes, HEADER_SIZE + size);
}

static void check_checkpoint(rank_team *team, size_t count, const vcn_mpi_checkpoint *checkpoint) {
    vcni_mpi_check_reserved(team, checkpoint->reserved, sizeof checkpoint->reserved, "vcn_mpi_checkpoint");
    vcni_mpi_check_payload(team, checkpoint->payload, count, checkpoint->payload_size);
    if (checkpoint->state_size > VCN_MPI_MAX_ITEM_SIZE)
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "The state has %zu bytes; the limit is %d.",
                      checkpoint->state_size, VCN_MPI_MAX_ITEM_SIZE);
    if (team->rank == 0 && checkpoint->state_size > 0 && !checkpoint->state)
        vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The state is NULL.");
}

static void save(vcn_mpi_domain *domain, const char *path, const vcn_mpi_bodies *bodies,
                 const vcn_mpi_checkpoint *checkpoint) {
    rank_team *team = &domain->team;
    // Bodies that an update would refuse could not be loaded.
    body_input input;
    vcni_mpi_read_bodies(team, &domain->options, bodies, &input);
    vcni_mpi_survey(team, &domain->options, &input, &(survey){0});
    check_checkpoint(team, input.given.count, checkpoint);
    uint64_t fingerprint =
        mix(check_path(team, CALL_SAVE, path), vcni_mpi_hash_cell(CALL_SAVE, &input.frame));
    fingerprint = mix(mix(fingerprint, checkpoint->payload_size), checkpoint->state_size);
    uint64_t has_extras = input.given.options || input.given.radii;
    if (!vcni_mpi_agree_on(team, fingerprint, "another path, cell, payload_size or state_size",
                           &has_extras) ||
        !vcni_mpi_check_ids(team, &input))
        return;
    run work = {.team = team,
                .header = {[MAGIC] = word_at(magic, 0),
                           [VERSION] = FORMAT_VERSION,
                           [KIND] = domain->options.kind,
                           [DIMENSIONS] = domain->options.dimensions,
                           [PAYLOAD_SIZE] = checkpoint->payload_size,
                           [STATE_SIZE] = checkpoint->state_size,
                           [HAS_EXTRAS] = has_extras},
                .count = input.given.count,
                .chunk = vcni_mpi_allocate(team, &team->scratch, CHUNK_SIZE, 1)};
    work.header[BODY_COUNT] = sum_over_ranks(&work, work.count);
    MPI_Scan(&(uint64_t){work.count}, &work.first, 1, MPI_UINT64_T, MPI_SUM, team->communicator);
    work.first -= work.count;
    if (!vcni_mpi_open_draft(team, path, &work.file))
        return;
    write_records(&work, &input, checkpoint->payload);
    if (team->rank == 0)
        write_header(&work, &input.frame.cell, checkpoint->state);
    vcni_mpi_publish_draft(&work.file, path);
}

vcn_status vcn_mpi_domain_save(vcn_mpi_domain *domain, const char *path, const vcn_mpi_bodies *bodies,
                               const vcn_mpi_checkpoint *checkpoint, vcn_error *error) {
    if (!domain)
        return vcni_mpi_refuse(error, "The domain is NULL.");
    vcni_mpi_begin(&domain->team);
    save(domain, path, bodies, checkpoint ? checkpoint : &(vcn_mpi_checkpoint){0});
    return vcni_mpi_end(&domain->team, error);
}

static bool refuse_file(const run *work, vcn_status status, const char *cause) {
    return vcni_mpi_fail(work->team, status, 0, "'%.100s' %s.", work->file.path, cause);
}

// Also chooses this rank's run.
static bool read_header(const vcn_mpi_domain_options *options, run *work) {
    uint64_t *words = work->header;
    uint64_t file_size = work->file.size;
    unsigned char bytes[HEADER_SIZE] = {0};
    if (file_size >= HEADER_SIZE && !vcni_mpi_read(&work->file, 0, bytes, sizeof bytes))
        return false;
    for (size_t i = 0; i < HEADER_WORDS; i++)
        words[i] = word_at(bytes, i);
    if (words[MAGIC] != word_at(magic, 0))
        return refuse_file(work, VCN_ERROR_FORMAT, "is no checkpoint of a domain");
    if (words[VERSION] > FORMAT_VERSION)
        return refuse_file(work, VCN_ERROR_FORMAT, "is from a later version");
    if (words[HEADER_HASH] != hash_words(0, bytes, HEADER_HASH * WORD) || words[VERSION] == 0 ||
        words[PAYLOAD_SIZE] > VCN_MPI_MAX_ITEM_SIZE || words[STATE_SIZE] > VCN_MPI_MAX_ITEM_SIZE)
        return refuse_file(work, VCN_ERROR_FORMAT, "has a damaged header");
    if (words[KIND] != options->kind || words[DIMENSIONS] != options->dimensions)
        return refuse_file(work, VCN_ERROR_ARGUMENT,
                           words[KIND] == VCN_MPI_BOXES ? "holds boxes, unlike the options"
                           : words[DIMENSIONS] == 2     ? "holds particles in 2D, unlike the options"
                                                        : "holds particles in 3D, unlike the options");
    uint64_t total = words[BODY_COUNT];
    if (total > file_size / record_size(work) || record_offset(work, total) != file_size)
        return refuse_file(work, VCN_ERROR_FORMAT, "is not as long as its header says");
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

static void decode_record(const run *work, const unsigned char *record, const arrays *into, size_t index) {
    uint64_t words[7] = {0};
    for (size_t i = 0; i < body_size(work) / WORD; i++)
        words[i] = word_at(record, i);
    size_t payload_size = (size_t)work->header[PAYLOAD_SIZE];
    memcpy(into->payload + index * payload_size, record + body_size(work), payload_size);
    into->ids[index] = words[0];
    if (work->header[KIND] == VCN_MPI_PARTICLES) {
        memcpy((particle *)into->shapes + index, words + 1, sizeof(particle));
        return;
    }
    uint32_t bits[6];
    for (size_t i = 0; i < 6; i++)
        bits[i] = (uint32_t)(words[1 + i / 2] >> i % 2 * 32);
    memcpy((vcn_box *)into->shapes + index, bits, sizeof bits);
    into->options[index] = (vcn_body_options){.is_static = words[4] >> 32 != 0,
                                              .group = (uint32_t)words[4],
                                              .layers = words[5],
                                              .ignored_layers = words[6]};
}

static uint64_t read_records(const run *work, const arrays *into) {
    size_t size = record_size(work);
    uint64_t sum = 0;
    for (size_t done = 0; done < work->count && is_sound(work->team);) {
        size_t count = records_in_chunk(work, done);
        if (!vcni_mpi_read(&work->file, record_offset(work, work->first + done), work->chunk, count * size))
            break;
        for (const unsigned char *record = work->chunk; count-- > 0; done++, record += size) {
            decode_record(work, record, into, done);
            sum += hash_words(work->first + done, record, size);
        }
    }
    return sum_over_ranks(work, sum);
}

static vcn_mpi_bodies bodies_in(const run *work, const arrays *read, vcn_cell *cell) {
    const uint64_t *words = work->header;
    vcn_mpi_bodies bodies = {.count = work->count, .ids = read->ids};
    if (words[KIND] == VCN_MPI_BOXES) {
        bodies.boxes = read->shapes;
        bodies.options = words[HAS_EXTRAS] ? read->options : NULL;
        return bodies;
    }
    *cell = (vcn_cell){0};
    for (int axis = 0; axis < 3; axis++)
        cell->is_periodic[axis] = words[PERIODIC_AXES] >> axis & 1;
    memcpy(cell->vectors, words + VECTORS, sizeof cell->vectors);
    memcpy(cell->origin, words + ORIGIN, sizeof cell->origin);
    bodies.cell = cell;
    bodies.positions = read->shapes;
    bodies.radii = words[HAS_EXTRAS] && work->count > 0 ? &((const particle *)read->shapes)->radius : NULL;
    bodies.position_stride = bodies.radius_stride = sizeof(particle);
    return bodies;
}

// The arrays stand in for the last share, which the migration frees.
static bool read_content(vcn_mpi_domain *domain, run *work, vcn_cell *cell, vcn_mpi_share *share) {
    rank_team *team = work->team;
    arena *memory = &domain->share;
    size_t payload_size = (size_t)work->header[PAYLOAD_SIZE];
    size_t state_size = whole_words(work->header[STATE_SIZE]);
    work->chunk = vcni_mpi_allocate(team, memory, CHUNK_SIZE, 1);
    arrays read = {0};
    read.ids = vcni_mpi_allocate(team, memory, work->count, sizeof *read.ids);
    read.shapes = vcni_mpi_allocate(team, memory, work->count, shape_size(&domain->options));
    read.options = vcni_mpi_allocate(team, memory, domain->options.kind == VCN_MPI_BOXES ? work->count : 0,
                                     sizeof *read.options);
    read.payload = vcni_mpi_allocate(team, memory, work->count, payload_size);
    unsigned char *state = vcni_mpi_allocate(team, &domain->memory, state_size, 1);
    uint64_t record_sum = read_records(work, &read);
    if (state && vcni_mpi_read(&work->file, HEADER_SIZE, state, state_size) &&
        hash_words(0, state, state_size) != work->header[STATE_HASH])
        refuse_file(work, VCN_ERROR_FORMAT, "has a damaged state");
    if (!vcni_mpi_agree(team))
        return false;
    if (record_sum != work->header[RECORD_SUM])
        refuse_file(work, VCN_ERROR_FORMAT, "has damaged records");
    *share = (vcn_mpi_share){.bodies = bodies_in(work, &read, cell),
                             .payload = read.payload,
                             .payload_size = payload_size,
                             .state = state,
                             .state_size = (size_t)work->header[STATE_SIZE]};
    return vcni_mpi_agree(team);
}

static void load(vcn_mpi_domain *domain, const char *path, vcn_mpi_share *share) {
    rank_team *team = &domain->team;
    if (!vcni_mpi_agree_on(team, check_path(team, CALL_LOAD, path), "another path", NULL))
        return;
    run work = {.team = team};
    if (vcni_mpi_open_to_read(team, path, &work.file))
        read_header(&domain->options, &work);
    vcn_cell cell;
    vcn_mpi_share read;
    bool is_read = vcni_mpi_agree_on(team, work.header[HEADER_HASH], "another file at this path", NULL) &&
                   read_content(domain, &work, &cell, &read);
    vcni_mpi_close(&work.file);
    if (!is_read)
        return;
    vcn_mpi_migration migration = {.payload = read.payload, .payload_size = read.payload_size};
    if (vcni_mpi_migrate(domain, &read.bodies, &migration, share) &&
        vcni_mpi_update(domain, &share->bodies)) {
        domain->layout.began_count = 0;
        share->state = read.state;
        share->state_size = read.state_size;
    } else if (team->fault.status != VCN_ERROR_MEMORY && team->fault.status != VCN_ERROR_LIMIT) {
        team->fault.status = VCN_ERROR_FORMAT; // No domain would have saved these bodies.
    }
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
