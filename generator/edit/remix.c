#include "generator/edit/remix.h"

#include <string.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "generator/edit/align.h"
#include "generator/music.h"
#include "generator/recipe/values.h"

#define LEAST_SHARED 0.25   /* of the shorter mix */
#define NEW_BAR_KEYS 100000 /* added bars take keys from here, which no old bar has */

typedef struct {
    wb_mix_heard old, fresh;
    wb_passages passages;
    wb_texts *notes;
    json_t *unplaced;
} remix;

/* The same region's origin in both mixes. */
typedef struct {
    wb_origin old, fresh;
} frame;

typedef enum { EXACTLY, OR_LATER, AS_AN_END } leniency;

/* A time in the new mix. If its music is gone: NAN, or else the edge of the cut. */
static double follow(const remix *self, double time, leniency lenient) {
    double beats = wb_grid_beats(&self->old.grid, time),
           probe = beats + (lenient == AS_AN_END ? -1e-2 : 1e-2);
    size_t next = WB_FIRST_FROM(self->passages.items, self->passages.count, end, probe);
    bool inside = next < self->passages.count && self->passages.items[next].first <= probe;
    if (!inside && lenient == EXACTLY)
        return NAN;
    next -= next == self->passages.count || (!inside && lenient == AS_AN_END && next);
    const wb_passage *passage = &self->passages.items[next];
    return wb_grid_seconds(&self->fresh.grid,
                           wb_clamp(beats, passage->first, passage->end) + passage->shift) +
           passage->nudge;
}

static wb_when when_of(json_t *value) {
    wb_json json = wb_json_root(value, &(wb_json_reader){.error = &(wb_error){0}});
    return wb_read_when(&json, NULL);
}

/* The value that says the same in the new mix: the old one if that still does, and NULL if it is lost. */
static json_t *moved_time(const remix *self, json_t *value, const frame *within, leniency lenient) {
    wb_when when = when_of(value);
    double time = follow(self, wb_when_seconds(when, &within->old), lenient);
    if (isnan(time) || (lenient == EXACTLY && (time <= 0 || time > self->fresh.analysis->track.duration)))
        return NULL;
    if (fabs(wb_when_seconds(when, &within->fresh) - time) < 1e-3)
        return json_incref(value);
    return wb_write_when(when.unit == WB_SECONDS ? wb_round(time, 1e3) : time, &within->fresh,
                         when.unit != WB_SECONDS);
}

static json_t *moved_id(const remix *self, json_t *id) {
    const char *text = json_string_value(id), *at = text ? strchr(text, '@') : NULL;
    if (!at)
        return json_incref(id);
    char position[WB_POSITION_SIZE];
    const char *suffix = at + strcspn(at, "#");
    wb_clean_text(position, sizeof position, at + 1, (size_t)(suffix - at - 1));
    char *end;
    wb_when when = {WB_SECONDS, strtod(position, &end), 0};
    if ((end == position || *end || !isfinite(when.value)) && !wb_parse_when(position, &when))
        return json_incref(id);
    wb_origin origin = wb_track_origin(&self->old.grid);
    double time = follow(self, wb_when_seconds(when, &origin), EXACTLY);
    if (isnan(time))
        return NULL;
    wb_grid_name(&self->fresh.grid, time, position);
    return json_sprintf("%.*s@%s%s", (int)(at - text), text, position, suffix);
}

static void lose(remix *self, const char *kind, json_t *item, double time) {
    char position[WB_POSITION_SIZE];
    const char *name = json_string_value(item);
    for (const char *const *key = (const char *[]){"name", "spawn", NULL}; *key && !name; key++)
        name = json_string_value(json_object_get(item, *key));
    wb_grid_name(&self->old.grid, isnan(time) ? 0 : time, position);
    WB_PUSH(self->notes, wb_format("Lost its place: the %s \"%s\"%s%s.", kind, name ? name : "",
                                   isnan(time) ? "" : " at ", isnan(time) ? "" : position));
    json_array_append_new(self->unplaced, wb_json_pack("{ss ss* sO}", "kind", kind, "was_at",
                                                       isnan(time) ? NULL : position, "item", item));
}

static void move_curve(const remix *self, json_t *points, const frame *within) {
    size_t index;
    json_t *point;
    json_array_foreach (points, index, point)
        if (json_array_size(point) == 2 && when_of(json_array_get(point, 0)).unit)
            json_array_set_new(point, 0, moved_time(self, json_array_get(point, 0), within, OR_LATER));
}

