/* The track is walked a bar at a time. A bar that repeats earlier music joins a phrase that mirrors the
 * earlier one; other bars fill phrases of a fixed length, counted from the start of their section. */
#include "generator/select/phrases.h"

/* Bounds the work for an analysis with absurd bar numbers. */
enum { MOST_BARS = 200000, PULSELESS_METER = 4, NO_BAR = 0 };

/* Sections are compared this far to each side of a phrase's start, which is well over the error of either. */
#define SECTION_PROBE_SECONDS 0.1

typedef struct {
    wb_plan *plan;
    int phrase_bars;
    int bar;
    int bars_into_section;
    size_t section;
} phrase_cutter;

static double bar_time(const wb_plan *plan, int bar) {
    return wb_grid_seconds(&plan->grid, wb_grid_bar_start(&plan->grid, bar));
}

static size_t section_of(const wb_plan *plan, int bar) {
    return wb_section_index(plan->analysis, (bar_time(plan, bar) + bar_time(plan, bar + 1)) / 2);
}

/* The earlier bar that the analysis says this one repeats, or NO_BAR. */
static int repeated_bar(const wb_plan *plan, int bar) {
    bool is_known = wb_grid_has_pulse(&plan->grid) && bar >= 1 && (size_t)bar <= plan->analysis->bars.count;
    return is_known ? plan->analysis->bars.items[bar - 1].repeats : NO_BAR;
}

static const wb_phrase *phrase_of(const wb_plan *plan, int bar) {
    double inside_bar = wb_grid_bar_start(&plan->grid, bar) + 0.5;
    size_t next = WB_FIRST_FROM(plan->phrases.items, plan->phrases.count, first_beat, inside_bar);
    return &plan->phrases.items[WB_MAX(next, 1) - 1];
}

/* Within a loop, every second phrase answers the one before it with the same pattern. Gives the bar that this
 * one answers, if following its repeats back from `source` leads there. */
static int answered_bar(const phrase_cutter *cutter, int source) {
    int phrase_earlier = cutter->bar - cutter->phrase_bars;
    while (source != NO_BAR && source > phrase_earlier)
        source = repeated_bar(cutter->plan, source);
    bool in_second_phrase = cutter->bars_into_section / cutter->phrase_bars % 2 == 1;
    if (source == NO_BAR || source != phrase_earlier || !in_second_phrase)
        return NO_BAR;
    return phrase_of(cutter->plan, source)->returns ? NO_BAR : source;
}

/* The earlier bar whose pattern this one takes, or NO_BAR. Music from another section always brings its
 * pattern. A loop is answered once and then moves on, or a level would be as repetitive as its track. */
static int model_bar(const phrase_cutter *cutter) {
    const wb_plan *plan = cutter->plan;
    const wb_phrase_tuning *tuning = &plan->tuning.phrases;
    int source = repeated_bar(plan, cutter->bar);
    if (source == NO_BAR)
        return NO_BAR;
    bool is_in_a_run = repeated_bar(plan, cutter->bar - 1) == source - 1 ||
                       repeated_bar(plan, cutter->bar + 1) == source + 1;
    if (!is_in_a_run)
        return NO_BAR;
    int lag = cutter->bar - source;
    if (lag >= 2 * cutter->phrase_bars && section_of(plan, source) != cutter->section)
        return source;
    if (lag >= tuning->long_lag_bars)
        return phrase_of(plan, source)->returns < tuning->most_loop_returns ? source : NO_BAR;
    return answered_bar(cutter, source);
}

static int bar_key(const wb_recipe *recipe, int bar) {
    int key = bar;
    for (size_t i = 0; i < recipe->bar_key_count && recipe->bar_keys[i].bar <= bar; i++)
        key = recipe->bar_keys[i].key + bar - recipe->bar_keys[i].bar;
    return key;
}

static double intensity_between(const wb_plan *plan, double first_beat, double end_beat) {
    double start = fmax(wb_grid_seconds(&plan->grid, first_beat), 0);
    double end = fmin(wb_grid_seconds(&plan->grid, end_beat), plan->analysis->track.duration);
    return wb_analysis_mean_intensity(plan->analysis, start, end);
}

