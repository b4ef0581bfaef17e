#include "generator/recipe/rules.h"

#include <string.h>

#include "base/numbers.h"

enum { MOST_SOURCES = 32, MOST_PIECES = 16 };

const char *const wb_source_names[] = {"beat",  "downbeat", "subdivision", "onset", "kick",
                                       "snare", "hat",      "peak",        "midi",  NULL};
static const char *const place_names[] = {"gray", "pitch", "sweep", "random", "fixed", "zigzag", "kit", NULL};

void wb_read_settings(const wb_json *json, wb_arena *arena, wb_settings *settings) {
    static const char *const keys[] = {WB_SETTING_KEYS};
    static const wb_interval ranges[WB_SETTINGS] = {{0, 100},  {0, 10}, {0.1, 30}, {0, 0.5},
                                                    {0.05, 1}, {0, 30}, {0.03, 30}};
    for (int i = 0; i < WB_SETTINGS; i++)
        settings->curves[i] = wb_read_curve(json, keys[i], ranges[i].low, ranges[i].high, arena);
}

json_t *wb_read_properties(const wb_json *owner, wb_arena *arena) {
    wb_json json = wb_json_member(owner, "properties");
    if (!wb_json_is_object(&json))
        return NULL;
    const char *key;
    json_t *value;
    json_object_foreach (json.value, key, value)
        if (wb_is_curve_property(value))
            wb_read_curve(&json, key, -1e12, 1e12, arena);
    return json.value;
}

const char *const *wb_read_texts(const wb_json *owner, const char *key, wb_arena *arena) {
    wb_json json = wb_json_member(owner, key);
    size_t count = wb_count_of(&json, WB_MOST_SPAWNS);
    const char **texts = json.value ? WB_TAKE(arena, const char *, count + 1) : NULL;
    for (size_t i = 0; texts && i < count; i++) {
        wb_json item = wb_one_of(&json, i);
        texts[i] = wb_json_text(&item, NULL);
    }
    return texts;
}

const char *wb_checked_name(const wb_json *place, const char *name) {
    if (!*name || strlen(name) > WB_MOST_NAME_BYTES || strpbrk(name, "@#"))
        wb_json_fail(place, "a name must have 1 to %d bytes, and no @ or #", WB_MOST_NAME_BYTES);
    return name;
}

static wb_interval read_interval(const wb_json *json, double low, double high, wb_interval fallback) {
    if (!json->value || json_is_true(json->value))
        return fallback;
    wb_json first = wb_json_item(json, 0), second = wb_json_item(json, 1);
    if (json_array_size(json->value) != 2)
        wb_json_fail(json, "must be a range, as [low, high]");
    wb_interval interval = {wb_json_number(&first, NULL, low, high), 0};
    interval.high = wb_json_number(&second, NULL, interval.low, high);
    return interval;
}

/* Reads "word" or {"word": detail, ...}, where the word is one of `kinds` and the other keys are `extras`. */
static int read_kind(const wb_json *json, const char *const *kinds, const char *const *extras,
                     const char *what, wb_json *detail) {
    *detail = (wb_json){.reader = json->reader, .parent = json};
    if (!json_is_object(json->value))
        return wb_read_name(json, wb_json_text(json, NULL), kinds, what);
    const char *keys[16] = {0};
    size_t count = 0;
    int kind = 0, found = 0;
    for (; kinds[count]; count++) {
        keys[count] = kinds[count];
        if (json_object_get(json->value, kinds[count]))
            kind = (int)count, found++;
    }
    while (*extras)
        keys[count++] = *extras++;
    wb_check_keys(json, keys);
    if (found != 1)
        wb_json_fail(json, "must name one %s, such as \"%s\"", what, kinds[0]);
    *detail = wb_json_member(json, kinds[kind]);
    return kind;
}

static void read_midi_filter(const wb_json *json, wb_source *source) {
    const wb_json all = {.reader = json->reader, .parent = json};
    json = json_is_true(json->value) ? &all : json;
    WB_CHECK_KEYS(json, "note", "range", "channel", "track", "drums");
    wb_json notes = wb_json_member(json, "note"), range = wb_json_member(json, "range"),
            drums = wb_json_member(json, "drums");
    wb_interval span = read_interval(&range, 0, WB_MIDI_NOTES - 1,
                                     notes.value ? (wb_interval){1, 0} : (wb_interval){0, 127});
    for (int note = 0; note < WB_MIDI_NOTES; note++)
        source->notes[note] = note >= span.low && note <= span.high;
    for (size_t i = 0, count = wb_count_of(&notes, WB_MIDI_NOTES); i < count; i++) {
        wb_json note = wb_one_of(&notes, i);
        source->notes[wb_json_whole(&note, NULL, 0, WB_MIDI_NOTES - 1)] = true;
    }
    source->channel = (int)wb_json_whole_or(json, "channel", 1, 16, 0) - 1;
    source->track = (int)wb_json_whole_or(json, "track", 1, 65535, 0) - 1;
    source->drums = drums.value ? wb_json_flag_or(&drums, NULL, false) : -1;
}

