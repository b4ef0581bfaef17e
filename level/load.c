/* A level's JSON becomes its model. The file may be hostile, so every count and number is bounded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "level/model.h"

enum { MOST_NAMED = 4096, MOST_POINTS = 2000000 };

const char *const wb_role_names[] = {"pickup", "hazard", "enemy", "decor", NULL};
const char *const wb_difficulty_names[] = {"easy", "normal", "hard", "expert", NULL};
const char *const wb_hit_names[] = {"kick", "snare", "hat", NULL};

typedef struct {
    wb_level *level;
    json_t *numbers[3]; /* from a name to its index */
    wb_prototype *prototypes;
    wb_path *paths;
} loader;

enum { PROTOTYPES, PATHS, SPAWNS };

/* Room for `*count` items, which becomes 0 if there is no memory. */
static void *take(loader *self, const wb_json *place, size_t *count, size_t size) {
    void *items = wb_arena_take(&self->level->arena, *count, size);
    if (!items) {
        wb_json_fail(place, "out of memory");
        *count = 0;
    }
    return items;
}

static const char *keep(loader *self, const wb_json *place, const char *text) {
    const char *copy = *text ? wb_arena_text(&self->level->arena, text) : "";
    if (!copy)
        wb_json_fail(place, "out of memory");
    return copy ? copy : "";
}

static const char *read_properties(loader *self, const wb_json *owner) {
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(15);
    wb_json json = wb_json_member(owner, "properties");
    if (!wb_json_is_object(&json))
        return "{}";
    size_t size = json_dumpb(json.value, NULL, 0, flags) + 1;
    char *text = take(self, &json, &size, 1);
    if (text)
        json_dumpb(json.value, text, size - 1, flags);
    return text ? text : "{}";
}

static void add_name(loader *self, int kind, const wb_json *place, const char *name, size_t index) {
    if (json_object_get(self->numbers[kind], name))
        wb_json_fail(place, "\"%s\" is used twice", name);
    else if (json_object_set_new_nocheck(self->numbers[kind], name, json_integer((json_int_t)index)))
        wb_json_fail(place, "out of memory");
}

/* The index of what the member `key` names, or -1. */
static long find_name(loader *self, int kind, const wb_json *owner, const char *key) {
    wb_json json = wb_json_member(owner, key);
    if (!json.value)
        return -1;
    const char *name = wb_json_text(&json, NULL);
    json_t *number = json_object_get(self->numbers[kind], name);
    if (!number)
        wb_json_fail(&json, "the level has nothing called \"%s\"", name);
    return number ? (long)json_integer_value(number) : -1;
}

void wb_read_ship(const wb_json *json, wb_ship *ship) {
    ship->radius = wb_json_number_or(json, "radius", 1e-3, 0.5, ship->radius);
    ship->max_speed = wb_json_number_or(json, "max_speed", 0.01, 100, ship->max_speed);
    ship->acceleration = wb_json_number_or(json, "acceleration", 0.01, 1e4, ship->acceleration);
    if (!(ship->radius > 0 && ship->max_speed > 0 && ship->acceleration > 0))
        wb_json_fail(json, "must give the radius, max_speed and acceleration");
}

void wb_read_prototype(const wb_json *json, wb_prototype *prototype) {
    prototype->role = (wb_role)wb_json_choice(json, "role", wb_role_names);
    prototype->radius = wb_json_number(json, "radius", 1e-3, 2);
    bool scores = prototype->role == WB_ROLE_PICKUP || prototype->role == WB_ROLE_ENEMY;
    prototype->score = (int)wb_json_whole_or(json, "score", 0, 1e6, scores ? 100 : 0);
    prototype->health = (int)wb_json_whole_or(json, "health", 1, 1e4, 1);
}