/* Any list of [time, value] pairs is a curve, except in paths and in free-form properties. */
static void move_curves(const remix *self, json_t *json, const frame *within, bool free_form) {
    static const char *const skipped[] = {"regions", "paths", "difficulties", "bar_keys", "unplaced", NULL};
    const char *key;
    size_t index;
    json_t *value, *first = json_array_get(json, 0);
    if (!free_form && json_array_size(first) == 2 && json_is_number(json_array_get(first, 1)))
        move_curve(self, json, within);
    json_array_foreach (json, index, value)
        move_curves(self, value, within, free_form);
    json_object_foreach (json, key, value)
        if (wb_word_index(key, skipped) < 0)
            move_curves(self, value, within,
                        (free_form || !strcmp(key, "properties")) && !wb_is_curve_property(json));
}

static void move_points(remix *self, json_t *list, const char *kind, const frame *within) {
    for (size_t i = 0; i < json_array_size(list);) {
        json_t *item = json_array_get(list, i), *at = json_object_get(item, "at"),
               *moved = moved_time(self, at, within, EXACTLY);
        if (!moved) {
            lose(self, kind, item, wb_when_seconds(when_of(at), &within->old));
            json_array_remove(list, i);
            continue;
        }
        json_object_set_new(item, "at", moved);
        for (const char *const *key = (const char *[]){"id", "parent", NULL}; *key; key++)
            if ((moved = moved_id(self, json_object_get(item, *key))))
                json_object_set_new(item, *key, moved);
        i++;
    }
}

static void move_label(const remix *self, json_t *label) {
    WB_EACH (section, &self->old.analysis->sections) {
        double time = follow(self, (section->start + section->end) / 2, EXACTLY);
        if (json_is_string(label) && !strcmp(section->label, json_string_value(label)) && !isnan(time) &&
            self->fresh.analysis->sections.count) {
            json_string_set(
                label,
                self->fresh.analysis->sections.items[wb_section_index(self->fresh.analysis, time)].label);
            return;
        }
    }
    for (size_t i = 0; i < json_array_size(label); i++)
        move_label(self, json_array_get(label, i));
}

static void move_contents(remix *self, json_t *region, const frame *within);

static wb_origin origin_of(json_t *region, const wb_origin *parent) {
    json_t *from = json_object_get(region, "from");
    return from ? wb_origin_at(parent->grid, wb_when_seconds(when_of(from), parent)) : *parent;
}

/* A region that repeats or follows a section is a pattern, which moves as a whole. */
static bool move_region(remix *self, json_t *region, const frame *within) {
    json_t *from = json_object_get(region, "from"), *to = json_object_get(region, "to");
    if (json_object_get(region, "section")) {
        move_label(self, json_object_get(region, "section"));
        return true;
    }
    frame own = {origin_of(region, &within->old), {0}};
    double end = to ? wb_when_seconds(when_of(to), &within->old) : INFINITY,
           start = follow(self, own.old.seconds, OR_LATER);
    if (to && follow(self, end, AS_AN_END) <= start + 1e-2) {
        lose(self, "region", region, own.old.seconds);
        return false;
    }
    if (from)
        json_object_set_new(region, "from", moved_time(self, from, within, OR_LATER));
    own.fresh = origin_of(region, &within->fresh);
    if (to && json_object_get(region, "repeat")) {
        double beats = wb_grid_beats(&self->old.grid, end) - wb_grid_beats(&self->old.grid, own.old.seconds);
        double length =
            wb_length_seconds((wb_when){WB_BEATS, beats, 0}, &self->fresh.grid, own.fresh.seconds);
        json_object_set_new(region, "to",
                            wb_write_when(own.fresh.seconds + length, &within->fresh, json_is_string(to)));
        return true;
    }
    if (to)
        json_object_set_new(region, "to", moved_time(self, to, within, AS_AN_END));
    move_contents(self, region, &own);
    return true;
}

