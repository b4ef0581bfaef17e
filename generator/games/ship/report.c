#include "generator/games/ship/report.h"

#include "base/statistics.h"
#include "generator/games/ship/report_threats.h"
#include "generator/report/windows.h"
#include "rules/ship/contact.h"
#include "rules/ship/fairness.h"

/* Strain is threats a second, plus this many for each width of the field that the route travels in a second.
 */
#define TRAVEL_STRAIN 2

/* People need about this long to see a threat and steer round it, and this long to settle at the start. */
#define LEAST_WARNING_SECONDS 0.6
#define CLEAR_SECONDS 1.5

#define TOLERANCE 1e-6

/* The times are sorted, with each moment once. */
typedef struct {
    wb_route route;
    wb_doubles all;
    wb_doubles threats;
} moment_times;

static void add_verdict(const wb_level *level, wb_report *report) {
    wb_verdict verdict;
    wb_judge_fairness(level, &verdict);
    report->fault_count = verdict.fault_count;
    WB_PUSH(&report->counts, (wb_report_count){"threats", verdict.threats});
    WB_PUSH(&report->counts, (wb_report_count){"pickups", verdict.pickups});
    WB_PUSH(&report->counts, (wb_report_count){"pickups_met", verdict.pickups_met});
    wb_append_format(&report->summary, "%zu threats; the route meets %zu of %zu pickups.", verdict.threats,
                     verdict.pickups_met, verdict.pickups);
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
        if (warning < LEAST_WARNING_SECONDS - TOLERANCE && sudden_count < WB_MOST_OF_A_KIND) {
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
    moment_times times = {.route = level->route};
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

static double strain_between(const void *context, double start, double end) {
    const moment_times *times = context;
    double travel = travel_between(times->route, start, end);
    return (wb_count_in_window(&times->threats, start, end) + TRAVEL_STRAIN * travel) / (end - start);
}

void wb_report_on_ship_level(const wb_level *level, wb_report *report) {
    moment_times times = list_moments(level);
    report->models_a_player = true;
    add_verdict(level, report);
    warn_of_surprises(level, report);
    wb_report_windows(&times.all, strain_between, &times, report);
    wb_report_rests(&times.threats, report);
    wb_report_expected_hits(level, report);
    wb_warn_of_parking(level, report);
    WB_CLEAR(&times.all);
    WB_CLEAR(&times.threats);
}
