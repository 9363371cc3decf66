// A level of Freedoom as triangles, in metres and with y up.
#ifndef BENCH_CONTACTS_DOOM_LEVEL_H
#define BENCH_CONTACTS_DOOM_LEVEL_H

#include "common/models.h"

namespace bench {

struct Level {
    Model model;               ///< Floors, ceilings and walls, which face the rooms.
    std::vector<Point> places; ///< On the floor, where the level has its monsters and items.
};

Level read_doom_level(const std::string &name);

} // namespace bench

#endif
