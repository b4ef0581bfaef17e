/* It works on a copy of the recipe's JSON, not on the typed recipe, so that all that it does not move stays
 * as the designer wrote it. */
#include "generator/edit/remix.h"

#include <string.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "generator/edit/carry_level.h"
#include "generator/edit/lock.h"
#include "generator/edit/set_aside.h"
#include "generator/game_list.h"
#include "generator/select/music.h"

#define SHORTEST_REGION_SECONDS 1e-2 /* a region that the cuts leave no longer than this is lost */
#define INSIDE_BEAT 0.5 /* a bar is looked up this many beats in, clear of rounding at its line */

#define LEAST_ADDED_SECONDS 0.5 /* less is only the slack at a splice */

enum { FIRST_NEW_BAR_KEY = 100000 }; /* added bars take random keys from here, which no old bar has */

typedef struct {
    const wb_mix_map *map;
    wb_texts *notes;
    json_t *unplaced;
    bool is_in_lock; /* whose spawns are too many to tell of one by one */
} remix_state;

/* An id is its own name. */
static const char *name_of_item(const json_t *item) {
    const char *name = json_string_value(item);
    if (!name)
        name = json_string_value(json_object_get(item, "name"));
    if (!name)
        name = json_string_value(json_object_get(item, "spawn"));
    return name ? name : "";
}

static char *describe_item(const char *kind, const json_t *item) {
    const char *deleted_role = json_string_value(json_object_get(item, "role"));
    if (deleted_role)
        return wb_format("the %s of the %s", kind, deleted_role);
    return wb_format("the %s \"%s\"", kind, name_of_item(item));
}

/* Adds a note, and keeps the item under "unplaced". `old_seconds` is NAN for an item with no time of
 * its own. */
static void record_lost_item(remix_state *remix, const char *kind, json_t *item, double old_seconds) {
    json_t *record = wb_json_pack("{ss}", "kind", kind);
    char position[WB_POSITION_SIZE] = "";
    if (!isnan(old_seconds)) {
        wb_grid_name(&remix->map->old_mix.grid, old_seconds, position);
        json_object_set_new(record, "was_at", json_string(position));
    }
    json_object_set(record, "item", item);
    json_array_append_new(remix->unplaced, record);
    if (remix->is_in_lock)
        return;
    char *what = describe_item(kind, item);
    WB_PUSH(remix->notes, wb_format("Lost its place: %s%s%s.", what, *position ? " at " : "", position));
    wb_free(what);
}

static void move_curve(const wb_mix_map *map, json_t *points, const wb_origin_pair *origins) {
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        json_t *time = json_array_get(point, 0);
        if (json_array_size(point) == 2 && wb_when_of_value(time).unit != WB_UNSET)
            json_array_set_new(point, 0, wb_map_time_value(map, time, origins, WB_IF_CUT_ADVANCE));
    }
}

static bool looks_like_curve(const json_t *json) {
    const json_t *first_point = json_array_get(json, 0);
    return json_array_size(first_point) == 2 && json_is_number(json_array_get(first_point, 1));
}

/* Any list of [time, value] pairs is a curve, except in paths and in free-form properties. */
static void move_curves(const wb_mix_map *map, json_t *json, const wb_origin_pair *origins,
                        bool is_free_form) {
    /* These hold no curves, or are moved on their own. */
    static const char *const skipped_keys[] = {"regions",  "paths", "difficulties", "bar_keys", "carried",
                                               "unplaced", NULL};
    if (!is_free_form && looks_like_curve(json))
        move_curve(map, json, origins);
    for (size_t i = 0; i < json_array_size(json); i++)
        move_curves(map, json_array_get(json, i), origins, is_free_form);
    const char *key;
    json_t *member;
    json_object_foreach (json, key, member) {
        if (wb_word_index(key, skipped_keys) >= 0)
            continue;
        bool is_in_properties = is_free_form || strcmp(key, "properties") == 0;
        move_curves(map, member, origins, is_in_properties && !wb_is_curve_property(json));
    }
}

/* An id whose position is lost stays as it is. */
static void move_id_member(const wb_mix_map *map, json_t *item, const char *key) {
    json_t *moved = wb_map_spawn_id(map, json_object_get(item, key));
    if (moved)
        json_object_set_new(item, key, moved);
}

