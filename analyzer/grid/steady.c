/* Lines are grown from every even run of tracked beats. A Viterbi search then gives each beat to a line
 * or leaves it tracked, paying for each change, so that one line carries on through a break or a
 * confused passage, and a real change of tempo or a splice starts another. */
#include "analyzer/grid/steady.h"

#include <string.h>

#include "analyzer/grid/line.h"
#include "base/numbers.h"

#define TRACKED_AGREEMENT 0.62 /* a line must agree better than this, which is about 20 ms of spread */
#define CHANGE_COST 6.0
#define CHANGE_COST_IN_A_PAUSE 1.5
#define PAUSE_SECONDS 2.0
#define JOIN_SECONDS 0.03
#define MOST_MISSES 24.0 /* of weight, net of hits, before a line stops growing */
#define EDGE_SECONDS 0.03

enum { SEED_BEATS = 16, FEWEST_SEED_BEATS = 6, MOST_LINES = 255, TRACKED = MOST_LINES };

typedef struct {
    const wb_pulse *pulse;
    const wb_mark *marks;
    size_t count;
    wb_line lines[MOST_LINES];
    size_t line_count;
    uint8_t *owners; /* for each mark a line, or TRACKED */
} fitting;

static double mean_agreement(wb_line line, const wb_mark *marks, size_t count) {
    double sum = 0, weight = 1e-9;
    for (size_t i = 0; i < count; i++)
        sum += marks[i].weight * wb_line_agreement(line, marks[i].time), weight += marks[i].weight;
    return sum / weight;
}

/* Adds a mark that lies on the line's beats or half-beats, and says whether it did. */
static bool take_mark(wb_line_fit *fit, wb_line line, const wb_mark *mark) {
    double late, beat = wb_line_nearest(line, mark->time, 2, &late);
    if (fabs(late) < JOIN_SECONDS)
        wb_line_fit_add(fit, beat, mark->time,
                        mark->weight * (1 - late * late / (JOIN_SECONDS * JOIN_SECONDS)));
    return fabs(late) < JOIN_SECONDS;
}

static void grow(const fitting *self, wb_line_fit fit, size_t seed, size_t seed_count, wb_line *line) {
    long next[2] = {(long)(seed + seed_count), (long)seed - 1};
    double misses[2] = {0, 0};
    wb_line_fit growing = fit;
    wb_line trial = *line;
    for (bool moved = true; moved;) {
        moved = false;
        for (int side = 0; side < 2; side++) {
            if (next[side] < 0 || next[side] >= (long)self->count || misses[side] > MOST_MISSES)
                continue;
            const wb_mark *mark = &self->marks[next[side]];
            bool hit = take_mark(&growing, trial, mark);
            misses[side] = fmax(0, misses[side] + (hit ? -mark->weight : mark->weight));
            wb_line_fit_solve(&growing, &trial);
            next[side] += side ? -1 : 1;
            moved = true;
        }
    }
    *line = trial;
}

static void seed_lines(fitting *self) {
    size_t width = WB_MIN(self->count, (size_t)SEED_BEATS);
    for (size_t seed = 0;
         width >= FEWEST_SEED_BEATS && seed + width <= self->count && self->line_count < MOST_LINES;
         seed += width / 2) {
        const wb_mark *marks = self->marks + seed;
        wb_line_fit fit = {0};
        wb_line line = {0};
        for (size_t i = 0; i < width; i++)
            wb_line_fit_add(&fit, (double)i, marks[i].time, marks[i].weight);
        wb_line_fit_solve(&fit, &line);
        double own = line.period > 0 ? mean_agreement(line, marks, width) : 0;
        bool wanted = own > 0.75;
        for (size_t i = self->line_count; wanted && i--;)
            wanted = mean_agreement(self->lines[i], marks, width) < own - 0.1;
        if (wanted) {
            grow(self, fit, seed, width, &line);
            self->lines[self->line_count++] = line;
        }
    }
}

static bool follows_pause(const wb_onset_list *onsets, double time) {
    size_t next = WB_FIRST_FROM(onsets->items, onsets->count, time, time - PAUSE_SECONDS);
    return next == onsets->count || onsets->items[next].time > time - EDGE_SECONDS;
}

static void assign(fitting *self) {
    size_t states = self->line_count + 1, best = 0; /* the last state is the tracked one */
    double scores[MOST_LINES + 1] = {0};
    uint8_t *came_from = WB_NEW(uint8_t, self->count * states);
    for (size_t i = 0; i < self->count; i++) {
        const wb_mark *mark = &self->marks[i];
        bool at_a_pause = follows_pause(self->pulse->onsets, mark->time);
        double changed = scores[best] - (at_a_pause ? CHANGE_COST_IN_A_PAUSE : CHANGE_COST);
        size_t leader = best;
        for (size_t state = 0; state < states; state++) {
            came_from[i * states + state] = (uint8_t)(changed > scores[state] ? leader : state);
            double agreement = state < self->line_count ? wb_line_agreement(self->lines[state], mark->time)
                                                        : TRACKED_AGREEMENT;
            scores[state] = fmax(scores[state], changed) + mark->weight * mark->weight * agreement;
            best = !state || scores[state] > scores[best] ? state : best;
        }
    }
    for (size_t i = self->count; i--;) {
        self->owners[i] = (uint8_t)(best < self->line_count ? best : TRACKED);
        best = came_from[i * states + best];
    }
    wb_free(came_from);
}

