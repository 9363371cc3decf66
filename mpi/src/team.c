// Faults, agreements and memory.
#include "team.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void vcni_mpi_begin(rank_team *team) {
    fegetenv(&team->host_floats);
    fesetenv(FE_DFL_ENV);
    team->fault = (vcn_error){0};
}

vcn_status vcni_mpi_end(rank_team *team, vcn_error *error) {
    vcni_mpi_release(team, &team->scratch);
    if (error && !is_sound(team))
        *error = team->fault;
    fesetenv(&team->host_floats);
    return team->fault.status;
}

vcn_status vcni_mpi_refuse(vcn_error *error, const char *message) {
    if (error) {
        *error = (vcn_error){.status = VCN_ERROR_ARGUMENT};
        snprintf(error->message, sizeof error->message, "%s", message);
    }
    return VCN_ERROR_ARGUMENT;
}

static void note_fault(rank_team *team, int rank, vcn_status status, size_t index, const char *format,
                       va_list arguments) {
    if (!is_sound(team))
        return;
    team->culprit = rank;
    vcn_error *fault = &team->fault;
    *fault = (vcn_error){.status = status, .index = index};
    size_t length = (size_t)snprintf(fault->message, sizeof fault->message, "Rank %d: ", rank);
    vsnprintf(fault->message + length, sizeof fault->message - length, format, arguments);
}

bool vcni_mpi_fail(rank_team *team, vcn_status status, size_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_fault(team, team->rank, status, index, format, arguments);
    va_end(arguments);
    return false;
}

bool vcni_mpi_blame(rank_team *team, int rank, vcn_status status, size_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_fault(team, rank, status, index, format, arguments);
    va_end(arguments);
    return false;
}

bool vcni_mpi_check(rank_team *team, vcn_status status, const vcn_error *error) {
    return status == VCN_OK || vcni_mpi_fail(team, status, 0, "%s", error->message);
}

bool vcni_mpi_check_reserved(rank_team *team, const uint64_t *words, size_t size, const char *name) {
    for (size_t i = 0; i < size / sizeof *words; i++)
        if (words[i] != 0)
            return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The reserved words of %s must be zero.", name);
    return true;
}

static void share_first_fault(rank_team *team) {
    int first = is_sound(team) ? INT_MAX : team->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, team->communicator);
    MPI_Bcast(&team->fault, sizeof team->fault, MPI_BYTE, first, team->communicator);
    MPI_Bcast(&team->culprit, 1, MPI_INT, first, team->communicator);
}

bool vcni_mpi_agree_on(rank_team *team, uint64_t fingerprint, const char *subject, uint64_t *flags) {
    // A bit that is set in both the fingerprint and its complement differs between two ranks.
    uint64_t words[4] = {!is_sound(team), flags ? *flags : 0, fingerprint, ~fingerprint};
    MPI_Allreduce(MPI_IN_PLACE, words, 4, MPI_UINT64_T, MPI_BOR, team->communicator);
    if (flags)
        *flags = words[1];
    bool has_failed = words[0] != 0;
    if (!has_failed && (words[2] & words[3]) == 0)
        return true;
    if (!has_failed) {
        uint64_t of_first = fingerprint;
        MPI_Bcast(&of_first, 1, MPI_UINT64_T, 0, team->communicator);
        if (fingerprint != of_first)
            vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "Rank 0 has %s, or is making another call.", subject);
    }
    share_first_fault(team);
    return false;
}

bool vcni_mpi_agree(rank_team *team) {
    return vcni_mpi_agree_on(team, 0, "fallen out of step", NULL);
}

uint64_t vcni_mpi_fingerprint(call name, const void *bytes, size_t size) {
    uint64_t hash = mix(0, name);
    for (size_t i = 0; i < size; i++)
        hash = mix(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}

// What stands before each allocation. Its size is their alignment.
enum { HEADER_SIZE = 16 };
struct block {
    struct block *older;
    size_t size;
};

// A spare block that is large enough, and not much larger.
static struct block *take_spare(rank_team *team, size_t size) {
    for (struct block **link = &team->spare.newest; *link; link = &(*link)->older) {
        struct block *block = *link;
        if (block->size >= size && block->size - size <= size / 8 + HEADER_SIZE) {
            *link = block->older;
            return block;
        }
    }
    return NULL;
}

// With a little more room than is asked for, so that it fits the next rebuild too.
static struct block *make_block(const rank_team *team, size_t size) {
    size = (size + size / 32 + HEADER_SIZE - 1) / HEADER_SIZE * HEADER_SIZE;
    const vcn_allocator *allocator = allocator_of(team);
    struct block *block =
        allocator ? allocator->allocate(allocator->context, size, HEADER_SIZE) : malloc(size);
    if (block)
        block->size = size;
    return block;
}

void *vcni_mpi_allocate(rank_team *team, arena *owner, size_t count, size_t item_size) {
    if (!is_sound(team))
        return NULL;
    struct block *block = NULL;
    if (item_size == 0 || count <= SIZE_MAX / 2 / item_size) {
        size_t size = HEADER_SIZE + count * item_size;
        block = owner == &team->scratch ? NULL : take_spare(team, size);
        if (!block)
            block = make_block(team, size);
    }
    if (!block) {
        vcni_mpi_fail(team, VCN_ERROR_MEMORY, 0, "There is no memory for %zu items of %zu bytes.", count,
                      item_size);
        return NULL;
    }
    block->older = owner->newest;
    owner->newest = block;
    return (unsigned char *)block + HEADER_SIZE;
}

void *vcni_mpi_allocate_zeros(rank_team *team, arena *owner, size_t count, size_t item_size) {
    void *items = vcni_mpi_allocate(team, owner, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

void vcni_mpi_release(rank_team *team, arena *owner) {
    while (owner->newest) {
        struct block *block = owner->newest;
        owner->newest = block->older;
        if (team->allocator.release)
            team->allocator.release(team->allocator.context, block, block->size);
        else
            free(block);
    }
}

void vcni_mpi_replace(rank_team *team, arena *owner, arena *successor) {
    vcni_mpi_release(team, owner);
    *owner = *successor;
    *successor = (arena){0};
}

void *vcni_mpi_make_room(rank_team *team, growing *array, size_t extra, size_t item_size, const char *name) {
    if (extra > VCN_MPI_MAX_BODIES - array->count) {
        vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "There are more than %d %s.", VCN_MPI_MAX_BODIES, name);
        return NULL;
    }
    if (!array->items || extra > array->capacity - array->count) {
        size_t capacity = 2 * array->count + extra + 64;
        void *items = vcni_mpi_allocate(team, &team->scratch, capacity, item_size);
        if (!items)
            return NULL;
        if (array->items)
            memcpy(items, array->items, array->count * item_size);
        *array = (growing){.items = items, .count = array->count, .capacity = capacity};
    }
    return (unsigned char *)array->items + array->count * item_size;
}
