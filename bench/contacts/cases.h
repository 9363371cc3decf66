// The groups of cases in the contacts suite, and the choices from the command line that they follow.
#ifndef BENCH_CONTACTS_CASES_H
#define BENCH_CONTACTS_CASES_H

#include "common/race.h"
#include "engine/scenes.h"

namespace bench {

/// The cases keep a reference to this, and read it when they run.
struct Choices : RaceChoices {
    vcn_simd simd = {};
    size_t pair_count = 4096;
    size_t first_frame = 0;
    size_t frame_count = engine::frame_count;
};

/// Batches of pairs of one kind, with nothing cached.
void add_pair_cases(std::vector<Case> &cases, const Choices &choices);

/// The same for boxes on a heightfield.
void add_heightfield_cases(std::vector<Case> &cases, const Choices &choices);

/// The same for pairs of compounds.
void add_compound_cases(std::vector<Case> &cases, const Choices &choices);

/// Whole frames of the engine scenes.
void add_frame_cases(std::vector<Case> &cases, const Choices &choices);

/// Characters that run about a real level.
void add_character_case(std::vector<Case> &cases, const Choices &choices);

/// Frames of a 2D heap. Only where Box2D was found.
void add_planar_case(std::vector<Case> &cases, const Choices &choices);

/// Times of impact of shapes that move and turn.
void add_impact_case(std::vector<Case> &cases, const Choices &choices);

} // namespace bench

#endif
