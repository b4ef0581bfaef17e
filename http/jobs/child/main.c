#include "http/jobs/child/main.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/options/arguments.h"
#include "host/system/file.h"
#include "http/jobs/child/tasks.h"

/* It bounds what one hostile file or script can take. http/jobs/task.c and the manual give this number. */
#define MOST_MEMORY_BYTES (4ULL << 30U)

enum {
    NICENESS = 10, /* requests from games come first */
    /* Work that can wait gets a quarter of a core that it shares with other work. */
    PATIENT_NICENESS = 15,
    /* A child that is blocked uses no processor time, so the clock limits it too, with room for a busy
       machine. */
    WALL_SECONDS_PER_CPU_SECOND = 5,
};

static const struct {
    const char *kind;
    wb_child_task *run;
} tasks[] = {
    {"probe", wb_probe_task},     {"analyze", wb_analyze_task}, {"preview", wb_preview_task},
    {"save", wb_save_task},       {"edit", wb_edit_task},       {"remix", wb_remix_task},
    {"listen", wb_listen_task},   {"recover", wb_recover_task}, {"check", wb_check_task},
    {"excerpt", wb_excerpt_task}, {"encode", wb_encode_task},   {"meters", wb_meters_task},
    {"mix", wb_mix_task},         {"compare", wb_compare_task}, {"midi", wb_midi_task},
};

static void limit_resources(const json_t *arguments) {
    rlim_t seconds = (rlim_t)json_number_value(json_object_get(arguments, "cpu_seconds"));
    /* The soft limit sends SIGXCPU, by which the server knows the cause. The hard one kills. */
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    setrlimit(RLIMIT_AS, &(struct rlimit){MOST_MEMORY_BYTES, MOST_MEMORY_BYTES});
#endif
    alarm((unsigned)seconds * WALL_SECONDS_PER_CPU_SECOND);
    setpriority(PRIO_PROCESS, 0,
                json_is_true(json_object_get(arguments, "can_wait")) ? PATIENT_NICENESS : NICENESS);
}

static json_t *run_task(json_t *arguments, wb_error *error) {
    const char *kind = wb_text_argument(arguments, "kind");
    for (size_t i = 0; kind && i < WB_COUNT(tasks); i++)
        if (strcmp(tasks[i].kind, kind) == 0)
            return tasks[i].run(arguments, error);
    wb_error_set(error, WB_ERROR_SYSTEM, "there is no such kind of task");
    return NULL;
}

static bool print_answer(const json_t *result, const wb_error *error) {
    wb_buffer line = {0};
    if (result) {
        wb_append_format(&line, "done ");
        wb_json_write_line(result, &line);
    } else {
        json_t *message = wb_json_clean_string(error->message);
        wb_append_format(&line, "failed %d ", error->kind);
        wb_json_write_line(message, &line);
        json_decref(message);
    }
    wb_append(&line, "\n", 1);
    bool ok = wb_write_all(STDOUT_FILENO, line.items, line.count);
    free(line.items);
    return ok;
}

int wb_run_child(char *const *words) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* This also catches a parent that died before the line above. */
    bool has_its_parent = words[0] && words[1] && getppid() == strtol(words[1], NULL, 10);
    if (!has_its_parent || chdir(words[0]) != 0) {
        fputs("warpbeat: \"" WB_CHILD_COMMAND "\" is for the server's own use\n", stderr);
        return WB_EXIT_USAGE;
    }
    signal(SIGINT, SIG_IGN); /* a terminal sends it to the whole group, and the server decides */
    wb_error error;
    json_t *arguments = wb_read_json_file("in/task.json", &error);
    json_t *result = NULL;
    if (arguments) {
        limit_resources(arguments);
        result = run_task(arguments, &error);
    }
    bool printed = print_answer(result, &error);
    json_decref(result);
    json_decref(arguments);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}
