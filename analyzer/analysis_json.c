/* The analysis file, both ways. */
#include <string.h>

#include "analyzer/analysis.h"
#include "base/json_read.h"
#include "base/json_write.h"
#include "base/numbers.h"
#include "base/version.h"

/* Far beyond any real track, yet small enough that nothing derived from a file can be huge. */
#define LONGEST_SECONDS 86400.0
enum { MOST_ITEMS = 4000000 };

static const char *const grid_names[] = {"none", "steady", "piecewise", "tracked", NULL};

static json_t *tempo_json(const wb_analysis *analysis) {
    const wb_tempo *tempo = &analysis->tempo;
    double others[] = {wb_round(tempo->bpm / 2, 1e4), tempo->bpm * 2};
    json_t *alternatives = json_array(), *stretches = json_array();
    for (size_t i = 0; i < WB_COUNT(others); i++)
        if (others[i] >= WB_LOWEST_BPM && others[i] <= WB_HIGHEST_BPM)
            json_array_append_new(alternatives, json_real(others[i]));
    WB_EACH (stretch, &tempo->stretches)
        json_array_append_new(stretches, wb_json_pack("{sf sf sb}", "start", stretch->start, "bpm",
                                                      stretch->bpm, "steady", stretch->steady));
    return wb_json_pack("{sf sb sf so ss si so* so}", "bpm", tempo->bpm, "steady",
                        tempo->kind == WB_GRID_STEADY, "confidence", tempo->confidence, "alternatives",
                        alternatives, "grid", grid_names[tempo->kind], "meter", tempo->meter, "offset",
                        analysis->bars.count ? json_real(analysis->bars.items[0].start) : NULL, "stretches",
                        stretches);
}

static json_t *options_json(const wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    return wb_json_pack("{so* ss* so* so* so*}", "peaks_per_second",
                        analysis->peaks_per_second > 0 ? json_real(analysis->peaks_per_second) : NULL, "eq",
                        analysis->eq.count ? analysis->eq.text : NULL, "bpm",
                        corrections->bpm > 0 ? json_real(corrections->bpm) : NULL, "offset",
                        corrections->has_offset ? json_real(corrections->offset) : NULL, "meter",
                        corrections->meter ? json_integer(corrections->meter) : NULL);
}

static json_t *onset_json(const wb_onset *onset) {
    json_t *drums = json_array();
    for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
        if (onset->drums[drum])
            json_array_append_new(drums, json_string(wb_drum_names[drum]));
    return wb_json_pack("{sf sf ss so}", "time", onset->time, "strength", onset->strength, "band",
                        wb_band_names[onset->band], "drums", drums);
}

static json_t *balance_json(const wb_analysis *analysis) {
    json_t *bands = json_array();
    for (int i = 0; i < WB_MIX_BANDS; i++)
        json_array_append_new(bands,
                              wb_json_pack("{ss sf sf sf sf}", "name", wb_mix_band_names[i], "low",
                                           wb_mix_band_edges[i], "high", wb_mix_band_edges[i + 1], "excess",
                                           analysis->balance[i].excess, "peaks", analysis->balance[i].peaks));
    return bands;
}

json_t *wb_analysis_to_json(const wb_analysis *analysis) {
    json_t *beats = json_array(), *bars = json_array(), *onsets = json_array(), *peaks = json_array();
    json_t *sections = json_array(), *envelopes = wb_json_pack("{si}", "rate", WB_ENVELOPE_RATE);
    WB_EACH (beat, &analysis->beats)
        json_array_append_new(beats, wb_json_pack("{sf si si sf}", "time", beat->time, "bar", beat->bar,
                                                  "beat", beat->beat, "confidence", beat->confidence));
    WB_EACH (bar, &analysis->bars)
        json_array_append_new(
            bars, wb_json_pack("{si sf so sf}", "bar", (int)(bar - analysis->bars.items) + 1, "start",
                               bar->start, "repeats", bar->repeats ? json_integer(bar->repeats) : json_null(),
                               "likeness", bar->likeness));
    WB_EACH (onset, &analysis->onsets)
        json_array_append_new(onsets, onset_json(onset));
    WB_EACH (peak, &analysis->peaks)
        json_array_append_new(peaks,
                              wb_json_pack("{sf sf sf sf}", "time", peak->time, "duration", peak->duration,
                                           "frequency", peak->frequency, "strength", peak->strength));
    WB_EACH (section, &analysis->sections)
        json_array_append_new(sections,
                              wb_json_pack("{sf sf ss sf}", "start", section->start, "end", section->end,
                                           "label", section->label, "intensity", section->intensity));
    for (int band = 0; band < WB_BAND_KINDS; band++)
        json_object_set_new(
            envelopes, wb_band_names[band],
            wb_json_numbers(analysis->envelopes[band].items, analysis->envelopes[band].count));
    const wb_track *track = &analysis->track;
    return wb_json_pack(
        "{ss si ss s{ss ss sf} so so so so so so so so so s{si so} so}", "format", WB_ANALYSIS_FORMAT,
        "version", WB_ANALYSIS_VERSION, "analyzer", WB_VERSION, "track", "id", track->id, "title",
        track->title, "duration", track->duration, "warnings", wb_json_texts(&analysis->warnings), "tempo",
        tempo_json(analysis), "options", options_json(analysis), "balance", balance_json(analysis),
        "sections", sections, "bars", bars, "beats", beats, "onsets", onsets, "peaks", peaks, "intensity",
        "rate", WB_INTENSITY_RATE, "values",
        wb_json_numbers(analysis->intensity.items, analysis->intensity.count), "envelopes", envelopes);
}

