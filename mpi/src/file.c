// Shared files through POSIX.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64

#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool check_system(const shared_file *file, bool has_succeeded, const char *verb) {
    return has_succeeded || vcni_mpi_fail(file->team, VCN_ERROR_FILE, 0, "Cannot %s '%.100s': %s.", verb,
                                          file->path, strerror(errno));
}

// It does not wait for the other end of a pipe.
static bool open_file(shared_file *file, int flags) {
    file->descriptor = open(file->path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    return check_system(file, file->descriptor >= 0, "open");
}

bool vcni_mpi_open_to_read(rank_team *team, const char *path, shared_file *file) {
    *file = (shared_file){.team = team, .path = path};
    struct stat facts = {0};
    bool is_open =
        open_file(file, O_RDONLY) && check_system(file, fstat(file->descriptor, &facts) == 0, "read");
    file->size = (uint64_t)facts.st_size;
    return is_open;
}

// Takes the result of one read or write. One that was interrupted is tried again.
static bool advance(const shared_file *file, ssize_t count, size_t *done, const char *verb) {
    if (count == 0)
        errno = EIO;
    *done += count > 0 ? (size_t)count : 0;
    return check_system(file, count > 0 || errno == EINTR, verb);
}

bool vcni_mpi_read(const shared_file *file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;)
        if (!advance(file, pread(file->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done)),
                     &done, "read"))
            return false;
    return true;
}

bool vcni_mpi_write(const shared_file *file, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;)
        if (!advance(
                file,
                pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done)),
                &done, "write"))
            return false;
    return true;
}

void vcni_mpi_close(shared_file *file) {
    if (file->descriptor >= 0)
        (void)close(file->descriptor);
    file->descriptor = -1;
}

// The token tells rank 0's new draft from an old one of the same name on another machine's own disk.
static bool is_seen_by_all(shared_file *draft) {
    rank_team *team = draft->team;
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    uint64_t token = mix(mix(0, (uint64_t)now.tv_sec), (uint64_t)now.tv_nsec);
    MPI_Bcast(&token, 1, MPI_UINT64_T, 0, team->communicator);
    if (team->rank == 0 && open_file(draft, O_WRONLY | O_CREAT | O_TRUNC))
        vcni_mpi_write(draft, 0, &token, sizeof token);
    vcni_mpi_close(draft);
    if (!vcni_mpi_agree(team))
        return false;
    uint64_t found = ~token;
    if (vcni_mpi_open_to_read(team, draft->path, draft) && draft->size == sizeof found)
        vcni_mpi_read(draft, 0, &found, sizeof found);
    if (found != token)
        vcni_mpi_fail(team, VCN_ERROR_FILE, 0, "'%.100s' is another file than on rank 0.", draft->path);
    vcni_mpi_close(draft);
    return vcni_mpi_agree(team);
}

bool vcni_mpi_open_draft(rank_team *team, const char *path, shared_file *draft) {
    size_t size = strlen(path) + sizeof ".part";
    char *name = vcni_mpi_allocate(team, &team->scratch, size, 1);
    if (!vcni_mpi_agree(team))
        return false;
    snprintf(name, size, "%s.part", path);
    *draft = (shared_file){.team = team, .path = name, .descriptor = -1};
    // Emptying it before the others open it again makes NFS drop the page that they have read.
    if (is_seen_by_all(draft) && team->rank == 0)
        open_file(draft, O_WRONLY | O_TRUNC);
    if (vcni_mpi_agree(team) && team->rank != 0)
        open_file(draft, O_WRONLY);
    if (vcni_mpi_agree(team))
        return true;
    vcni_mpi_publish_draft(draft, path);
    return false;
}

void vcni_mpi_publish_draft(shared_file *draft, const char *path) {
    rank_team *team = draft->team;
    if (is_sound(team))
        check_system(draft, fsync(draft->descriptor) == 0, "write");
    vcni_mpi_close(draft);
    if (vcni_mpi_agree(team) && team->rank == 0)
        check_system(draft, rename(draft->path, path) == 0, "rename");
    if (!is_sound(team) && team->rank == 0)
        (void)unlink(draft->path);
    vcni_mpi_agree(team);
}
