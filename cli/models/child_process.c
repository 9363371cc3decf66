// Runs a reader in a child process, which sends the model back through a pipe.
//
// On damaged files a library may abort, crash, loop or take all memory. Here each of those ends in a message.
#include "models/child_process.h"

#include "shell/memory.h"
#include "shell/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// What the child may use: a base, and more for each megabyte of the file. Sound files need a small part of
// it.
enum { BASE_SECONDS = 10, SECONDS_PER_MEGABYTE = 2, BASE_MEGABYTES = 4000, MEMORY_PER_MEGABYTE = 100 };

// The seconds are those of the processor. Those of the clock may be this many times more, for a busy machine.
enum { PATIENCE = 6, CHECKS_PER_SECOND = 10 };

// Exit statuses beyond the tool's own.
enum { OUT_OF_TIME = 10, OUT_OF_MEMORY };

typedef struct allowance {
    long seconds, megabytes;
} allowance;

static allowance allowed;
static volatile sig_atomic_t check_count;

static void check_usage(int signal_number) {
    (void)signal_number;
    struct rusage used;
    getrusage(RUSAGE_SELF, &used); // NOLINT(bugprone-signal-handler): a bare system call.
    if (used.ru_maxrss / 1000 > allowed.megabytes)
        _exit(OUT_OF_MEMORY);
    if (used.ru_utime.tv_sec >= allowed.seconds ||
        ++check_count > allowed.seconds * PATIENCE * CHECKS_PER_SECOND)
        _exit(OUT_OF_TIME);
}

static void confine_child(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = check_usage, .sa_flags = SA_RESTART}, NULL);
    struct timeval period = {.tv_usec = 1000000 / CHECKS_PER_SECOND};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO); // Some importers print.
}

static bool send(FILE *pipe, const void *items, size_t count, size_t item_size) {
    return fwrite(&count, sizeof count, 1, pipe) == 1 &&
           (count == 0 || fwrite(items, item_size, count, pipe) == count);
}

// What `send` sent, with a zeroed item after it. If it did not all arrive, the pipe shows an end or an error.
static void *receive(FILE *pipe, size_t *count, size_t item_size) {
    if (fread(count, sizeof *count, 1, pipe) != 1)
        *count = 0;
    void *items = allocate(*count + 1, item_size);
    *count = fread(items, item_size, *count, pipe);
    return items;
}

static bool send_model(FILE *pipe, const model *scene) {
    bool succeeded = fwrite(&scene->frame, sizeof scene->frame, 1, pipe) == 1 &&
                     send(pipe, scene->meshes, scene->mesh_count, sizeof *scene->meshes) &&
                     send(pipe, scene->parts, scene->part_count, sizeof *scene->parts);
    for (size_t i = 0; succeeded && i < scene->mesh_count; i++) {
        const model_mesh *mesh = &scene->meshes[i];
        succeeded = send(pipe, mesh->positions, mesh->vertex_count, sizeof *mesh->positions) &&
                    send(pipe, mesh->triangles, mesh->triangle_count, sizeof *mesh->triangles) &&
                    send(pipe, mesh->uvs, mesh->uvs ? mesh->triangle_count : 0, sizeof *mesh->uvs);
    }
    for (size_t i = 0; succeeded && i < scene->part_count; i++)
        succeeded = send(pipe, scene->parts[i].name, strlen(scene->parts[i].name), 1);
    return succeeded && fflush(pipe) == 0;
}

// Every pointer that arrives is replaced, so the model can be released even if the child stopped halfway.
static bool receive_model(FILE *pipe, model *scene) {
    if (fread(&scene->frame, sizeof scene->frame, 1, pipe) != 1)
        return false;
    scene->meshes = receive(pipe, &scene->mesh_count, sizeof *scene->meshes);
    scene->parts = receive(pipe, &scene->part_count, sizeof *scene->parts);
    for (size_t i = 0; i < scene->mesh_count; i++) {
        model_mesh *mesh = &scene->meshes[i];
        mesh->positions = receive(pipe, &mesh->vertex_count, sizeof *mesh->positions);
        mesh->triangles = receive(pipe, &mesh->triangle_count, sizeof *mesh->triangles);
        size_t uv_count = 0;
        mesh->uvs = receive(pipe, &uv_count, sizeof *mesh->uvs);
        if (uv_count == 0) {
            free(mesh->uvs);
            mesh->uvs = NULL;
        }
    }
    for (size_t i = 0, size = 0; i < scene->part_count; i++)
        scene->parts[i].name = receive(pipe, &size, 1);
    return !feof(pipe) && !ferror(pipe);
}

static bool report_system_error(const model *scene) {
    return report_error("cannot read %s: %s", scene->file, strerror(errno));
}

static _Noreturn void run_child(model_reader *read, model_file *file, model *scene, int descriptor) {
    confine_child();
    FILE *pipe = fdopen(descriptor, "wb");
    bool is_ready = pipe || report_system_error(scene);
    _exit(is_ready && read(file, scene) && send_model(pipe, scene) ? STATUS_DONE : STATUS_FAILED);
}

static bool await_child(pid_t child, const char *library, const model *scene) {
    place where = {.file = scene->file};
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        return report_system_error(scene);
    if (WIFSIGNALED(status))
        return report_error_at(where, "%s crashed on it (%s); the file is damaged, or memory ran out",
                               library, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == OUT_OF_TIME)
        return report_error_at(where, "%s did not finish in the time allowed; the file is probably damaged",
                               library);
    if (WEXITSTATUS(status) == OUT_OF_MEMORY)
        return report_error_at(where, "%s took more than %ld MB; the file is probably damaged", library,
                               allowed.megabytes);
    return WEXITSTATUS(status) == STATUS_DONE;
}

bool read_in_child_process(const char *library, model_reader *read, model_file *file, model *scene) {
    long megabytes = (long)(file->bytes.size / 1000000);
    allowed = (allowance){BASE_SECONDS + SECONDS_PER_MEGABYTE * megabytes,
                          BASE_MEGABYTES + MEMORY_PER_MEGABYTE * megabytes};
    progress_hide();
    signal(SIGCHLD, SIG_DFL); // If the caller ignores it, the child's status is lost.
    int ends[2];
    if (pipe(ends) != 0)
        return report_system_error(scene);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(read, file, scene, ends[1]);
    }
    if (child < 0)
        report_system_error(scene);
    close(ends[1]);
    FILE *results = fdopen(ends[0], "rb");
    if (!results)
        exit_out_of_memory();
    bool has_arrived = receive_model(results, scene);
    fclose(results);
    return child > 0 && await_child(child, library, scene) && (has_arrived || report_system_error(scene));
}