static void close_last_phrase(wb_plan *plan) {
    wb_phrase *phrase = WB_LAST(&plan->phrases);
    phrase->start = wb_round_spawn(wb_grid_seconds(&plan->grid, phrase->first_beat));
    phrase->end = wb_round_spawn(wb_grid_seconds(&plan->grid, phrase->end_beat));
    phrase->intensity = intensity_between(plan, phrase->first_beat, phrase->end_beat);
    double original_intensity =
        intensity_between(plan, phrase->first_beat - phrase->shift, phrase->end_beat - phrase->shift);
    if (fabs(phrase->intensity - original_intensity) > plan->tuning.phrases.same_music_intensity) {
        phrase->original = plan->phrases.count - 1;
        phrase->shift = 0;
        phrase->returns = 0;
    }
}

/* The phrase that the bar would be on its own. */
static wb_phrase phrase_of_one_bar(const phrase_cutter *cutter) {
    const wb_plan *plan = cutter->plan;
    wb_phrase phrase = {.original = plan->phrases.count, .model.key = bar_key(plan->recipe, cutter->bar)};
    phrase.first_beat = wb_grid_bar_start(&plan->grid, cutter->bar);
    phrase.end_beat = fmax(wb_grid_bar_start(&plan->grid, cutter->bar + 1), phrase.first_beat + 1);
    int source = plan->phrases.count ? model_bar(cutter) : NO_BAR;
    if (source != NO_BAR) {
        const wb_phrase *model = phrase_of(plan, source);
        phrase.original = model->original;
        phrase.returns = model->returns + 1;
        phrase.shift = model->shift + phrase.first_beat - wb_grid_bar_start(&plan->grid, source);
    }
    return phrase;
}

static bool continues_last_phrase(const phrase_cutter *cutter, const wb_phrase *bar) {
    if (!cutter->plan->phrases.count || cutter->bars_into_section == 0)
        return false;
    const wb_phrase *last = WB_LAST(&cutter->plan->phrases);
    if (bar->returns)
        return last->original == bar->original && last->shift == bar->shift;
    return !last->returns && cutter->bars_into_section % cutter->phrase_bars != 0;
}

static void add_bar(phrase_cutter *cutter) {
    wb_plan *plan = cutter->plan;
    size_t section = section_of(plan, cutter->bar);
    bool starts_afresh = section != cutter->section || cutter->bar == 1 || !plan->phrases.count;
    cutter->bars_into_section = starts_afresh ? 0 : cutter->bars_into_section + 1;
    cutter->section = section;

    wb_phrase bar = phrase_of_one_bar(cutter);
    if (continues_last_phrase(cutter, &bar)) {
        WB_LAST(&plan->phrases)->end_beat = bar.end_beat;
        return;
    }
    if (plan->phrases.count)
        close_last_phrase(plan);
    WB_PUSH(&plan->phrases, bar);
}

/* From the phrase before, so it is not for the first. */
static double rise_into(const wb_phrase *phrase) {
    return phrase->intensity - phrase[-1].intensity;
}

/* The biggest drop is a loud phrase that follows the steepest rise, best at the start of a section. */
static wb_phrase *find_drop(const wb_plan *plan, double phrase_seconds) {
    const wb_phrase_tuning *tuning = &plan->tuning.phrases;
    double loudest = 0;
    WB_EACH (phrase, &plan->phrases)
        loudest = fmax(loudest, phrase->intensity);
    wb_phrase *drop = NULL;
    double best_score = -INFINITY;
    for (size_t i = 1; i < plan->phrases.count; i++) {
        wb_phrase *phrase = &plan->phrases.items[i];
        bool is_early = phrase->start < phrase_seconds * tuning->earliest_drop_phrases;
        bool is_short = phrase->end > plan->analysis->track.duration ||
                        phrase->end - phrase->start < tuning->shortest_drop_phrases * phrase_seconds;
        if (is_early || is_short || phrase->intensity < tuning->least_drop_intensity * loudest)
            continue;
        bool starts_section = wb_section_index(plan->analysis, phrase->start + SECTION_PROBE_SECONDS) !=
                              wb_section_index(plan->analysis, phrase->start - SECTION_PROBE_SECONDS);
        double score =
            rise_into(phrase) + phrase->intensity + (starts_section ? tuning->section_start_bonus : 0);
        if (score > best_score) {
            best_score = score;
            drop = phrase;
        }
    }
    return drop;
}

