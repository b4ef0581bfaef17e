/* Boundaries come from a dynamic programme that keeps each section's sound even, prefers whole phrases,
 * and is drawn to where a returning passage starts or ends. Labels come from the repeats. */
#include "analyzer/form/sections.h"

#include <stdio.h>
#include <string.h>

#include "analyzer/form/repeats.h"
#include "base/numbers.h"

/* Costs are in units of the mean spread of a bar's sound about its neighbours'. */
#define SECTION_COST 7.0
#define ODD_LENGTH_COST 2.0
#define SHORT_COST 4.0
#define RETURN_BONUS 4.5
#define LEAST_SPREAD 1.0
#define SAME_SOUND 0.6 /* two sections this close share a label, even if their notes differ */

enum { PHRASE = 4, LONGEST_SECTION = 48, SHORTEST_RETURN = 6, SOUND = WB_SKETCH_SOUND };

typedef struct {
    size_t first, end;
    int label;
    float sound[SOUND];
} part;

typedef struct {
    wb_sketches sketches;
    wb_bar *bars;
    double spread;
    WB_LIST(part) parts;
} form;

static double measure_spread(const wb_sketches *sketches) {
    double sum = 0;
    size_t pairs = 0;
    for (size_t bar = 0; bar < sketches->count; bar++)
        for (size_t lag = 1; lag <= PHRASE && lag <= bar; lag++, pairs++)
            sum +=
                fmin(wb_sketch_distance(sketches->items[bar].sound, sketches->items[bar - lag].sound, SOUND),
                     20) /
                2;
    return fmax(pairs ? sum / (double)pairs : 0, LEAST_SPREAD);
}

/* A bonus for each bar line on which a long return, or the passage that it returns to, starts or ends. */
static double *reward_returns(const form *self) {
    size_t count = self->sketches.count;
    double *bonus = WB_NEW(double, count + 1);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        size_t lag = first + 1 - (size_t)self->bars[first].repeats;
        while (self->bars[first].repeats && end < count &&
               self->bars[end].repeats == self->bars[end - 1].repeats + 1)
            end++;
        if (end - first < SHORTEST_RETURN || lag < 2L * PHRASE)
            continue;
        bonus[first] = bonus[end] = bonus[first - lag] = bonus[end - lag] = RETURN_BONUS;
    }
    return bonus;
}

static void cut(form *self) {
    size_t count = self->sketches.count, *starts = WB_NEW(size_t, count + 1);
    double *costs = WB_NEW(double, count + 1), *bonus = reward_returns(self);
    for (size_t end = 1; end <= count; end++) {
        double sums[SOUND] = {0}, squares = 0;
        costs[end] = INFINITY;
        for (size_t length = 1; length <= WB_MIN(end, (size_t)LONGEST_SECTION); length++) {
            double explained = 0;
            for (size_t i = 0; i < SOUND; i++) {
                double value = self->sketches.items[end - length].sound[i];
                sums[i] += value, squares += value * value, explained += sums[i] * sums[i];
            }
            bool at_an_edge = length == end || end == count;
            double cost = costs[end - length] +
                          (squares - explained / (double)length) / SOUND / self->spread + SECTION_COST -
                          bonus[end] + (length % PHRASE && !at_an_edge ? ODD_LENGTH_COST : 0) +
                          (length < PHRASE ? SHORT_COST * (double)(PHRASE - length) : 0);
            if (cost < costs[end])
                costs[end] = cost, starts[end] = end - length;
        }
    }
    for (size_t end = count; end; end = starts[end])
        self->parts.count++;
    WB_RESERVE(&self->parts, self->parts.count);
    for (size_t end = count, index = self->parts.count; end; end = starts[end])
        self->parts.items[--index] = (part){.first = starts[end], .end = end};
    wb_free(starts);
    wb_free(costs);
    wb_free(bonus);
}

/* The label of the earlier part that most of this one's bars repeat, or that sounds the same; else -1. */
static int earlier_label(const form *self, const part *own, int labels) {
    double *votes = WB_NEW(double, (size_t)labels), nearest = SAME_SOUND * self->spread;
    int label = -1;
    for (const part *other = self->parts.items; other < own; other++) {
        double distance = wb_sketch_distance(own->sound, other->sound, SOUND);
        if (distance < nearest)
            nearest = distance, label = other->label;
        for (size_t bar = own->first; bar < own->end; bar++) {
            size_t source = (size_t)self->bars[bar].repeats;
            while (source > own->first) /* a loop within the part stands for whatever it began as */
                source = (size_t)self->bars[source - 1].repeats;
            votes[other->label] += source > other->first && source <= other->end;
        }
    }
    for (int other = 0; other < labels; other++)
        if (2 * votes[other] > (double)(own->end - own->first))
            label = other;
    wb_free(votes);
    return label;
}

static void label_parts(form *self) {
    int labels = 0;
    WB_EACH (own, &self->parts) {
        for (size_t bar = own->first; bar < own->end; bar++)
            for (size_t i = 0; i < SOUND; i++)
                own->sound[i] += self->sketches.items[bar].sound[i] / (float)(own->end - own->first);
        own->label = earlier_label(self, own, labels);
        if (own->label < 0)
            own->label = labels++;
    }
}

static void add_section(wb_analysis *analysis, double start, double end, int label) {
    wb_section section = {start, end,
                          wb_round(wb_analysis_mean_intensity(analysis, start, end), WB_CURVE_STEPS), ""};
    section.label[0] = (char)('A' + label % 26);
    if (label >= 26)
        snprintf(section.label + 1, sizeof section.label - 1, "%d", (uint16_t)(label / 26 + 1));
    WB_PUSH(&analysis->sections, section);
}

void wb_find_sections(const wb_features *features, wb_analysis *analysis) {
    form self = {0};
    wb_sketch_bars(features, analysis, &self.sketches);
    self.bars = WB_NEW(wb_bar, self.sketches.count);
    wb_find_repeats(&self.sketches, self.bars);
    for (size_t bar = 0; bar < analysis->bars.count; bar++) {
        analysis->bars.items[bar].repeats = self.bars[bar].repeats;
        analysis->bars.items[bar].likeness = self.bars[bar].likeness;
    }
    self.spread = measure_spread(&self.sketches);
    cut(&self);
    label_parts(&self);
    /* The first section takes in what comes before bar 1, and the last runs to the end. */
    WB_EACH (own, &self.parts)
        add_section(analysis, own->first ? self.sketches.items[own->first].start : 0,
                    own->end < self.sketches.count ? self.sketches.items[own->end].start
                                                   : analysis->track.duration,
                    own->label);
    if (!self.parts.count)
        add_section(analysis, 0, analysis->track.duration, 0);
    wb_free(self.parts.items);
    wb_free(self.sketches.items);
    wb_free(self.bars);
}