/* A deletion's neighbours are on its sound, so they are never lost without it. */
static void move_neighbours(const wb_mix_map *map, json_t *deletion, const wb_origin_pair *origins) {
    size_t index;
    json_t *neighbour;
    json_array_foreach (json_object_get(deletion, "except"), index, neighbour)
        json_object_set_new(
            neighbour, "at",
            wb_map_time_value(map, json_object_get(neighbour, "at"), origins, WB_IF_CUT_ADVANCE));
}

/* Moves a list of spawns, of cues or of deletions. */
static void move_placed_items(remix_state *remix, json_t *items, const char *kind,
                              const wb_origin_pair *origins) {
    size_t index = 0;
    while (index < json_array_size(items)) {
        json_t *item = json_array_get(items, index);
        json_t *old_time = json_object_get(item, "at");
        json_t *new_time = wb_map_time_value(remix->map, old_time, origins, WB_IF_CUT_LOSE);
        if (!new_time) {
            record_lost_item(remix, kind, item,
                             wb_when_seconds(wb_when_of_value(old_time), &origins->in_old));
            json_array_remove(items, index);
            continue;
        }
        json_object_set_new(item, "at", new_time);
        move_neighbours(remix->map, item, origins);
        move_id_member(remix->map, item, "id");
        move_id_member(remix->map, item, "parent");
        index++;
    }
}

static void move_removals(remix_state *remix, json_t *region) {
    json_t *ids = json_object_get(region, "remove");
    if (json_is_string(ids)) {
        ids = wb_json_pack("[O]", ids);
        json_object_set_new(region, "remove", ids);
    }
    size_t index = 0;
    while (index < json_array_size(ids)) {
        json_t *old_id = json_array_get(ids, index);
        json_t *new_id = wb_map_spawn_id(remix->map, old_id);
        if (!new_id) {
            record_lost_item(remix, "removal", old_id, NAN);
            json_array_remove(ids, index);
            continue;
        }
        json_array_set_new(ids, index, new_id);
        index++;
    }
}

/* Sections are labelled afresh in each mix. A label becomes that of the new section which holds the middle of
 * the first old section that had it and was not cut. `label` may be a list of them. */
static void move_section_label(const wb_mix_map *map, json_t *label) {
    for (size_t i = 0; i < json_array_size(label); i++)
        move_section_label(map, json_array_get(label, i));
    const wb_analysis *new_analysis = map->new_mix.analysis;
    if (!json_is_string(label) || !new_analysis->sections.count)
        return;
    WB_EACH (section, &map->old_mix.analysis->sections) {
        if (strcmp(section->label, json_string_value(label)) != 0)
            continue;
        double new_middle = wb_map_seconds(map, (section->start + section->end) / 2, WB_IF_CUT_LOSE);
        if (isnan(new_middle))
            continue;
        json_string_set(label,
                        new_analysis->sections.items[wb_section_index(new_analysis, new_middle)].label);
        return;
    }
}

static wb_origin origin_of_region(json_t *region, const wb_origin *parent) {
    json_t *from = json_object_get(region, "from");
    if (!from)
        return *parent;
    return wb_origin_at(parent->grid, wb_when_seconds(wb_when_of_value(from), parent));
}

/* The end, in the new mix, of a region that keeps its length in beats. */
static double end_after_same_beats(const wb_mix_map *map, const wb_origin_pair *start, double old_end) {
    const wb_grid *old_grid = &map->old_mix.grid;
    double beats = wb_grid_beats(old_grid, old_end) - wb_grid_beats(old_grid, start->in_old.seconds);
    wb_when length = {.unit = WB_BEATS, .value = beats};
    return start->in_new.seconds + wb_length_seconds(length, &map->new_mix.grid, start->in_new.seconds);
}

static void move_contents(remix_state *remix, json_t *region, const wb_origin_pair *origins);

static void move_lock_contents(remix_state *remix, json_t *lock, const wb_origin_pair *origins) {
    size_t lost_before = json_array_size(remix->unplaced);
    remix->is_in_lock = true;
    move_contents(remix, lock, origins);
    remix->is_in_lock = false;
    size_t lost = json_array_size(remix->unplaced) - lost_before;
    if (lost)
        WB_PUSH(remix->notes,
                wb_format("Some of the music of the lock \"%s\" is gone, and with it %zu of its spawns.",
                          name_of_item(lock), lost));
}

