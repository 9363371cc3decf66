// Gives the library the default floating-point environment, whatever the host has set: rounding to nearest,
// subnormal numbers kept, and no traps.
//
// Each public call that computes or compares floats, and each task, begins with a guard that names the call
// itself:
//
//     vcn_status vcn_thing_find(const vcn_thing *thing, float reach) {
//         VCNI_GUARD_FLOATS(vcn_status, vcn_thing_find(thing, reach));
//
// In the default environment that costs one read of the control register. In any other, the guard sets the
// default, makes the call again, puts the host's back and returns. Compilers move arithmetic across a write
// to the register as if the two had nothing to do with each other, which is why a call stands between them.
#ifndef VICINAL_BASE_FLOAT_GUARD_H
#define VICINAL_BASE_FLOAT_GUARD_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define VCNI_GNU_ASM 1
#define VCNI_RARELY(condition) __builtin_expect(condition, 0)
#else
#include <intrin.h>
#define VCNI_GNU_ASM 0
#define VCNI_RARELY(condition) (condition)
#endif

// The "memory" clobbers keep loads of the inputs, and so all arithmetic on them, below the guard.
#if defined(__SSE__) || (defined(_M_X64) && !defined(_M_ARM64EC)) || defined(_M_IX86)

// MXCSR. Its low six bits only record exceptions.
typedef uint32_t vcni_float_state;
#define VCNI_FLOAT_CONTROLS 0xffc0U
#define VCNI_FLOAT_DEFAULTS 0x1f80U

static inline vcni_float_state vcni_get_float_state(void) {
#if VCNI_GNU_ASM
    vcni_float_state state;
    __asm__ volatile("stmxcsr %0" : "=m"(state) : : "memory");
    return state;
#else
    return _mm_getcsr();
#endif
}

static inline void vcni_set_float_state(vcni_float_state state) {
#if VCNI_GNU_ASM
    __asm__ volatile("ldmxcsr %0" : : "m"(state) : "memory");
#else
    _mm_setcsr(state);
#endif
}

#elif defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)

// FPCR: default NaN, flush to zero, rounding, the traps, and the alternative handling of Armv8.7.
typedef uint64_t vcni_float_state;
#define VCNI_FLOAT_CONTROLS UINT64_C(0x03c09f07)
#define VCNI_FLOAT_DEFAULTS 0U
#define VCNI_MSVC_FPCR 0x5a20

static inline vcni_float_state vcni_get_float_state(void) {
#if VCNI_GNU_ASM
    vcni_float_state state;
    __asm__ volatile("mrs %0, fpcr" : "=r"(state) : : "memory");
    return state;
#else
    return (vcni_float_state)_ReadStatusReg(VCNI_MSVC_FPCR);
#endif
}

static inline void vcni_set_float_state(vcni_float_state state) {
#if VCNI_GNU_ASM
    __asm__ volatile("msr fpcr, %0" : : "r"(state) : "memory");
#else
    _WriteStatusReg(VCNI_MSVC_FPCR, (__int64)state);
#endif
}

#elif defined(__arm__) && defined(__ARM_FP)

// FPSCR, which has those controls in the same places.
typedef uint32_t vcni_float_state;
#define VCNI_FLOAT_CONTROLS 0x03c09f00U
#define VCNI_FLOAT_DEFAULTS 0U

static inline vcni_float_state vcni_get_float_state(void) {
    vcni_float_state state;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(state) : : "memory");
    return state;
}

static inline void vcni_set_float_state(vcni_float_state state) {
    __asm__ volatile("vmsr fpscr, %0" : : "r"(state) : "memory");
}

#elif defined(__wasm__)

// WebAssembly has only the default.
typedef uint32_t vcni_float_state;
#define VCNI_FLOAT_CONTROLS 0U
#define VCNI_FLOAT_DEFAULTS 0U

static inline vcni_float_state vcni_get_float_state(void) {
    return 0;
}

static inline void vcni_set_float_state(vcni_float_state state) {
    (void)state;
}

#else

// Standard C can ask only about the rounding, which is all that RISC-V has.
#include <fenv.h>

typedef int vcni_float_state;
#define VCNI_FLOAT_CONTROLS (~0)
#define VCNI_FLOAT_DEFAULTS FE_TONEAREST

static inline vcni_float_state vcni_get_float_state(void) {
    return fegetround();
}

static inline void vcni_set_float_state(vcni_float_state state) {
    (void)fesetround(state);
}

#endif

static inline bool vcni_is_default_float_state(vcni_float_state state) {
    return (state & VCNI_FLOAT_CONTROLS) == VCNI_FLOAT_DEFAULTS;
}

static inline void vcni_set_default_float_state(vcni_float_state host) {
    vcni_set_float_state((host & ~VCNI_FLOAT_CONTROLS) | VCNI_FLOAT_DEFAULTS);
}

// The result is volatile, so that it is complete before the host's state returns even if the call is inlined.
#define VCNI_GUARD_FLOATS(type, call)                                                                        \
    do {                                                                                                     \
        vcni_float_state vcni_host = vcni_get_float_state();                                                 \
        if (VCNI_RARELY(!vcni_is_default_float_state(vcni_host))) {                                          \
            vcni_set_default_float_state(vcni_host);                                                         \
            type volatile vcni_result = call; /* NOLINT(bugprone-macro-parentheses): a type */               \
            vcni_set_float_state(vcni_host);                                                                 \
            return vcni_result;                                                                              \
        }                                                                                                    \
    } while (0)

#define VCNI_GUARD_FLOATS_VOID(call)                                                                         \
    do {                                                                                                     \
        vcni_float_state vcni_host = vcni_get_float_state();                                                 \
        if (VCNI_RARELY(!vcni_is_default_float_state(vcni_host))) {                                          \
            vcni_set_default_float_state(vcni_host);                                                         \
            call;                                                                                            \
            vcni_set_float_state(vcni_host);                                                                 \
            return;                                                                                          \
        }                                                                                                    \
    } while (0)

#endif
