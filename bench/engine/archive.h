// Keeps the recordings of the engine scenes in files, so that each is simulated only once.
#ifndef BENCH_ENGINE_ARCHIVE_H
#define BENCH_ENGINE_ARCHIVE_H

#include "engine/recording.h"

#include <string>

namespace bench::engine {

/// `scene` names a function of scenes.h. The files lie in $VICINAL_RECORDINGS, or else in the build folder.
Recording recording_of(const std::string &scene);

} // namespace bench::engine

#endif
