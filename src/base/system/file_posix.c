// The file system of POSIX. Locks are those of the open file description (POSIX.1-2024), since the older kind
// belongs to the process, and is lost when any of its descriptors of the file is closed. The BSDs lack them,
// and get one lock for the whole file.
#define _GNU_SOURCE // For F_OFD_SETLK.
#define _FILE_OFFSET_BITS 64

#include "base/file.h"

#if !defined(_WIN32)
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/xattr.h>
#endif

static int last_error(void) {
    return errno == ENOENT ? VCNI_FILE_MISSING : errno;
}

static int code_of(int result) {
    return result < 0 ? last_error() : 0;
}

// Writes the folder of a path that is shorter than VCNI_PATH_BYTES, and returns the name within it.
static const char *split_path(const char *path, char folder[VCNI_PATH_BYTES]) {
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, VCNI_PATH_BYTES, "%.*s", slash ? (int)(slash - path) + 1 : 1, slash ? path : ".");
    return slash ? slash + 1 : path;
}

static int take_info(const struct stat *status, vcni_file_info *info) {
    *info = (vcni_file_info){(uint64_t)status->st_dev, status->st_ino, (uint64_t)status->st_size};
    return S_ISREG(status->st_mode) ? 0 : VCNI_FILE_IRREGULAR;
}

static int describe_path(const char *path, vcni_file_info *info) {
    struct stat status;
    return stat(path, &status) ? last_error() : take_info(&status, info);
}

static int describe_file(vcni_file file, vcni_file_info *info) {
    struct stat status;
    return fstat((int)file, &status) ? last_error() : take_info(&status, info);
}

static int rename_path(const char *from, const char *to) {
    return code_of(rename(from, to));
}

static int remove_path(const char *path) {
    return code_of(unlink(path));
}

static int sync_file(vcni_file file) {
#if defined(__APPLE__)
    return code_of(fcntl((int)file, F_FULLFSYNC)); // There, fsync leaves the bytes in the drive's cache.
#else
    return code_of(fdatasync((int)file));
#endif
}

static int sync_folder_of(const char *resolved) {
    char folder[VCNI_PATH_BYTES];
    split_path(resolved, folder);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return last_error();
    // Some file systems cannot sync a folder, and need not.
    int code = fsync(descriptor) && errno != EINVAL ? last_error() : 0;
    close(descriptor);
    return code;
}

static int open_file(const char *path, vcni_access access, vcni_file *file) {
    static const int flags[] = {O_RDONLY, O_RDWR, O_RDWR | O_CREAT | O_NOFOLLOW};
    // Without O_NONBLOCK, opening a pipe would wait for its other end.
    int descriptor = open(path, flags[access] | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (descriptor < 0)
        return last_error();
    vcni_file_info info;
    int code = describe_file(descriptor, &info);
    if (code)
        close(descriptor);
    else
        *file = descriptor;
    return code;
}

static int read_file(vcni_file file, uint64_t offset, void *bytes, size_t size, size_t *done) {
    for (*done = 0; *done < size;) {
        ssize_t count = pread((int)file, (char *)bytes + *done, size - *done, (off_t)(offset + *done));
        if (count == 0)
            break;
        if (count > 0)
            *done += (size_t)count;
        else if (errno != EINTR)
            return last_error();
    }
    return 0;
}

static int write_file(vcni_file file, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite((int)file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return ENOSPC;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return last_error();
    }
    return 0;
}

static int resize_file(vcni_file file, uint64_t size) {
    return code_of(ftruncate((int)file, (off_t)size));
}

#if defined(__wasi__)
// WASI has no realpath, no permissions and no locks.

static int resolve_path(const char *path, char resolved[VCNI_PATH_BYTES]) {
    if (snprintf(resolved, VCNI_PATH_BYTES, "%s", path) >= VCNI_PATH_BYTES)
        return ENAMETOOLONG;
    char folder[VCNI_PATH_BYTES];
    struct stat status;
    return *split_path(path, folder) ? code_of(stat(folder, &status)) : VCNI_FILE_MISSING;
}

static int copy_permissions(vcni_file from, vcni_file to) {
    (void)from, (void)to;
    return 0;
}

static int lock_file(vcni_file file, unsigned number, vcni_lock lock, bool waits) {
    (void)file, (void)number, (void)lock, (void)waits;
    return 0;
}

static int probe_lock(vcni_file file, unsigned number) {
    (void)file, (void)number;
    return 0;
}

static void close_file(vcni_file file) {
    close((int)file);
}
#else
_Static_assert(PATH_MAX <= VCNI_PATH_BYTES, "realpath needs room for PATH_MAX bytes");

static int resolve_path(const char *path, char resolved[VCNI_PATH_BYTES]) {
    if (strlen(path) >= VCNI_PATH_BYTES)
        return ENAMETOOLONG;
    if (realpath(path, resolved))
        return 0;
    if (errno != ENOENT)
        return last_error();
    char folder[VCNI_PATH_BYTES];
    const char *name = split_path(path, folder);
    struct stat dangling_link;
    if (!*name || lstat(path, &dangling_link) == 0)
        return VCNI_FILE_MISSING;
    if (!realpath(folder, resolved))
        return last_error();
    size_t length = strlen(resolved);
    size_t room = VCNI_PATH_BYTES - length;
    return (size_t)snprintf(resolved + length, room, length > 1 ? "/%s" : "%s", name) < room ? 0
                                                                                             : ENAMETOOLONG;
}

// Without its list, a file's group would get the rights that the list gave to others.
static int copy_access_list(int from, int to) {
#if defined(__linux__)
    static const char name[] = "system.posix_acl_access";
    char list[8192];
    ssize_t size = fgetxattr(from, name, list, sizeof list);
    if (size >= 0)
        return code_of(fsetxattr(to, name, list, (size_t)size, 0));
    if (errno == ENODATA && fremovexattr(to, name) == 0)
        return 0;
    return errno == ENODATA || errno == ENOTSUP ? 0 : last_error();
#else
    (void)from, (void)to;
    return 0;
#endif
}

static int copy_permissions(vcni_file from, vcni_file to) {
    struct stat old;
    struct stat made;
    if (fstat((int)from, &old) || fstat((int)to, &made))
        return last_error();
    if ((old.st_uid != made.st_uid || old.st_gid != made.st_gid) && fchown((int)to, old.st_uid, old.st_gid))
        return errno == EPERM || errno == EINVAL ? VCNI_FILE_NOT_OWNED : last_error();
    int code = copy_access_list((int)from, (int)to);
    return code ? code : code_of(fchmod((int)to, old.st_mode & 0777));
}

#if defined(F_OFD_SETLK) && !defined(VCNI_WHOLE_FILE_LOCKS)
static struct flock lock_range(unsigned number, vcni_lock lock) {
    static const short types[] = {F_UNLCK, F_RDLCK, F_WRLCK};
    return (struct flock){.l_type = types[lock],
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)(VCNI_FIRST_LOCK_BYTE + number),
                          .l_len = 1};
}

