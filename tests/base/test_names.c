// The version, the names of statuses and instruction sets, and the choice among those sets.
#include <stdio.h>

#include "support/test.h"

TEST(the_linked_version_is_that_of_the_header) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", VCN_VERSION_MAJOR, VCN_VERSION_MINOR, VCN_VERSION_PATCH);
    assert_string_equal(vcn_version(), expected);
}

TEST(each_status_has_a_name_of_its_own) {
    const char *unknown = vcn_status_name((vcn_status)1000);
    require(unknown);
    assert_string_equal(vcn_status_name(VCN_ERROR_MEMORY), "out of memory");
    for (vcn_status status = VCN_OK; status <= VCN_ERROR_UNSYNCED; status++) {
        assert_string_not_equal(vcn_status_name(status), unknown);
        for (vcn_status earlier = VCN_OK; earlier < status; earlier++)
            assert_string_not_equal(vcn_status_name(status), vcn_status_name(earlier));
    }
}

TEST(instruction_sets_have_the_documented_names) {
    assert_string_equal(vcn_simd_name(VCN_SIMD_BEST), "best");
    assert_string_equal(vcn_simd_name(VCN_SIMD_SCALAR), "scalar");
    assert_string_equal(vcn_simd_name(VCN_SIMD_SSE2), "sse2");
    assert_string_equal(vcn_simd_name(VCN_SIMD_AVX2), "avx2");
    assert_string_equal(vcn_simd_name(VCN_SIMD_NEON), "neon");
    assert_string_equal(vcn_simd_name(VCN_SIMD_SIMD128), "simd128");
    assert_string_equal(vcn_simd_name(VCN_SIMD_AVX512), "avx512");
    assert_string_equal(vcn_simd_name((vcn_simd)1000), "unknown");
}

TEST(the_chosen_set_is_never_wider_than_the_cap) {
    static const int widths[] = {
        [VCN_SIMD_BEST] = 1000, [VCN_SIMD_SCALAR] = 32,   [VCN_SIMD_SSE2] = 128,  [VCN_SIMD_AVX2] = 256,
        [VCN_SIMD_NEON] = 128,  [VCN_SIMD_SIMD128] = 128, [VCN_SIMD_AVX512] = 512};
    for (vcn_simd cap = VCN_SIMD_BEST; cap < COUNT_OF(widths); cap++) {
        vcn_simd chosen = vcn_simd_choose(cap);
        assert_true(chosen != VCN_SIMD_BEST && widths[chosen] <= widths[cap]);
        assert_int_equal(vcn_simd_choose(chosen), chosen);
        assert_true(widths[chosen] <= widths[vcn_simd_choose(VCN_SIMD_BEST)]);
    }
}

TEST(a_cap_of_another_processor_allows_as_wide_a_set_of_this_one) {
    assert_int_equal(vcn_simd_choose(VCN_SIMD_NEON), vcn_simd_choose(VCN_SIMD_SSE2));
    assert_int_equal(vcn_simd_choose(VCN_SIMD_SIMD128), vcn_simd_choose(VCN_SIMD_SSE2));
}

#if defined(__x86_64__)
// Without this, a fault in the detection would quietly leave the vector kernels untested.
TEST(the_best_set_is_the_one_that_the_compiler_detects) {
    vcn_simd expected = __builtin_cpu_supports("avx2") ? VCN_SIMD_AVX2 : VCN_SIMD_SSE2;
    assert_int_equal(vcn_simd_choose(VCN_SIMD_AVX2), expected);
    assert_int_equal(vcn_simd_choose(VCN_SIMD_BEST),
                     __builtin_cpu_supports("avx512vl") ? VCN_SIMD_AVX512 : expected);
    assert_int_equal(vcn_simd_choose(VCN_SIMD_SSE2), VCN_SIMD_SSE2);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_linked_version_is_that_of_the_header),
        cmocka_unit_test(each_status_has_a_name_of_its_own),
        cmocka_unit_test(instruction_sets_have_the_documented_names),
        cmocka_unit_test(the_chosen_set_is_never_wider_than_the_cap),
        cmocka_unit_test(a_cap_of_another_processor_allows_as_wide_a_set_of_this_one),
#if defined(__x86_64__)
        cmocka_unit_test(the_best_set_is_the_one_that_the_compiler_detects),
#endif
    };
    return RUN_TESTS(tests);
}
