// Writes to a draft beside the file, and renames that once it is complete.
#include "formats/output_file.h"

#include "formats/byte_input.h"
#include "shell/memory.h"
#include "shell/messages.h"
#include "shell/progress.h"
#include "shell/same_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_DRAFTS = 4 };

static const char DRAFT_NAME[] = ".vicinal-XXXXXX";

struct output_file {
    const char *name;
    char *final_path, *draft_path; // Both NULL when writing in place.
    int descriptor;
    gzFile compressor;
    bool has_failed;
};

// Atomic, as a signal handler reads it.
static const char *_Atomic open_drafts[MAX_DRAFTS];

static void remove_drafts(void) {
    for (size_t i = 0; i < MAX_DRAFTS; i++) {
        const char *path = open_drafts[i];
        if (path)
            unlink(path);
    }
}

static void replace_open_draft(const char *old_path, const char *new_path) {
    size_t i = 0;
    while (i < MAX_DRAFTS && open_drafts[i] != old_path)
        i++;
    assert(i < MAX_DRAFTS);
    open_drafts[i] = new_path;
}

static void end_on_signal(int number) {
    remove_drafts();
    raise(number);
}

// Else a file would get the number of a closed stream, and messages would be written into it.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) // Opened the wrong way round, so that its use still fails.
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void output_files_guard(void) {
    occupy_closed_streams();
    atexit(remove_drafts);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS; i++) {
        struct sigaction action;
        sigaction(ENDING_SIGNALS[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) // As under nohup.
            continue;
        action.sa_handler = end_on_signal;
        action.sa_flags = SA_RESETHAND;
        sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
}

static bool fail(output_file *file) {
    // A reader such as `head` closes the pipe on purpose.
    if (!file->has_failed && errno != EPIPE)
        report_error("cannot write %s: %s", file->name, strerror(errno));
    file->has_failed = true;
    return false;
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int open_draft(output_file *file, mode_t mode) {
    const char *slash = strrchr(file->final_path, '/');
    size_t folder_size = slash ? (size_t)(slash + 1 - file->final_path) : 0;
    char *path = allocate(folder_size + sizeof DRAFT_NAME, 1);
    snprintf(path, folder_size + sizeof DRAFT_NAME, "%.*s%s", (int)folder_size, file->final_path, DRAFT_NAME);
    int descriptor = mkstemp(path);
    if (descriptor < 0) {
        free(path);
        return -1;
    }
    file->draft_path = path;
    replace_open_draft(NULL, path);
    fchmod(descriptor, mode); // May fail where a file system has no modes.
    return descriptor;
}

// Only root may give a file away, and a user only to a group of their own.
static int open_replacement(output_file *file, const struct stat *old) {
    int descriptor = open_draft(file, old->st_mode & 0777);
    struct stat draft;
    if (descriptor >= 0 && fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        (fstat(descriptor, &draft) != 0 || draft.st_uid != old->st_uid || draft.st_gid != old->st_gid)) {
        report_error("cannot replace %s and keep its owner and group; remove it first", file->name);
        file->has_failed = true;
        close(descriptor);
        return -1;
    }
    return descriptor;
}

static int open_path(output_file *file, const char *path) {
    struct stat existing, standard;
    if (stat(path, &existing) != 0) {
        file->final_path = copy_text(path);
        return errno == ENOENT ? open_draft(file, mode_of_new_files()) : -1;
    }
    // Such as /dev/stdout, which the shell may be appending to.
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same_node(&standard, &existing))
        return dup(STDOUT_FILENO);
    if (!S_ISREG(existing.st_mode)) // A device or a pipe must not be replaced.
        return open(path, O_WRONLY);
    file->final_path = realpath(path, NULL); // Nor must a link.
    return file->final_path && access(path, W_OK) == 0 ? open_replacement(file, &existing) : -1;
}

output_file *output_file_open(const char *path) {
    bool is_standard = !path || strcmp(path, "-") == 0;
    output_file *file = allocate(1, sizeof *file);
    file->name = is_standard ? "standard output" : path;
    file->descriptor = is_standard ? dup(STDOUT_FILENO) : open_path(file, path);
    if (file->descriptor < 0) {
        output_file_close(file, fail(file));
        return NULL;
    }
    if (has_ending(file->name, ".gz")) {
        file->compressor = gzdopen(dup(file->descriptor), "wb");
        if (!file->compressor)
            fail(file);
    }
    return file;
}

bool output_file_write(output_file *file, const void *bytes, size_t size) {
    if (file->has_failed)
        return false;
    if (file->compressor)
        return gzfwrite(bytes, 1, size, file->compressor) == size || fail(file);
    if (!file->draft_path && isatty(file->descriptor))
        progress_hide();
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file->descriptor, (const char *)bytes + done, size - done);
        if (count < 0)
            return fail(file);
        done += (size_t)count;
    }
    return true;
}

bool output_file_close(output_file *file, bool keep) {
    if (!file)
        return keep;
    file->has_failed |= !keep;
    if (file->compressor && gzclose(file->compressor) != Z_OK)
        fail(file);
    if (file->draft_path && !file->has_failed && fsync(file->descriptor) != 0)
        fail(file);
    if (file->descriptor >= 0 && close(file->descriptor) != 0)
        fail(file);
    if (file->draft_path) {
        if (!file->has_failed && rename(file->draft_path, file->final_path) != 0)
            fail(file);
        if (file->has_failed)
            unlink(file->draft_path);
        replace_open_draft(file->draft_path, NULL);
    }
    bool is_kept = !file->has_failed;
    free(file->draft_path);
    free(file->final_path);
    free(file);
    return is_kept;
}
