#include "generator/report.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "rules/ship/fairness.h"

#define WINDOW_BEATS 16.0
#define LEAST_WINDOW_SECONDS 2.0
#define REST_SECONDS 3.0 /* with no threat */
#define LEAST_WARNING_SECONDS 0.6
#define CLEAR_SECONDS 1.5
#define LOUD 0.6

enum { MOST_OF_A_KIND = 10, PARKING_SPOTS = 201 };

typedef struct {
    const wb_level *level;
    wb_doubles moments, threats;
    json_t *warnings;
} reporter;

static json_t *placed(const wb_level *level, double time, json_t *members) {
    char position[WB_POSITION_SIZE];
    wb_grid_name(&level->grid, time, position);
    json_t *json =
        time < 0 ? json_object() : wb_json_pack("{sf ss}", "time", wb_round(time, 1e3), "position", position);
    json_object_update_new(json, members);
    return json;
}

static json_t *message_at(const wb_level *level, double time, const char *message) {
    return placed(level, time, wb_json_pack("{so}", "message", wb_json_clean_string(message)));
}

/* Takes the message. */
static void warn(reporter *self, double time, char *message) {
    json_array_append_new(self->warnings, message_at(self->level, time, message));
    free(message);
}

static double count_between(const wb_doubles *times, double start, double end) {
    return (double)(wb_count_below(times->items, times->count, sizeof(double), end - 1e-3) -
                    wb_count_below(times->items, times->count, sizeof(double), start - 1e-3));
}

static void list_moments(reporter *self) {
    int hasty = 0, early = 0;
    for (const wb_spawn *spawn = self->level->spawns; spawn < self->level->spawns + self->level->spawn_count;
         spawn++) {
        if (!wb_in_play(spawn))
            continue;
        WB_PUSH(&self->moments, spawn->time);
        if (!wb_is_threat(spawn))
            continue;
        WB_PUSH(&self->threats, spawn->time);
        if (spawn->time - spawn->appear < LEAST_WARNING_SECONDS - 1e-6 && hasty++ < MOST_OF_A_KIND)
            warn(self, fmax(spawn->time, 0),
                 wb_format("\"%s\" shows for only %.2f s; people need about %g.", spawn->id,
                           spawn->time - spawn->appear, LEAST_WARNING_SECONDS));
        if (spawn->time < CLEAR_SECONDS && !early++)
            warn(self, fmax(spawn->time, 0),
                 wb_format("\"%s\" comes in the first %g s, before a player has settled.", spawn->id,
                           CLEAR_SECONDS));
    }
    wb_sort_apart(&self->moments, WB_SAME_MOMENT);
    wb_sort_apart(&self->threats, WB_SAME_MOMENT);
}

static double travel_between(wb_route route, double start, double end) {
    double travel = 0, x = wb_route_x(route, start);
    for (size_t i = WB_FIRST_FROM(route.points, route.count, time, start);
         i < route.count && route.points[i].time < end; i++)
        travel += fabs(route.points[i].x - x), x = route.points[i].x;
    return travel + fabs(wb_route_x(route, end) - x);
}

/* Windows of sixteen beats. Strain is threats a second, plus twice the widths that the route travels a
 * second. */
static json_t *measure_density(reporter *self, json_t **hardest) {
    const wb_level *level = self->level;
    json_t *windows = json_array();
    double most = 0, start = 0, beat = wb_grid_bar_start(&level->grid, 1);
    for (int empty = 0; start < level->info.duration;) {
        double end = fmax(wb_grid_seconds(&level->grid, beat += WINDOW_BEATS), start + LEAST_WINDOW_SECONDS),
               intensity = 0;
        end = end > level->info.duration - LEAST_WINDOW_SECONDS ? level->info.duration : end;
        for (int i = 0; i < WINDOW_BEATS; i++)
            intensity += wb_level_envelope(level, WB_ENVELOPE_INTENSITY,
                                           wb_mix(start, end, (i + 0.5) / WINDOW_BEATS)) /
                         WINDOW_BEATS;
        double rate = count_between(&self->moments, start, end) / (end - start);
        double strain =
            (count_between(&self->threats, start, end) + 2 * travel_between(level->route, start, end)) /
            (end - start);
        json_t *window =
            placed(level, start,
                   wb_json_pack("{sf sf sf sf}", "end", wb_round(end, 1e3), "rate", wb_round(rate, 100),
                                "strain", wb_round(strain, 100), "intensity", wb_round(intensity, 100)));
        json_array_append_new(windows, window);
        if (strain > most)
            most = strain, *hardest = window;
        if (rate == 0 && intensity > LOUD && end - start >= 1 && empty++ < MOST_OF_A_KIND)
            warn(self, start,
                 wb_format("The music is intense here, but nothing spawns for %.0f s.", end - start));
        start = end;
    }
    return windows;
}

