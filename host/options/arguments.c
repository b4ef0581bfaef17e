#include "host/options/arguments.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host/options/progress.h"

#define LATEST_SECONDS 1e5 /* of a time: past the end of any track, since --max-seconds stops at a day */

enum { FLAG_NAME_SIZE = 64, NO_FLAG = -1 };

void wb_arguments_fail(wb_arguments *arguments, const char *format, ...) {
    if (arguments->failed)
        return;
    char message[400]; /* leaves room in the error for the line that follows it */
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (arguments->command)
        wb_error_set(arguments->error, WB_ERROR_USAGE, "%s\nSee \"warpbeat %s --help\".", message,
                     arguments->command->name);
    else
        wb_error_set(arguments->error, WB_ERROR_USAGE, "%s\nSee \"warpbeat --help\".", message);
    arguments->failed = true;
}

static int find_flag(const char *name) {
    for (int i = 0; wb_flags[i].name; i++)
        if (strcmp(wb_flags[i].name, name) == 0)
            return i;
    return NO_FLAG;
}

static bool takes_flag(const wb_command *command, int flag) {
    return (wb_flags[flag].group & command->groups) != 0;
}

static const char *nearest_flag_name(const wb_command *command, const char *name) {
    const char *names[WB_MOST_FLAGS] = {0};
    size_t count = 0;
    for (int flag = 0; wb_flags[flag].name; flag++) {
        if (!takes_flag(command, flag))
            continue;
        names[count] = wb_flags[flag].name;
        count++;
    }
    return wb_nearest_word(name, names);
}

/* One dash is as good as two. */
static void copy_flag_name(const char *word, char name[FLAG_NAME_SIZE]) {
    assert(word[0] == '-');
    const char *start = word[1] == '-' ? word + 2 : word + 1;
    if (strcmp(word, "-o") == 0)
        start = "output";
    if (strcmp(word, "-h") == 0)
        start = "help";
    snprintf(name, FLAG_NAME_SIZE, "%.*s", (int)strcspn(start, "="), start);
}

static void set_value(wb_arguments *arguments, int flag, const char *value) {
    arguments->values[flag] = value;
    if (flag != find_flag("change"))
        return;
    if (arguments->change_count == WB_MOST_GRID_CHANGES) {
        wb_arguments_fail(arguments, "--change can be given at most %d times", WB_MOST_GRID_CHANGES);
        return;
    }
    arguments->changes[arguments->change_count] = value;
    arguments->change_count++;
}

/* Reads "--switch", "--name=value" or "--name value". Returns whether it used `next_word`, which may
 * be NULL. */
static bool read_flag(wb_arguments *arguments, const char *word, const char *next_word) {
    const wb_command *command = arguments->command;
    char name[FLAG_NAME_SIZE];
    copy_flag_name(word, name);
    int flag = find_flag(name);
    if (flag == NO_FLAG || !takes_flag(command, flag)) {
        const char *nearest = nearest_flag_name(command, name);
        if (nearest)
            wb_arguments_fail(arguments, "%s has no option %.64s; did you mean --%s?", command->name, word,
                              nearest);
        else
            wb_arguments_fail(arguments, "%s has no option %.64s", command->name, word);
        return false;
    }
    const char *equals_sign = strchr(word, '=');
    bool is_switch = !wb_flags[flag].value;
    if (is_switch) {
        if (equals_sign)
            wb_arguments_fail(arguments, "--%s takes no value", name);
        arguments->values[flag] = "";
        return false;
    }
    if (equals_sign) {
        set_value(arguments, flag, equals_sign + 1);
        return false;
    }
    if (!next_word) {
        wb_arguments_fail(arguments, "--%s needs a value", name);
        return false;
    }
    set_value(arguments, flag, next_word);
    return true;
}

static bool read_command(wb_arguments *arguments, const char *word) {
    const char *names[WB_MOST_COMMANDS] = {0};
    for (size_t i = 0; wb_commands[i].name; i++) {
        names[i] = wb_commands[i].name;
        if (strcmp(names[i], word) == 0) {
            arguments->command = &wb_commands[i];
            return true;
        }
    }
    wb_arguments_fail(arguments, "there is no command \"%.64s\"%s", word, wb_hint_for(word, names).text);
    return false;
}

