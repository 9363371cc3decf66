// Writes and reads recordings as the bytes that they have in memory: the files are a cache for one machine.
//
// A file's name holds a hash of the sources that made it, so a scene that was edited is simulated anew.
#include "engine/archive.h"

#include "common/suite.h"
#include "engine/scenes.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace bench::engine {
namespace {

/// Writes or reads, so that the layout is spelled out once.
class File {
public:
    File(const std::filesystem::path &path, std::ios::openmode mode)
        : stream_(path, mode | std::ios::binary), is_reading_(mode == std::ios::in) {
        if (is_reading_ && stream_)
            size_ = std::filesystem::file_size(path);
    }

    /// Returns whether all of it was written or read.
    bool transfer(Recording &recording) {
        fields(recording.shapes, recording.bodies, recording.start, recording.frames);
        stream_.close();
        return !stream_.fail();
    }

private:
    template <typename... Fields> void fields(Fields &...all) {
        (field(all), ...);
    }

    void field(Shape &shape) {
        fields(shape.kind, shape.radius, shape.half_height, shape.half_size, shape.points, shape.triangles);
    }

    void field(Placements &list) {
        fields(list.ids, list.poses, list.boxes);
    }

    void field(Frame &frame) {
        fields(frame.removed, frame.added, frame.moved);
    }

    template <typename Item> void field(std::vector<Item> &list) {
        size_t count = list.size();
        field(count);
        if (is_reading_ && count > size_)
            stream_.setstate(std::ios::failbit);
        if (!stream_)
            return;
        list.resize(count);
        if constexpr (std::is_trivially_copyable_v<Item>)
            bytes(list.data(), count * sizeof(Item));
        else
            for (Item &item : list)
                field(item);
    }

    template <typename Plain> void field(Plain &value) {
        bytes(&value, sizeof value);
    }

    void bytes(void *data, size_t count) {
        if (is_reading_)
            stream_.read(static_cast<char *>(data), static_cast<std::streamsize>(count));
        else
            stream_.write(static_cast<char *>(data), static_cast<std::streamsize>(count));
    }

    std::fstream stream_;
    bool is_reading_;
    size_t size_ = 0;
};

} // namespace

Recording recording_of(const std::string &scene) {
    const char *chosen = std::getenv("VICINAL_RECORDINGS");
    const std::filesystem::path folder = chosen != nullptr ? chosen : BENCH_DEFAULT_RECORDINGS;
    const std::filesystem::path path = folder / (scene + "-" BENCH_SCENES_HASH);
    Recording recording;
    if (File(path, std::ios::in).transfer(recording))
        return recording;

    std::cerr << "Simulating the scene '" << scene << "' into " << path.string() << '\n';
    recording = look_up<Recording (*)()>(
        scene,
        {{"pyramids", pyramids}, {"heap", heap}, {"ragdolls", ragdolls}, {"drum", drum}, {"town", town}})();
    std::filesystem::create_directories(folder);
    // Another run never sees half a file.
    const std::filesystem::path draft = path.string() + "." + std::to_string(getpid());
    require(File(draft, std::ios::out).transfer(recording), "cannot write " + draft.string());
    std::filesystem::rename(draft, path);
    return recording;
}

} // namespace bench::engine
