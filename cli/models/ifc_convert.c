// Runs IfcConvert, without a shell, in a temporary folder. It gets a copy of the bytes under a fixed name, so
// that pipes and gzip work, and no name of the user's can be taken for an option.
#include "models/ifc_convert.h"

#include "shell/memory.h"
#include "shell/progress.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Of the processor. Sound files need a small part of it.
enum { IFC_BASE_SECONDS = 300, IFC_SECONDS_PER_MEGABYTE = 60 };

enum { NOT_FOUND = 127, CANNOT_RUN = 126 };

typedef struct workplace {
    const char *name;
    char folder[PATH_MAX];
    int descriptor;
} workplace;

static bool report_system_error(const workplace *work) {
    return report_error_at((place){.file = work->name},
                           "cannot convert it in %s: %s; TMPDIR names another place", work->folder,
                           strerror(errno));
}

static bool write_input(const workplace *work, text_span bytes) {
    FILE *file = fdopen(openat(work->descriptor, "in.ifc", O_WRONLY | O_CREAT | O_EXCL, 0600), "wb");
    if (!file)
        return report_system_error(work);
    bool is_written = fwrite(bytes.text, 1, bytes.size, file) == bytes.size;
    return (fclose(file) == 0 && is_written) || report_system_error(work);
}

static char *read_output(const workplace *work, const char *name, size_t *size) {
    struct stat facts;
    FILE *file = fstatat(work->descriptor, name, &facts, 0) == 0
                     ? fdopen(openat(work->descriptor, name, O_RDONLY), "rb")
                     : NULL;
    if (!file)
        return NULL;
    *size = (size_t)facts.st_size;
    char *text = allocate(*size + 1, 1);
    bool is_whole = fread(text, 1, *size, file) == *size;
    fclose(file);
    if (is_whole)
        return text;
    free(text);
    return NULL;
}

static void remove_folder(const workplace *work) {
    DIR *listing = fdopendir(work->descriptor);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        unlinkat(work->descriptor, entry->d_name, 0);
    if (listing)
        closedir(listing);
    rmdir(work->folder);
}

// IfcConvert works in metres. The 15 digits round away the noise of converting there and back.
static _Noreturn void run_child(const workplace *work, size_t size, const sigset_t *usual) {
    char in[PATH_MAX + 16], out[sizeof in], log[sizeof in];
    snprintf(in, sizeof in, "%s/in.ifc", work->folder);
    snprintf(out, sizeof out, "%s/out.obj", work->folder);
    snprintf(log, sizeof log, "%s/log", work->folder);
    rlim_t seconds = IFC_BASE_SECONDS + IFC_SECONDS_PER_MEGABYTE * (rlim_t)(size / 1000000);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigprocmask(SIG_SETMASK, usual, NULL);
    int nothing = open("/dev/null", O_RDWR);
    int printed = openat(work->descriptor, "printed", O_WRONLY | O_CREAT, 0600);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(printed, STDOUT_FILENO) < 0 ||
        dup2(printed, STDERR_FILENO) < 0)
        _exit(CANNOT_RUN);
    execlp("IfcConvert", "IfcConvert", "--quiet", "--yes", "--no-progress", "--log-format", "json",
           "--log-file", log, "--use-element-step-ids", "--convert-back-units", "--weld-vertices",
           "--no-normals", "--digits", "15", in, out, (char *)NULL);
    _exit(errno == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

static void do_nothing(int signal_number) {
    (void)signal_number;
}

// The signals that end the tool are held back until the folder is gone.
static sigset_t hold_signals(sigset_t *usual) {
    static const int ENDINGS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++) {
        struct sigaction action;
        if (sigaction(ENDINGS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, ENDINGS[i]);
    }
    sigprocmask(SIG_BLOCK, &held, usual);
    return held;
}

static bool await_child(const workplace *work, pid_t child, const sigset_t *held, int *status) {
    for (int arrived = 0; sigwait(held, &arrived) == 0;) {
        if (arrived != SIGCHLD) {
            kill(child, SIGKILL);
            waitpid(child, status, 0);
            raise(arrived);
            return false;
        }
        if (waitpid(child, status, WNOHANG) == child)
            return true;
    }
    return report_system_error(work);
}

static bool collect(const workplace *work, int status, ifc_conversion *result) {
    place where = {.file = work->name};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return report_error_at(
            where, "IfcConvert did not finish in the time allowed; run it yourself, and give its OBJ");
    if (WIFSIGNALED(status))
        return report_error_at(where, "IfcConvert crashed on it (%s); the file is damaged, or memory ran out",
                               strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == NOT_FOUND || WEXITSTATUS(status) == CANNOT_RUN)
        return report_error_at(
            where,
            "reading IFC needs IfcOpenShell's IfcConvert, which %s; get it from ifcopenshell.org or "
            "with 'conda install -c conda-forge ifcopenshell', and put it on the PATH",
            WEXITSTATUS(status) == NOT_FOUND ? "is not installed" : "cannot be run");
    result->printed = read_output(work, "printed", &(size_t){0});
    result->log = read_output(work, "log", &(size_t){0});
    result->obj = WEXITSTATUS(status) == 0 ? read_output(work, "out.obj", &result->obj_size) : NULL;
    return true;
}

static bool convert_in(const workplace *work, text_span ifc, const sigset_t *held, const sigset_t *usual,
                       ifc_conversion *result) {
    if (!write_input(work, ifc))
        return false;
    pid_t child = fork();
    if (child == 0)
        run_child(work, ifc.size, usual);
    int status = 0;
    return child < 0 ? report_system_error(work)
                     : await_child(work, child, held, &status) && collect(work, status, result);
}

bool run_ifc_convert(text_span ifc, const char *name, ifc_conversion *result) {
    *result = (ifc_conversion){0};
    workplace work = {.name = name};
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    snprintf(work.folder, sizeof work.folder, "%s%s/vicinal-XXXXXX", *temporary == '/' ? "" : "./",
             temporary);
    progress_hide();
    sigset_t usual, held = hold_signals(&usual);
    bool succeeded = mkdtemp(work.folder) || report_system_error(&work);
    if (succeeded) {
        work.descriptor = open(work.folder, O_RDONLY | O_CLOEXEC);
        succeeded = convert_in(&work, ifc, &held, &usual, result);
        remove_folder(&work);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return succeeded;
}
