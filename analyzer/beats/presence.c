#include "analyzer/beats/presence.h"

#include "analyzer/beats/stretches.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* The activation that a run of beats must average to count as a pulse. */
#define LEAST_PULSE 0.22
/* A tracker that may bend finds this much clarity in the stresses of speech. */
#define LEAST_TRACKED_CLARITY 0.25

/* The clarity at which beats are as often wrong as right, and the log odds that a unit more adds. They are
 * round figures that suit the validation set. A steady line that fits at all is seldom chance. */
#define EVEN_STEADY_CLARITY 0.1
#define EVEN_TRACKED_CLARITY 0.45
#define CLARITY_SLOPE 10.0

enum {
    FEWEST_BEATS = 4, /* one bar */
    RUN_BEATS = 32,   /* eight bars */
};

/* A pulse may be there for only part of a track, so a window of beats slides along it. The window must hold a
 * pulse at over a quarter of its places. */
bool wb_may_have_pulse(const wb_marks *marks) {
    if (marks->count < FEWEST_BEATS)
        return false;
    size_t width = WB_MIN(marks->count, (size_t)RUN_BEATS);
    size_t clear_windows = 0;
    double sum = 0;
    for (size_t i = 0; i < marks->count; i++) {
        double leaving = i >= width ? marks->items[i - width].weight : 0;
        sum += marks->items[i].weight - leaving;
        if (i + 1 >= width && sum >= LEAST_PULSE * (double)width)
            clear_windows++;
    }
    return 4 * clear_windows > marks->count - width;
}

/* The activation of a beat, or of the off-beat after it if that is stronger, less the strongest in between.
 */
static double beat_clarity(const wb_pulse *pulse, double time, double next_time) {
    enum { PARTS = 12 }; /* which holds the quarters and the thirds */
    double on_steps = 0;
    double between = 0;
    for (int part = 0; part < PARTS; part++) {
        double activation = wb_pulse_near(pulse, wb_mix(time, next_time, (double)part / PARTS)).beat;
        if (part % (PARTS / 2) == 0)
            on_steps = fmax(on_steps, activation);
        else if (part % 3 == 0 || part % 4 == 0)
            between = fmax(between, activation);
    }
    return on_steps - between;
}

/* The mean over the better three quarters of the beats: a break or a quiet intro does not make a tempo less
 * sure. */
static double measure_clarity(const wb_pulse *pulse, const wb_mark *marks, size_t count) {
    wb_doubles clarities = {0};
    for (size_t i = 0; i + 1 < count; i++)
        WB_PUSH(&clarities, beat_clarity(pulse, marks[i].time, marks[i + 1].time));
    WB_SORT(&clarities, wb_compare_doubles);
    size_t first_kept = clarities.count / 4;
    double mean = 0;
    for (size_t i = first_kept; i < clarities.count; i++)
        mean += clarities.items[i] / (double)(clarities.count - first_kept);
    WB_CLEAR(&clarities);
    return mean;
}

bool wb_has_pulse(const wb_pulse *pulse, const wb_marks *marks) {
    if (marks->count < 2)
        return false;
    if (wb_kind_of_marks(marks) != WB_GRID_TRACKED)
        return true;
    return measure_clarity(pulse, marks->items, marks->count) >= LEAST_TRACKED_CLARITY;
}

double wb_chance_of_right_beats(const wb_pulse *pulse, const wb_mark *marks, size_t count) {
    double even_clarity = marks[0].is_tracked ? EVEN_TRACKED_CLARITY : EVEN_STEADY_CLARITY;
    return 1 / (1 + exp(CLARITY_SLOPE * (even_clarity - measure_clarity(pulse, marks, count))));
}
