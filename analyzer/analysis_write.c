/* Writes an analysis as the JSON of schemas/analysis.schema.json. Members appear in the order that they are
 * set. */
#include "analyzer/analysis.h"
#include "analyzer/mix/findings.h"
#include "base/json_write.h"
#include "base/numbers.h"
#include "base/version.h"

/* A BPM that was found has three decimals at most, so half of it has four. */
#define HALF_BPM_STEPS 1e4

/* Takes over `value`. Setting fails only for want of memory. */
static void set_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0)
        wb_host_out_of_memory();
}

static void append_alternative(json_t *alternatives, double bpm) {
    if (bpm >= WB_LOWEST_BPM && bpm <= WB_HIGHEST_BPM)
        json_array_append_new(alternatives, json_real(bpm));
}

static json_t *alternatives_json(const wb_tempo *tempo) {
    json_t *alternatives = json_array();
    append_alternative(alternatives, wb_round(tempo->bpm / 2, HALF_BPM_STEPS));
    append_alternative(alternatives, tempo->bpm * 2);
    return alternatives;
}

static json_t *stretches_json(const wb_tempo *tempo) {
    json_t *list = json_array();
    WB_EACH (stretch, &tempo->stretches) {
        json_t *item = wb_json_pack("{sf sf sb}", "start", stretch->start, "bpm", stretch->bpm, "steady",
                                    stretch->steady);
        json_array_append_new(list, item);
    }
    return list;
}

json_t *wb_grid_change_to_json(const wb_grid_change *change) {
    json_t *json = wb_json_pack("{sf}", "from", change->from);
    if (change->to > 0)
        set_member(json, "to", json_real(change->to));
    if (change->bpm > 0)
        set_member(json, "bpm", json_real(change->bpm));
    if (change->has_offset)
        set_member(json, "offset", json_real(change->offset));
    if (change->meter)
        set_member(json, "meter", json_integer(change->meter));
    return json;
}

json_t *wb_grid_changes_to_json(const wb_corrections *corrections) {
    json_t *list = wb_must(json_array());
    for (size_t i = 0; i < corrections->change_count; i++)
        json_array_append_new(list, wb_grid_change_to_json(&corrections->changes[i]));
    return list;
}

