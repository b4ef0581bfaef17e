/* Boundaries come from a dynamic programme that keeps each section's sound even, prefers whole phrases,
 * and is drawn to where a returning passage starts or ends. Labels come from the repeats. */
#include "analyzer/form/sections.h"

#include <assert.h>
#include <stdio.h>

#include "analyzer/form/repeats.h"
#include "base/numbers.h"

/* Costs are in units of the spread: the mean variance of a bar's sound about its neighbours'. */
#define SECTION_COST 7.0    /* of each section; more gives fewer */
#define ODD_LENGTH_COST 2.0 /* of one that is not whole phrases, unless it is the first or the last */
#define SHORT_COST 4.0      /* for each bar that a section falls short of one phrase */
#define RETURN_BONUS 4.5    /* less than a section costs, so a return alone makes no boundary */
#define SAME_SOUND 0.6      /* two sections this close share a label, even if their notes differ */

/* In squared decibels. The first keeps an even track from being cut at trifles, and the second keeps real
 * boundaries from swelling the spread. */
#define LEAST_SPREAD 1.0
#define MOST_NEIGHBOUR_DISTANCE 20.0

enum {
    PHRASE_BARS = 4,
    LONGEST_SECTION_BARS = 48, /* it keeps the work in proportion to the track's length */
    /* A shorter repeat, or one from nearer, is a loop within a section and not a passage that returns. */
    SHORTEST_RETURN_BARS = 6,
    SHORTEST_RETURN_LAG = 2 * PHRASE_BARS,
    SOUND_SIZE = WB_PROFILE_SOUND_SIZE,
    LETTERS = 26,
    NO_LABEL = -1,
};

/* A section, in indexes of bars. */
typedef struct {
    size_t first_bar;
    size_t end_bar;
    int label;
    float sound[SOUND_SIZE]; /* the mean of its bars' */
} bar_section;

typedef struct {
    wb_bar_profiles profiles;
    wb_bar *bars; /* one for each profile, with only what it repeats */
    double spread;
    WB_LIST(bar_section) sections;
} musical_form;

/* Running sums over some bars' sounds. */
typedef struct {
    double sums[SOUND_SIZE];
    double sum_of_squares;
    size_t bars;
} sound_sums;

static double measure_spread(const wb_bar_profiles *profiles) {
    double sum = 0;
    size_t pairs = 0;
    for (size_t bar = 0; bar < profiles->count; bar++) {
        for (size_t lag = 1; lag <= PHRASE_BARS && lag <= bar; lag++) {
            double distance =
                wb_profile_distance(profiles->items[bar].sound, profiles->items[bar - lag].sound, SOUND_SIZE);
            /* The squared distance between two samples is twice their variance. */
            sum += fmin(distance, MOST_NEIGHBOUR_DISTANCE) / 2;
            pairs++;
        }
    }
    double mean = pairs ? sum / (double)pairs : 0;
    return fmax(mean, LEAST_SPREAD);
}

/* The end of the run of bars from `first` that repeat consecutive earlier bars. */
static size_t end_of_repeat(const musical_form *form, size_t first) {
    const wb_bar *bars = form->bars;
    size_t end = first + 1;
    if (!bars[first].repeats)
        return end;
    while (end < form->profiles.count && bars[end].repeats == bars[end - 1].repeats + 1)
        end++;
    return end;
}

/* A bonus for each bar line on which a long return, or the passage that it returns to, starts or ends. The
 * caller frees it. */
static double *reward_returns(const musical_form *form) {
    double *bonuses = WB_NEW(double, form->profiles.count + 1);
    size_t first = 0;
    while (first < form->profiles.count) {
        size_t end = end_of_repeat(form, first);
        size_t lag = first + 1 - (size_t)form->bars[first].repeats;
        if (end - first >= SHORTEST_RETURN_BARS && lag >= SHORTEST_RETURN_LAG) {
            assert(lag <= first);
            bonuses[first] = RETURN_BONUS;
            bonuses[end] = RETURN_BONUS;
            bonuses[first - lag] = RETURN_BONUS;
            bonuses[end - lag] = RETURN_BONUS;
        }
        first = end;
    }
    return bonuses;
}

/* Adds a bar, and returns the total variance of all the bars about their mean sound. */
static double add_bar_and_measure_variance(sound_sums *sums, const wb_bar_profile *profile) {
    double squared_sums = 0;
    for (size_t i = 0; i < SOUND_SIZE; i++) {
        double value = profile->sound[i];
        sums->sums[i] += value;
        sums->sum_of_squares += value * value;
        squared_sums += sums->sums[i] * sums->sums[i];
    }
    sums->bars++;
    return (sums->sum_of_squares - squared_sums / (double)sums->bars) / SOUND_SIZE;
}

/* For each bar line, the first bar of the section that ends there in the cheapest cut of all that comes
 * before. The caller frees it. */
static size_t *find_best_starts(const musical_form *form) {
    size_t count = form->profiles.count;
    size_t *starts = WB_NEW(size_t, count + 1);
    double *costs = WB_NEW(double, count + 1);
    double *bonuses = reward_returns(form);
    for (size_t end = 1; end <= count; end++) {
        sound_sums sums = {0};
        costs[end] = INFINITY;
        for (size_t length = 1; length <= WB_MIN(end, (size_t)LONGEST_SECTION_BARS); length++) {
            size_t start = end - length;
            double variance = add_bar_and_measure_variance(&sums, &form->profiles.items[start]);
            double cost = costs[start] + variance / form->spread + SECTION_COST - bonuses[end];
            bool at_an_edge = start == 0 || end == count;
            if (length % PHRASE_BARS != 0 && !at_an_edge)
                cost += ODD_LENGTH_COST;
            if (length < PHRASE_BARS)
                cost += SHORT_COST * (double)(PHRASE_BARS - length);
            if (cost < costs[end]) {
                costs[end] = cost;
                starts[end] = start;
            }
        }
    }
    wb_free(costs);
    wb_free(bonuses);
    return starts;
}

