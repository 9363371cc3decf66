// Sets the control register as a host does, with none of the library's code.
#include "floats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each value is the bits that differ from the default. The traps include those for inexact and subnormal
// numbers, so almost any arithmetic outside a guard ends the test. Most Arm processors have no traps.
#if defined(__x86_64__)
#include <xmmintrin.h>

enum { FLUSH = 0x8040, UP = 0x4000, DOWN = 0x2000, TRAPS = 0x1f80, DEFAULTS = 0x1f80, FLAGS = 0x3f };

static uint64_t get_controls(void) {
    return _mm_getcsr() & ~(unsigned)FLAGS;
}

static void set_controls(uint64_t controls) {
    _mm_setcsr((unsigned)controls);
}
#else
enum { FLUSH = 0x3000000, UP = 0x400000, DOWN = 0x800000, TRAPS = 0x9f00, DEFAULTS = 0 };

static uint64_t get_controls(void) {
    uint64_t controls;
    __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
    return controls;
}

static void set_controls(uint64_t controls) {
    __asm__ volatile("msr fpcr, %0" : : "r"(controls));
}
#endif

static uint64_t hostile_controls;

__attribute__((constructor)) static void choose_controls(void) {
    static const struct {
        const char *name;
        uint64_t bits;
    } choices[] = {
        {"default", 0},   {"flush", FLUSH},           {"up", UP}, {"down", DOWN}, {"zero", UP | DOWN},
        {"traps", TRAPS}, {"all", FLUSH | UP | TRAPS}};
    const char *name = getenv("VICINAL_TEST_FLOATS");
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (strcmp(name ? name : "all", choices[i].name) == 0) {
            set_controls(DEFAULTS ^ choices[i].bits);
            hostile_controls = get_controls(); // Without what this processor lacks.
            set_controls(DEFAULTS);
            return;
        }
    }
    fprintf(stderr, "There is no floating-point environment '%s'.\n", name);
    exit(EXIT_FAILURE);
}

uint64_t swap_in_hostile_floats(void) {
    uint64_t before = get_controls();
    set_controls(hostile_controls);
    return before;
}

void swap_out_hostile_floats(uint64_t before, const char *call) {
    uint64_t after = get_controls();
    set_controls(before);
    if (after != hostile_controls) {
        fprintf(stderr, "%s changed the floating-point environment.\n", call);
        abort();
    }
}

// The library's calls to its own public functions come here too.
static _Thread_local unsigned depth;
static _Thread_local uint64_t outer_controls;

void enter_hostile_floats(void) {
    if (depth++ == 0)
        outer_controls = swap_in_hostile_floats();
}

void leave_hostile_floats(const char *call) {
    if (--depth == 0)
        swap_out_hostile_floats(outer_controls, call);
}
