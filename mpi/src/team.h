// The ranks of a domain, and how they fail together.
//
// A rank that meets a fault notes it and goes on making the same collective calls as the others, with nothing
// to send, until the next agreement. There all ranks learn of it and give up. So a phase allocates first,
// then agrees, and only then exchanges data.
#ifndef VICINAL_MPI_TEAM_H
#define VICINAL_MPI_TEAM_H

#include <vicinal/mpi.h>

#include <fenv.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position)
#endif

// Allocations that are freed together.
typedef struct arena {
    struct block *newest;
} arena;

typedef struct rank_team {
    MPI_Comm communicator;
    int rank, size;
    vcn_allocator allocator; // Zeros for the C library's.
    arena scratch;           // Lasts for one call.
    arena spare;             // Blocks to use again, as fresh pages cost about as much as a search.
    vcn_error fault;
    int culprit; // The rank that the last fault names.
    fenv_t host_floats;

    // For routes, each with a place for every rank.
    uint64_t *counts_out, *counts_in;
    MPI_Request *requests;
    uint64_t sent_bytes, sent_messages;
} rank_team;

// These enclose each public call, which runs in the default floating-point environment.
void vcni_mpi_begin(rank_team *team);
vcn_status vcni_mpi_end(rank_team *team, vcn_error *error);

// For a fault that the other ranks cannot be told of.
vcn_status vcni_mpi_refuse(vcn_error *error, const char *message);

static inline bool is_sound(const rank_team *team) {
    return team->fault.status == VCN_OK;
}

// Notes a fault, unless there is one already, and returns false. The text follows "Rank N: ".
PRINTF_LIKE(4) bool vcni_mpi_fail(rank_team *team, vcn_status status, size_t index, const char *format, ...);

// The same for the fault of another rank.
PRINTF_LIKE(5)
bool vcni_mpi_blame(rank_team *team, int rank, vcn_status status, size_t index, const char *format, ...);

// Whether a call of the core library succeeded. If not, its error becomes the fault.
bool vcni_mpi_check(rank_team *team, vcn_status status, const vcn_error *error);

bool vcni_mpi_check_reserved(rank_team *team, const uint64_t *words, size_t size, const char *name);

// One reduction. Returns whether all ranks are sound; if not, all get the fault of the lowest that has one.
bool vcni_mpi_agree(rank_team *team);

// The same, and in the same reduction: `fingerprint` must be equal on all ranks, or else `subject` is said to
// differ; and `*flags`, if given, gets every bit that any rank has set.
bool vcni_mpi_agree_on(rank_team *team, uint64_t fingerprint, const char *subject, uint64_t *flags);

// Starts each fingerprint, so that ranks which make different calls notice.
typedef enum call {
    CALL_CREATE = 1,
    CALL_UPDATE,
    CALL_FIELD,
    CALL_MIGRATE,
    CALL_OVERLAP,
    CALL_NEAREST,
    CALL_SAVE,
    CALL_LOAD
} call;

// SplitMix64's step, on a hash and one more word.
static inline uint64_t mix(uint64_t hash, uint64_t word) {
    uint64_t bits = (hash ^ word) + 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

uint64_t vcni_mpi_fingerprint(call name, const void *bytes, size_t size);

// Returns NULL, with a fault, if memory runs out or there was a fault before; else never, even for no items.
void *vcni_mpi_allocate(rank_team *team, arena *owner, size_t count, size_t item_size);
void *vcni_mpi_allocate_zeros(rank_team *team, arena *owner, size_t count, size_t item_size);
void vcni_mpi_release(rank_team *team, arena *owner);

// Frees what `owner` has, and gives it what `successor` has.
void vcni_mpi_replace(rank_team *team, arena *owner, arena *successor);

// For the options of the core library's objects.
static inline const vcn_allocator *allocator_of(const rank_team *team) {
    return team->allocator.allocate ? &team->allocator : NULL;
}

// An array in scratch memory whose length is not known beforehand.
typedef struct growing {
    void *items;
    size_t count, capacity;
} growing;

// Makes room for `extra` more items and returns where they go, without counting them. More than
// VCN_MPI_MAX_BODIES in all is a fault, which calls them `name`.
void *vcni_mpi_make_room(rank_team *team, growing *array, size_t extra, size_t item_size, const char *name);

#endif
