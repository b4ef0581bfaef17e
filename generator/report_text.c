/* The report for a terminal. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "generator/report.h"

enum { BAR_CELLS = 30, LINE_SIZE = 600 };

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* A level may come from anywhere, so its texts lose their control characters. */
static void append_clean(wb_buffer *text, const json_t *object, const char *key) {
    char clean[LINE_SIZE];
    const char *raw = json_string_value(json_object_get(object, key));
    wb_clean_text(clean, sizeof clean, raw, strlen(raw));
    wb_append(text, clean, strlen(clean));
}

static void append_place(wb_buffer *text, const json_t *item) {
    const char *position = json_string_value(json_object_get(item, "position"));
    double time = number(item, "time");
    if (position)
        wb_append_format(text, "  %-9s%3d:%04.1f  ", strchr(position, ':') ? position : "", (int)(time / 60),
                         floor(fmod(time, 60) * 10) / 10);
    else
        wb_append(text, "  ", 2);
}

static void append_messages(wb_buffer *text, const char *heading, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        wb_append_format(text, "%s", i ? "" : heading);
        append_place(text, json_array_get(list, i));
        append_clean(text, json_array_get(list, i), "message");
        wb_append(text, "\n", 1);
    }
}

void wb_write_report(const json_t *report, wb_buffer *text) {
    const json_t *density = json_object_get(report, "density"), *rests = json_object_get(report, "rests"),
                 *item;
    double highest = 1;
    size_t index;
    append_clean(text, report, "title");
    wb_append(text, " (", 2);
    append_clean(text, report, "difficulty");
    wb_append_format(text, "): %s\n", json_is_true(json_object_get(report, "fair")) ? "fair" : "NOT FAIR");
    wb_append_format(
        text, "%.0f spawns, %.2f moments a second. %.0f threats; the route meets %.0f of %.0f pickups.\n",
        number(report, "spawns"), number(report, "rate"), number(report, "threats"),
        number(report, "pickups_met"), number(report, "pickups"));
    append_messages(text, "\nFaults\n", json_object_get(report, "faults"));
    json_array_foreach (density, index, item)
        highest = fmax(highest, number(item, "rate"));
    json_array_foreach (density, index, item) {
        wb_append_format(text, "%s", index ? "" : "\nMoments a second\n");
        append_place(text, item);
        wb_append_format(text, "%5.1f %.*s%s\n", number(item, "rate"),
                         (int)(BAR_CELLS * number(item, "rate") / highest + 0.5),
                         "##############################",
                         json_equal(item, json_object_get(report, "hardest")) ? "  <- hardest" : "");
    }
    json_array_foreach (rests, index, item) {
        wb_append_format(text, "%s", index ? "" : "\nRests\n");
        append_place(text, item);
        wb_append_format(text, "no threat for %.1f s\n", number(item, "end") - number(item, "time"));
    }
    append_messages(text, "\nWarnings\n", json_object_get(report, "warnings"));
}
