// What the library asks of a file system, as a table of calls that another system or a test can replace.
#ifndef VICINAL_BASE_FILE_H
#define VICINAL_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A call returns 0, one of these, or a positive code of the system.
enum { VCNI_FILE_MISSING = -1, VCNI_FILE_BUSY = -2, VCNI_FILE_IRREGULAR = -3, VCNI_FILE_NOT_OWNED = -4 };

enum { VCNI_PATH_BYTES = 4096, VCNI_FILE_LOCKS = 3 };

// Locks lie past the end of any file, where they do no harm on systems that enforce them.
#define VCNI_FIRST_LOCK_BYTE ((uint64_t)1 << 62)

typedef intptr_t vcni_file;
#define VCNI_NO_FILE ((vcni_file)(-1))

typedef enum vcni_access {
    VCNI_ACCESS_READ,
    VCNI_ACCESS_WRITE,
    VCNI_ACCESS_CREATE // Makes the file if it is missing, keeps its bytes if not, and follows no link.
} vcni_access;

typedef enum vcni_lock { VCNI_UNLOCKED, VCNI_SHARED, VCNI_EXCLUSIVE } vcni_lock;

typedef struct vcni_file_info {
    uint64_t device, number; // Together they tell files apart.
    uint64_t size;
} vcni_file_info;

// Paths are UTF-8. Several threads may read one file at once.
typedef struct vcni_file_system {
    // An absolute path that does not end in a link. The folder must exist, but the file need not.
    int (*resolve)(const char *path, char resolved[VCNI_PATH_BYTES]);
    int (*describe_path)(const char *path, vcni_file_info *info);
    // Replaces `to` atomically. VCNI_FILE_BUSY if `to` is open and the file system cannot replace it then.
    int (*rename)(const char *from, const char *to);
    int (*remove)(const char *path);
    int (*sync_folder_of)(const char *resolved);

    int (*open)(const char *path, vcni_access access, vcni_file *file); // Regular files only.
    void (*close)(vcni_file file);                                      // Gives up its locks.
    int (*describe)(vcni_file file, vcni_file_info *info);
    // With the owner and group. VCNI_FILE_NOT_OWNED if the process may not give `to` those.
    int (*copy_permissions)(vcni_file from, vcni_file to);

    // `*done` is less than `size` only at the end of the file.
    int (*read)(vcni_file file, uint64_t offset, void *bytes, size_t size, size_t *done);
    int (*write)(vcni_file file, uint64_t offset, const void *bytes, size_t size);
    int (*resize)(vcni_file file, uint64_t size);
    int (*sync)(vcni_file file);

    // A file has numbered locks, which hinder no read or write. They belong to one opening of the file, so
    // they also work within a process. An opening must not take a lock that it holds: Windows would wait.
    // `probe` is VCNI_FILE_BUSY if another has the lock exclusively. Only the last lock is ever shared, and
    // only the holder of lock 0 takes another exclusively. So a system with one lock for a file can serve
    // too.
    int (*lock)(vcni_file file, unsigned number, vcni_lock lock, bool waits);
    int (*probe)(vcni_file file, unsigned number);

    void (*sleep_a_millisecond)(void);
    void (*explain)(int code, char *text, size_t size); // For a positive code.
} vcni_file_system;

extern const vcni_file_system vcni_system_files;

#endif