static void read_source(const wb_json *json, wb_arena *arena, wb_source *source) {
    wb_json detail;
    source->kind =
        (wb_source_kind)read_kind(json, wb_source_names, (const char *[]){"weight", NULL}, "source", &detail);
    if (json_is_object(json->value))
        source->weight = wb_read_curve(json, "weight", 0, 100, arena);
    bool plain = !detail.value || json_is_true(detail.value);
    source->band = -1;
    if (source->kind == WB_ON_SUBDIVISION)
        source->parts = plain ? 2 : (int)wb_json_whole(&detail, NULL, 1, 16);
    else if (source->kind == WB_ON_ONSET && !plain)
        source->band = wb_json_choice(&detail, NULL, wb_band_names);
    else if (source->kind == WB_ON_PEAK)
        source->hz = read_interval(&detail, 0, 24000, (wb_interval){0, 24000});
    else if (source->kind == WB_ON_MIDI)
        read_midi_filter(&detail, source);
    else if (!plain)
        wb_json_fail(&detail, "has no options; write true");
}

static const wb_interval *read_note_ranges(const wb_json *json, wb_arena *arena) {
    wb_interval *ranges = WB_TAKE(arena, wb_interval, WB_MIDI_NOTES);
    for (int note = 0; note < WB_MIDI_NOTES; note++)
        ranges[note].low = 1;
    const char *key;
    json_t *value;
    json_object_foreach (wb_json_is_object(json) ? json->value : NULL, key, value) {
        wb_json range = wb_json_member(json, key);
        char *end;
        long note = strtol(key, &end, 10);
        if (end == key || *end || note < 0 || note >= WB_MIDI_NOTES)
            wb_json_fail(&range, "is not a MIDI note number from 0 to 127");
        else
            ranges[note] = read_interval(&range, 0, 1, ranges[note]);
    }
    return ranges;
}

static void read_place(const wb_json *json, wb_arena *arena, wb_place *place) {
    place->period = (wb_when){WB_BEATS, 8, 0};
    if (!json->value)
        return;
    wb_json detail = *json;
    if (json_is_number(json->value))
        place->kind = WB_PLACE_FIXED;
    else
        place->kind = (wb_place_kind)read_kind(
            json, place_names, (const char *[]){"hz", "period", "notes", NULL}, "placement", &detail);
    if (place->kind == WB_PLACE_FIXED) {
        place->low = place->high = wb_read_curve(&detail, NULL, 0, 1, arena);
    } else if (detail.value) {
        wb_json low = wb_json_item(&detail, 0), high = wb_json_item(&detail, 1);
        if (json_array_size(detail.value) != 2)
            wb_json_fail(&detail, "must be a range of the field, as [0, 1]");
        place->low = wb_read_curve(&low, NULL, 0, 1, arena);
        place->high = wb_read_curve(&high, NULL, 0, 1, arena);
    }
    if (!json_is_object(json->value))
        return;
    wb_json hz = wb_json_member(json, "hz"), notes = wb_json_member(json, "notes");
    place->hz = read_interval(&hz, 1, 24000, place->hz);
    place->notes = notes.value ? read_note_ranges(&notes, arena) : NULL;
    wb_when period = wb_read_length(json, "period");
    if (period.unit && period.value < 0.01)
        wb_json_fail(json, "the period must be longer than 0");
    place->period = period.unit ? period : place->period;
}

static void read_what(const wb_json *json, wb_recipe *recipe, wb_piece *piece) {
    wb_json spawn = wb_json_member(json, "spawn");
    wb_json_require(&spawn);
    piece->spawn = wb_read_choice(json, "spawn", recipe->prototype_names, "prototype", &recipe->arena);
    piece->path = wb_read_choice(json, "path", recipe->path_names, "path", &recipe->arena);
    piece->chance = wb_read_curve(json, "chance", 0, 1, &recipe->arena);
    piece->shot = wb_json_flag_or(json, "shot", false);
    piece->properties = wb_read_properties(json, &recipe->arena);
    for (size_t i = 0; piece->shot && !json->reader->failed && i < piece->spawn.count; i++)
        if (recipe->prototypes[piece->spawn.options[i].index].role != WB_ROLE_HAZARD || piece->path.count)
            wb_json_fail(json, "a shot must be a hazard with no path");
}