static int lock_file(vcni_file file, unsigned number, vcni_lock lock, bool waits) {
    struct flock range = lock_range(number, lock);
    while (fcntl((int)file, waits ? F_OFD_SETLKW : F_OFD_SETLK, &range))
        if (errno != EINTR)
            return errno == EAGAIN || errno == EACCES ? VCNI_FILE_BUSY : last_error();
    return 0;
}

static int probe_lock(vcni_file file, unsigned number) {
    struct flock range = lock_range(number, VCNI_SHARED);
    if (fcntl((int)file, F_OFD_GETLK, &range))
        return last_error();
    return range.l_type == F_UNLCK ? 0 : VCNI_FILE_BUSY;
}

static void close_file(vcni_file file) {
    // A forked child may share the description, and would keep its locks alive.
    struct flock all = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
    fcntl((int)file, F_OFD_SETLK, &all);
    close((int)file);
}
#else
#include <sys/file.h>

// flock also belongs to the opening, but a file has only one. Whoever holds lock 0 has the others with it.
static int lock_file(vcni_file file, unsigned number, vcni_lock lock, bool waits) {
    static const int operations[] = {LOCK_UN, LOCK_SH, LOCK_EX};
    if (number > 0 && (lock == VCNI_EXCLUSIVE || number + 1 < VCNI_FILE_LOCKS))
        return 0;
    while (flock((int)file, operations[lock] | (waits ? 0 : LOCK_NB)))
        if (errno != EINTR)
            return errno == EWOULDBLOCK ? VCNI_FILE_BUSY : last_error();
    return 0;
}

static int probe_lock(vcni_file file, unsigned number) {
    (void)file, (void)number;
    return 0;
}

static void close_file(vcni_file file) {
    flock((int)file, LOCK_UN);
    close((int)file);
}
#endif
#endif

static void sleep_a_millisecond(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void explain(int code, char *text, size_t size) {
    (void)snprintf(text, size, "%s", strerror(code));
}

const vcni_file_system vcni_system_files = {.resolve = resolve_path,
                                            .describe_path = describe_path,
                                            .rename = rename_path,
                                            .remove = remove_path,
                                            .sync_folder_of = sync_folder_of,
                                            .open = open_file,
                                            .close = close_file,
                                            .describe = describe_file,
                                            .copy_permissions = copy_permissions,
                                            .read = read_file,
                                            .write = write_file,
                                            .resize = resize_file,
                                            .sync = sync_file,
                                            .lock = lock_file,
                                            .probe = probe_lock,
                                            .sleep_a_millisecond = sleep_a_millisecond,
                                            .explain = explain};
#endif