static json_t *doubts_json(const wb_tempo *tempo) {
    json_t *list = json_array();
    WB_EACH (doubt, &tempo->doubts) {
        json_t *item = wb_json_pack("{sf sf ss sf}", "start", doubt->start, "end", doubt->end, "about",
                                    wb_doubt_subject_names[doubt->about], "confidence", doubt->confidence);
        if (doubt->has_rival)
            set_member(item, "rival", wb_grid_change_to_json(&doubt->rival));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *tempo_json(const wb_analysis *analysis) {
    const wb_tempo *tempo = &analysis->tempo;
    json_t *json = wb_must(json_object());
    set_member(json, "bpm", json_real(tempo->bpm));
    set_member(json, "steady", json_boolean(tempo->kind == WB_GRID_STEADY));
    set_member(json, "confidence", json_real(tempo->confidence));
    set_member(json, "alternatives", alternatives_json(tempo));
    set_member(json, "grid", json_string(wb_grid_kind_names[tempo->kind]));
    set_member(json, "meter", json_integer(tempo->meter));
    set_member(json, "compound", json_boolean(tempo->compound));
    if (analysis->bars.count)
        set_member(json, "offset", json_real(analysis->bars.items[0].start));
    set_member(json, "stretches", stretches_json(tempo));
    set_member(json, "doubts", doubts_json(tempo));
    return json;
}

static json_t *options_json(const wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    json_t *json = wb_must(json_object());
    if (analysis->peaks_per_second > 0)
        set_member(json, "peaks_per_second", json_real(analysis->peaks_per_second));
    if (analysis->eq.count)
        set_member(json, "eq", json_string(analysis->eq.text));
    if (corrections->bpm > 0)
        set_member(json, "bpm", json_real(corrections->bpm));
    if (corrections->has_offset)
        set_member(json, "offset", json_real(corrections->offset));
    if (corrections->meter)
        set_member(json, "meter", json_integer(corrections->meter));
    if (corrections->loop)
        set_member(json, "loop", json_true());
    if (corrections->change_count)
        set_member(json, "changes", wb_grid_changes_to_json(corrections));
    return json;
}

static json_t *balance_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        const wb_mix_band *band = &analysis->balance[i];
        json_t *item =
            wb_json_pack("{ss sf sf sf sf}", "name", wb_mix_band_names[i], "low", wb_mix_band_edges[i],
                         "high", wb_mix_band_edges[i + 1], "excess", band->excess, "peaks", band->peaks);
        if (analysis->yardstick.kind != WB_AGAINST_FITTED_LINE) {
            set_member(item, "level", json_real(band->level));
            set_member(item, "crowds", json_boolean(band->crowds));
        }
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *section_balance_json(const wb_section *section) {
    json_t *list = json_array();
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        const wb_mix_band *band = &section->balance[i];
        json_array_append_new(list, wb_json_pack("{ss sf sf sb}", "name", wb_mix_band_names[i], "excess",
                                                 band->excess, "level", band->level, "crowds", band->crowds));
    }
    return list;
}

static void set_verdict(json_t *json, const wb_analysis *analysis) {
    const wb_yardstick *yardstick = &analysis->yardstick;
    if (yardstick->kind == WB_AGAINST_FITTED_LINE)
        return;
    if (yardstick->kind == WB_AGAINST_SLOPE)
        set_member(json, "yardstick", wb_json_pack("{sf}", "slope", yardstick->slope));
    else
        set_member(json, "yardstick",
                   wb_json_pack("{so}", "reference", wb_track_to_json(&yardstick->reference)));
    wb_mix_findings findings = {0};
    wb_find_balance_faults(analysis, &findings);
    set_member(json, "findings", wb_findings_to_json(&findings));
    WB_CLEAR(&findings);
}

static json_t *sections_json(const wb_section_list *sections) {
    json_t *list = json_array();
    WB_EACH (section, sections) {
        json_t *item = wb_json_pack("{sf sf ss sf}", "start", section->start, "end", section->end, "label",
                                    section->label, "intensity", section->intensity);
        if (section->has_role)
            set_member(item, "role", json_string(wb_section_role_names[section->role]));
        if (section->has_balance)
            set_member(item, "balance", section_balance_json(section));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *bars_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    for (size_t i = 0; i < analysis->bars.count; i++) {
        const wb_bar *bar = &analysis->bars.items[i];
        json_t *repeats = bar->repeats ? json_integer(bar->repeats) : json_null();
        json_t *item = wb_json_pack("{si sf so sf}", "bar", (int)i + 1, "start", bar->start, "repeats",
                                    repeats, "likeness", bar->likeness);
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *beats_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    WB_EACH (beat, &analysis->beats) {
        json_t *item = wb_json_pack("{sf si si sf}", "time", beat->time, "bar", beat->bar, "beat", beat->beat,
                                    "confidence", beat->confidence);
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *drums_json(const wb_onset *onset) {
    json_t *list = json_array();
    for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
        if (onset->drums[drum])
            json_array_append_new(list, json_string(wb_drum_names[drum]));
    return list;
}

static json_t *onsets_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    WB_EACH (onset, &analysis->onsets) {
        json_t *item = wb_json_pack("{sf sf ss so}", "time", onset->time, "strength", onset->strength, "band",
                                    wb_band_names[onset->band], "drums", drums_json(onset));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *peaks_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    WB_EACH (peak, &analysis->peaks) {
        json_t *item = wb_json_pack("{sf sf sf sf}", "time", peak->time, "duration", peak->duration,
                                    "frequency", peak->frequency, "strength", peak->strength);
        if (peak->drifted)
            set_member(item, "struck", json_false());
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *melody_json(const wb_analysis *analysis) {
    json_t *list = json_array();
    WB_EACH (note, &analysis->melody) {
        json_t *item = wb_json_pack("{sf sf sf sf}", "time", note->time, "duration", note->duration, "pitch",
                                    note->pitch, "strength", note->strength);
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *intensity_json(const wb_analysis *analysis) {
    json_t *values = wb_json_numbers(analysis->intensity.items, analysis->intensity.count);
    return wb_json_pack("{si so}", "rate", WB_INTENSITY_RATE, "values", values);
}

static json_t *envelopes_json(const wb_analysis *analysis) {
    json_t *json = wb_json_pack("{si}", "rate", WB_ENVELOPE_RATE);
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        const wb_doubles *envelope = &analysis->envelopes[band];
        set_member(json, wb_band_names[band], wb_json_numbers(envelope->items, envelope->count));
    }
    return json;
}

json_t *wb_track_to_json(const wb_track *track) {
    const wb_tags *tags = &track->tags;
    json_t *json =
        wb_json_pack("{ss ss sf}", "id", track->id, "title", track->title, "duration", track->duration);
    if (*tags->artist)
        set_member(json, "artist", json_string(tags->artist));
    if (tags->bpm > 0)
        set_member(json, "tagged_bpm", json_real(tags->bpm));
    if (tags->loop_end > 0)
        set_member(json, "loop_points",
                   wb_json_pack("{sf sf}", "start", tags->loop_start, "end", tags->loop_end));
    return json;
}

json_t *wb_analysis_to_json(const wb_analysis *analysis) {
    json_t *json = wb_json_pack("{ss si ss}", "format", WB_ANALYSIS_FORMAT, "version", WB_ANALYSIS_VERSION,
                                "analyzer", WB_VERSION);
    set_member(json, "track", wb_track_to_json(&analysis->track));
    set_member(json, "warnings", wb_json_texts(&analysis->warnings));
    set_member(json, "tempo", tempo_json(analysis));
    set_member(json, "options", options_json(analysis));
    set_member(json, "balance", balance_json(analysis));
    set_verdict(json, analysis);
    set_member(json, "sections", sections_json(&analysis->sections));
    if (analysis->phrases.count)
        set_member(json, "phrases", sections_json(&analysis->phrases));
    set_member(json, "bars", bars_json(analysis));
    set_member(json, "beats", beats_json(analysis));
    set_member(json, "onsets", onsets_json(analysis));
    set_member(json, "peaks", peaks_json(analysis));
    if (analysis->has_melody)
        set_member(json, "melody", melody_json(analysis));
    set_member(json, "intensity", intensity_json(analysis));
    set_member(json, "envelopes", envelopes_json(analysis));
    return json;
}
