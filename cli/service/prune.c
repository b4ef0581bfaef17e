/* warpbeat prune */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/service/store_flags.h"

enum { SECONDS_IN_A_DAY = 86400, OLDEST_DAYS = 10000, KINDS = WB_PRUNED_FILE + 1 };

/* A bare number is days. */
static double read_age_seconds(wb_arguments *arguments) {
    static const struct {
        const char *const words[5];
        double seconds;
    } units[] = {
        {{"", "d", "day", "days"}, SECONDS_IN_A_DAY},
        {{"h", "hour", "hours"}, SECONDS_IN_A_DAY / 24.0},
        {{"w", "week", "weeks"}, SECONDS_IN_A_DAY * 7.0},
    };
    const char *text = wb_argument(arguments, "older-than");
    if (!text) {
        wb_arguments_fail(arguments,
                          "prune needs --older-than, such as 30d; add --dry-run to see what would go");
        return 0;
    }
    char *unit;
    double count = strtod(text, &unit);
    for (size_t i = 0; unit > text && i < WB_COUNT(units); i++) {
        double seconds = count * units[i].seconds;
        bool is_in_range = seconds >= 0 && seconds <= (double)OLDEST_DAYS * SECONDS_IN_A_DAY;
        if (is_in_range && wb_name_index(unit + strspn(unit, " "), units[i].words) >= 0)
            return seconds;
    }
    wb_arguments_fail(
        arguments, "--older-than must be hours, days or weeks, such as 12h, 30d or 4w, not \"%.40s\"", text);
    return 0;
}

static void print_pruned(void *context, wb_pruned_kind kind, const json_t *record) {
    size_t *counts = context;
    counts[kind]++;
    const char *name = json_string_value(json_object_get(record, kind == WB_PRUNED_FILE ? "id" : "name"));
    printf("%.10s  ", json_string_value(json_object_get(record, "created")));
    if (kind == WB_PRUNED_DRAFT)
        printf("draft %lld of %s\n", json_integer_value(json_object_get(record, "revision")), name);
    else
        printf("%s %s\n", kind == WB_PRUNED_LEVEL ? "level" : "file", name);
}

bool wb_prune_command(wb_arguments *arguments) {
    size_t counts[KINDS] = {0};
    wb_prune_options options = {.age_seconds = read_age_seconds(arguments),
                                .with_levels = wb_argument(arguments, "levels") != NULL,
                                .is_dry_run = wb_argument(arguments, "dry-run") != NULL,
                                .report = print_pruned,
                                .context = counts};
    wb_store_place place = wb_store_place_from(arguments);
    wb_store *store = wb_open_existing_store(arguments, &place, WB_STORE_EXISTING);
    if (!store)
        return false;
    bool ok = wb_store_prune(store, &options, arguments->error);
    printf("%s drafts: %zu, levels: %zu, files: %zu.\n", options.is_dry_run ? "Would delete" : "Deleted",
           counts[WB_PRUNED_DRAFT], counts[WB_PRUNED_LEVEL], counts[WB_PRUNED_FILE]);
    wb_store_close(store);
    return ok;
}