static wb_pieces read_pieces(const wb_json *owner, const char *key, wb_recipe *recipe) {
    static const char *const places[] = {"line",   "inside", "outside", "both", "wall",
                                         "behind", "brink",  "tones",   NULL};
    wb_json list = wb_json_member(owner, key);
    size_t count = wb_count_of(&list, MOST_PIECES);
    wb_piece *pieces = WB_TAKE(&recipe->arena, wb_piece, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_one_of(&list, i);
        WB_CHECK_KEYS(&item, "spawn", "path", "at", "gap", "chance", "shot", "properties");
        read_what(&item, recipe, &pieces[i]);
        pieces[i].at = (wb_piece_place)wb_json_choice_or(&item, "at", places, WB_AT_LINE);
        pieces[i].gap = wb_read_curve(&item, "gap", 0, 10, &recipe->arena);
    }
    return (wb_pieces){pieces, count};
}

void wb_read_formation(const wb_json *json, wb_recipe *recipe, wb_formation *formation) {
    static const char *const occasions[] = {"any", "drop", "lull", NULL};
    WB_CHECK_KEYS(json, "line", "for", "intensity", "density", "accents", "on_accent", "between", "lead");
    wb_json line = wb_json_member(json, "line"), intensity = wb_json_member(json, "intensity");
    read_place(&line, &recipe->arena, &formation->line);
    formation->occasion = (wb_occasion)wb_json_choice_or(json, "for", occasions, WB_FOR_ANY);
    formation->intensity = read_interval(&intensity, 0, 1, (wb_interval){0, 1});
    formation->density = wb_read_curve(json, "density", 0, 10, &recipe->arena);
    formation->accents = wb_read_curve(json, "accents", 0, 1, &recipe->arena);
    formation->on_accent = read_pieces(json, "on_accent", recipe);
    formation->between = read_pieces(json, "between", recipe);
    formation->lead = read_pieces(json, "lead", recipe);
}

void wb_read_rule(const wb_json *json, wb_recipe *recipe, wb_rule *rule) {
    wb_arena *arena = &recipe->arena;
    WB_CHECK_KEYS(json, "name", "on", "spawn", "path", "place", "formations", "strength", "section",
                  "min_gap", "chance", "shot", "properties", "enabled", "snap", "fill", "close_lanes",
                  WB_SETTING_KEYS);
    rule->name = wb_checked_name(json, wb_json_text(json, "name"));
    rule->enabled = wb_json_flag_or(json, "enabled", true);
    wb_json on = wb_json_member(json, "on"), place = wb_json_member(json, "place"),
            gap = wb_json_member(json, "min_gap");
    rule->source_count = wb_count_of(&on, MOST_SOURCES);
    if (!rule->source_count)
        wb_json_fail(json, "needs \"on\", such as \"kick\". To change an inherited rule, check its name; to "
                           "silence one in a region, use \"mute\"");
    wb_source *sources = WB_TAKE(arena, wb_source, rule->source_count);
    for (size_t i = 0; i < rule->source_count; i++) {
        wb_json item = wb_one_of(&on, i);
        read_source(&item, arena, &sources[i]);
    }
    rule->sources = sources;
    rule->sections = wb_read_texts(json, "section", arena);
    rule->strength = wb_read_curve(json, "strength", 0, 1, arena);
    if (json_is_string(gap.value))
        rule->min_gap_beats = wb_read_length(&gap, NULL);
    else
        rule->min_gap_seconds = wb_read_curve(&gap, NULL, 0, 3600, arena);
    wb_read_settings(json, arena, &rule->settings);
    rule->snap = wb_json_flag_or(json, "snap", true);
    rule->fill = wb_json_flag_or(json, "fill", false);
    rule->close_lanes = wb_json_flag_or(json, "close_lanes", false);
    rule->formations = wb_read_choice(json, "formations", recipe->formation_names, "formation", arena);
    if (rule->formations.count) {
        if (place.value || json_object_get(json->value, "spawn"))
            wb_json_fail(
                json,
                "has \"formations\", which do its spawning and placing; remove \"spawn\" and \"place\"");
        return;
    }
    wb_piece *piece = WB_TAKE(arena, wb_piece, 1);
    read_what(json, recipe, piece);
    rule->own.on_accent = (wb_pieces){piece, 1};
    read_place(&place, arena, &rule->own.line);
}