/* Reads the times of one list, which must not run backwards. */
typedef struct {
    wb_analysis *analysis;
    double last_time;
} list_reader;

static double read_time(list_reader *list, const wb_json *item, const char *key) {
    double time = wb_json_number(item, key, 0, list->analysis->track.duration + 1);
    if (time < list->last_time)
        wb_json_fail(item, "is earlier than the item before it; sort the list by \"%s\"", key);
    return list->last_time = time;
}

static void read_stretch(list_reader *list, const wb_json *item) {
    wb_tempo_stretch stretch = {.start = read_time(list, item, "start")};
    stretch.bpm = wb_json_number(item, "bpm", 1, 1000);
    stretch.steady = wb_json_flag_or(item, "steady", true);
    WB_PUSH(&list->analysis->tempo.stretches, stretch);
}

static void read_beat(list_reader *list, const wb_json *item) {
    const double least_gap = 0.02;
    wb_beat_list *beats = &list->analysis->beats;
    const wb_beat *before = beats->count ? &beats->items[beats->count - 1] : NULL;
    wb_beat beat = {.time = read_time(list, item, "time")};
    beat.bar = (int)wb_json_whole(item, "bar", 0, MOST_ITEMS);
    beat.beat = (int)wb_json_whole(item, "beat", 1, MOST_ITEMS);
    beat.confidence = wb_json_number_or(item, "confidence", 0, 1, 1);
    if (before && beat.time - before->time < least_gap)
        wb_json_fail(item, "is within %g s of the beat before it", least_gap);
    if (beat.bar != (before ? before->bar : 0) + (beat.beat == 1))
        wb_json_fail(item, "has bar %d, but bars count up from 1 at each beat 1", beat.bar);
    WB_PUSH(beats, beat);
    if (beat.beat == 1)
        WB_PUSH(&list->analysis->bars, (wb_bar){.start = beat.time});
}

/* The beats have made the bars; this adds what they repeat. */
static void read_bar(list_reader *list, const wb_json *item) {
    size_t count = list->analysis->bars.count, number = (size_t)wb_json_whole(item, "bar", 1, MOST_ITEMS);
    if (number > count)
        return;
    wb_bar *bar = &list->analysis->bars.items[number - 1];
    bar->repeats = (int)wb_json_whole_or(item, "repeats", 0, (double)number - 1, 0);
    bar->likeness = wb_json_number_or(item, "likeness", 0, 1, 0);
}

static void read_onset(list_reader *list, const wb_json *item) {
    wb_onset onset = {.time = read_time(list, item, "time")};
    onset.strength = wb_json_number(item, "strength", 0, 1);
    onset.band = (wb_band)wb_json_choice(item, "band", wb_band_names);
    wb_json drums = wb_json_member(item, "drums");
    for (size_t i = 0; i < wb_json_length(&drums, MOST_ITEMS); i++) {
        int drum = wb_word_index(json_string_value(json_array_get(drums.value, i)), wb_drum_names);
        if (drum >= 0)
            onset.drums[drum] = true;
    }
    WB_PUSH(&list->analysis->onsets, onset);
}

static void read_peak(list_reader *list, const wb_json *item) {
    wb_peak peak = {.time = read_time(list, item, "time")};
    peak.duration = wb_json_number(item, "duration", 0, LONGEST_SECONDS);
    peak.frequency = wb_json_number(item, "frequency", 1, 200000);
    peak.strength = wb_json_number(item, "strength", 0, 1);
    WB_PUSH(&list->analysis->peaks, peak);
}

static void read_section(list_reader *list, const wb_json *item) {
    wb_section section = {.start = read_time(list, item, "start")};
    section.end = read_time(list, item, "end");
    section.intensity = wb_json_number(item, "intensity", 0, 1);
    wb_clean_text(section.label, sizeof section.label, wb_json_text(item, "label"), SIZE_MAX);
    WB_PUSH(&list->analysis->sections, section);
}

static void read_mix_band(list_reader *list, const wb_json *item) {
    wb_mix_band band = {.excess = wb_json_number(item, "excess", -200, 200)};
    band.peaks = wb_json_number(item, "peaks", 0, 1);
    if (item->index < WB_MIX_BANDS)
        list->analysis->balance[item->index] = band;
}

static void read_warning(list_reader *list, const wb_json *item) {
    WB_PUSH(&list->analysis->warnings, wb_copy_text(wb_json_text(item, NULL)));
}