/* Returns false if all of the region's music was cut. A region that repeats or follows a section is a
 * pattern, so it moves as a whole and its contents stay as they are. */
static bool move_region(remix_state *remix, json_t *region, const wb_origin_pair *parent) {
    const wb_mix_map *map = remix->map;
    json_t *section = json_object_get(region, "section");
    if (section) {
        move_section_label(map, section);
        return true;
    }
    json_t *from = json_object_get(region, "from");
    json_t *to = json_object_get(region, "to");
    wb_origin_pair own = {.in_old = origin_of_region(region, &parent->in_old)};
    double old_end = INFINITY;
    if (to) {
        old_end = wb_when_seconds(wb_when_of_value(to), &parent->in_old);
        double new_start = wb_map_seconds(map, own.in_old.seconds, WB_IF_CUT_ADVANCE);
        double new_end = wb_map_seconds(map, old_end, WB_IF_CUT_RETREAT);
        if (new_end <= new_start + SHORTEST_REGION_SECONDS) {
            record_lost_item(remix, "region", region, own.in_old.seconds);
            return false;
        }
    }

    if (from)
        json_object_set_new(region, "from", wb_map_time_value(map, from, parent, WB_IF_CUT_ADVANCE));
    own.in_new = origin_of_region(region, &parent->in_new);
    if (to && json_object_get(region, "repeat")) {
        double new_end = end_after_same_beats(map, &own, old_end);
        json_object_set_new(region, "to", wb_write_when(new_end, &parent->in_new, json_is_string(to)));
        return true;
    }
    if (to)
        json_object_set_new(region, "to", wb_map_time_value(map, to, parent, WB_IF_CUT_RETREAT));
    if (json_is_true(json_object_get(region, "locked")))
        move_lock_contents(remix, region, &own);
    else
        move_contents(remix, region, &own);
    return true;
}

/* `region` may also be the whole recipe, or its part for one difficulty. */
static void move_contents(remix_state *remix, json_t *region, const wb_origin_pair *origins) {
    move_curves(remix->map, region, origins, false);
    move_placed_items(remix, json_object_get(region, "spawns"), "spawn", origins);
    move_placed_items(remix, json_object_get(region, "cues"), "cue", origins);
    move_placed_items(remix, json_object_get(region, "deleted"), "deletion", origins);

    json_t *rules = json_object_get(region, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++)
        move_section_label(remix->map, json_object_get(json_array_get(rules, i), "section"));

    json_t *children = json_object_get(region, "regions");
    size_t index = 0;
    while (index < json_array_size(children)) {
        bool kept = move_region(remix, json_array_get(children, index), origins);
        if (kept)
            index++;
        else
            json_array_remove(children, index);
    }
    move_removals(remix, region);
}

/* "bar_keys" is a list of [bar, key]. From each such bar the keys count up; before the first, a bar's key is
 * its number. */
static int key_of_bar(const json_t *bar_keys, int bar) {
    double key = bar;
    for (size_t i = 0; i < json_array_size(bar_keys); i++) {
        const json_t *run = json_array_get(bar_keys, i);
        double first_bar = json_number_value(json_array_get(run, 0));
        double first_key = json_number_value(json_array_get(run, 1));
        if (first_bar <= bar)
            key = first_key + bar - first_bar;
    }
    return (int)key;
}

static int key_of_new_bar(const wb_mix_map *map, const json_t *old_bar_keys, int bar) {
    const wb_grid *grid = &map->new_mix.grid;
    double time = wb_grid_seconds(grid, wb_grid_bar_start(grid, bar) + INSIDE_BEAT);
    int key = FIRST_NEW_BAR_KEY + bar;
    WB_EACH (span, &map->spans) {
        wb_interval seconds = wb_span_seconds(map, span);
        double new_start = wb_map_in_span(map, span, seconds.low);
        if (time < new_start || time >= wb_map_in_span(map, span, seconds.high))
            continue;
        double old_beat = span->is_by_clock ? wb_grid_beats(&map->old_mix.grid, time - span->shift_seconds)
                                            : wb_grid_beats(grid, time) - span->shift_beats;
        key = key_of_bar(old_bar_keys, wb_grid_position(&map->old_mix.grid, old_beat).bar);
    }
    return key;
}

