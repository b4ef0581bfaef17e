#include "generator/phrases.h"

#include "base/numbers.h"

#define SAME_INTENSITY 0.2        /* music that returns much louder or softer than this is treated as new */
#define LEAST_DROP_INTENSITY 0.75 /* of the highest */
#define LULL_FALL 0.18
#define SHORTEST_LULL_SECONDS 3.0
#define LEAST_BETWEEN_LULLS 25.0
#define LONGEST_WITHOUT_A_LULL 75.0

enum { LONG_LAG = 16, MOST_LOOP_RETURNS = 2, MOST_BARS = 200000 };

typedef struct {
    wb_plan *plan;
    int length; /* bars in a phrase */
    int bar, bars_into_section;
    size_t section;
} cutter;

static double bar_time(const wb_plan *plan, int bar) {
    return wb_grid_seconds(&plan->grid, wb_grid_bar_start(&plan->grid, bar));
}

static size_t section_of(const wb_plan *plan, int bar) {
    return wb_section_index(plan->analysis, (bar_time(plan, bar) + bar_time(plan, bar + 1)) / 2);
}

static int repeated_bar(const wb_plan *plan, int bar) {
    bool known = wb_grid_has_pulse(&plan->grid) && bar >= 1 && (size_t)bar <= plan->analysis->bars.count;
    return known ? plan->analysis->bars.items[bar - 1].repeats : 0;
}

static const wb_phrase *phrase_of(const wb_plan *plan, int bar) {
    size_t after = WB_FIRST_FROM(plan->phrases.items, plan->phrases.count, first_beat,
                                 wb_grid_bar_start(&plan->grid, bar) + 0.5);
    return &plan->phrases.items[WB_MAX(after, 1) - 1];
}

/* The earlier bar whose pattern this one takes, or 0. Music from another section always brings its
 * pattern. A loop is answered once and then moves on, or a level would be as repetitive as its track. */
static int model_bar(const cutter *self) {
    const wb_plan *plan = self->plan;
    int source = repeated_bar(plan, self->bar), answered = self->bar - self->length;
    if (!source ||
        (repeated_bar(plan, self->bar - 1) != source - 1 && repeated_bar(plan, self->bar + 1) != source + 1))
        return 0;
    if (self->bar - source >= 2 * self->length && section_of(plan, source) != self->section)
        return source;
    if (self->bar - source >= LONG_LAG)
        return phrase_of(plan, source)->returns < MOST_LOOP_RETURNS ? source : 0;
    while (source && source > answered)
        source = repeated_bar(plan, source);
    bool answers = source && source == answered && self->bars_into_section / self->length % 2 &&
                   !phrase_of(plan, source)->returns;
    return answers ? source : 0;
}

static int bar_key(const wb_recipe *recipe, int bar) {
    int key = bar;
    for (size_t i = 0; i < recipe->bar_key_count && recipe->bar_keys[i].bar <= bar; i++)
        key = recipe->bar_keys[i].key + bar - recipe->bar_keys[i].bar;
    return key;
}

static double intensity_between(const wb_plan *plan, double first_beat, double end_beat) {
    return wb_analysis_mean_intensity(
        plan->analysis, fmax(wb_grid_seconds(&plan->grid, first_beat), 0),
        fmin(wb_grid_seconds(&plan->grid, end_beat), plan->analysis->track.duration));
}

static void close_phrase(wb_plan *plan) {
    wb_phrase *phrase = &plan->phrases.items[plan->phrases.count - 1];
    phrase->start = wb_round(wb_grid_seconds(&plan->grid, phrase->first_beat), WB_SPAWN_STEPS);
    phrase->end = wb_round(wb_grid_seconds(&plan->grid, phrase->end_beat), WB_SPAWN_STEPS);
    phrase->intensity = intensity_between(plan, phrase->first_beat, phrase->end_beat);
    double before =
        intensity_between(plan, phrase->first_beat - phrase->shift, phrase->end_beat - phrase->shift);
    if (fabs(phrase->intensity - before) > SAME_INTENSITY)
        phrase->origin = plan->phrases.count - 1, phrase->shift = 0, phrase->returns = 0;
}

