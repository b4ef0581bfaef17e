/* The command line of every program: one table of options, from which each command takes some groups. */
#ifndef WB_HOST_OPTIONS_ARGUMENTS_H
#define WB_HOST_OPTIONS_ARGUMENTS_H

#include "host/pipeline/pipeline.h"

typedef enum {
    WB_GROUP_COMMON = 1 << 0,
    WB_GROUP_OUTPUT = 1 << 1,
    WB_GROUP_ANALYSIS = 1 << 2,
    WB_GROUP_SPECTRUM = 1 << 3,
    WB_GROUP_LEVEL = 1 << 4,
    WB_GROUP_JSON = 1 << 5,
    WB_GROUP_SPAN = 1 << 6,
    WB_GROUP_NAME = 1 << 7,
    WB_GROUP_VIEW = 1 << 8,
    WB_GROUP_PLAY = 1 << 9,
    WB_GROUP_RENDER = 1 << 10,
    WB_GROUP_STORE = 1 << 11,
    WB_GROUP_SERVE = 1 << 12,
    WB_GROUP_TOKEN = 1 << 13,
    WB_GROUP_LIMITS = 1 << 14,
    WB_GROUP_EXPORT = 1 << 15,
    WB_GROUP_WORK = 1 << 16,
    WB_GROUP_AT = 1 << 17,
    WB_GROUP_PLACE = 1 << 18,
    WB_GROUP_PRUNE = 1 << 19,
    WB_GROUP_METERS = 1 << 20,
    WB_GROUP_REFERENCE = 1 << 21,
} wb_option_group;

typedef struct {
    const char *name;
    const char *value; /* what its value is called; NULL for a switch */
    wb_option_group group;
    const char *help;
} wb_flag;

/* Ends with a NULL name. */
extern const wb_flag wb_flags[];
enum { WB_MOST_FLAGS = 96 };

/* The programs that share the commands. cli/program.h says why there are three. */
typedef enum {
    WB_PROGRAM_MAIN,    /* warpbeat */
    WB_PROGRAM_SERVICE, /* warpbeat-service */
    WB_PROGRAM_VIEWER,  /* warpbeat-view */
} wb_program;

typedef struct {
    const char *name;
    wb_program program;   /* the one that runs it */
    const char *operands; /* as the help shows them */
    size_t fewest_operands;
    size_t most_operands;
    unsigned groups; /* the wb_option_group of each flag that it takes */
    const char *summary;
    const char *example;
} wb_command;

/* Ends with a NULL name. */
extern const wb_command wb_commands[];
enum { WB_MOST_COMMANDS = 32 };

/* Like a JSON reader, it keeps the first mistake and then answers with the fallbacks. */
typedef struct {
    const wb_command *command;
    const char *values[WB_MOST_FLAGS]; /* in the order of wb_flags */
    /* Each value of --change, the one flag that adds to its earlier values. */
    const char *changes[WB_MOST_GRID_CHANGES];
    size_t change_count;
    WB_LIST(const char *) operands;
    wb_error *error;
    bool failed;
} wb_arguments;

/* `words` starts at the command's name. The caller clears the operands. */
bool wb_parse_arguments(char *const *words, wb_arguments *arguments, wb_error *error);

/* Reports a mistake of usage, unless one has been reported already. */
void wb_arguments_fail(wb_arguments *arguments, const char *format, ...) WB_PRINTF(2);

/* NULL if it was not given, and "" for a switch that was. */
const char *wb_argument(const wb_arguments *arguments, const char *name);
/* These give the fallback for a flag that is absent, or that is wrong and has been reported. */
double wb_number_argument(wb_arguments *arguments, const char *name, double low, double high,
                          double fallback);
long long wb_whole_argument(wb_arguments *arguments, const char *name, double low, double high,
                            long long fallback);
int wb_choice_argument(wb_arguments *arguments, const char *name, const char *const *words, int fallback);
/* Seconds, a clock time or bar:beat; unset if it was not given. */
wb_when wb_time_argument(wb_arguments *arguments, const char *name);
/* Prints a warning for each time that is read as bar:beat, but looks like minutes and seconds. */
void wb_warn_of_clock_times(const wb_arguments *arguments, const wb_grid *grid);

/* Reads the flags that say how to analyse a track and make its level. */
wb_request wb_request_from(wb_arguments *arguments);

/* The exit status for a wrong command line. Any other failure gives EXIT_FAILURE. */
enum { WB_EXIT_USAGE = 2 };

/* Prints the error, and returns the exit status for it. */
int wb_exit_with(const wb_error *error);

#endif