static json_t *list_rests(const reporter *self) {
    json_t *rests = json_array();
    for (size_t i = 0; i <= self->threats.count; i++) {
        double start = i ? fmax(self->threats.items[i - 1], 0) : 0,
               end = i < self->threats.count ? self->threats.items[i] : self->level->info.duration;
        if (end - start >= REST_SECONDS)
            json_array_append_new(
                rests, placed(self->level, start, wb_json_pack("{sf}", "end", wb_round(end, 1e3))));
    }
    return rests;
}

static void find_safe_lanes(reporter *self) {
    const wb_level *level = self->level;
    size_t minutes = (size_t)(level->info.duration / 60);
    bool(*hit)[PARKING_SPOTS] = wb_allocate(minutes, sizeof *hit);
    for (const wb_spawn *spawn = level->spawns; spawn < level->spawns + level->spawn_count; spawn++)
        for (int spot = 0; wb_is_threat(spawn) && spawn->crosses && spawn->time >= 0 &&
                           spawn->time < 60.0 * (double)minutes && spot < PARKING_SPOTS;
             spot++)
            hit[(size_t)(spawn->time / 60)][spot] |= fabs(spot / (PARKING_SPOTS - 1.0) - spawn->x) <
                                                     level->info.ship.radius + spawn->prototype->radius;
    for (size_t minute = 0, found = 0; minute < minutes && found < MOST_OF_A_KIND; minute++)
        for (int spot = 0; spot < PARKING_SPOTS; spot++)
            if (!hit[minute][spot]) {
                warn(self, 60.0 * (double)minute,
                     wb_format("A ship parked at x %.2f is safe for this whole minute.",
                               spot / (PARKING_SPOTS - 1.0)));
                found++;
                break;
            }
    free(hit);
}

json_t *wb_report(const wb_level *level) {
    reporter self = {.level = level, .warnings = json_array()};
    wb_verdict verdict;
    wb_judge_fairness(level, &verdict);
    json_t *faults = json_array(), *hardest = NULL;
    for (size_t i = 0; i < WB_MIN(verdict.fault_count, (size_t)WB_MOST_FAULTS); i++)
        json_array_append_new(faults,
                              message_at(level, fmax(verdict.faults[i].time, 0), verdict.faults[i].message));
    for (size_t i = 0; i < level->warning_count; i++)
        json_array_append_new(self.warnings,
                              message_at(level, level->warnings[i].time, level->warnings[i].message));
    list_moments(&self);
    json_t *density = measure_density(&self, &hardest);
    find_safe_lanes(&self);
    json_t *report = wb_json_pack(
        "{ss si ss ss sf sb sI so sI sI sI sI sf so sO? so so}", "format", "warpbeat.report", "version", 1,
        "title", level->info.title, "difficulty", level->info.difficulty, "duration", level->info.duration,
        "fair", !verdict.fault_count, "fault_count", (json_int_t)verdict.fault_count, "faults", faults,
        "spawns", (json_int_t)level->spawn_count, "threats", (json_int_t)verdict.threats, "pickups",
        (json_int_t)verdict.pickups, "pickups_met", (json_int_t)verdict.pickups_met, "rate",
        wb_round((double)self.moments.count / fmax(level->info.duration, 1e-3), 100), "density", density,
        "hardest", hardest, "rests", list_rests(&self), "warnings", self.warnings);
    free(self.moments.items);
    free(self.threats.items);
    return report;
}
