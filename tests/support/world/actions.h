// What a game does to its world, on bodies drawn at random. A count above that of the bodies means all.
#ifndef TESTS_SUPPORT_WORLD_ACTIONS_H
#define TESTS_SUPPORT_WORLD_ACTIONS_H

#include "support/world/scene.h"
#include "support/world/trial.h"

#define ALL_BODIES SIZE_MAX

void add_bodies(trial *run, scene *stage, size_t count, const vcn_body_options *options);

/// Adds the scene's number of bodies, in a few batches with options of their own.
void fill_scene(trial *run, scene *stage);

/// A world of each method, with random cell sizes and padding. Most trials start filled.
trial *start_varied_trial(scene *stage, uint64_t seed);

/// Three empty worlds of one method, which between them have every instruction set.
trial *start_trial_of_method(vcn_method method, trial_options options);

void move_bodies(trial *run, scene *stage, size_t count, motion how);

/// Moves the same dynamic bodies on each call with the same `crowd`: about one in `odds`.
void move_crowd(trial *run, scene *stage, uint64_t crowd, size_t odds, motion how);

void remove_bodies(trial *run, scene *stage, size_t count);

/// Removes bodies and adds their ids again, where they were or nearby.
void replace_bodies(trial *run, scene *stage, size_t count);

void change_options(trial *run, scene *stage, size_t count);

/// Goes on with a copy of the worlds, made by CHANGE_COPY or CHANGE_LOAD. The originals become the spares.
void continue_on_copy(trial *run, change_kind how);

/// Any one of the above or a flush, an update, a rollback, an audit or a batch that must be refused.
void act_at_random(trial *run, scene *stage);

#endif
