#include "viewer/content/pace.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/statistics.h"

/* The time that the scenery takes to cross the field follows the spawns' within these bounds, so that it
 * neither blurs nor crawls. The default is for a level with no straight flights. */
#define SHORTEST_FLIGHT_SECONDS 0.5
#define LONGEST_FLIGHT_SECONDS 4.0
#define DEFAULT_FLIGHT_SECONDS 1.8

/* The speed changes this often, by too little to see. */
#define STEP_SECONDS 0.05
/* Speeds within this share of the typical one are the same. Times are rounded to the millisecond. */
#define SAME_SPEED_SHARE 0.01

enum {
    MOST_STEPS = 200000,  /* enough for the longest track; it bounds the work, whatever the level holds */
    NEIGHBOURS = 3,       /* on each side of a flight; they outvote a few spawns with a speed of their own */
    SMOOTHING_STEPS = 15, /* on each side, so that a change of speed takes 1.5 s, or about one flight */
};

typedef struct {
    double middle; /* the time at which it is half way to the ship's line */
    double seconds;
} flight;

typedef WB_LIST(flight) flight_list;

static bool flies_straight(const wb_spawn *spawn) {
    return !spawn->path && !spawn->parent;
}

/* Reorders the flight times. */
static double median_speed(double *seconds, size_t count) {
    if (count == 0)
        return 1 / DEFAULT_FLIGHT_SECONDS;
    double median = wb_quantile(seconds, count, 0.5);
    return 1 / wb_clamp(median, SHORTEST_FLIGHT_SECONDS, LONGEST_FLIGHT_SECONDS);
}

static double typical_speed(const wb_level *level) {
    wb_doubles seconds = {0};
    for (size_t i = 0; i < wb_level_about(level)->spawn_count; i++) {
        const wb_spawn *spawn = wb_level_spawn(level, i);
        if (flies_straight(spawn))
            WB_PUSH(&seconds, spawn->time - spawn->appear);
    }
    double speed = median_speed(seconds.items, seconds.count);
    WB_CLEAR(&seconds);
    return speed;
}

static int compare_flights(const void *a, const void *b) {
    const flight *first = a;
    const flight *second = b;
    if (first->middle != second->middle)
        return WB_COMPARE(first->middle, second->middle);
    return WB_COMPARE(first->seconds, second->seconds);
}

/* In order of time. One that the track's start has cut short says nothing of the music, and is left out. */
static flight_list list_flights(const wb_level *level) {
    const wb_level_info *info = wb_level_about(level);
    flight_list flights = {0};
    for (size_t i = 0; i < info->spawn_count; i++) {
        const wb_spawn *spawn = wb_level_spawn(level, i);
        bool is_cut_short = !info->loops && spawn->appear <= 0;
        if (flies_straight(spawn) && !is_cut_short)
            WB_PUSH(&flights, (flight){(spawn->appear + spawn->time) / 2, spawn->time - spawn->appear});
    }
    WB_SORT(&flights, compare_flights);
    return flights;
}

static size_t nearest_flight(const flight_list *flights, double time) {
    size_t next = WB_FIRST_FROM(flights->items, flights->count, middle, time);
    if (next == 0)
        return 0;
    if (next == flights->count)
        return next - 1;
    double since_last = time - flights->items[next - 1].middle;
    double until_next = flights->items[next].middle - time;
    return since_last < until_next ? next - 1 : next;
}

static double local_speed(const flight_list *flights, double time) {
    size_t nearest = nearest_flight(flights, time);
    size_t first = nearest - WB_MIN(nearest, NEIGHBOURS);
    size_t end = WB_MIN(nearest + NEIGHBOURS + 1, flights->count);
    double seconds[2 * NEIGHBOURS + 1];
    for (size_t i = first; i < end; i++)
        seconds[i - first] = flights->items[i].seconds;
    return median_speed(seconds, end - first);
}

/* The steps wrap round a loop, and the first and last are held beyond the ends of any other track. */
static double smoothed_rate(const wb_doubles *rates, size_t step, bool loops) {
    long count = (long)rates->count;
    double sum = 0;
    for (long i = (long)step - SMOOTHING_STEPS; i <= (long)step + SMOOTHING_STEPS; i++) {
        long wrapped = (i % count + count) % count;
        long held = WB_MIN(WB_MAX(i, 0), count - 1);
        sum += rates->items[loops ? wrapped : held];
    }
    return sum / (2 * SMOOTHING_STEPS + 1);
}

/* `rates` has each step's speed over the typical speed. */
static void add_up_travels(wb_pace *pace, const wb_doubles *rates) {
    double travel = 0;
    WB_PUSH(&pace->travels, travel);
    for (size_t step = 0; step < rates->count; step++) {
        travel += smoothed_rate(rates, step, pace->loops) * pace->step_seconds;
        WB_PUSH(&pace->travels, travel);
    }
}

wb_pace wb_measure_pace(const wb_level *level) {
    const wb_level_info *info = wb_level_about(level);
    size_t steps = (size_t)fmin(ceil(info->duration / STEP_SECONDS), MOST_STEPS);
    wb_pace pace = {
        .typical_speed = typical_speed(level),
        .loops = info->loops,
        .step_seconds = info->duration / (double)WB_MAX(steps, 1),
    };

    flight_list flights = list_flights(level);
    wb_doubles rates = {0};
    bool changes = false;
    for (size_t step = 0; step < steps && flights.count > 0; step++) {
        double time = ((double)step + 0.5) * pace.step_seconds;
        double rate = local_speed(&flights, time) / pace.typical_speed;
        WB_PUSH(&rates, rate);
        if (fabs(rate - 1) > SAME_SPEED_SHARE)
            changes = true;
    }
    if (changes)
        add_up_travels(&pace, &rates);
    WB_CLEAR(&rates);
    WB_CLEAR(&flights);
    return pace;
}

void wb_pace_free(wb_pace *pace) {
    WB_CLEAR(&pace->travels);
}

static size_t count_steps(const wb_pace *pace) {
    assert(pace->travels.count >= 2);
    return pace->travels.count - 1;
}

double wb_pace_travel(const wb_pace *pace, double clock) {
    if (pace->travels.count == 0)
        return clock;
    const double *travels = pace->travels.items;
    size_t steps = count_steps(pace);
    double position = clock / pace->step_seconds;
    double laps = pace->loops ? floor(position / (double)steps) : 0;
    position -= laps * (double)steps;

    size_t step = (size_t)wb_clamp(position, 0, (double)(steps - 1));
    double in_lap = wb_mix(travels[step], travels[step + 1], position - (double)step);
    return laps * travels[steps] + in_lap;
}

double wb_pace_clock(const wb_pace *pace, double travel) {
    if (pace->travels.count == 0)
        return travel;
    const double *travels = pace->travels.items;
    size_t steps = count_steps(pace);
    double laps = pace->loops ? floor(travel / travels[steps]) : 0;
    double in_lap = travel - laps * travels[steps];

    size_t started_steps = wb_count_below(travels, steps, sizeof *travels, in_lap);
    size_t step = WB_MAX(started_steps, 1) - 1;
    double share = (in_lap - travels[step]) / (travels[step + 1] - travels[step]);
    return (laps * (double)steps + (double)step + share) * pace->step_seconds;
}

double wb_pace_speed(const wb_pace *pace, double clock) {
    if (pace->travels.count == 0)
        return pace->typical_speed;
    double before = wb_pace_travel(pace, clock - STEP_SECONDS / 2);
    double after = wb_pace_travel(pace, clock + STEP_SECONDS / 2);
    return pace->typical_speed * (after - before) / STEP_SECONDS;
}