static void check_operand_count(wb_arguments *arguments) {
    const wb_command *command = arguments->command;
    size_t count = arguments->operands.count;
    if (count >= command->fewest_operands && count <= command->most_operands)
        return;
    const char *wanted = command->operands[0] ? command->operands : "only options";
    wb_arguments_fail(arguments, "%s takes %s, as in: %s", command->name, wanted, command->example);
}

bool wb_parse_arguments(char *const *words, wb_arguments *arguments, wb_error *error) {
    assert(words[0]);
    *arguments = (wb_arguments){.error = error};
    if (!read_command(arguments, words[0]))
        return false;
    bool flags_ended = false;
    for (size_t i = 1; words[i]; i++) {
        const char *word = words[i];
        bool is_flag = !flags_ended && word[0] == '-' && word[1] != '\0';
        if (!is_flag) {
            WB_PUSH(&arguments->operands, word);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            bool used_next_word = read_flag(arguments, word, words[i + 1]);
            if (used_next_word)
                i++;
        }
    }
    if (!wb_argument(arguments, "help"))
        check_operand_count(arguments);
    return !arguments->failed;
}

const char *wb_argument(const wb_arguments *arguments, const char *name) {
    int flag = find_flag(name);
    return flag == NO_FLAG ? NULL : arguments->values[flag];
}

static double read_number(wb_arguments *arguments, const char *name, double low, double high,
                          bool must_be_whole, double fallback) {
    assert(low <= high);
    const char *text = wb_argument(arguments, name);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end);
    bool is_number = end != text && *end == '\0';
    bool is_in_range = number >= low && number <= high;
    bool is_whole = number == floor(number);
    if (is_number && is_in_range && (is_whole || !must_be_whole))
        return number;
    wb_arguments_fail(arguments, "--%s must be a %s from %.15g to %.16g, not \"%.40s\"", name,
                      must_be_whole ? "whole number" : "number", low, high, text);
    return fallback;
}

double wb_number_argument(wb_arguments *arguments, const char *name, double low, double high,
                          double fallback) {
    return read_number(arguments, name, low, high, false, fallback);
}

long long wb_whole_argument(wb_arguments *arguments, const char *name, double low, double high,
                            long long fallback) {
    return (long long)read_number(arguments, name, low, high, true, (double)fallback);
}

int wb_choice_argument(wb_arguments *arguments, const char *name, const char *const *words, int fallback) {
    const char *text = wb_argument(arguments, name);
    if (!text)
        return fallback;
    int index = wb_name_index(text, words);
    if (index >= 0)
        return index;
    wb_arguments_fail(arguments, "there is no %s \"%.40s\"%s", name, text, wb_hint_for(text, words).text);
    return fallback;
}

wb_when wb_time_argument(wb_arguments *arguments, const char *name) {
    const char *text = wb_argument(arguments, name);
    wb_when when = {0};
    if (!text)
        return when;
    char *number_end;
    (void)strtod(text, &number_end);
    if (!*number_end) {
        when.unit = WB_SECONDS;
        when.value = wb_number_argument(arguments, name, 0, LATEST_SECONDS, 0);
    } else if (!wb_parse_when(text, &when) || when.unit == WB_BEATS) {
        wb_arguments_fail(
            arguments,
            "--%s must be seconds such as 12.5, a clock time such as 1m or 1m30s, or bar:beat with "
            "beats counted from 1, not \"%.40s\"",
            name, text);
    }
    return when;
}

void wb_warn_of_clock_times(const wb_arguments *arguments, const wb_grid *grid) {
    static const char *const names[] = {"from", "to", "at"};
    wb_origin track = wb_track_origin(grid);
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        char *doubt = wb_doubt_about_time(wb_argument(arguments, names[i]), &track);
        if (doubt)
            fprintf(stderr, "warpbeat: warning: --%s: %s\n", names[i], doubt);
        wb_free(doubt);
    }
}

int wb_exit_with(const wb_error *error) {
    wb_show_progress(NULL, 1);
    fprintf(stderr, "warpbeat: %s\n", error->message);
    return error->kind == WB_ERROR_USAGE ? WB_EXIT_USAGE : EXIT_FAILURE;
}
