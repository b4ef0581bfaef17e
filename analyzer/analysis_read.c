/* Reads an analysis from the JSON of schemas/analysis.schema.json. The file may come from another tool or
 * from a text editor, so everything that later stages rely on is checked here. */
#include "analyzer/analysis.h"
#include "base/numbers.h"

/* Far beyond any real track, yet small enough that nothing derived from a file can be huge. */
#define LONGEST_SECONDS 86400.0
#define HIGHEST_BPM 1000.0
#define HIGHEST_PEAK_HZ 200000.0
#define HIGHEST_PITCH 127.0
#define LARGEST_DB 400.0
#define LEAST_BEAT_GAP_SECONDS 0.02
enum { MOST_ITEMS = 4000000 };

/* How far past the track's end an item may lie, since another tool may round the duration. */
#define OVERRUN_SECONDS 1.0

/* For a file that does not say. */
#define DEFAULT_INTENSITY 0.5
enum { DEFAULT_METER = 4 };

/* Reads the items of one list, whose times must not run backwards. */
typedef struct {
    wb_analysis *analysis;
    double last_time;
} list_reader;

typedef void item_reader(list_reader *list, const wb_json *item);

static double read_time(list_reader *list, const wb_json *item, const char *key) {
    double time = wb_json_number(item, key, 0, list->analysis->track.duration + OVERRUN_SECONDS);
    if (time < list->last_time)
        wb_json_fail(item, "is earlier than the item before it; sort the list by \"%s\"", key);
    list->last_time = time;
    return time;
}

static void read_stretch(list_reader *list, const wb_json *item) {
    wb_tempo_stretch stretch = {.start = read_time(list, item, "start")};
    stretch.bpm = wb_json_number(item, "bpm", 1, HIGHEST_BPM);
    stretch.steady = wb_json_flag_or(item, "steady", true);
    WB_PUSH(&list->analysis->tempo.stretches, stretch);
}

static wb_grid_change read_grid_change(const wb_json *json) {
    wb_grid_change change = {.from = wb_json_number(json, "from", 0, LONGEST_SECONDS)};
    change.to = wb_json_number_or(json, "to", 0, LONGEST_SECONDS, 0);
    change.bpm = wb_json_number_or(json, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    change.has_offset = wb_json_member(json, "offset").value != NULL;
    change.offset = wb_json_number_or(json, "offset", 0, LONGEST_SECONDS, 0);
    change.meter = (int)wb_json_whole_or(json, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
    if (wb_json_member(json, "to").value && change.to <= change.from)
        wb_json_fail(json, "must end after it starts, but \"to\" is not later than \"from\"");
    return change;
}

static void read_doubt(list_reader *list, const wb_json *item) {
    wb_doubt doubt = {.start = read_time(list, item, "start")};
    doubt.end = wb_json_number(item, "end", doubt.start, LONGEST_SECONDS);
    doubt.about = (wb_doubt_subject)wb_json_choice(item, "about", wb_doubt_subject_names);
    doubt.confidence = wb_json_number_or(item, "confidence", 0, 1, 0);
    wb_json rival = wb_json_member(item, "rival");
    doubt.has_rival = wb_json_is_object(&rival);
    if (doubt.has_rival)
        doubt.rival = read_grid_change(&rival);
    WB_PUSH(&list->analysis->tempo.doubts, doubt);
}

/* Each downbeat also makes a bar. */
static void read_beat(list_reader *list, const wb_json *item) {
    wb_beat beat = {.time = read_time(list, item, "time")};
    beat.bar = (int)wb_json_whole(item, "bar", 0, MOST_ITEMS);
    beat.beat = (int)wb_json_whole(item, "beat", 1, MOST_ITEMS);
    beat.confidence = wb_json_number_or(item, "confidence", 0, 1, 1);

    wb_beat_list *beats = &list->analysis->beats;
    const wb_beat *before = beats->count ? WB_LAST(beats) : NULL;
    if (before && beat.time - before->time < LEAST_BEAT_GAP_SECONDS)
        wb_json_fail(item, "is within %g s of the beat before it", LEAST_BEAT_GAP_SECONDS);
    bool is_downbeat = beat.beat == 1;
    int bar_before = before ? before->bar : 0;
    int expected_bar = is_downbeat ? bar_before + 1 : bar_before;
    if (beat.bar != expected_bar)
        wb_json_fail(item, "has bar %d, but bars count up from 1 at each beat 1", beat.bar);

    WB_PUSH(beats, beat);
    if (is_downbeat)
        WB_PUSH(&list->analysis->bars, (wb_bar){.start = beat.time});
}

/* The beats have made the bars; this adds what they repeat. */
static void read_bar(list_reader *list, const wb_json *item) {
    size_t number = (size_t)wb_json_whole(item, "bar", 1, MOST_ITEMS);
    if (number > list->analysis->bars.count)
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
        const char *name = json_string_value(json_array_get(drums.value, i));
        int drum = wb_word_index(name, wb_drum_names);
        if (drum >= 0)
            onset.drums[drum] = true;
    }
    WB_PUSH(&list->analysis->onsets, onset);
}

static void read_peak(list_reader *list, const wb_json *item) {
    wb_peak peak = {.time = read_time(list, item, "time")};
    peak.duration = wb_json_number(item, "duration", 0, LONGEST_SECONDS);
    peak.frequency = wb_json_number(item, "frequency", 1, HIGHEST_PEAK_HZ);
    peak.strength = wb_json_number(item, "strength", 0, 1);
    peak.drifted = !wb_json_flag_or(item, "struck", true);
    WB_PUSH(&list->analysis->peaks, peak);
}

static void read_melody_note(list_reader *list, const wb_json *item) {
    wb_melody_note note = {.time = read_time(list, item, "time")};
    note.duration = wb_json_number(item, "duration", 0, LONGEST_SECONDS);
    note.pitch = wb_json_number(item, "pitch", 0, HIGHEST_PITCH);
    note.strength = wb_json_number(item, "strength", 0, 1);
    WB_PUSH(&list->analysis->melody, note);
}

static wb_section read_passage(list_reader *list, const wb_json *item) {
    wb_section section = {.start = read_time(list, item, "start")};
    section.end = read_time(list, item, "end");
    section.intensity = wb_json_number(item, "intensity", 0, 1);
    wb_clean_text(section.label, sizeof section.label, wb_json_text(item, "label"), SIZE_MAX);
    return section;
}

/* Returns whether it has the levels of all the bands. */
static bool read_balance(const wb_json *parent, wb_mix_band bands[WB_MIX_BANDS]) {
    wb_json list = wb_json_member(parent, "balance");
    size_t count = WB_MIN(wb_json_length(&list, MOST_ITEMS), (size_t)WB_MIX_BANDS);
    bool has_levels = count == WB_MIX_BANDS;
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        bands[i].excess = wb_json_number(&item, "excess", -LARGEST_DB, LARGEST_DB);
        bands[i].peaks = wb_json_number_or(&item, "peaks", 0, 1, 0);
        bands[i].level = wb_json_number_or(&item, "level", -LARGEST_DB, LARGEST_DB, 0);
        bands[i].crowds = wb_json_flag_or(&item, "crowds", false);
        has_levels &= wb_json_member(&item, "level").value != NULL;
    }
    return has_levels;
}