static void move_contents(remix *self, json_t *region, const frame *within) {
    json_t *regions = json_object_get(region, "regions"), *removals = json_object_get(region, "remove"),
           *rule;
    size_t index;
    move_curves(self, region, within, false);
    move_points(self, json_object_get(region, "spawns"), "spawn", within);
    move_points(self, json_object_get(region, "cues"), "cue", within);
    json_array_foreach (json_object_get(region, "rules"), index, rule)
        move_label(self, json_object_get(rule, "section"));
    for (size_t i = 0; i < json_array_size(regions);)
        if (move_region(self, json_array_get(regions, i), within))
            i++;
        else
            json_array_remove(regions, i);
    if (json_is_string(removals))
        json_object_set_new(region, "remove", removals = wb_json_pack("[O]", removals));
    for (size_t i = 0; i < json_array_size(removals);) {
        json_t *moved = moved_id(self, json_array_get(removals, i));
        if (!moved)
            lose(self, "removal", json_array_get(removals, i), NAN), json_array_remove(removals, i);
        else
            json_array_set_new(removals, i++, moved);
    }
}

static int key_of(const json_t *keys, int bar) {
    double key = bar;
    for (size_t i = 0; i < json_array_size(keys); i++) {
        double first = json_number_value(json_array_get(json_array_get(keys, i), 0));
        key =
            first <= bar ? json_number_value(json_array_get(json_array_get(keys, i), 1)) + bar - first : key;
    }
    return (int)key;
}

/* Each new bar takes the random key of the old bar that it is, so generated patterns follow the music too. */
static void move_bar_keys(const remix *self, json_t *recipe) {
    const wb_grid *grid = &self->fresh.grid;
    json_t *keys = json_array();
    int last_bar = wb_grid_position(grid, wb_grid_beats(grid, self->fresh.analysis->track.duration)).bar;
    for (int bar = 1, expected = 1; bar <= last_bar; bar++, expected++) {
        double beats = wb_grid_bar_start(grid, bar) + 0.5;
        int key = NEW_BAR_KEYS + bar;
        WB_EACH (passage, &self->passages)
            if (beats - passage->shift >= passage->first && beats - passage->shift < passage->end)
                key = key_of(json_object_get(recipe, "bar_keys"),
                             wb_grid_position(&self->old.grid, beats - passage->shift).bar);
        if (key != expected)
            json_array_append_new(keys, wb_json_pack("[ii]", bar, expected = key));
    }
    json_object_del(recipe, "bar_keys");
    if (json_array_size(keys))
        json_object_set(recipe, "bar_keys", keys);
    json_decref(keys);
}

static void describe(const remix *self) {
    WB_EACH (passage, &self->passages) {
        int first = wb_grid_position(&self->old.grid, passage->first).bar,
            last = wb_grid_position(&self->old.grid, passage->end - 1).bar;
        int now = wb_grid_position(&self->fresh.grid, passage->first + passage->shift + 0.5).bar;
        WB_PUSH(self->notes, wb_format("Bars %d to %d are %s %d to %d.", first, last,
                                       now == first ? "still" : "now", now, now + last - first));
    }
}

json_t *wb_remix_recipe(const json_t *recipe, const wb_analysis *old, const wb_analysis *fresh,
                        wb_texts *notes, wb_error *error) {
    wb_arena arena = {0};
    remix self = {{old, wb_grid_of(old, &arena)}, {fresh, wb_grid_of(fresh, &arena)}, .notes = notes};
    wb_align_mixes(&self.old, &self.fresh, &self.passages);
    double shared = 0;
    WB_EACH (passage, &self.passages)
        shared +=
            wb_grid_seconds(&self.old.grid, passage->end) - wb_grid_seconds(&self.old.grid, passage->first);
    json_t *moved = NULL, *tier;
    if (self.passages.count && shared >= LEAST_SHARED * fmin(old->track.duration, fresh->track.duration)) {
        const char *key;
        frame track = {wb_track_origin(&self.old.grid), wb_track_origin(&self.fresh.grid)};
        moved = wb_must(json_deep_copy(recipe));
        self.unplaced = json_array();
        json_array_extend(self.unplaced, json_object_get(moved, "unplaced"));
        describe(&self);
        move_contents(&self, moved, &track);
        json_object_foreach (json_object_get(moved, "difficulties"), key, tier)
            move_contents(&self, tier, &track);
        move_bar_keys(&self, moved);
        if (json_array_size(self.unplaced))
            json_object_set(moved, "unplaced", self.unplaced);
        json_decref(self.unplaced);
    } else {
        wb_error_set(error, WB_ERROR_INPUT,
                     "the two mixes share too little music to be aligned; if their tempos were heard "
                     "differently, set \"tempo\" in the recipe");
    }
    free(self.passages.items);
    wb_arena_free(&arena);
    return moved;
}
