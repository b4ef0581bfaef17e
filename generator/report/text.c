/* The report for a terminal. */
#include "generator/report/report.h"

#define LONGEST_BAR "##############################"
enum { BAR_CELLS = sizeof LONGEST_BAR - 1, LONGEST_TEXT = 600 };

static double to_milliseconds(double time) {
    return wb_round(time, 1e3);
}

/* A level may come from anywhere, so its texts are cut short and lose their control characters. */
static void append_clean(wb_buffer *text, const char *raw) {
    char clean[LONGEST_TEXT];
    wb_clean_text(clean, sizeof clean, raw, strlen(raw));
    wb_append_text(text, clean);
}

/* Starts a line with a time, as bar and beat and then on the clock. */
static void begin_line(const wb_level *level, double time, wb_buffer *text) {
    wb_append_text(text, "  ");
    if (time < 0)
        return;
    char position[WB_POSITION_SIZE];
    wb_grid_name(&level->grid, time, position);
    bool is_in_bars = strchr(position, ':') != NULL;
    int minutes = (int)(to_milliseconds(time) / 60);
    double tenths = floor(fmod(to_milliseconds(time), 60) * 10);
    wb_append_format(text, "%-9s%3d:%04.1f  ", is_in_bars ? position : "", minutes, tenths / 10);
}

static void append_findings(const wb_level *level, const char *heading, const wb_findings *findings,
                            wb_buffer *text) {
    if (findings->count)
        wb_append_format(text, "\n%s\n", heading);
    WB_EACH (finding, findings) {
        begin_line(level, finding->time, text);
        append_clean(text, finding->message);
        wb_append_text(text, "\n");
    }
}

static void append_density(const wb_report *report, wb_buffer *text) {
    double highest = 1;
    WB_EACH (window, &report->windows)
        highest = fmax(highest, window->rate);
    if (report->windows.count)
        wb_append_format(text, "\nMoments a second, and %s\n",
                         report->models_a_player ? "expected hits" : "strain");
    for (size_t i = 0; i < report->windows.count; i++) {
        const wb_report_window *window = &report->windows.items[i];
        int cells = (int)(BAR_CELLS * window->rate / highest + 0.5);
        begin_line(report->level, window->start, text);
        wb_append_format(text, "%5.1f %-*.*s %5.2f%s\n", window->rate, BAR_CELLS, cells, LONGEST_BAR,
                         report->models_a_player ? window->hits : window->strain,
                         i == report->hardest ? "  <- hardest" : "");
    }
}

static void append_patterns(const wb_report *report, wb_buffer *text) {
    if (report->patterns.count)
        wb_append_text(text, "\nMoments of each kind\n");
    WB_EACH (pattern, &report->patterns) {
        wb_append_format(text, "  %7zu  ", pattern->moments);
        append_clean(text, pattern->name);
        wb_append_text(text, "\n");
    }
}

static void append_hits_by_pattern(const wb_report *report, wb_buffer *text) {
    if (report->patterns.count)
        wb_append_text(text, "\nExpected hits by formation\n   hits  moments  in 100\n");
    WB_EACH (pattern, &report->patterns) {
        wb_append_format(text, "  %5.2f  %7zu  %6.1f  ", pattern->hits, pattern->moments,
                         100 * pattern->hits / (double)pattern->moments);
        append_clean(text, pattern->name);
        wb_append_text(text, "\n");
    }
}

static void append_rests(const wb_report *report, wb_buffer *text) {
    if (report->rests.count)
        wb_append_text(text, "\nRests\n");
    WB_EACH (rest, &report->rests) {
        begin_line(report->level, rest->low, text);
        wb_append_format(text, "%s for %.1f s\n", report->models_a_player ? "no threat" : "nothing",
                         to_milliseconds(rest->high) - to_milliseconds(rest->low));
    }
}

void wb_write_report_text(const wb_report *report, wb_buffer *text) {
    const wb_level *level = report->level;
    append_clean(text, level->info.title);
    wb_append_text(text, " (");
    append_clean(text, level->info.difficulty);
    bool is_played = !wb_level_is_for(level, WB_EVENTS_GAME);
    if (is_played)
        wb_append_format(text, "): %s\n%zu spawns", report->fault_count ? "NOT FAIR" : "fair",
                         level->spawn_count);
    else
        wb_append_format(text, "): events\n%zu cues", level->cue_count);
    wb_append_format(text, ", %.2f moments a second. %s\n", report->rate, report->summary.items);
    if (report->models_a_player)
        wb_append_format(text, "A practised player can expect %.1f hits.\n", report->hits);
    append_findings(level, "Faults", &report->faults, text);
    if (is_played)
        append_density(report, text);
    if (report->models_a_player)
        append_hits_by_pattern(report, text);
    else
        append_patterns(report, text);
    append_rests(report, text);
    append_findings(level, "Warnings", &report->warnings, text);
}
