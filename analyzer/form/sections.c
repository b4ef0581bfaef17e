#include "analyzer/form/sections.h"

#include <assert.h>
#include <stdio.h>

#include "analyzer/form/cuts.h"
#include "analyzer/form/labels.h"
#include "analyzer/form/repeats.h"
#include "analyzer/form/roles.h"
#include "base/numbers.h"

/* In units of the form's spread. Each cost is of one part, and two parts that sound this alike share a label
 * even if their notes differ. A phrase's mean is over fewer bars, and so scatters more. */
#define SECTION_COST 7.0
#define PHRASE_COST 2.5
#define SAME_SECTION_SOUND 0.6
#define SAME_PHRASE_SOUND 1.0
/* A phrase has eight bars if they fit in this, and else four. It may have up to three more. */
#define LONGEST_PHRASE_SECONDS 18.0

/* In squared decibels. The first keeps an even track from being cut at trifles, and the second keeps real
 * boundaries from swelling the spread. */
#define LEAST_SPREAD 1.0
#define MOST_NEIGHBOUR_DISTANCE 20.0

enum {
    LONGEST_SECTION_BARS = 48, /* it keeps the work in proportion to the track's length */
    LONG_PHRASE_BARS = 2 * WB_SHORTEST_PHRASE_BARS,
    SPARE_PHRASE_BARS = WB_SHORTEST_PHRASE_BARS - 1,
    SOUND_SIZE = WB_PROFILE_SOUND_SIZE,
    LETTERS = 26,
};

static double measure_spread(const wb_bar_profiles *profiles) {
    double sum = 0;
    size_t pairs = 0;
    for (size_t bar = 0; bar < profiles->count; bar++) {
        for (size_t lag = 1; lag <= WB_SHORTEST_PHRASE_BARS && lag <= bar; lag++) {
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

static void cut_into_phrases(const wb_form *form, const wb_form_part *section, wb_form_parts *phrases) {
    const wb_bar_profile *bars = form->profiles.items;
    double seconds = bars[section->end_bar - 1].end - bars[section->first_bar].start;
    double bar_seconds = seconds / (double)(section->end_bar - section->first_bar);
    bool is_quick = LONG_PHRASE_BARS * bar_seconds <= LONGEST_PHRASE_SECONDS;
    wb_cut_plan plan = {
        .first_bar = section->first_bar,
        .end_bar = section->end_bar,
        .longest_bars = (is_quick ? LONG_PHRASE_BARS : WB_SHORTEST_PHRASE_BARS) + SPARE_PHRASE_BARS,
        .part_cost = PHRASE_COST,
    };
    wb_cut_into_parts(form, &plan, phrases);
}

/* Labels read A to Z, then A2 to Z2, and so on, or the same from a small a. */
static wb_section describe_passage(const wb_analysis *analysis, double start, double end, int label,
                                   char first_letter) {
    double intensity = wb_analysis_mean_intensity(analysis, start, end);
    wb_section passage = {.start = start, .end = end, .intensity = wb_round(intensity, WB_CURVE_STEPS)};
    passage.label[0] = (char)(first_letter + label % LETTERS);
    if (label >= LETTERS)
        snprintf(passage.label + 1, sizeof passage.label - 1, "%d", (uint16_t)(label / LETTERS + 1));
    return passage;
}

/* The first part takes in what comes before bar 1, and the last runs to the end. */
static wb_section_list describe_parts(const wb_form *form, const wb_form_parts *parts, char first_letter,
                                      const wb_analysis *analysis) {
    const wb_bar_profile *profiles = form->profiles.items;
    double duration = analysis->track.duration;
    wb_section_list passages = {0};
    WB_EACH (part, parts) {
        double start = part->first_bar > 0 ? profiles[part->first_bar].start : 0;
        double end = part->end_bar < form->profiles.count ? profiles[part->end_bar].start : duration;
        WB_PUSH(&passages, describe_passage(analysis, start, end, part->label, first_letter));
    }
    if (!parts->count)
        WB_PUSH(&passages, describe_passage(analysis, 0, duration, 0, first_letter));
    return passages;
}

static void add_sections_and_phrases(const wb_form *form, wb_analysis *analysis) {
    const wb_cut_plan whole = {0, form->profiles.count, LONGEST_SECTION_BARS, SECTION_COST};
    wb_form_parts sections = {0};
    wb_form_parts phrases = {0};
    wb_cut_into_parts(form, &whole, &sections);
    WB_EACH (section, &sections)
        cut_into_phrases(form, section, &phrases);
    wb_label_parts(form, SAME_SECTION_SOUND, &sections);
    wb_label_parts(form, SAME_PHRASE_SOUND, &phrases);
    analysis->sections = describe_parts(form, &sections, 'A', analysis);
    analysis->phrases = describe_parts(form, &phrases, 'a', analysis);
    WB_CLEAR(&sections);
    WB_CLEAR(&phrases);
}

void wb_find_sections(const wb_features *features, int threads, wb_analysis *analysis) {
    assert(!analysis->sections.items && !analysis->phrases.items);
    wb_form form = {0};
    wb_profile_bars(features, analysis, threads, &form.profiles);
    form.bars = WB_NEW(wb_bar, form.profiles.count);
    wb_find_repeats(&form.profiles, threads, form.bars);
    assert(analysis->bars.count <= form.profiles.count);
    for (size_t bar = 0; bar < analysis->bars.count; bar++) {
        analysis->bars.items[bar].repeats = form.bars[bar].repeats;
        analysis->bars.items[bar].likeness = form.bars[bar].likeness;
    }
    form.spread = measure_spread(&form.profiles);
    add_sections_and_phrases(&form, analysis);
    wb_name_roles(analysis);
    WB_CLEAR(&form.profiles);
    wb_free(form.bars);
}