static void read_named(loader *self, const wb_json *root, const char *key, int kind) {
    wb_json json = wb_json_member(root, key);
    size_t count = wb_json_is_object(&json) ? json_object_size(json.value) : 0, index = 0;
    if (count > MOST_NAMED)
        wb_json_fail(&json, "must have at most %d entries", MOST_NAMED);
    if (kind == PROTOTYPES)
        self->prototypes = take(self, &json, &count, sizeof(wb_prototype));
    else
        self->paths = take(self, &json, &count, sizeof(wb_path));
    for (void *at = json_object_iter(json.value); at && index < count && !json.reader->failed;
         at = json_object_iter_next(json.value, at), index++) {
        wb_json item = wb_json_member(&json, json_object_iter_key(at));
        const char *name = keep(self, &item, item.key);
        add_name(self, kind, &item, name, index);
        if (kind == PROTOTYPES) {
            self->prototypes[index] =
                (wb_prototype){.name = name, .properties = read_properties(self, &item)};
            wb_read_prototype(&item, &self->prototypes[index]);
        } else {
            self->paths[index].name = name;
            wb_read_path(&item, &self->level->arena, &self->paths[index]);
        }
    }
}

static void read_spawn(loader *self, const wb_json *json, wb_spawn *spawn) {
    wb_json cause = wb_json_member(json, "cause"), from = wb_json_member(json, "from");
    spawn->id = keep(self, json, wb_json_text(json, "id"));
    add_name(self, SPAWNS, json, spawn->id, spawn->index);
    spawn->appear = wb_json_number(json, "appear", -WB_LATEST, WB_LATEST);
    spawn->time = wb_json_number(json, "time", -WB_LATEST, WB_LATEST);
    if (spawn->time - spawn->appear < 5e-4)
        wb_json_fail(json, "must appear before its time");
    if (spawn->index && spawn->appear < spawn[-1].appear)
        wb_json_fail(json, "is out of order; spawns are sorted by \"appear\"");
    spawn->x = wb_json_number(json, "x", -WB_FARTHEST, WB_FARTHEST);
    spawn->duration = wb_json_number_or(json, "duration", 0, WB_LATEST, 0);
    spawn->mirror = wb_json_flag_or(json, "mirror", false);
    spawn->crosses = wb_json_flag_or(json, "crosses", true);
    spawn->from = from.value ? wb_read_point(&from) : (wb_point){spawn->x, self->level->info.depth};
    if (spawn->from.y < 1e-3)
        wb_json_fail(&from, "must be in front of the ship");
    spawn->properties = read_properties(self, json);
    spawn->rule = keep(self, json, wb_json_text_or(&cause, "rule", ""));
    spawn->source = keep(self, json, wb_json_text_or(&cause, "source", ""));
    spawn->strength = wb_json_number_or(&cause, "strength", 0, 1, 0);
    long prototype = find_name(self, PROTOTYPES, json, "prototype"),
         path = find_name(self, PATHS, json, "path");
    if (prototype < 0)
        wb_json_fail(json, "must name its \"prototype\"");
    if (json->reader->failed)
        return;
    spawn->prototype = &self->prototypes[prototype];
    spawn->path = path < 0 ? NULL : &self->paths[path];
    spawn->leave = wb_json_number_or(json, "leave", spawn->time, WB_LATEST, wb_spawn_natural_leave(spawn));
}

static void read_spawns(loader *self, const wb_json *root) {
    wb_level *level = self->level;
    wb_json list = wb_json_member(root, "spawns");
    wb_json_require(&list);
    level->spawn_count = wb_json_length(&list, WB_MOST_SPAWNS);
    level->spawns = take(self, &list, &level->spawn_count, sizeof *level->spawns);
    for (size_t i = 0; i < level->spawn_count && !list.reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        level->spawns[i].index = i;
        read_spawn(self, &item, &level->spawns[i]);
    }
    for (size_t i = 0; i < level->spawn_count && !list.reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        long parent = find_name(self, SPAWNS, &item, "parent");
        level->spawns[i].parent = parent < 0 ? NULL : &level->spawns[parent];
    }
}

