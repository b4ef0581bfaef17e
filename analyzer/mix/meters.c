#include "analyzer/mix/meters.h"

#include "analyzer/mix/findings.h"
#include "base/json_write.h"
#include "base/numbers.h"

static const char *const pitch_class_names[] = {"C",  "C#", "D",  "D#", "E",  "F",
                                                "F#", "G",  "G#", "A",  "A#", "B"};

/* At each one's default setting. Spotify publishes its target; the other two are as engineers have measured
 * them. */
const wb_streaming_service wb_streaming_services[] = {
    {"Spotify", -14}, {"YouTube", -14}, {"Apple Music", -16}};

static const char *const meter_keys[] = {"loudness", "clipping", "stereo", "key"};

void wb_meters_free(wb_meters *meters) {
    WB_CLEAR(&meters->loudness.short_term);
    WB_CLEAR(&meters->clipping);
    WB_CLEAR(&meters->history);
}

double wb_turn_down(const wb_loudness *loudness, const wb_streaming_service *service) {
    return wb_round(fmax(loudness->integrated - service->target, 0), WB_DECIBEL_STEPS);
}

const char *wb_key_name(const wb_musical_key *key) {
    static const char *const major_names[WB_PITCH_CLASSES] = {"C major",  "Db major", "D major",  "Eb major",
                                                              "E major",  "F major",  "F# major", "G major",
                                                              "Ab major", "A major",  "Bb major", "B major"};
    static const char *const minor_names[WB_PITCH_CLASSES] = {"C minor",  "C# minor", "D minor",  "Eb minor",
                                                              "E minor",  "F minor",  "F# minor", "G minor",
                                                              "G# minor", "A minor",  "Bb minor", "B minor"};
    return key->is_minor ? minor_names[key->tonic] : major_names[key->tonic];
}

static json_t *number_or_null(bool has_value, double value) {
    return has_value ? json_real(value) : json_null();
}

static json_t *level_json(double decibels) {
    return number_or_null(isfinite(decibels), decibels);
}

static json_t *loudness_json(const wb_loudness *loudness) {
    json_t *streaming = json_array();
    for (size_t i = 0; i < WB_STREAMING_SERVICES; i++) {
        const wb_streaming_service *service = &wb_streaming_services[i];
        json_array_append_new(streaming,
                              wb_json_pack("{ss sf sf}", "service", service->name, "target", service->target,
                                           "turn_down", wb_turn_down(loudness, service)));
    }
    json_t *values = wb_json_numbers(loudness->short_term.items, loudness->short_term.count);
    return wb_json_pack("{so sf so sf so s{si so}}", "integrated", level_json(loudness->integrated), "range",
                        loudness->range, "true_peak", level_json(loudness->true_peak), "true_peak_time",
                        loudness->true_peak_time, "streaming", streaming, "short_term", "rate",
                        WB_SHORT_TERM_RATE, "values", values);
}

static json_t *clipping_json(const wb_clipping *clipping) {
    json_t *list = json_array();
    WB_EACH (passage, clipping)
        json_array_append_new(list, wb_json_pack("{sf sf sI}", "start", passage->start, "end", passage->end,
                                                 "samples", (json_int_t)passage->samples));
    return list;
}

static json_t *add_image(json_t *object, const wb_stereo_image *image) {
    json_object_set_new(object, "correlation", number_or_null(image->has_sound, image->correlation));
    json_object_set_new(object, "width", number_or_null(image->has_sound, image->width));
    return object;
}

static json_t *stereo_json(const wb_stereo *stereo) {
    json_t *bands = json_array();
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        json_t *named = wb_json_pack("{ss}", "name", wb_mix_band_names[band]);
        json_array_append_new(bands, add_image(named, &stereo->bands[band]));
    }
    json_t *json = add_image(wb_json_pack("{si}", "channels", stereo->channels), &stereo->whole);
    json_object_set_new(json, "left_over_right", json_real(stereo->left_over_right));
    json_object_set_new(json, "bands", bands);
    return json;
}

static json_t *key_json(const wb_musical_key *key) {
    if (!key->is_found)
        return json_null();
    return wb_json_pack("{ss ss ss sf}", "name", wb_key_name(key), "tonic", pitch_class_names[key->tonic],
                        "mode", key->is_minor ? "minor" : "major", "confidence", key->confidence);
}

/* The array with this key, which is made if there is none. */
static json_t *list_in(json_t *object, const char *key) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return wb_must(json_object_get(object, key));
}

/* The meters' findings are the graver, so they go first. Takes them. */
static void put_findings_first(json_t *object, json_t *findings) {
    json_array_extend(findings, list_in(object, "findings"));
    json_object_set_new(object, "findings", findings);
}

static void warn_of_clipping(const wb_clipping *clipping, json_t *warnings) {
    if (!clipping->count)
        return;
    size_t samples = 0;
    WB_EACH (passage, clipping)
        samples += passage->samples;
    char *warning = wb_format("The audio clips: %zu samples are at full scale or over, the first at %.1f s. "
                              "Turn the master down, and export it again.",
                              samples, clipping->items[0].start);
    json_array_append_new(warnings, json_string(warning));
    wb_free(warning);
}

void wb_add_meters_to_json(const wb_meters *meters, json_t *object) {
    json_object_set_new(object, "loudness", loudness_json(&meters->loudness));
    json_object_set_new(object, "clipping", clipping_json(&meters->clipping));
    json_object_set_new(object, "stereo", stereo_json(&meters->stereo));
    json_object_set_new(object, "key", key_json(&meters->key));
    wb_mix_findings findings = {0};
    wb_find_meter_faults(meters, &findings);
    put_findings_first(object, wb_findings_to_json(&findings));
    WB_CLEAR(&findings);
    warn_of_clipping(&meters->clipping, list_in(object, "warnings"));
}

bool wb_carry_meters_in_json(const json_t *saved, json_t *object) {
    if (!json_object_get(saved, "loudness"))
        return false;
    for (size_t i = 0; i < WB_COUNT(meter_keys); i++)
        json_object_set(object, meter_keys[i], json_object_get(saved, meter_keys[i]));
    const json_t *saved_findings = json_object_get(saved, "findings");
    json_t *kept = wb_must(json_array());
    for (size_t i = 0; i < json_array_size(saved_findings); i++) {
        json_t *finding = json_array_get(saved_findings, i);
        const char *kind = json_string_value(json_object_get(finding, "kind"));
        if (wb_word_index(kind, wb_finding_kind_names) != WB_FINDING_CROWDING)
            json_array_append(kept, finding);
    }
    put_findings_first(object, kept);
    return true;
}
