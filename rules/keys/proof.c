/* It plays the chart through, and keeps the last note of each key. */
#include "rules/keys/proof.h"

#include <stdarg.h>
#include <stdio.h>

#include "rules/keys/chart.h"
#include "rules/keys/limits.h"

/* Each of two times is rounded to a millisecond. */
#define ROUNDING_SECONDS 0.002
#define TOLERANCE 1e-6

typedef struct {
    const wb_level *level;
    wb_hand_limits limits;
    wb_chart_note last[WB_MOST_LANES]; /* its `spawn` is NULL before a key's first note */
    wb_chart_verdict *verdict;
} prover;

static void add_fault(wb_chart_verdict *verdict, double time, const char *format, ...) WB_PRINTF(3);

static void add_fault(wb_chart_verdict *verdict, double time, const char *format, ...) {
    if (verdict->fault_count < WB_MOST_FAULTS) {
        wb_fault *fault = &verdict->faults[verdict->fault_count];
        fault->time = time;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(fault->message, sizeof fault->message, format, arguments);
        va_end(arguments);
    }
    verdict->fault_count++;
}

static void check_own_key(const prover *self, const wb_chart_note *note) {
    const wb_chart_note *last = &self->last[note->lane];
    if (!last->spawn)
        return;
    double since_press = note->time - last->time;
    if (since_press < self->limits.same_key_seconds - ROUNDING_SECONDS - TOLERANCE)
        add_fault(self->verdict, note->time,
                  "\"%.64s\" is %.3f s after \"%.64s\" in lane %d, and one key needs %g s", note->spawn->id,
                  since_press, last->spawn->id, note->lane, self->limits.same_key_seconds);
    else if (note->time - last->end < WB_RELEASE_SECONDS - TOLERANCE)
        add_fault(self->verdict, note->time,
                  "\"%.64s\" leaves no time to let go of the hold \"%.64s\" in lane %d, which takes %g s",
                  note->spawn->id, last->spawn->id, note->lane, WB_RELEASE_SECONDS);
}

static void check_keys_down(const prover *self, const wb_chart_note *note) {
    int down = 1;
    for (int lane = 0; lane < self->level->info.lanes; lane++) {
        const wb_chart_note *last = &self->last[lane];
        if (lane != note->lane && last->spawn && note->time - last->end < WB_LIFT_SECONDS + TOLERANCE)
            down++;
    }
    if (down > self->limits.most_down)
        add_fault(self->verdict, note->time, "\"%.64s\" makes %d keys down at once, and the limit is %d",
                  note->spawn->id, down, self->limits.most_down);
}

static void check_in_track(const prover *self, const wb_chart_note *note) {
    if (note->time < 0 || note->time > self->level->info.duration + ROUNDING_SECONDS)
        add_fault(self->verdict, fmax(note->time, 0), "\"%.64s\" is outside the track", note->spawn->id);
}

/* A note inside a hold is a fault of its own, and does not end the hold. */
static void press(prover *self, wb_chart_note note) {
    wb_chart_note *last = &self->last[note.lane];
    if (!last->spawn || note.end >= last->end)
        *last = note;
}

static void play_lap_before(prover *self, const wb_chart *chart) {
    WB_EACH (note, chart) {
        wb_chart_note earlier = *note;
        earlier.time -= self->level->info.duration;
        earlier.end -= self->level->info.duration;
        press(self, earlier);
    }
}

void wb_judge_chart(const wb_level *level, wb_chart_verdict *verdict) {
    verdict->fault_count = 0;
    prover self = {.level = level, .limits = wb_hand_limits_of(level), .verdict = verdict};
    wb_chart chart = wb_chart_of(level);
    if (level->info.loops)
        play_lap_before(&self, &chart);
    WB_EACH (note, &chart) {
        check_in_track(&self, note);
        check_own_key(&self, note);
        check_keys_down(&self, note);
        press(&self, *note);
    }
    WB_CLEAR(&chart);
}