static void cut_into_sections(musical_form *form) {
    size_t *starts = find_best_starts(form);
    size_t count = 0;
    for (size_t end = form->profiles.count; end > 0; end = starts[end])
        count++;
    WB_RESERVE(&form->sections, count);
    form->sections.count = count;
    size_t end = form->profiles.count;
    for (size_t i = count; i > 0; i--) {
        form->sections.items[i - 1] = (bar_section){.first_bar = starts[end], .end_bar = end};
        end = starts[end];
    }
    wb_free(starts);
}

/* The number of the bar before the section that one of its bars repeats, or 0. A loop within the section
 * stands for whatever it began as. */
static size_t source_before(const musical_form *form, const bar_section *section, size_t bar) {
    size_t source = (size_t)form->bars[bar].repeats;
    while (source > section->first_bar)
        source = (size_t)form->bars[source - 1].repeats;
    return source;
}

/* The label of the earlier sections that most of this one's bars repeat, or NO_LABEL. */
static int label_by_repeats(const musical_form *form, size_t index, int label_count) {
    const bar_section *section = &form->sections.items[index];
    size_t *votes = WB_NEW(size_t, (size_t)label_count);
    for (size_t bar = section->first_bar; bar < section->end_bar; bar++) {
        size_t source = source_before(form, section, bar);
        for (size_t i = 0; i < index; i++) {
            const bar_section *earlier = &form->sections.items[i];
            if (source > earlier->first_bar && source <= earlier->end_bar)
                votes[earlier->label]++;
        }
    }
    int winner = NO_LABEL;
    for (int label = 0; label < label_count; label++)
        if (2 * votes[label] > section->end_bar - section->first_bar)
            winner = label;
    wb_free(votes);
    return winner;
}

/* The label of the earlier section that sounds most like this one, or NO_LABEL if none is close. */
static int label_by_sound(const musical_form *form, size_t index) {
    const bar_section *sections = form->sections.items;
    double nearest = SAME_SOUND * form->spread;
    int label = NO_LABEL;
    for (size_t i = 0; i < index; i++) {
        double distance = wb_profile_distance(sections[index].sound, sections[i].sound, SOUND_SIZE);
        if (distance < nearest) {
            nearest = distance;
            label = sections[i].label;
        }
    }
    return label;
}

static void measure_mean_sound(const wb_bar_profiles *profiles, bar_section *section) {
    float length = (float)(section->end_bar - section->first_bar);
    for (size_t bar = section->first_bar; bar < section->end_bar; bar++)
        for (size_t i = 0; i < SOUND_SIZE; i++)
            section->sound[i] += profiles->items[bar].sound[i] / length;
}

static void label_sections(musical_form *form) {
    int label_count = 0;
    for (size_t i = 0; i < form->sections.count; i++) {
        bar_section *section = &form->sections.items[i];
        measure_mean_sound(&form->profiles, section);
        section->label = label_by_repeats(form, i, label_count);
        if (section->label == NO_LABEL)
            section->label = label_by_sound(form, i);
        if (section->label == NO_LABEL) {
            section->label = label_count;
            label_count++;
        }
    }
}

/* Labels read A to Z, then A2 to Z2, and so on. */
static void add_section(wb_analysis *analysis, double start, double end, int label) {
    double intensity = wb_analysis_mean_intensity(analysis, start, end);
    wb_section section = {.start = start, .end = end, .intensity = wb_round(intensity, WB_CURVE_STEPS)};
    section.label[0] = (char)('A' + label % LETTERS);
    if (label >= LETTERS)
        snprintf(section.label + 1, sizeof section.label - 1, "%d", (uint16_t)(label / LETTERS + 1));
    WB_PUSH(&analysis->sections, section);
}

/* The first section takes in what comes before bar 1, and the last runs to the end. */
static void add_sections(const musical_form *form, wb_analysis *analysis) {
    const wb_bar_profile *profiles = form->profiles.items;
    double duration = analysis->track.duration;
    WB_EACH (section, &form->sections) {
        double start = section->first_bar > 0 ? profiles[section->first_bar].start : 0;
        double end = section->end_bar < form->profiles.count ? profiles[section->end_bar].start : duration;
        add_section(analysis, start, end, section->label);
    }
    if (!form->sections.count)
        add_section(analysis, 0, duration, 0);
}

void wb_find_sections(const wb_features *features, wb_analysis *analysis) {
    musical_form form = {0};
    wb_profile_bars(features, analysis, &form.profiles);
    form.bars = WB_NEW(wb_bar, form.profiles.count);
    wb_find_repeats(&form.profiles, form.bars);
    assert(analysis->bars.count <= form.profiles.count);
    for (size_t bar = 0; bar < analysis->bars.count; bar++) {
        analysis->bars.items[bar].repeats = form.bars[bar].repeats;
        analysis->bars.items[bar].likeness = form.bars[bar].likeness;
    }
    form.spread = measure_spread(&form.profiles);
    cut_into_sections(&form);
    label_sections(&form);
    add_sections(&form, analysis);
    WB_CLEAR(&form.sections);
    WB_CLEAR(&form.profiles);
    wb_free(form.bars);
}