/* Wherever the same music drops at least half as hard, the set piece comes with it. */
static void mark_drops(wb_plan *plan, double phrase_seconds) {
    wb_phrase *drop = find_drop(plan, phrase_seconds);
    if (!drop)
        return;
    drop->occasion = WB_FOR_DROP;
    if (rise_into(drop) <= plan->tuning.phrases.least_repeated_rise)
        return;
    for (size_t i = 1; i < plan->phrases.count; i++) {
        wb_phrase *phrase = &plan->phrases.items[i];
        bool is_same_music = phrase->original == drop->original &&
                             phrase->first_beat - phrase->shift == drop->first_beat - drop->shift;
        if (is_same_music && rise_into(phrase) > rise_into(drop) / 2)
            phrase->occasion = WB_FOR_DROP;
    }
}

/* A lull follows a fall in intensity. Music that never lets up gets one at its quietest phrase in the second
 * half of the wait. */
static void mark_lulls(wb_plan *plan) {
    const wb_phrase_tuning *tuning = &plan->tuning.phrases;
    wb_phrase *candidate = NULL;
    double last_lull_end = 0;
    for (size_t i = 1; i < plan->phrases.count; i++) {
        wb_phrase *phrase = &plan->phrases.items[i];
        double waited = phrase->start - last_lull_end;
        bool is_eligible =
            phrase->occasion == WB_FOR_ANY && phrase->end - phrase->start > tuning->shortest_lull_seconds;
        bool falls = is_eligible && rise_into(phrase) < -tuning->lull_fall &&
                     waited > tuning->least_seconds_between_lulls;
        bool is_quietest = is_eligible && waited > tuning->most_seconds_without_a_lull / 2 &&
                           (!candidate || phrase->intensity < candidate->intensity);
        if (falls || is_quietest)
            candidate = phrase;
        if (candidate && (falls || waited > tuning->most_seconds_without_a_lull)) {
            candidate->occasion = WB_FOR_LULL;
            last_lull_end = candidate->end;
            candidate = NULL;
        }
    }
}

static int bars_in_a_phrase(const wb_phrase_tuning *tuning, double bar_seconds) {
    if (bar_seconds < tuning->short_bar_seconds)
        return 8;
    return bar_seconds > tuning->long_bar_seconds ? 2 : 4;
}

void wb_find_phrases(wb_plan *plan) {
    const wb_grid *grid = &plan->grid;
    double duration = plan->analysis->track.duration;
    double first_beat = wb_grid_beats(grid, 0);
    double last_beat = wb_grid_beats(grid, duration);
    double beat_seconds = duration / fmax(last_beat - first_beat, 1e-3);
    double bar_seconds = beat_seconds * (wb_grid_has_pulse(grid) ? grid->meter : PULSELESS_METER);
    int first_bar = wb_grid_position(grid, first_beat).bar;
    int last_bar = wb_grid_position(grid, last_beat).bar;

    phrase_cutter cutter = {.plan = plan,
                            .phrase_bars = bars_in_a_phrase(&plan->tuning.phrases, bar_seconds)};
    for (cutter.bar = WB_MAX(first_bar, -MOST_BARS); cutter.bar <= WB_MIN(last_bar, MOST_BARS); cutter.bar++)
        add_bar(&cutter);
    if (plan->phrases.count)
        close_last_phrase(plan);
    WB_EACH (phrase, &plan->phrases) {
        const wb_phrase *original = &plan->phrases.items[phrase->original];
        phrase->model = (wb_phrase_model){original->first_beat, original->end_beat, original->intensity,
                                          original->model.key};
    }
    mark_drops(plan, cutter.phrase_bars * bar_seconds);
    if (!plan->tuning.phrases.rests_with_the_music)
        mark_lulls(plan);
}
