#include "generator/games/ship/report.h"

#include "base/statistics.h"
#include "generator/games/ship/report_threats.h"
#include "generator/select/plan.h"
#include "rules/ship/contact.h"
#include "rules/ship/fairness.h"

/* A window is a phrase of four bars, and never so short that one spawn makes it look dense. */
enum { WINDOW_BEATS = 16 };
#define LEAST_WINDOW_SECONDS 2.0
/* Strain is threats a second, plus this many for each width of the field that the route travels in a second.
 */
#define TRAVEL_STRAIN 2

/* With no threat for this long, a player can relax. */
#define REST_SECONDS 3.0
/* People need about this long to see a threat and steer round it, and this long to settle at the start. */
#define LEAST_WARNING_SECONDS 0.6
#define CLEAR_SECONDS 1.5
/* Music this intense with nothing to do is likely a mistake. */
#define INTENSE 0.6

/* More warnings of one kind would only hide the other kinds. */
enum { MOST_OF_A_KIND = 10 };

#define HUNDREDTHS 100
#define TOLERANCE 1e-6

/* Sorted, with each moment once. */
typedef struct {
    wb_doubles all;
    wb_doubles threats;
} moment_times;

static void add_verdict(const wb_level *level, wb_report *report) {
    wb_verdict verdict;
    wb_judge_fairness(level, &verdict);
    report->fault_count = verdict.fault_count;
    report->threats = verdict.threats;
    report->pickups = verdict.pickups;
    report->pickups_met = verdict.pickups_met;
    for (size_t i = 0; i < WB_MIN(verdict.fault_count, (size_t)WB_MOST_FAULTS); i++)
        wb_report_fault(report, fmax(verdict.faults[i].time, 0), verdict.faults[i].message);
}

static void warn_of_surprises(const wb_level *level, wb_report *report) {
    int sudden_count = 0;
    bool has_early = false;
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        if (!wb_is_crossing_threat(spawn))
            continue;
        double warning = spawn->time - spawn->appear;
        if (warning < LEAST_WARNING_SECONDS - TOLERANCE && sudden_count < MOST_OF_A_KIND) {
            wb_report_warn(report, fmax(spawn->time, 0),
                           "\"%s\" shows for only %.2f s; people need about %g.", spawn->id, warning,
                           LEAST_WARNING_SECONDS);
            sudden_count++;
        }
        if (spawn->time < CLEAR_SECONDS && !has_early && !level->info.loops) {
            wb_report_warn(report, fmax(spawn->time, 0),
                           "\"%s\" comes in the first %g s, before a player has settled.", spawn->id,
                           CLEAR_SECONDS);
            has_early = true;
        }
    }
}

static moment_times list_moments(const wb_level *level) {
    moment_times times = {0};
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        if (wb_in_play(spawn))
            WB_PUSH(&times.all, spawn->time);
        if (wb_is_crossing_threat(spawn))
            WB_PUSH(&times.threats, spawn->time);
    }
    wb_sort_apart(&times.all, WB_SAME_MOMENT);
    wb_sort_apart(&times.threats, WB_SAME_MOMENT);
    return times;
}

/* A moment that was rounded to just before an edge counts as on it. */
static double count_between(const wb_doubles *times, double start, double end) {
    return (double)wb_count_between(times, start - WB_MILLISECOND, end - WB_MILLISECOND);
}

static double travel_between(wb_route route, double start, double end) {
    double travel = 0;
    double x = wb_route_x(route, start);
    size_t i = WB_FIRST_FROM(route.points, route.count, time, start);
    for (; i < route.count && route.points[i].time < end; i++) {
        travel += fabs(route.points[i].x - x);
        x = route.points[i].x;
    }
    return travel + fabs(wb_route_x(route, end) - x);
}

/* Not yet rounded. */
static wb_report_window measure_window(const wb_level *level, const moment_times *times, double start,
                                       double end) {
    wb_report_window window = {.start = start, .end = end};
    for (int beat = 0; beat < WINDOW_BEATS; beat++) {
        double time = wb_mix(start, end, (beat + 0.5) / WINDOW_BEATS);
        window.intensity += wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time) / WINDOW_BEATS;
    }
    double travel = travel_between(level->route, start, end);
    window.rate = count_between(&times->all, start, end) / (end - start);
    window.strain = (count_between(&times->threats, start, end) + TRAVEL_STRAIN * travel) / (end - start);
    return window;
}

static void add_windows(const wb_level *level, const moment_times *times, wb_report *report) {
    double duration = level->info.duration;
    double end_beat = wb_grid_bar_start(&level->grid, 1);
    double most_strain = 0;
    int empty_count = 0;
    double start = 0;
    while (start < duration) {
        end_beat += WINDOW_BEATS;
        double end = fmax(wb_grid_seconds(&level->grid, end_beat), start + LEAST_WINDOW_SECONDS);
        if (end > duration - LEAST_WINDOW_SECONDS)
            end = duration;
        wb_report_window window = measure_window(level, times, start, end);
        if (window.strain > most_strain) {
            most_strain = window.strain;
            report->hardest = report->windows.count;
        }
        if (window.rate == 0 && window.intensity > INTENSE && end - start >= 1 &&
            empty_count < MOST_OF_A_KIND) {
            wb_report_warn(report, start, "The music is intense here, but nothing spawns for %.0f s.",
                           end - start);
            empty_count++;
        }
        window.rate = wb_round(window.rate, HUNDREDTHS);
        window.strain = wb_round(window.strain, HUNDREDTHS);
        window.intensity = wb_round(window.intensity, HUNDREDTHS);
        WB_PUSH(&report->windows, window);
        start = end;
    }
}

static void add_rests(const wb_level *level, const wb_doubles *threats, wb_report *report) {
    for (size_t i = 0; i <= threats->count; i++) {
        double start = i ? fmax(threats->items[i - 1], 0) : 0;
        double end = i < threats->count ? threats->items[i] : level->info.duration;
        if (end - start >= REST_SECONDS)
            WB_PUSH(&report->rests, (wb_interval){start, end});
    }
}

void wb_report_on_ship_level(const wb_level *level, wb_report *report) {
    moment_times times = list_moments(level);
    report->rate = wb_round((double)times.all.count / fmax(level->info.duration, WB_MILLISECOND), HUNDREDTHS);
    add_verdict(level, report);
    warn_of_surprises(level, report);
    add_windows(level, &times, report);
    add_rests(level, &times.threats, report);
    wb_report_expected_hits(level, report);
    wb_warn_of_parking(level, report);
    WB_CLEAR(&times.all);
    WB_CLEAR(&times.threats);
}