/* Each new bar takes the random key of the old bar that it is, so generated patterns follow the music too. */
static void move_bar_keys(const wb_mix_map *map, json_t *recipe) {
    const wb_grid *grid = &map->new_mix.grid;
    int last_bar = wb_grid_position(grid, wb_grid_beats(grid, map->new_mix.analysis->track.duration)).bar;
    const json_t *old_bar_keys = json_object_get(recipe, "bar_keys");
    json_t *bar_keys = json_array();
    int previous_key = 0;
    for (int bar = 1; bar <= last_bar; bar++) {
        int key = key_of_new_bar(map, old_bar_keys, bar);
        if (key != previous_key + 1)
            json_array_append_new(bar_keys, wb_json_pack("[ii]", bar, key));
        previous_key = key;
    }
    json_object_del(recipe, "bar_keys");
    if (json_array_size(bar_keys))
        json_object_set(recipe, "bar_keys", bar_keys);
    json_decref(bar_keys);
}

static int new_bar_of(const wb_mix_map *map, const wb_matched_span *span, double old_beat) {
    const wb_grid *grid = &map->new_mix.grid;
    double time = wb_map_in_span(map, span, wb_grid_seconds(&map->old_mix.grid, old_beat));
    return wb_grid_position(grid, wb_grid_beats(grid, time)).bar;
}

static void describe_spans(const wb_mix_map *map, wb_texts *notes) {
    WB_EACH (span, &map->spans) {
        double first_beat = fmin(fmax(span->first_beat, 0), span->end_beat - 1);
        int old_first = wb_grid_position(&map->old_mix.grid, first_beat).bar;
        int old_last = wb_grid_position(&map->old_mix.grid, span->end_beat - 1).bar;
        int new_first = new_bar_of(map, span, first_beat + INSIDE_BEAT);
        int new_last = new_bar_of(map, span, span->end_beat - INSIDE_BEAT);
        const char *adverb = new_first == old_first ? "still" : "now";
        WB_PUSH(notes, wb_format("Bars %d to %d are %s %d to %d.", old_first, old_last, adverb, new_first,
                                 new_last));
    }
}

static size_t count_timed_items(const json_t *layer) {
    static const char *const keys[] = {"spawns", "cues", "regions", "deleted", "remove"};
    size_t count = 0;
    for (size_t i = 0; i < WB_COUNT(keys); i++)
        count += json_array_size(json_object_get(layer, keys[i]));
    const char *difficulty;
    json_t *inner;
    json_object_foreach (json_object_get(layer, "difficulties"), difficulty, inner)
        count += count_timed_items(inner);
    return count;
}

/* A MIDI file follows its recording only by one shift in time. */
static bool is_only_shifted(const wb_mix_map *map) {
    WB_EACH (span, &map->spans)
        if (!span->is_by_clock ||
            fabs(span->shift_seconds - map->spans.items[0].shift_seconds) > WB_SAME_MOMENT)
            return false;
    return true;
}

static void note_what_stays(const wb_mix_map *map, const json_t *own, const json_t *flat, wb_texts *notes) {
    double start = wb_span_seconds(map, map->spans.items).low;
    if (map->spans.count == 1 &&
        fabs(wb_map_in_span(map, map->spans.items, start) - start) < SHORTEST_REGION_SECONDS &&
        map->spans.items[0].is_by_clock)
        return; /* nothing has moved */
    if (json_object_get(flat, "midi") && !is_only_shifted(map))
        WB_PUSH(notes,
                wb_copy_text("The MIDI file no longer fits, since music was added, cut or changed in tempo. "
                             "Its notes will be off their sounds in part of the level until you give it "
                             "the new mix's MIDI."));
    if (json_object_get(flat, "script"))
        WB_PUSH(notes,
                wb_copy_text("The script's times did not move. Change any bars or seconds that it names."));
    if (count_timed_items(flat) > count_timed_items(own))
        WB_PUSH(notes, wb_copy_text("The spawns, cues and regions of the recipe that this one extends did "
                                    "not move. Remix that one too."));
}

/* A lock has no spawns for music that was added inside it. */
static void split_locks(const wb_mix_map *map, json_t *recipe) {
    for (size_t i = 1; i < map->spans.count; i++) {
        const wb_matched_span *span = &map->spans.items[i];
        wb_interval added = {wb_map_in_span(map, span - 1, wb_span_seconds(map, span - 1).high),
                             wb_map_in_span(map, span, wb_span_seconds(map, span).low)};
        if (added.high - added.low > LEAST_ADDED_SECONDS)
            wb_split_locks(recipe, added);
    }
}

