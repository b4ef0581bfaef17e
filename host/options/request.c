/* From the flags that the commands share to a request for an analysis or a level. */
#include "host/options/arguments.h"
#include "host/options/grid_changes.h"
#include "host/options/progress.h"

#define LARGEST_BYTE_LIMIT 1e15 /* options are read as doubles, which are exact to beyond this */

enum { MOST_THREADS = 256, SECONDS_IN_A_DAY = 86400 };

static void read_listen_options(wb_arguments *arguments, wb_listen_options *options) {
    options->threads = (int)wb_whole_argument(arguments, "threads", 1, MOST_THREADS, options->threads);
    options->audio.most_bytes =
        wb_whole_argument(arguments, "max-bytes", 1, LARGEST_BYTE_LIMIT, options->audio.most_bytes);
    options->audio.most_seconds =
        wb_number_argument(arguments, "max-seconds", 1, SECONDS_IN_A_DAY, options->audio.most_seconds);
    options->progress = wb_show_progress;
    options->progress_context = "Listening";
}

static void read_corrections(wb_arguments *arguments, wb_corrections *corrections) {
    wb_read_change_flags(arguments, corrections);
    corrections->loop = wb_argument(arguments, "loop") != NULL;
    corrections->bpm = wb_number_argument(arguments, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    corrections->offset = wb_number_argument(arguments, "offset", 0, SECONDS_IN_A_DAY, 0);
    corrections->has_offset = wb_argument(arguments, "offset") != NULL;
    corrections->meter = (int)wb_whole_argument(arguments, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
}

/* The request keeps the text. It is parsed here too, so that a mistake in it is one of usage. */
static void check_eq(wb_arguments *arguments, const char *text) {
    wb_eq eq = {0};
    wb_error problem;
    if (!wb_eq_parse(text, &eq, &problem))
        wb_arguments_fail(arguments, "%s", problem.message);
}

wb_request wb_request_from(wb_arguments *arguments) {
    wb_request request = wb_request_defaults();
    read_listen_options(arguments, &request.listening);
    read_corrections(arguments, &request.corrections);
    request.peaks_per_second = wb_number_argument(arguments, "peaks-per-second", WB_FEWEST_PEAKS_PER_SECOND,
                                                  WB_MOST_PEAKS_PER_SECOND, 0);
    request.difficulty = wb_choice_argument(arguments, "difficulty", wb_difficulty_names, -1);
    request.seed = wb_whole_argument(arguments, "seed", 0, WB_LARGEST_SEED, -1);
    request.recipe = wb_argument(arguments, "recipe");
    request.midi = wb_argument(arguments, "midi");
    request.script = wb_argument(arguments, "script");
    request.eq = wb_argument(arguments, "eq");
    if (request.eq)
        check_eq(arguments, request.eq);
    return request;
}
