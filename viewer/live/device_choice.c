#include "viewer/live/device_choice.h"

#include <stdio.h>
#include <strings.h>

/* An error's message is too short for the list, which a studio's machine makes long. */
static void print_names(const wb_texts *names) {
    fputs("warpbeat: the inputs are:\n", stderr);
    for (size_t i = 0; i < names->count; i++)
        fprintf(stderr, "%4zu  %s\n", i + 1, names->items[i]);
}

const char *wb_choose_device(const char *wanted, const wb_texts *names, wb_error *error) {
    char *end;
    long number = strtol(wanted, &end, 10);
    bool is_number = end != wanted && *end == '\0';
    if (is_number && number >= 1 && (size_t)number <= names->count)
        return names->items[number - 1];

    const char *found = NULL;
    size_t found_count = 0;
    WB_EACH (name, names) {
        if (strcasecmp(*name, wanted) == 0)
            return *name;
        /* A wrong number must not pick whichever name has that digit in it. */
        if (!is_number && strcasestr(*name, wanted)) {
            found = *name;
            found_count++;
        }
    }
    if (found_count == 1)
        return found;

    if (names->count > 0)
        print_names(names);
    if (found_count > 1)
        wb_error_set(error, WB_ERROR_USAGE, "\"%.200s\" is in the names of %zu inputs; give one's number",
                     wanted, found_count);
    else if (names->count > 0)
        wb_error_set(error, WB_ERROR_USAGE,
                     "there is no input \"%.200s\"; give a number or a name from the list", wanted);
    else
        wb_error_set(error, WB_ERROR_INPUT, "there is no input \"%.200s\", nor any other", wanted);
    return NULL;
}
