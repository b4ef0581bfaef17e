#include "generator/games/ship/report_threats.h"

#include <assert.h>

#include "base/statistics.h"
#include "generator/games/ship/parking.h"
#include "rules/ship/player.h"

/* More warnings of one kind would only hide the other kinds. */
enum { MOST_PARKING_WARNINGS = 10 };

#define HUNDREDTHS 100

typedef WB_LIST(const wb_spawn *) spawn_list;

static int compare_times(const void *a, const void *b) {
    const wb_spawn *first = *(const wb_spawn *const *)a;
    const wb_spawn *second = *(const wb_spawn *const *)b;
    if (first->time != second->time)
        return WB_COMPARE(first->time, second->time);
    return WB_COMPARE(first->index, second->index);
}

/* In order of time. The caller clears it. */
static spawn_list list_spawns(const wb_level *level, bool (*is_wanted)(const wb_spawn *)) {
    spawn_list spawns = {0};
    for (size_t i = 0; i < level->spawn_count; i++)
        if (is_wanted(&level->spawns[i]))
            WB_PUSH(&spawns, &level->spawns[i]);
    wb_sort((void *)spawns.items, spawns.count, sizeof *spawns.items, compare_times);
    return spawns;
}

static int compare_patterns(const void *a, const void *b) {
    const wb_report_pattern *first = a;
    const wb_report_pattern *second = b;
    if (first->hits != second->hits)
        return WB_COMPARE(second->hits, first->hits);
    return strcmp(first->name, second->name);
}

static double chance_of_hit(const wb_level *level, const wb_spawn *spawn) {
    if (!wb_is_threat(spawn))
        return 0;
    wb_dodge dodge = wb_plan_dodge(&wb_practised_player, level->route, &level->info.ship, spawn);
    return wb_hit_chance(&dodge, spawn->x);
}

void wb_report_expected_hits(const wb_level *level, wb_report *report) {
    spawn_list spawns = list_spawns(level, wb_in_play);
    wb_name_map indexes = {0};
    wb_doubles last_moments = {0}; /* of each pattern */
    WB_EACH (item, &spawns) {
        const wb_spawn *spawn = *item;
        const char *formation = level->spawn_details[spawn->index].formation;
        const char *name = formation ? formation : spawn->rule;
        if (!wb_name_map_find(&indexes, name)) {
            wb_name_map_set(&indexes, name, (long long)report->patterns.count);
            WB_PUSH(&report->patterns, (wb_report_pattern){.name = name});
            WB_PUSH(&last_moments, -INFINITY);
        }
        size_t index = (size_t)*wb_name_map_find(&indexes, name);
        assert(index < last_moments.count && last_moments.items);
        if (spawn->time - last_moments.items[index] > WB_SAME_MOMENT) {
            last_moments.items[index] = spawn->time;
            report->patterns.items[index].moments++;
        }
        double chance = chance_of_hit(level, spawn);
        report->patterns.items[index].hits += chance;
        report->hits += chance;
        size_t window =
            WB_FIRST_FROM(report->windows.items, report->windows.count, end, spawn->time + WB_MILLISECOND);
        if (report->windows.count)
            report->windows.items[WB_MIN(window, report->windows.count - 1)].hits += chance;
    }
    report->hits = wb_round(report->hits, HUNDREDTHS);
    WB_EACH (window, &report->windows)
        window->hits = wb_round(window->hits, HUNDREDTHS);
    WB_EACH (pattern, &report->patterns)
        pattern->hits = wb_round(pattern->hits, HUNDREDTHS);
    WB_SORT(&report->patterns, compare_patterns);
    WB_CLEAR(&last_moments);
    wb_name_map_free(&indexes);
    WB_CLEAR(&spawns);
}

typedef struct {
    wb_interval seconds;
    int spot;
} safe_stay;

typedef WB_LIST(safe_stay) stay_list;

static void note_stay(stay_list *stays, int spot, double start, double end) {
    if (end - start > WB_MINUTE)
        WB_PUSH(stays, (safe_stay){{start, end}, spot});
}

static void list_stays(const wb_level *level, const spawn_list *threats, int spot, stay_list *stays) {
    double first_hit = NAN;
    double last_hit = 0;
    WB_EACH (item, threats) {
        const wb_spawn *threat = *item;
        if (fabs(wb_parking_spot_x(spot) - threat->x) >= level->info.ship.radius + threat->prototype->radius)
            continue;
        if (!isnan(first_hit) || !level->info.loops)
            note_stay(stays, spot, last_hit, threat->time);
        first_hit = fmin(first_hit, threat->time);
        last_hit = threat->time;
    }
    double end = level->info.duration;
    if (level->info.loops)
        end = isnan(first_hit) ? INFINITY : end + first_hit;
    note_stay(stays, spot, last_hit, end);
}

static int compare_stays(const void *a, const void *b) {
    const safe_stay *first = a;
    const safe_stay *second = b;
    double first_length = first->seconds.high - first->seconds.low;
    double second_length = second->seconds.high - second->seconds.low;
    if (first_length != second_length)
        return WB_COMPARE(second_length, first_length);
    return first->spot != second->spot ? first->spot - second->spot
                                       : WB_COMPARE(first->seconds.low, second->seconds.low);
}

/* The longest first, and none that overlaps one of those in time. */
void wb_warn_of_parking(const wb_level *level, wb_report *report) {
    spawn_list threats = list_spawns(level, wb_is_crossing_threat);
    stay_list stays = {0};
    for (int spot = 0; spot < WB_PARKING_SPOTS; spot++)
        list_stays(level, &threats, spot, &stays);
    WB_SORT(&stays, compare_stays);
    wb_interval warned[MOST_PARKING_WARNINGS];
    size_t count = 0;
    WB_EACH (stay, &stays) {
        bool is_new = count < MOST_PARKING_WARNINGS;
        for (size_t i = 0; i < count; i++)
            is_new &= stay->seconds.high <= warned[i].low || stay->seconds.low >= warned[i].high;
        if (!is_new)
            continue;
        warned[count] = stay->seconds;
        count++;
        double x = wb_parking_spot_x(stay->spot);
        if (isinf(stay->seconds.high))
            wb_report_warn(report, 0, "A ship parked at x %.2f is safe for ever.", x);
        else
            wb_report_warn(report, fmax(stay->seconds.low, 0),
                           "A ship parked at x %.2f is safe for over a minute from here: %.0f s.", x,
                           stay->seconds.high - stay->seconds.low);
    }
    WB_CLEAR(&stays);
    WB_CLEAR(&threats);
}