static bool is_valid_in_some_game(json_t *layer) {
    for (size_t i = 0; wb_games[i]; i++) {
        wb_error ignored;
        wb_json_reader reader = {.error = &ignored};
        wb_json root = wb_json_root(layer, &reader);
        wb_check_value(&root, &wb_recipe_type, &wb_games[i]->dialect->fields);
        if (!reader.failed)
            return true;
    }
    return false;
}

/* What a switch has set aside comes back at a later one, and must be on its sounds then. It moves as a recipe
 * of that one part would, and so may be lost, or split in two. Any other record stays as it is. */
static void move_unplaced(remix_state *remix, json_t *record, const wb_origin_pair *track) {
    const char *kind = json_string_value(json_object_get(record, "kind"));
    const char *key = json_string_value(json_object_get(record, "key"));
    json_t *item = json_object_get(record, "item");
    bool is_listed = json_is_true(json_object_get(record, "listed"));
    json_t *part = NULL;
    if (kind && key && item && !strcmp(kind, WB_SET_ASIDE_KIND) && !json_object_get(record, "name"))
        part = wb_json_pack(is_listed ? "{s[O]}" : "{sO}", key, item);
    if (!part || !is_valid_in_some_game(part)) {
        json_array_append(remix->unplaced, record);
        json_decref(part);
        return;
    }
    move_contents(remix, part, track);
    split_locks(remix->map, part);
    json_t *moved = json_object_get(part, key);
    for (size_t i = 0; i < (is_listed ? json_array_size(moved) : 1); i++) {
        json_t *copy = wb_must(json_copy(record));
        json_object_set(copy, "item", is_listed ? json_array_get(moved, i) : moved);
        json_array_append_new(remix->unplaced, copy);
    }
    json_decref(part);
}

static json_t *move_recipe(const wb_mix_map *map, const json_t *original, wb_texts *notes) {
    json_t *recipe = wb_must(json_deep_copy(original));
    remix_state remix = {.map = map, .notes = notes, .unplaced = json_array()};

    wb_origin_pair track = {.in_old = wb_track_origin(&map->old_mix.grid),
                            .in_new = wb_track_origin(&map->new_mix.grid)};
    size_t index;
    json_t *record;
    json_array_foreach (json_object_get(recipe, "unplaced"), index, record)
        move_unplaced(&remix, record, &track);
    move_contents(&remix, recipe, &track);
    const char *difficulty;
    json_t *overrides;
    json_object_foreach (json_object_get(recipe, "difficulties"), difficulty, overrides)
        move_contents(&remix, overrides, &track);
    split_locks(map, recipe);

    if (json_array_size(remix.unplaced))
        json_object_set(recipe, "unplaced", remix.unplaced);
    json_decref(remix.unplaced);
    return recipe;
}

static bool is_moved_already(const wb_recipe *recipe, const wb_mix_map *map) {
    const char *new_id = map->new_mix.analysis->track.id;
    return recipe->carried.is_given && !strcmp(recipe->carried.track, new_id) &&
           strcmp(map->old_mix.analysis->track.id, new_id) != 0;
}

json_t *wb_remix_recipe(const json_t *own, json_t *flat, const wb_mix_map *map, wb_texts *notes,
                        wb_error *error) {
    const wb_game *game = wb_game_of_recipe(flat, error);
    wb_recipe recipe;
    if (!game || !wb_recipe_read(flat, game->dialect, 0, &recipe, error))
        return NULL;
    if (is_moved_already(&recipe, map)) {
        wb_recipe_free(&recipe);
        wb_error_set(error, WB_ERROR_INPUT,
                     "the recipe has been moved to that mix already, and its edits would move twice");
        return NULL;
    }
    describe_spans(map, notes);
    json_t *moved = move_recipe(map, own, notes);
    note_what_stays(map, own, flat, notes);
    json_object_del(moved, "carried"); /* so that it comes last, after all that people read */
    if (recipe.generator == WB_GENERATOR_1)
        move_bar_keys(map, moved);
    else
        json_object_set_new(moved, "carried", wb_carry_reading(map, &recipe, notes));
    wb_recipe_free(&recipe);
    return moved;
}
