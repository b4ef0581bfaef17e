#include "host/options/arguments.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host/options/progress.h"

void wb_arguments_fail(wb_arguments *arguments, const char *format, ...) {
    if (arguments->failed)
        return;
    char message[400];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const wb_command *command = arguments->command;
    wb_error_set(arguments->error, WB_ERROR_USAGE, "%s\nSee \"warpbeat %s%s--help\".", message,
                 command ? command->name : "", command ? " " : "");
    arguments->failed = true;
}

static char *const *read_flag(wb_arguments *arguments, char *const *words) {
    const char *names[WB_MOST_FLAGS] = {0}, *word = *words, *equals = strchr(word, '=');
    const char *start = !strcmp(word, "-o")   ? "output"
                        : !strcmp(word, "-h") ? "help"
                                              : word + 1 + (word[1] == '-');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    size_t count = 0;
    for (const wb_flag *flag = wb_flags; flag->name; flag++) {
        if (!(flag->group & arguments->command->groups))
            continue;
        names[count++] = flag->name;
        if (strcmp(flag->name, name) != 0)
            continue;
        const char *value = equals ? equals + 1 : flag->value ? words[1] : "";
        if (!value || (equals && !flag->value))
            wb_arguments_fail(arguments, "--%s %s", name, value ? "takes no value" : "needs a value");
        arguments->values[flag - wb_flags] = value;
        return words + (value && flag->value && !equals);
    }
    wb_arguments_fail(arguments, "%s has no option %.64s; did you mean --%s?", arguments->command->name, word,
                      wb_nearest_word(name, names));
    return words;
}

bool wb_parse_arguments(char *const *words, wb_arguments *arguments, wb_error *error) {
    const char *names[32] = {0};
    *arguments = (wb_arguments){.error = error};
    for (const wb_command *command = wb_commands; command->name; command++)
        if (!strcmp(names[command - wb_commands] = command->name, *words))
            arguments->command = command;
    if (!arguments->command) {
        wb_arguments_fail(arguments, "there is no command \"%.64s\"; did you mean \"%s\"?", *words,
                          wb_nearest_word(*words, names));
        return false;
    }
    bool flags_ended = false;
    while (*++words)
        if (flags_ended || **words != '-' || !(*words)[1])
            WB_PUSH(&arguments->operands, *words);
        else if (!strcmp(*words, "--"))
            flags_ended = true;
        else
            words = read_flag(arguments, words);
    const wb_command *command = arguments->command;
    if (!wb_argument(arguments, "help") && (arguments->operands.count < command->fewest_operands ||
                                            arguments->operands.count > command->most_operands))
        wb_arguments_fail(arguments, "%s takes %s, as in: %s", command->name,
                          *command->operands ? command->operands : "only options", command->example);
    return !arguments->failed;
}

const char *wb_argument(const wb_arguments *arguments, const char *name) {
    for (const wb_flag *flag = wb_flags; flag->name; flag++)
        if (!strcmp(flag->name, name))
            return arguments->values[flag - wb_flags];
    return NULL;
}

static double read_number(wb_arguments *arguments, const char *name, wb_interval range, bool whole,
                          double fallback) {
    const char *text = wb_argument(arguments, name);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end);
    if (end != text && !*end && number >= range.low && number <= range.high &&
        (!whole || number == floor(number)))
        return number;
    wb_arguments_fail(arguments, "--%s must be a %snumber from %.15g to %.15g, not \"%.40s\"", name,
                      whole ? "whole " : "", range.low, range.high, text);
    return fallback;
}

double wb_number_argument(wb_arguments *arguments, const char *name, double low, double high,
                          double fallback) {
    return read_number(arguments, name, (wb_interval){low, high}, false, fallback);
}

long long wb_whole_argument(wb_arguments *arguments, const char *name, double low, double high,
                            long long fallback) {
    return (long long)read_number(arguments, name, (wb_interval){low, high}, true, (double)fallback);
}

int wb_choice_argument(wb_arguments *arguments, const char *name, const char *const *words, int fallback) {
    const char *text = wb_argument(arguments, name);
    int index = text ? wb_word_index(text, words) : -1;
    if (text && index < 0)
        wb_arguments_fail(arguments, "there is no %s \"%.40s\"; did you mean \"%s\"?", name, text,
                          wb_nearest_word(text, words));
    return index < 0 ? fallback : index;
}

wb_when wb_time_argument(wb_arguments *arguments, const char *name) {
    const char *text = wb_argument(arguments, name);
    wb_when when = {0};
    if (text && !strchr(text, ':'))
        return (wb_when){WB_SECONDS, wb_number_argument(arguments, name, 0, 1e5, 0), 0};
    if (text && !wb_parse_when(text, &when))
        wb_arguments_fail(arguments,
                          "--%s must be seconds or bar:beat, with beats counted from 1, not \"%.40s\"", name,
                          text);
    return when;
}

wb_request wb_request_from(wb_arguments *arguments) {
    wb_request request = wb_request_defaults();
    wb_listen_options *listening = &request.listening;
    listening->threads = (int)wb_whole_argument(arguments, "threads", 1, 256, listening->threads);
    listening->audio.most_bytes =
        wb_whole_argument(arguments, "max-bytes", 1, 1e15, listening->audio.most_bytes);
    listening->audio.most_seconds =
        wb_number_argument(arguments, "max-seconds", 1, 86400, listening->audio.most_seconds);
    listening->progress = wb_show_progress;
    listening->progress_context = "Listening";
    request.corrections.bpm = wb_number_argument(arguments, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    request.corrections.offset = wb_number_argument(arguments, "offset", 0, 86400, 0);
    request.corrections.has_offset = wb_argument(arguments, "offset") != NULL;
    request.corrections.meter =
        (int)wb_whole_argument(arguments, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
    request.peaks_per_second = wb_number_argument(arguments, "peaks-per-second", WB_FEWEST_PEAKS_PER_SECOND,
                                                  WB_MOST_PEAKS_PER_SECOND, 0);
    request.difficulty = wb_choice_argument(arguments, "difficulty", wb_difficulty_names, -1);
    request.seed = wb_whole_argument(arguments, "seed", 0, WB_LARGEST_SEED, -1);
    request.eq = wb_argument(arguments, "eq"), request.recipe = wb_argument(arguments, "recipe");
    request.midi = wb_argument(arguments, "midi"), request.script = wb_argument(arguments, "script");
    wb_error problem;
    if (request.eq && !wb_eq_parse(request.eq, &(wb_eq){0}, &problem))
        wb_arguments_fail(arguments, "%s", problem.message);
    return request;
}

int wb_exit_with(const wb_error *error) {
    wb_show_progress(NULL, 1);
    fprintf(stderr, "warpbeat: %s\n", error->message);
    return error->kind == WB_ERROR_USAGE ? 2 : 1;
}
