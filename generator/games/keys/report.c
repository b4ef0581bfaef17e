#include "generator/games/keys/report.h"

#include "base/statistics.h"
#include "generator/report/windows.h"
#include "rules/keys/limits.h"
#include "rules/keys/proof.h"
#include "rules/keys/strain.h"

/* People need about this long to read a note. */
#define LEAST_WARNING_SECONDS 0.4
/* A window may be this much over what a player keeps up for a whole song. */
#define BURST_ALLOWANCE 1.3
/* A lane with under or over these multiples of its even share is neglected or overworked. On four keys that
 * is 15 to 35%. It takes a few bars of notes to tell. */
#define LEAST_LANE_SHARE 0.6
#define MOST_LANE_SHARE 1.4
enum { FEWEST_NOTES_TO_SHARE = 100 };

#define TOLERANCE 1e-6
#define MILLISECOND 1e-3

typedef struct {
    wb_chart chart;
    wb_doubles strains; /* of each note */
    wb_doubles times;   /* the same */
    wb_doubles moments;
} chart_measures;

static double strain_between(const void *context, double start, double end) {
    const chart_measures *measures = context;
    size_t first = WB_FIRST_FROM(measures->chart.items, measures->chart.count, time, start - MILLISECOND);
    size_t count = (size_t)wb_count_in_window(&measures->times, start, end);
    double strain = 0;
    for (size_t i = first; i < first + count; i++)
        strain += measures->strains.items[i];
    return strain / (end - start);
}

static void add_verdict(const wb_level *level, wb_report *report) {
    wb_chart_verdict verdict;
    wb_judge_chart(level, &verdict);
    report->fault_count = verdict.fault_count;
    for (size_t i = 0; i < WB_MIN(verdict.fault_count, (size_t)WB_MOST_FAULTS); i++)
        wb_report_fault(report, verdict.faults[i].time, verdict.faults[i].message);
}

/* Also lists the moments, and counts those of each pattern. */
static void add_counts(const wb_level *level, chart_measures *measures, wb_report *report) {
    const char **patterns = WB_NEW(const char *, measures->chart.count);
    size_t holds = 0;
    size_t chords = 0;
    size_t keys_in_moment = 0;
    WB_EACH (note, &measures->chart) {
        if (!measures->moments.count || note->time - *WB_LAST(&measures->moments) > WB_SAME_MOMENT) {
            const char *pattern = level->spawn_details[note->spawn->index].formation;
            patterns[measures->moments.count] = pattern ? pattern : note->spawn->rule;
            WB_PUSH(&measures->moments, note->time);
            keys_in_moment = 0;
        }
        keys_in_moment++;
        chords += keys_in_moment == 2;
        holds += wb_is_hold(note);
        report->lane_notes[note->lane]++;
        WB_PUSH(&measures->times, note->time);
    }
    wb_report_patterns(patterns, measures->moments.count, report);
    wb_free((void *)patterns);
    WB_PUSH(&report->counts, (wb_report_count){"chords", chords});
    WB_PUSH(&report->counts, (wb_report_count){"holds", holds});
    wb_append_format(&report->summary, "%zu chords and %zu holds. Notes by lane:", chords, holds);
    for (int lane = 0; lane < level->info.lanes; lane++)
        wb_append_format(&report->summary, " %zu%s", report->lane_notes[lane],
                         lane + 1 < level->info.lanes ? "," : ".");
}

static void warn_of_sudden_notes(const wb_chart *chart, wb_report *report) {
    int count = 0;
    WB_EACH (note, chart) {
        double warning = note->time - note->spawn->appear;
        if (warning >= LEAST_WARNING_SECONDS - TOLERANCE || count == WB_MOST_OF_A_KIND)
            continue;
        wb_report_warn(report, fmax(note->time, 0), "\"%s\" shows for only %.2f s; people need about %g.",
                       note->spawn->id, warning, LEAST_WARNING_SECONDS);
        count++;
    }
}

static void warn_of_tiring_windows(const wb_level *level, const wb_doubles *times, wb_report *report) {
    double most = wb_hand_limits_of(level).most_notes_a_second;
    int count = 0;
    WB_EACH (window, &report->windows) {
        double rate = wb_count_in_window(times, window->start, window->end) / (window->end - window->start);
        if (rate <= BURST_ALLOWANCE * most || count == WB_MOST_OF_A_KIND)
            continue;
        wb_report_warn(report, window->start, "There are %.1f notes a second here; at %s people keep up %g.",
                       rate, level->info.difficulty, most);
        count++;
    }
}

static void warn_of_uneven_lanes(const wb_level *level, wb_report *report) {
    if (level->spawn_count < FEWEST_NOTES_TO_SHARE)
        return;
    for (int lane = 0; lane < level->info.lanes; lane++) {
        double share = (double)report->lane_notes[lane] / (double)level->spawn_count;
        if (!wb_interval_holds((wb_interval){LEAST_LANE_SHARE, MOST_LANE_SHARE}, share * level->info.lanes))
            wb_report_warn(report, WB_WHOLE_LEVEL,
                           "Lane %d has %.0f%% of the notes, where %.0f%% would be even.", lane, 100 * share,
                           100.0 / level->info.lanes);
    }
}

/* A hold is no rest, so a rest starts when the last key is let go. */
static void add_rests(const wb_chart *chart, wb_report *report) {
    double busy_until = 0;
    WB_EACH (note, chart) {
        wb_report_rest((wb_interval){busy_until, note->time}, report);
        busy_until = fmax(busy_until, note->end);
    }
    wb_report_rest((wb_interval){busy_until, report->level->info.duration}, report);
}

void wb_report_on_chart(const wb_level *level, wb_report *report) {
    chart_measures measures = {.chart = wb_chart_of(level)};
    measures.strains = wb_note_strains(&measures.chart, level->info.lanes);
    add_verdict(level, report);
    add_counts(level, &measures, report);
    warn_of_sudden_notes(&measures.chart, report);
    wb_report_windows(&measures.moments, strain_between, &measures, report);
    warn_of_tiring_windows(level, &measures.times, report);
    warn_of_uneven_lanes(level, report);
    add_rests(&measures.chart, report);
    WB_CLEAR(&measures.chart);
    WB_CLEAR(&measures.strains);
    WB_CLEAR(&measures.times);
    WB_CLEAR(&measures.moments);
}