/* The rest are lists of records in order of time. A reader fills a record and returns its time. */
typedef double record_reader(loader *self, const wb_json *json, void *record);

static void *read_records(loader *self, const wb_json *list, size_t size, size_t *count, double least_gap,
                          record_reader *read) {
    *count = wb_json_length(list, MOST_POINTS);
    char *records = take(self, list, count, size);
    double before = -INFINITY;
    for (size_t i = 0; i < *count && !list->reader->failed; i++) {
        wb_json item = wb_json_item(list, i);
        double time = read(self, &item, records + i * size);
        if (time - before < least_gap)
            wb_json_fail(&item, "must be later than the one before it");
        before = time;
    }
    return records;
}

static double read_time(const wb_json *json, const char *key) {
    return wb_json_number(json, key, -WB_LATEST, WB_LATEST);
}

static double read_waypoint(loader *self, const wb_json *json, void *record) {
    (void)self;
    wb_json time = wb_json_item(json, 0), x = wb_json_item(json, 1);
    wb_waypoint *point = record;
    point->time = read_time(&time, NULL);
    point->x = wb_json_number(&x, NULL, -WB_FARTHEST, WB_FARTHEST);
    return point->time;
}

static double read_beat(loader *self, const wb_json *json, void *record) {
    (void)self;
    wb_level_beat *beat = record;
    beat->bar = (int)wb_json_whole(json, "bar", json->index ? beat[-1].bar : 0, MOST_POINTS);
    beat->beat = (int)wb_json_whole(json, "beat", 1, MOST_POINTS);
    return beat->time = read_time(json, "time");
}

static double read_cue(loader *self, const wb_json *json, void *record) {
    wb_cue *cue = record;
    cue->name = keep(self, json, wb_json_text(json, "name"));
    cue->duration = wb_json_number_or(json, "duration", 0, WB_LATEST, 0);
    cue->properties = read_properties(self, json);
    return cue->time = read_time(json, "time");
}

static double read_section(loader *self, const wb_json *json, void *record) {
    wb_level_section *section = record;
    section->label = keep(self, json, wb_json_text(json, "label"));
    section->intensity = wb_json_number(json, "intensity", 0, 1);
    section->end = read_time(json, "end");
    return section->start = read_time(json, "start");
}

static double read_region(loader *self, const wb_json *json, void *record) {
    wb_level_region *region = record;
    region->name = keep(self, json, wb_json_text(json, "name"));
    region->end = read_time(json, "end");
    return region->start = read_time(json, "start");
}

static double read_warning(loader *self, const wb_json *json, void *record) {
    wb_level_warning *warning = record;
    warning->message = keep(self, json, wb_json_text(json, "message"));
    warning->time = wb_json_number_or(json, "time", 0, WB_LATEST, -1);
    return 0;
}

static double read_hit(loader *self, const wb_json *json, void *record) {
    (void)self;
    return *(double *)record = read_time(json, NULL);
}

static double read_share(loader *self, const wb_json *json, void *record) {
    (void)self;
    *(double *)record = wb_json_number(json, NULL, 0, 1);
    return 0;
}

