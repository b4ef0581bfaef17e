/* A sound is a row of numbers and not an object, since a song has thousands. */
#include "generator/recipe/carried.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "level/bounds.h"

enum { CARRIED_VERSION = 1, MOST_ITEMS = 1000000, MOST_RETURNS = 100000, DRUM_SETS = 1 << WB_DRUM_KINDS };

#define LARGEST_KEY 1e9
#define HIGHEST_PITCH 127
#define HIGHEST_HZ 1e5
#define FINE_STEPS 1e6
/* A model is a few bars, however it was cut. This bounds the work that a hostile one can ask for. */
#define MOST_MODEL_BEATS 256.0

static double cell(const wb_json *row, size_t index, double low, double high) {
    wb_json item = wb_json_item(row, index);
    return wb_json_number(&item, NULL, low, high);
}

typedef void row_reader(const wb_json *row, double time, void *record);

static void read_onset(const wb_json *row, double time, void *record) {
    wb_onset *onset = record;
    onset->time = time;
    onset->strength = cell(row, 1, 0, 1);
    onset->band = (wb_band)cell(row, 2, 0, WB_BAND_KINDS - 1);
    unsigned drums = (unsigned)cell(row, 3, 0, DRUM_SETS - 1);
    for (unsigned drum = 0; drum < WB_DRUM_KINDS; drum++)
        onset->drums[drum] = (drums >> drum) & 1U;
}

static void read_note(const wb_json *row, double time, void *record) {
    wb_melody_note *note = record;
    note->time = time;
    note->strength = cell(row, 1, 0, 1);
    note->duration = cell(row, 2, 0, WB_LATEST);
    note->pitch = cell(row, 3, 0, HIGHEST_PITCH);
}

static void read_peak(const wb_json *row, double time, void *record) {
    wb_peak *peak = record;
    peak->time = time;
    peak->strength = cell(row, 1, 0, 1);
    peak->duration = cell(row, 2, 0, WB_LATEST);
    peak->frequency = cell(row, 3, 1, HIGHEST_HZ);
    peak->drifted = cell(row, 4, 0, 1) > 0;
}

static void *read_rows(const wb_json *json, const char *key, const wb_carried_passage *passage,
                       row_reader *read, size_t size, wb_arena *arena, size_t *count) {
    wb_json list = wb_json_member(json, key);
    *count = wb_json_length(&list, MOST_ITEMS);
    char *records = wb_must(wb_arena_take(arena, *count, size));
    double time = passage->start;
    for (size_t i = 0; i < *count; i++) {
        wb_json row = wb_json_item(&list, i);
        time = cell(&row, 0, time, passage->end);
        read(&row, time, records + i * size);
    }
    return records;
}

static wb_carried_passage read_passage(const wb_json *json, double earliest, wb_arena *arena) {
    wb_carried_passage passage = {.start = wb_json_number(json, "start", earliest, WB_LATEST)};
    passage.end = wb_json_number(json, "end", passage.start, WB_LATEST);
    passage.onsets.items =
        read_rows(json, "onsets", &passage, read_onset, sizeof(wb_onset), arena, &passage.onsets.count);
    passage.melody.items =
        read_rows(json, "melody", &passage, read_note, sizeof(wb_melody_note), arena, &passage.melody.count);
    passage.peaks.items =
        read_rows(json, "peaks", &passage, read_peak, sizeof(wb_peak), arena, &passage.peaks.count);
    wb_json rows = wb_json_member(json, "intensity");
    size_t row_count = wb_json_length(&rows, MOST_ITEMS);
    passage.intensity.items = WB_TAKE(arena, double, row_count *WB_INTENSITY_RATE);
    passage.intensity.count = row_count * WB_INTENSITY_RATE;
    for (size_t i = 0; i < passage.intensity.count; i++) {
        wb_json second = wb_json_item(&rows, i / WB_INTENSITY_RATE);
        passage.intensity.items[i] = cell(&second, i % WB_INTENSITY_RATE, 0, 1);
    }
    return passage;
}

static wb_phrase read_phrase(const wb_json *json, double earliest) {
    wb_phrase phrase = {.start = wb_json_number(json, "start", earliest, WB_LATEST)};
    phrase.end = wb_json_number(json, "end", phrase.start, WB_LATEST);
    phrase.intensity = wb_json_number(json, "intensity", 0, 1);
    wb_json model = wb_json_member(json, "model");
    phrase.model.first_beat = cell(&model, 0, -MOST_MODEL_BEATS, 0);
    phrase.model.end_beat = cell(&model, 1, 0, MOST_MODEL_BEATS);
    phrase.model.intensity = cell(&model, 2, 0, 1);
    phrase.model.key = (int)cell(&model, 3, -LARGEST_KEY, LARGEST_KEY);
    phrase.shift = wb_json_number(json, "shift", -WB_LATEST, WB_LATEST);
    phrase.returns = (int)wb_json_whole(json, "returns", 0, MOST_RETURNS);
    phrase.occasion = (wb_occasion)wb_json_whole(json, "occasion", WB_FOR_ANY, WB_FOR_LULL);
    phrase.idea = (int)wb_json_whole(json, "idea", 0, WB_IDEAS - 1);
    phrase.partner = (int)wb_json_whole(json, "partner", WB_NO_IDEA, WB_IDEAS - 1);
    phrase.stage = (wb_idea_stage)wb_json_whole(json, "stage", WB_INTRODUCE, WB_COMBINE);
    phrase.drive = wb_json_number(json, "drive", 0, 1);
    phrase.is_in_climax = wb_json_flag_or(json, "climax", false);
    return phrase;
}