static void add_bar(cutter *self) {
    wb_plan *plan = self->plan;
    wb_phrase next = {.first_beat = wb_grid_bar_start(&plan->grid, self->bar), .origin = plan->phrases.count};
    next.end_beat = fmax(wb_grid_bar_start(&plan->grid, self->bar + 1), next.first_beat + 1);
    next.key = bar_key(plan->recipe, self->bar);
    int source = plan->phrases.count ? model_bar(self) : 0;
    if (source) {
        const wb_phrase *model = phrase_of(plan, source);
        next.origin = model->origin, next.returns = model->returns + 1;
        next.shift = model->shift + next.first_beat - wb_grid_bar_start(&plan->grid, source);
    }
    wb_phrase *last = plan->phrases.count ? &plan->phrases.items[plan->phrases.count - 1] : NULL;
    if (last && self->bars_into_section &&
        (source ? last->origin == next.origin && last->shift == next.shift
                : !last->returns && self->bars_into_section % self->length)) {
        last->end_beat = next.end_beat;
        return;
    }
    if (last)
        close_phrase(plan);
    WB_PUSH(&plan->phrases, next);
}

static double rise_into(const wb_phrase *phrase) {
    return phrase->intensity - phrase[-1].intensity;
}

/* The biggest drop is a loud phrase that follows the steepest rise, best at the start of a section. */
static void mark_drop(wb_plan *plan, double phrase_seconds) {
    double loudest = 0, best = -INFINITY;
    wb_phrase *drop = NULL;
    WB_EACH (phrase, &plan->phrases)
        loudest = fmax(loudest, phrase->intensity);
    WB_EACH (phrase, &plan->phrases) {
        if (phrase->start < phrase_seconds * 1.5 || phrase->end > plan->analysis->track.duration ||
            phrase == plan->phrases.items || phrase->end - phrase->start < 0.7 * phrase_seconds ||
            phrase->intensity < LEAST_DROP_INTENSITY * loudest)
            continue;
        bool opens = wb_section_index(plan->analysis, phrase->start + 0.1) !=
                     wb_section_index(plan->analysis, phrase->start - 0.1);
        double score = rise_into(phrase) + phrase->intensity + (opens ? 0.15 : 0);
        if (score > best)
            best = score, drop = phrase;
    }
    /* Wherever the same music drops nearly as hard, the set piece comes with it. */
    WB_EACH (phrase, &plan->phrases)
        if (drop &&
            (phrase == drop ||
             (phrase > plan->phrases.items && phrase->origin == drop->origin && rise_into(drop) > 0.1 &&
              phrase->first_beat - phrase->shift == drop->first_beat - drop->shift &&
              rise_into(phrase) > rise_into(drop) / 2)))
            phrase->occasion = WB_FOR_DROP;
}

static bool can_be_a_lull(const wb_plan *plan, const wb_phrase *phrase) {
    return phrase > plan->phrases.items && !phrase->occasion &&
           phrase->end - phrase->start > SHORTEST_LULL_SECONDS;
}

/* A lull follows a fall in intensity. Music that never lets up gets one at its quietest phrase. */
static void mark_lulls(wb_plan *plan) {
    wb_phrase *quietest = NULL;
    double since = 0;
    WB_EACH (phrase, &plan->phrases) {
        double waited = phrase->start - since;
        bool falls =
            can_be_a_lull(plan, phrase) && rise_into(phrase) < -LULL_FALL && waited > LEAST_BETWEEN_LULLS;
        if (falls || (can_be_a_lull(plan, phrase) && waited > LONGEST_WITHOUT_A_LULL / 2 &&
                      (!quietest || phrase->intensity < quietest->intensity)))
            quietest = phrase;
        if (quietest && (falls || waited > LONGEST_WITHOUT_A_LULL)) {
            quietest->occasion = WB_FOR_LULL;
            since = quietest->end, quietest = NULL;
        }
    }
}

void wb_find_phrases(wb_plan *plan) {
    const wb_grid *grid = &plan->grid;
    double duration = plan->analysis->track.duration, first = wb_grid_beats(grid, 0),
           last = wb_grid_beats(grid, duration);
    int last_bar = WB_MIN(wb_grid_position(grid, last).bar, MOST_BARS);
    double bar_seconds = duration / fmax(last - first, 1e-3) * (wb_grid_has_pulse(grid) ? grid->meter : 4);
    cutter self = {.plan = plan, .length = bar_seconds < 1.1 ? 8 : bar_seconds > 3.2 ? 2 : 4};
    for (self.bar = WB_MAX(wb_grid_position(grid, first).bar, -MOST_BARS); self.bar <= last_bar; self.bar++) {
        size_t section = section_of(plan, self.bar);
        self.bars_into_section =
            section != self.section || self.bar == 1 || !plan->phrases.count ? 0 : self.bars_into_section + 1;
        self.section = section;
        add_bar(&self);
    }
    if (plan->phrases.count)
        close_phrase(plan);
    mark_drop(plan, self.length * bar_seconds);
    mark_lulls(plan);
}