static void read_music(loader *self, const wb_json *root) {
    static const char *const bands[] = {"low", "mid", "high", "values"};
    wb_level *level = self->level;
    wb_json tempo = wb_json_member(root, "tempo"), drums = wb_json_member(root, "drums");
    wb_json list = wb_json_member(root, "beats");
    level->info.bpm = wb_json_number_or(&tempo, "bpm", 0, 1e4, 0);
    level->grid.meter = (int)wb_json_whole_or(&tempo, "meter", 1, 64, 4);
    level->grid.beats = read_records(self, &list, sizeof(wb_level_beat), &level->grid.count, 1e-5, read_beat);
    list = wb_json_member(root, "sections");
    level->sections =
        read_records(self, &list, sizeof *level->sections, &level->section_count, 0, read_section);
    for (int drum = 0; drum < WB_HIT_KINDS; drum++) {
        list = wb_json_member(&drums, wb_hit_names[drum]);
        level->hits[drum].values =
            read_records(self, &list, sizeof(double), &level->hits[drum].count, 0, read_hit);
    }
    for (int kind = 0; kind < WB_ENVELOPE_KINDS; kind++) {
        wb_json curve = wb_json_member(root, kind == WB_ENVELOPE_INTENSITY ? "intensity" : "envelopes");
        wb_series *series = &level->envelopes[kind];
        list = wb_json_member(&curve, bands[kind]);
        series->rate = curve.value ? wb_json_number(&curve, "rate", 1e-3, 1e4) : 1;
        series->values = read_records(self, &list, sizeof(double), &series->count, 0, read_share);
    }
}

static void read_level(loader *self, const wb_json *root) {
    wb_level *level = self->level;
    wb_level_info *info = &level->info;
    wb_json track = wb_json_member(root, "track"), ship = wb_json_member(root, "ship");
    info->track_id = keep(self, root, wb_json_text_or(&track, "id", ""));
    info->title = keep(self, root, wb_json_text_or(&track, "title", ""));
    info->duration = wb_json_number(&track, "duration", 0, WB_LATEST);
    info->difficulty = keep(self, root, wb_json_text_or(root, "difficulty", "normal"));
    info->seed = wb_json_whole_or(root, "seed", 0, 0x1p53, 1);
    info->depth = wb_json_number(root, "depth", 0.1, WB_FARTHEST);
    wb_read_ship(&ship, &info->ship);
    read_named(self, root, "prototypes", PROTOTYPES);
    read_named(self, root, "paths", PATHS);
    read_spawns(self, root);
    wb_json list = wb_json_member(root, "route");
    wb_json_require(&list);
    level->route.points =
        read_records(self, &list, sizeof(wb_waypoint), &level->route.count, 1e-6, read_waypoint);
    list = wb_json_member(root, "cues");
    level->cues = read_records(self, &list, sizeof *level->cues, &level->cue_count, 0, read_cue);
    list = wb_json_member(root, "regions");
    level->regions = read_records(self, &list, sizeof *level->regions, &level->region_count, 0, read_region);
    list = wb_json_member(root, "warnings");
    level->warnings =
        read_records(self, &list, sizeof *level->warnings, &level->warning_count, 0, read_warning);
    read_music(self, root);
    info->has_pulse = wb_grid_has_pulse(&level->grid), info->meter = level->grid.meter;
    info->spawn_count = level->spawn_count, info->cue_count = level->cue_count;
}

wb_level *wb_level_from_json(json_t *json, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    loader self = {.level = calloc(1, sizeof(wb_level)),
                   .numbers = {json_object(), json_object(), json_object()}};
    if (!self.level)
        wb_json_fail(&root, "out of memory");
    else if (wb_json_check_format(&root, WB_LEVEL_FORMAT, WB_LEVEL_VERSION))
        read_level(&self, &root);
    for (int kind = PROTOTYPES; kind <= SPAWNS; kind++)
        json_decref(self.numbers[kind]);
    if (!reader.failed)
        return self.level;
    wb_level_free(self.level);
    return NULL;
}

wb_level *wb_level_load(const char *json, size_t length, char *message, size_t message_size) {
    wb_error error;
    json_t *parsed = wb_json_parse(json, length, &error);
    wb_level *level = parsed ? wb_level_from_json(parsed, &error) : NULL;
    json_decref(parsed);
    if (!level && message)
        snprintf(message, message_size, "%s", error.message);
    return level;
}

void wb_level_free(wb_level *level) {
    if (level)
        wb_arena_free(&level->arena);
    free(level);
}
