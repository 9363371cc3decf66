// Finds which instruction sets this build has kernels for and this processor runs.
#include <float.h>

#include "base/error.h"
#include "base/simd/dispatch.h"

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||                     \
    defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST)
#error                                                                                                       \
    "Fast math would drop the checks for NaN and break the exact predicates. Compile the library without it."
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "Arithmetic must round to the precision of its type. On 32-bit x86, add -msse2 -mfpmath=sse."
#endif

#if defined(VCNI_X86_KERNELS) && defined(_MSC_VER)
#include <intrin.h>

static bool runs_avx2(void) {
    enum { FMA = 1 << 12, POPCNT = 1 << 23, OSXSAVE = 1 << 27 };
    enum { BMI1 = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8, YMM_STATE = 6 };
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & (FMA | POPCNT | OSXSAVE)) == (FMA | POPCNT | OSXSAVE) &&
           (_xgetbv(0) & YMM_STATE) == YMM_STATE &&
           (extended[1] & (BMI1 | AVX2 | BMI2)) == (BMI1 | AVX2 | BMI2);
}

// Asked only where AVX2 runs.
static bool runs_avx512(void) {
    const unsigned f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    enum { MASK_AND_ZMM_STATE = 0xe0 };
    int extended[4];
    __cpuidex(extended, 7, 0);
    return ((unsigned)extended[1] & f_dq_bw_vl) == f_dq_bw_vl &&
           (_xgetbv(0) & MASK_AND_ZMM_STATE) == MASK_AND_ZMM_STATE;
}
#elif defined(VCNI_X86_KERNELS)
static bool runs_avx2(void) {
    // A world may be created from a static constructor, before the runtime has looked at the processor.
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

// Asked only where AVX2 runs. The runtime also checks with xgetbv that the system saves the registers.
static bool runs_avx512(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

vcn_status vcni_check_simd(vcn_simd cap, vcn_error *error) {
    if ((unsigned)cap > VCN_SIMD_AVX512)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no instruction set %d.", (int)cap);
    return VCN_OK;
}

vcn_simd vcn_simd_choose(vcn_simd cap) {
    if (cap == VCN_SIMD_SCALAR)
        return VCNI_PLAINEST_SIMD;
#if defined(VCNI_X86_KERNELS)
    bool is_128_bits = cap == VCN_SIMD_SSE2 || cap == VCN_SIMD_NEON || cap == VCN_SIMD_SIMD128;
    if (is_128_bits || !runs_avx2())
        return VCN_SIMD_SSE2;
    return cap != VCN_SIMD_AVX2 && runs_avx512() ? VCN_SIMD_AVX512 : VCN_SIMD_AVX2;
#elif defined(VCNI_NEON_KERNELS)
    return VCN_SIMD_NEON;
#elif defined(VCNI_SIMD128_KERNELS)
    // An engine without SIMD128 refuses the whole module, so there is nothing to detect.
    return VCN_SIMD_SIMD128;
#else
    return VCN_SIMD_SCALAR;
#endif
}

const char *vcn_simd_name(vcn_simd simd) {
    switch (simd) {
    case VCN_SIMD_BEST:
        return "best";
    case VCN_SIMD_SCALAR:
        return "scalar";
    case VCN_SIMD_SSE2:
        return "sse2";
    case VCN_SIMD_AVX2:
        return "avx2";
    case VCN_SIMD_NEON:
        return "neon";
    case VCN_SIMD_SIMD128:
        return "simd128";
    case VCN_SIMD_AVX512:
        return "avx512";
    }
    return "unknown";
}
