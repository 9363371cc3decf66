// What every module shares: the version, errors, allocators and instruction sets.
//
// These rules hold throughout the library:
// - A call that fails changes no object. Its outputs are undefined, except that an object that it was to
//   create is NULL, and that with VCN_ERROR_BUFFER the count is valid. Only with VCN_ERROR_UNSYNCED has the
//   change been made.
// - Calls that create, change, run a batch or read a file take a last `vcn_error *`. Other single queries
//   return only the status.
// - In a struct of options, zero is the default of every field, NULL stands for all defaults, and the
//   `reserved` words must stay zero.
// - A struct with no `reserved` words is final, unless it says otherwise. An enum may gain values at its end.
// - Arrays and option structs are read during the call and not kept, unless it says so. An object copies
//   its allocator and tasks, whose contexts must outlive it.
// - Results do not depend on the thread's floating-point environment (rounding, flush-to-zero, traps), and
//   no call changes it, except to set exception flags. Callbacks run in the default one and must leave it so.
// - A `stride` is the bytes from one item of the array before it to the next: a multiple of the size of one
//   coordinate, or 0 if the items are packed.
#ifndef VICINAL_BASE_H
#define VICINAL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The build and the packages read the version from here.
#define VCN_VERSION_MAJOR 2
#define VCN_VERSION_MINOR 0
#define VCN_VERSION_PATCH 0

// Windows needs no mark. The API is all functions, which the DLL exports by a list and a program reaches
// without `dllimport`, so one object file links with either library.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define VCN_API __attribute__((visibility("default")))
#else
#define VCN_API
#endif

/// The one `uint32_t` that is not a valid id.
#define VCN_NO_ID UINT32_MAX

#ifdef __cplusplus
extern "C" {
#endif

typedef enum vcn_status {
    VCN_OK = 0,
    VCN_ERROR_ARGUMENT, ///< A NULL pointer, or an option out of range.
    VCN_ERROR_GEOMETRY, ///< NaN, infinite, or min above max.
    VCN_ERROR_ID,       ///< Unknown, or in use already.
    VCN_ERROR_MEMORY,   ///< The allocator returned NULL, or the system gave no thread.
    VCN_ERROR_LIMIT,    ///< More items or results than the stated limit.
    VCN_ERROR_BUFFER,   ///< The caller's buffer is too small. The count says how large it must be.
    VCN_ERROR_FORMAT,   ///< Saved bytes or a file are damaged, of another kind, or from a later version.
    VCN_ERROR_FILE,     ///< The system could not open, read, write or lock a file.
    VCN_ERROR_BUSY,     ///< Another has locked the file, and the caller chose not to wait.
    VCN_ERROR_UNSYNCED  ///< A commit is in and all see it, but the system could not sync it to the disk.
} vcn_status;

/// Filled when a call fails, and left alone when it succeeds. Every `vcn_error *` may be NULL.
typedef struct vcn_error {
    vcn_status status;
    size_t index;      ///< Position in the batch of the item at fault; 0 if no single item is.
    char message[192]; ///< A sentence in English that names the item and the cause.
} vcn_error;

/// Where an object gets its memory. It is called only from threads that call the library, never from a task.
typedef struct vcn_allocator {
    /// Returns NULL on failure. `size` is never 0; `alignment` is a power of two, at most 64, that divides
    /// it.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Gets the size that `memory` was allocated with, and never NULL.
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} vcn_allocator;

/// The vector instructions that an object may use. Results are the same with each.
///
/// As an option it is a cap on the width of vectors, so every value is valid on every processor:
/// VCN_SIMD_NEON gives SSE2 on x86-64, and VCN_SIMD_AVX2 gives NEON on Arm. The numbers are no ranking.
typedef enum vcn_simd {
    VCN_SIMD_BEST = 0,    ///< No cap.
    VCN_SIMD_SCALAR = 1,  ///< Plain C, on any processor.
    VCN_SIMD_SSE2 = 2,    ///< x86-64, 128 bits.
    VCN_SIMD_AVX2 = 3,    ///< x86-64, 256 bits, with FMA, BMI1 and BMI2.
    VCN_SIMD_NEON = 4,    ///< 64-bit Arm, 128 bits.
    VCN_SIMD_SIMD128 = 5, ///< WebAssembly, 128 bits.
    VCN_SIMD_AVX512 = 6   ///< x86-64, with F, VL, BW and DQ. Meshes and culling use it, and the rest AVX2.
} vcn_simd;

/// The version of the linked library, such as "2.0.0".
VCN_API const char *vcn_version(void);

/// A few words for `status`, such as "out of memory". Never NULL.
VCN_API const char *vcn_status_name(vcn_status status);

/// The best set, up to `cap`, that this processor runs: what an object created with `cap` uses.
VCN_API vcn_simd vcn_simd_choose(vcn_simd cap);

/// "best", "scalar", "sse2", "avx2", "neon", "simd128", "avx512" or "unknown".
VCN_API const char *vcn_simd_name(vcn_simd simd);

#ifdef __cplusplus
}
#endif

#endif