/* Fits each line to the marks that it was given, and drops those that got none. */
static void refit(fitting *self) {
    double typical = wb_typical_period(self->marks, self->count);
    size_t kept = 0;
    for (size_t index = 0; index < self->line_count; index++) {
        const uint8_t *first = memchr(self->owners, (int)index, self->count);
        if (!first)
            continue;
        size_t from = (size_t)(first - self->owners);
        size_t to = (size_t)((const uint8_t *)memrchr(self->owners, (int)index, self->count) - self->owners);
        wb_line line = self->lines[index];
        for (int pass = 0; pass < 3; pass++) {
            wb_line_fit fit = {0};
            for (size_t i = from; i <= to; i++)
                if (self->owners[i] == index)
                    take_mark(&fit, line, &self->marks[i]);
            wb_line_fit_solve(&fit, &line);
        }
        /* A line seeded in a cross-rhythm takes the period of its marks, if it is a simple multiple. */
        double start = self->marks[from].time, end = self->marks[to].time;
        double local = wb_typical_period(self->marks + from, to - from + 1);
        if (local > 0)
            wb_line_settle(&line, self->pulse, local, start, end);
        wb_line_settle(&line, self->pulse, typical, start, end);
        self->lines[kept++] = line;
    }
    self->line_count = kept;
}

/* Appends the beats of the marks `from` up to `to`, which have one owner. */
static wb_tempo_stretch add_stretch(const fitting *self, size_t from, size_t to, wb_marks *result) {
    const wb_pulse *pulse = self->pulse;
    double start =
        from ? wb_mix(self->marks[from - 1].time, self->marks[from].time, 0.7) : pulse->start - EDGE_SECONDS;
    double end = to < self->count ? wb_mix(self->marks[to - 1].time, self->marks[to].time, 0.7) : pulse->end;
    bool steady = self->owners[from] != TRACKED;
    wb_marks own = {0};
    double period = wb_typical_period(self->marks + from, to - from);
    if (steady) {
        wb_line line = self->lines[self->owners[from]];
        wb_line_refine(&line, pulse->onsets, start, end, false);
        wb_line_marks(line, pulse, start, end, &own);
        period = line.period;
    }
    for (size_t i = from; !steady && i < to; i++)
        WB_PUSH(&own, self->marks[i]);
    size_t before = result->count;
    WB_EACH (mark, &own) {
        if (result->count && mark->time - result->items[result->count - 1].time < period / 2)
            continue;
        mark->joint = result->count == before;
        WB_PUSH(result, *mark);
    }
    wb_free(own.items);
    start = result->count > before ? fmax(result->items[before].time, 0) : fmax(start, 0);
    return (wb_tempo_stretch){wb_round(start, WB_TIME_STEPS),
                              period > 0 ? wb_round(60 / period, steady ? 1e3 : 10) : 0, steady};
}

static void summarise(const wb_pulse *pulse, wb_tempo *tempo) {
    double longest = -1, tracked = 0;
    for (size_t i = 0; i < tempo->stretches.count; i++) {
        const wb_tempo_stretch *stretch = &tempo->stretches.items[i];
        double length = (i + 1 < tempo->stretches.count ? stretch[1].start : pulse->end) - stretch->start;
        tracked += stretch->steady ? 0 : length;
        if (length > longest)
            longest = length, tempo->bpm = stretch->bpm;
    }
    tempo->kind = tracked > (pulse->end - pulse->start) / 2 ? WB_GRID_TRACKED
                  : tempo->stretches.count > 1              ? WB_GRID_PIECEWISE
                                                            : WB_GRID_STEADY;
}

void wb_steady_marks(const wb_pulse *pulse, wb_marks *marks, wb_tempo *tempo) {
    fitting self = {.pulse = pulse,
                    .marks = marks->items,
                    .count = marks->count,
                    .owners = WB_NEW(uint8_t, marks->count)};
    seed_lines(&self);
    for (int pass = 0; pass < 2; pass++) {
        assign(&self);
        refit(&self);
    }
    assign(&self);
    wb_marks result = {0};
    for (size_t from = 0, to = 0; from < self.count; from = to) {
        while (to < self.count && self.owners[to] == self.owners[from])
            to++;
        wb_tempo_stretch stretch = add_stretch(&self, from, to, &result);
        if (stretch.bpm > 0)
            WB_PUSH(&tempo->stretches, stretch);
    }
    summarise(pulse, tempo);
    wb_free(self.owners);
    wb_free(marks->items);
    *marks = result;
}