/* A role that a later release may name is passed over. */
static void read_section(list_reader *list, const wb_json *item) {
    wb_section section = read_passage(list, item);
    int role = wb_word_index(json_string_value(wb_json_member(item, "role").value), wb_section_role_names);
    section.has_role = role >= 0;
    if (section.has_role)
        section.role = (wb_section_role)role;
    section.has_balance = read_balance(item, section.balance);
    WB_PUSH(&list->analysis->sections, section);
}

static void read_phrase(list_reader *list, const wb_json *item) {
    wb_section phrase = read_passage(list, item);
    WB_PUSH(&list->analysis->phrases, phrase);
}

static void read_warning(list_reader *list, const wb_json *item) {
    char *warning = wb_copy_text(wb_json_text(item, NULL));
    WB_PUSH(&list->analysis->warnings, warning);
}

static void read_list(const wb_json *parent, const char *key, wb_analysis *analysis, item_reader *read_item) {
    wb_json array = wb_json_member(parent, key);
    list_reader list = {.analysis = analysis};
    for (size_t i = 0; i < wb_json_length(&array, MOST_ITEMS); i++) {
        wb_json item = wb_json_item(&array, i);
        read_item(&list, &item);
    }
}

static void read_curve(const wb_json *parent, const char *key, int rate, wb_doubles *values) {
    wb_json array = wb_json_member(parent, key);
    wb_json_number_or(parent, "rate", rate, rate, rate); /* refuses any other rate */
    for (size_t i = 0; i < wb_json_length(&array, MOST_ITEMS); i++) {
        wb_json item = wb_json_item(&array, i);
        double value = wb_json_number(&item, NULL, 0, 1);
        WB_PUSH(values, value);
    }
}

/* A file from another tool may have only sections to say how intense the music is. */
static void intensity_from_sections(wb_analysis *analysis) {
    const wb_section *sections = analysis->sections.items;
    size_t count = analysis->sections.count;
    size_t section = 0;
    for (size_t point = 0; (double)point <= analysis->track.duration * WB_INTENSITY_RATE; point++) {
        while (section + 1 < count && sections[section].end * WB_INTENSITY_RATE <= (double)point)
            section++;
        WB_PUSH(&analysis->intensity, count ? sections[section].intensity : DEFAULT_INTENSITY);
    }
}

static void read_curves(const wb_json *root, wb_analysis *analysis) {
    wb_json intensity = wb_json_member(root, "intensity");
    wb_json envelopes = wb_json_member(root, "envelopes");
    read_curve(&intensity, "values", WB_INTENSITY_RATE, &analysis->intensity);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        read_curve(&envelopes, wb_band_names[band], WB_ENVELOPE_RATE, &analysis->envelopes[band]);
    if (!analysis->intensity.count)
        intensity_from_sections(analysis);
}