static wb_character read_character(const wb_json *json) {
    wb_json traits = wb_json_member(json, "traits");
    wb_character character = {.key = (int)wb_json_whole(json, "key", 0, LARGEST_KEY)};
    for (size_t trait = 0; trait < WB_TRAITS; trait++)
        character.traits[trait] = cell(&traits, trait, 0, 1);
    character.calm_intensity = wb_json_number(json, "calm", 0, 1);
    character.driving_intensity = wb_json_number(json, "driving", 0, 1);
    return character;
}

wb_carried wb_read_carried(const wb_json *json, wb_arena *arena) {
    if (!wb_json_is_object(json))
        return (wb_carried){0};
    if (wb_json_whole(json, "version", 1, LARGEST_KEY) > CARRIED_VERSION)
        wb_json_fail(json, "was written by a later release; upgrade Warpbeat");
    wb_carried carried = {.is_given = true, .character = read_character(json)};
    carried.track = wb_json_text(json, "track");
    carried.peaks_per_second = wb_json_number_or(json, "peaks_per_second", 0, WB_MOST_PEAKS_PER_SECOND, 0);
    carried.eq = wb_json_text_or(json, "eq", "");

    wb_json phrases = wb_json_member(json, "phrases");
    carried.phrases.count = wb_json_length(&phrases, MOST_ITEMS);
    carried.phrases.items = WB_TAKE(arena, wb_phrase, carried.phrases.count);
    for (size_t i = 0; i < carried.phrases.count; i++) {
        wb_json item = wb_json_item(&phrases, i);
        carried.phrases.items[i] = read_phrase(&item, i ? carried.phrases.items[i - 1].end : -WB_LATEST);
    }

    wb_json passages = wb_json_member(json, "passages");
    carried.passages.count = wb_json_length(&passages, MOST_ITEMS);
    carried.passages.items = WB_TAKE(arena, wb_carried_passage, carried.passages.count);
    for (size_t i = 0; i < carried.passages.count; i++) {
        wb_json item = wb_json_item(&passages, i);
        carried.passages.items[i] = read_passage(&item, i ? carried.passages.items[i - 1].end : 0, arena);
    }
    return carried;
}

static double fine(double value) {
    return wb_round(value, FINE_STEPS);
}

static json_t *phrase_to_json(const wb_phrase *phrase) {
    const wb_phrase_model *model = &phrase->model;
    return wb_json_pack("{sf sf sf s[fffi] sf si si si si si sf sb}", "start", fine(phrase->start), "end",
                        fine(phrase->end), "intensity", fine(phrase->intensity), "model",
                        fmax(model->first_beat, -MOST_MODEL_BEATS), fmin(model->end_beat, MOST_MODEL_BEATS),
                        fine(model->intensity), model->key, "shift", phrase->shift, "returns",
                        WB_MIN(phrase->returns, MOST_RETURNS), "occasion", (int)phrase->occasion, "idea",
                        phrase->idea, "partner", phrase->partner, "stage", (int)phrase->stage, "drive",
                        fine(phrase->drive), "climax", phrase->is_in_climax);
}

static json_t *onsets_to_json(const wb_onset_list *onsets) {
    json_t *rows = wb_must(json_array());
    WB_EACH (onset, onsets) {
        unsigned drums = 0;
        for (unsigned drum = 0; drum < WB_DRUM_KINDS; drum++)
            drums |= (unsigned)onset->drums[drum] << drum;
        json_array_append_new(
            rows, wb_json_pack("[ffii]", fine(onset->time), onset->strength, (int)onset->band, (int)drums));
    }
    return rows;
}

static json_t *passage_to_json(const wb_carried_passage *passage) {
    json_t *melody = wb_must(json_array());
    WB_EACH (note, &passage->melody)
        json_array_append_new(
            melody, wb_json_pack("[ffff]", fine(note->time), note->strength, note->duration, note->pitch));
    json_t *peaks = wb_must(json_array());
    WB_EACH (peak, &passage->peaks)
        json_array_append_new(peaks, wb_json_pack("[ffffi]", fine(peak->time), peak->strength, peak->duration,
                                                  peak->frequency, (int)peak->drifted));
    json_t *intensity = wb_must(json_array());
    for (size_t i = 0; i + WB_INTENSITY_RATE <= passage->intensity.count; i += WB_INTENSITY_RATE)
        json_array_append_new(intensity, wb_json_numbers(passage->intensity.items + i, WB_INTENSITY_RATE));
    return wb_json_pack("{sf sf so so so so}", "start", fine(passage->start), "end", fine(passage->end),
                        "onsets", onsets_to_json(&passage->onsets), "melody", melody, "peaks", peaks,
                        "intensity", intensity);
}

json_t *wb_carried_to_json(const wb_carried *carried) {
    json_t *phrases = wb_must(json_array());
    WB_EACH (phrase, &carried->phrases)
        json_array_append_new(phrases, phrase_to_json(phrase));
    json_t *passages = wb_must(json_array());
    WB_EACH (passage, &carried->passages)
        json_array_append_new(passages, passage_to_json(passage));
    const wb_character *character = &carried->character;
    return wb_json_pack("{si ss so sf sf si sf ss so so}", "version", CARRIED_VERSION, "track",
                        carried->track, "traits", wb_json_numbers(character->traits, WB_TRAITS), "calm",
                        character->calm_intensity, "driving", character->driving_intensity, "key",
                        character->key, "peaks_per_second", carried->peaks_per_second, "eq", carried->eq,
                        "phrases", phrases, "passages", passages);
}