static void read_list(const wb_json *parent, const char *key, wb_analysis *analysis,
                      void (*read_item)(list_reader *, const wb_json *)) {
    wb_json array = wb_json_member(parent, key);
    list_reader list = {analysis, 0};
    for (size_t i = 0; i < wb_json_length(&array, MOST_ITEMS); i++) {
        wb_json item = wb_json_item(&array, i);
        read_item(&list, &item);
    }
}

static void read_curve(const wb_json *parent, const char *key, int rate, wb_doubles *values) {
    wb_json array = wb_json_member(parent, key);
    wb_json_number_or(parent, "rate", rate, rate, rate);
    for (size_t i = 0; i < wb_json_length(&array, MOST_ITEMS); i++) {
        wb_json item = wb_json_item(&array, i);
        WB_PUSH(values, wb_json_number(&item, NULL, 0, 1));
    }
}

/* A file from another tool may have only sections to say how intense the music is. */
static void intensity_from_sections(wb_analysis *analysis) {
    const wb_section *sections = analysis->sections.items;
    for (size_t i = 0, at = 0; (double)i <= analysis->track.duration * WB_INTENSITY_RATE; i++) {
        while (at + 1 < analysis->sections.count && sections[at].end * WB_INTENSITY_RATE <= (double)i)
            at++;
        WB_PUSH(&analysis->intensity, analysis->sections.count ? sections[at].intensity : 0.5);
    }
}

static void read_head(const wb_json *root, wb_analysis *analysis) {
    wb_json track = wb_json_member(root, "track"), tempo = wb_json_member(root, "tempo");
    wb_json corrections = wb_json_member(root, "options");
    wb_error problem;
    if (!wb_eq_parse(wb_json_text_or(&corrections, "eq", ""), &analysis->eq, &problem))
        wb_json_fail(&corrections, "%s", problem.message);
    analysis->peaks_per_second = wb_json_number_or(&corrections, "peaks_per_second",
                                                   WB_FEWEST_PEAKS_PER_SECOND, WB_MOST_PEAKS_PER_SECOND, 0);
    wb_clean_text(analysis->track.id, sizeof analysis->track.id, wb_json_text(&track, "id"), SIZE_MAX);
    wb_clean_text(analysis->track.title, sizeof analysis->track.title, wb_json_text_or(&track, "title", ""),
                  SIZE_MAX);
    analysis->track.duration = wb_json_number(&track, "duration", 0, LONGEST_SECONDS);
    analysis->tempo.bpm = wb_json_number(&tempo, "bpm", 0, 1000);
    analysis->tempo.confidence = wb_json_number_or(&tempo, "confidence", 0, 1, 1);
    analysis->tempo.meter = (int)wb_json_whole_or(&tempo, "meter", 0, WB_LONGEST_METER, 4);
    wb_grid_kind kind = wb_json_flag_or(&tempo, "steady", false) ? WB_GRID_STEADY : WB_GRID_TRACKED;
    analysis->tempo.kind = (wb_grid_kind)wb_json_choice_or(
        &tempo, "grid", grid_names, analysis->tempo.bpm > 0 ? (int)kind : WB_GRID_NONE);
    read_list(&tempo, "stretches", analysis, read_stretch);
    analysis->corrections.bpm = wb_json_number_or(&corrections, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    analysis->corrections.has_offset = wb_json_member(&corrections, "offset").value != NULL;
    analysis->corrections.offset = wb_json_number_or(&corrections, "offset", 0, LONGEST_SECONDS, 0);
    analysis->corrections.meter =
        (int)wb_json_whole_or(&corrections, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
}

bool wb_analysis_from_json(json_t *json, wb_analysis *analysis, wb_error *error) {
    *analysis = (wb_analysis){0};
    wb_json_reader reader = {error, false};
    wb_json root = wb_json_root(json, &reader);
    if (!wb_json_check_format(&root, WB_ANALYSIS_FORMAT, WB_ANALYSIS_VERSION))
        return false;
    read_head(&root, analysis);
    read_list(&root, "beats", analysis, read_beat);
    read_list(&root, "bars", analysis, read_bar);
    read_list(&root, "onsets", analysis, read_onset);
    read_list(&root, "peaks", analysis, read_peak);
    read_list(&root, "sections", analysis, read_section);
    read_list(&root, "balance", analysis, read_mix_band);
    read_list(&root, "warnings", analysis, read_warning);
    wb_json intensity = wb_json_member(&root, "intensity"), envelopes = wb_json_member(&root, "envelopes");
    read_curve(&intensity, "values", WB_INTENSITY_RATE, &analysis->intensity);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        read_curve(&envelopes, wb_band_names[band], WB_ENVELOPE_RATE, &analysis->envelopes[band]);
    if (!analysis->intensity.count)
        intensity_from_sections(analysis);
    if (reader.failed)
        wb_analysis_free(analysis);
    return !reader.failed;
}