static void read_peak_options(const wb_json *options, wb_analysis *analysis) {
    wb_error problem;
    if (!wb_eq_parse(wb_json_text_or(options, "eq", ""), &analysis->eq, &problem))
        wb_json_fail(options, "%s", problem.message);
    analysis->peaks_per_second = wb_json_number_or(options, "peaks_per_second", WB_FEWEST_PEAKS_PER_SECOND,
                                                   WB_MOST_PEAKS_PER_SECOND, 0);
}

void wb_corrections_from_json(const wb_json *options, wb_corrections *corrections) {
    corrections->bpm = wb_json_number_or(options, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    corrections->has_offset = wb_json_member(options, "offset").value != NULL;
    corrections->offset = wb_json_number_or(options, "offset", 0, LONGEST_SECONDS, 0);
    corrections->meter = (int)wb_json_whole_or(options, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
    corrections->loop = wb_json_flag_or(options, "loop", false);
    wb_json changes = wb_json_member(options, "changes");
    corrections->change_count = wb_json_length(&changes, WB_MOST_GRID_CHANGES);
    for (size_t i = 0; i < corrections->change_count; i++) {
        wb_json item = wb_json_item(&changes, i);
        corrections->changes[i] = read_grid_change(&item);
    }
}

static void read_tags(const wb_json *json, wb_tags *tags) {
    wb_clean_text(tags->artist, sizeof tags->artist, wb_json_text_or(json, "artist", ""), SIZE_MAX);
    tags->bpm = wb_json_number_or(json, "tagged_bpm", 0, HIGHEST_BPM, 0);
    wb_json points = wb_json_member(json, "loop_points");
    tags->loop_start = wb_json_number_or(&points, "start", 0, LONGEST_SECONDS, 0);
    tags->loop_end = wb_json_number_or(&points, "end", tags->loop_start, LONGEST_SECONDS, 0);
}

static void read_track(const wb_json *json, wb_track *track) {
    wb_clean_text(track->id, sizeof track->id, wb_json_text(json, "id"), SIZE_MAX);
    wb_clean_text(track->title, sizeof track->title, wb_json_text_or(json, "title", ""), SIZE_MAX);
    track->duration = wb_json_number(json, "duration", 0, LONGEST_SECONDS);
    read_tags(json, &track->tags);
}

static void read_yardstick(const wb_json *root, wb_yardstick *yardstick) {
    wb_json json = wb_json_member(root, "yardstick");
    wb_json reference = wb_json_member(&json, "reference");
    yardstick->kind = reference.value ? WB_AGAINST_REFERENCE : WB_AGAINST_SLOPE;
    yardstick->slope = wb_json_number_or(&json, "slope", -LARGEST_DB, LARGEST_DB, 0);
    if (reference.value)
        read_track(&reference, &yardstick->reference);
}

static void read_tempo(const wb_json *json, wb_analysis *analysis) {
    wb_tempo *tempo = &analysis->tempo;
    tempo->bpm = wb_json_number(json, "bpm", 0, HIGHEST_BPM);
    tempo->confidence = wb_json_number_or(json, "confidence", 0, 1, 1);
    tempo->meter = (int)wb_json_whole_or(json, "meter", 0, WB_LONGEST_METER, DEFAULT_METER);
    bool steady = wb_json_flag_or(json, "steady", false);
    wb_grid_kind implied_kind = WB_GRID_NONE;
    if (tempo->bpm > 0)
        implied_kind = steady ? WB_GRID_STEADY : WB_GRID_TRACKED;
    tempo->kind = (wb_grid_kind)wb_json_choice_or(json, "grid", wb_grid_kind_names, (int)implied_kind);
    tempo->compound = wb_json_flag_or(json, "compound", false);
    read_list(json, "stretches", analysis, read_stretch);
    read_list(json, "doubts", analysis, read_doubt);
}

bool wb_analysis_from_json(json_t *json, wb_analysis *analysis, wb_error *error) {
    *analysis = (wb_analysis){0};
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    if (!wb_json_check_format(&root, WB_ANALYSIS_FORMAT, WB_ANALYSIS_VERSION))
        return false;
    wb_json track = wb_json_member(&root, "track");
    wb_json tempo = wb_json_member(&root, "tempo");
    wb_json options = wb_json_member(&root, "options");
    read_peak_options(&options, analysis);
    read_track(&track, &analysis->track);
    read_tempo(&tempo, analysis);
    wb_corrections_from_json(&options, &analysis->corrections);
    read_list(&root, "beats", analysis, read_beat);
    read_list(&root, "bars", analysis, read_bar);
    read_list(&root, "onsets", analysis, read_onset);
    read_list(&root, "peaks", analysis, read_peak);
    analysis->has_melody = wb_json_member(&root, "melody").value != NULL;
    read_list(&root, "melody", analysis, read_melody_note);
    read_list(&root, "sections", analysis, read_section);
    read_list(&root, "phrases", analysis, read_phrase);
    if (read_balance(&root, analysis->balance))
        read_yardstick(&root, &analysis->yardstick);
    read_list(&root, "warnings", analysis, read_warning);
    read_curves(&root, analysis);
    if (reader.failed)
        wb_analysis_free(analysis);
    return !reader.failed;
}
