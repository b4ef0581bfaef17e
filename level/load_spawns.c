/* Reads what moves in a level: the spawns, with the ship, prototypes and paths, or with the lanes. */
#include "level/loader.h"
#include "level/notes.h"

enum { MOST_NAMED = 4096, HIGHEST_NOTE = 127 };

/* Positions are found by dividing by these, so they cannot be 0. The first is half a millisecond, so that one
 * millisecond passes whatever its rounding. */
#define SHORTEST_FLIGHT_SECONDS 5e-4
#define NEAREST_START 1e-3
#define SHALLOWEST_FIELD 0.1
#define SHORTEST_LEG_SECONDS 1e-3

/* What rounding may leave between numbers that should be equal. */
#define TOLERANCE 1e-6

typedef struct {
    wb_level *level;
    /* Jansson objects, from a name to its index. */
    json_t *prototype_indexes;
    json_t *path_indexes;
    json_t *spawn_indexes;
} spawn_loader;

static void add_name(json_t *indexes, const wb_json *place, const char *name, size_t index) {
    if (json_object_get(indexes, name)) {
        wb_json_fail(place, "\"%s\" is used twice", name);
        return;
    }
    int status = json_object_set_new_nocheck(indexes, name, json_integer((json_int_t)index));
    if (status != 0)
        wb_json_fail(place, "out of memory");
}

/* The index of what the member `key` names, or -1. */
static long find_name(const json_t *indexes, const wb_json *owner, const char *key) {
    wb_json json = wb_json_member(owner, key);
    if (!json.value)
        return -1;
    const char *name = wb_json_text(&json, NULL);
    json_t *index = json_object_get(indexes, name);
    if (index)
        return (long)json_integer_value(index);
    wb_json_fail(&json, "the level has nothing called \"%s\"", name);
    return -1;
}

static size_t count_named(const wb_json *table) {
    size_t count = wb_json_is_object(table) ? json_object_size(table->value) : 0;
    if (count > MOST_NAMED)
        wb_json_fail(table, "must have at most %d entries", MOST_NAMED);
    return count;
}

static wb_point read_point(const wb_json *json) {
    if (json_array_size(json->value) != 2)
        wb_json_fail(json, "must be a point, as [x, y]");
    wb_json x = wb_json_item(json, 0);
    wb_json y = wb_json_item(json, 1);
    wb_point point;
    point.x = wb_json_number(&x, NULL, -WB_FARTHEST, WB_FARTHEST);
    point.y = wb_json_number(&y, NULL, -WB_FARTHEST, WB_FARTHEST);
    return point;
}

static void read_ship(const wb_json *root, wb_ship *ship) {
    wb_json json = wb_json_member(root, "ship");
    ship->radius = wb_json_number_or(&json, "radius", WB_SMALLEST_RADIUS, WB_LARGEST_SHIP_RADIUS, 0);
    ship->max_speed = wb_json_number_or(&json, "max_speed", WB_SLOWEST_SHIP, WB_FASTEST_SHIP, 0);
    ship->acceleration =
        wb_json_number_or(&json, "acceleration", WB_SLOWEST_SHIP, WB_HARDEST_ACCELERATION, 0);
    if (ship->radius == 0 || ship->max_speed == 0 || ship->acceleration == 0)
        wb_json_fail(&json, "must give the radius, max_speed and acceleration");
}

typedef void entry_reader(wb_level *level, const wb_json *json, size_t index);

/* Reads a table's entries up to the first mistake, and notes each name's index. Returns how many it read. */
static size_t read_named(wb_level *level, const wb_json *table, json_t *indexes, entry_reader *read_entry) {
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (table->value, name, value) {
        if (table->reader->failed)
            break;
        wb_json json = wb_json_member(table, name);
        add_name(indexes, &json, name, count);
        read_entry(level, &json, count);
        count++;
    }
    return count;
}

static void read_prototype(wb_level *level, const wb_json *json, size_t index) {
    wb_prototype *prototype = &level->prototypes[index];
    prototype->name = wb_loader_keep(level, json, json->key);
    prototype->properties = wb_loader_properties(level, json);
    prototype->role = (wb_role)wb_json_choice(json, "role", wb_role_names);
    prototype->radius = wb_json_number(json, "radius", WB_SMALLEST_RADIUS, WB_LARGEST_RADIUS);
    prototype->score =
        (int)wb_json_whole_or(json, "score", 0, WB_HIGHEST_SCORE, wb_usual_score(prototype->role));
    prototype->health = (int)wb_json_whole_or(json, "health", 1, WB_MOST_HEALTH, 1);
}

static void read_prototypes(spawn_loader *loader, const wb_json *root) {
    wb_level *level = loader->level;
    wb_json table = wb_json_member(root, "prototypes");
    size_t count = count_named(&table);
    level->prototypes = wb_loader_take(level, &table, &count, sizeof(wb_prototype));
    level->prototype_count = read_named(level, &table, loader->prototype_indexes, read_prototype);
}

/* `previous` is NULL for a path's first leg. */
static void read_leg(wb_level *level, const wb_json *json, const wb_leg *previous, wb_leg *leg) {
    wb_json list = wb_json_member(json, "points");
    leg->seconds = wb_json_number(json, "seconds", SHORTEST_LEG_SECONDS, WB_LATEST);
    leg->ease = (wb_ease)wb_json_choice_or(json, "ease", wb_ease_names, WB_EASE_LINEAR);
    leg->ramp = wb_json_number_or(json, "ramp", -1, 1, 0);
    leg->accelerates = wb_json_member(json, "ramp").value != NULL;
    size_t count = wb_json_length(&list, WB_MOST_LEG_POINTS);
    if (count % 3 != 1)
        wb_json_fail(&list, WB_LEG_POINTS_RULE);
    wb_point *points = wb_loader_take(level, &list, &count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        points[i] = read_point(&item);
    }
    if (json->reader->failed)
        return;
    if (!wb_leg_set_points(leg, points, count, &level->arena))
        wb_json_fail(&list, "out of memory");
    else if (previous && wb_distance(points[0], wb_leg_end(previous)) > TOLERANCE)
        wb_json_fail(&list, "must start where the leg before it ends");
}

static void read_path(wb_level *level, const wb_json *json, size_t index) {
    wb_path *path = &level->paths[index];
    wb_json list = wb_json_member(json, "legs");
    path->name = wb_loader_keep(level, json, json->key);
    size_t count = wb_json_length(&list, WB_MOST_LEGS);
    if (!count)
        wb_json_fail(&list, "must have a leg");
    wb_leg *legs = wb_loader_take(level, &list, &count, sizeof *legs);
    for (size_t i = 0; i < count && !json->reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        read_leg(level, &item, i ? &legs[i - 1] : NULL, &legs[i]);
    }
    if (json->reader->failed)
        return;
    wb_path_set_legs(path, legs, count);
    path->anchor = wb_json_number(json, "anchor", SHORTEST_LEG_SECONDS, path->seconds + TOLERANCE);
}

static void read_paths(spawn_loader *loader, const wb_json *root) {
    wb_level *level = loader->level;
    wb_json table = wb_json_member(root, "paths");
    size_t count = count_named(&table);
    level->paths = wb_loader_take(level, &table, &count, sizeof(wb_path));
    level->path_count = read_named(level, &table, loader->path_indexes, read_path);
}

/* No game depends on a spawn's detail, so whatever is wrong in it is passed over. */
static void read_cause(wb_level *level, const wb_json *json, wb_spawn *spawn) {
    wb_json cause = wb_json_member(json, "cause");
    spawn->rule = wb_loader_keep(level, json, wb_json_text_or(&cause, "rule", ""));
    spawn->source = wb_loader_keep(level, json, wb_json_text_or(&cause, "source", ""));
    spawn->strength = wb_json_number_or(&cause, "strength", 0, 1, 0);

    const json_t *frequency = json_object_get(cause.value, "frequency");
    const json_t *note = json_object_get(cause.value, "note");
    bool has_note =
        json_is_integer(note) && json_integer_value(note) >= 0 && json_integer_value(note) <= HIGHEST_NOTE;
    level->spawn_details[spawn->index] = (wb_spawn_detail){
        .placed = json_is_true(json_object_get(json->value, "placed")),
        .formation = wb_loader_keep_if_text(level, &cause, "formation"),
        .frequency = json_is_number(frequency) ? json_number_value(frequency) : -1,
        .note = has_note ? (int)json_integer_value(note) : -1,
    };
}

static void read_flight(const spawn_loader *loader, const wb_json *json, wb_spawn *spawn) {
    const wb_level *level = loader->level;
    spawn->x = wb_json_number(json, "x", -WB_FARTHEST, WB_FARTHEST);
    spawn->mirror = wb_json_flag_or(json, "mirror", false);
    spawn->crosses = wb_json_flag_or(json, "crosses", true);
    wb_json from = wb_json_member(json, "from");
    spawn->from = from.value ? read_point(&from) : (wb_point){spawn->x, level->info.depth};
    if (spawn->from.y < NEAREST_START)
        wb_json_fail(&from, "must be in front of the ship");

    long prototype = find_name(loader->prototype_indexes, json, "prototype");
    long path = find_name(loader->path_indexes, json, "path");
    if (prototype < 0)
        wb_json_fail(json, "must name its \"prototype\"");
    if (json->reader->failed)
        return;
    spawn->prototype = &level->prototypes[prototype];
    spawn->path = path < 0 ? NULL : &level->paths[path];
    spawn->leave = wb_json_number_or(json, "leave", spawn->time, WB_LATEST, wb_spawn_natural_leave(spawn));
}

static void read_note(const wb_level *level, const wb_json *json, wb_spawn *note) {
    int lane = (int)wb_json_whole(json, "lane", 0, level->info.lanes - 1);
    if (json->reader->failed)
        return;
    wb_put_in_lane(level, lane, note);
    double end = note->time + note->duration;
    note->leave = wb_json_number_or(json, "leave", note->time, WB_LATEST, end + WB_NOTE_STAYS_SECONDS);
    if (note->leave < end - TOLERANCE)
        wb_json_fail(json, "must not leave before its hold ends");
}

static void read_spawn(spawn_loader *loader, const wb_json *json, size_t index) {
    wb_level *level = loader->level;
    wb_spawn *spawn = &level->spawns[index];
    spawn->index = index;
    spawn->id = wb_loader_keep(level, json, wb_json_text(json, "id"));
    add_name(loader->spawn_indexes, json, spawn->id, index);

    spawn->appear = wb_json_number(json, "appear", -WB_LATEST, WB_LATEST);
    spawn->time = wb_json_number(json, "time", -WB_LATEST, WB_LATEST);
    if (spawn->time - spawn->appear < SHORTEST_FLIGHT_SECONDS)
        wb_json_fail(json, "must appear before its time");
    if (index && spawn->appear < level->spawns[index - 1].appear)
        wb_json_fail(json, "is out of order; spawns are sorted by \"appear\"");

    spawn->duration = wb_json_number_or(json, "duration", 0, WB_LATEST, 0);
    spawn->properties = wb_loader_properties(level, json);
    read_cause(level, json, spawn);
    if (wb_level_is_for(level, WB_KEYS_GAME))
        read_note(level, json, spawn);
    else
        read_flight(loader, json, spawn);
}

static void read_spawns(spawn_loader *loader, const wb_json *root) {
    wb_level *level = loader->level;
    wb_json list = wb_json_member(root, "spawns");
    wb_json_require(&list);
    level->spawn_count = wb_json_length(&list, WB_MOST_SPAWNS);
    level->spawns = wb_loader_take(level, &list, &level->spawn_count, sizeof(wb_spawn));
    level->spawn_details = wb_loader_take(level, &list, &level->spawn_count, sizeof(wb_spawn_detail));
    for (size_t i = 0; i < level->spawn_count && !list.reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        read_spawn(loader, &item, i);
    }
}

/* A parent may come later in the list, so these wait until every id is known. */
static void read_parents(const spawn_loader *loader, const wb_json *root) {
    wb_level *level = loader->level;
    wb_json list = wb_json_member(root, "spawns");
    for (size_t i = 0; i < level->spawn_count && !list.reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        long parent = find_name(loader->spawn_indexes, &item, "parent");
        level->spawns[i].parent = parent < 0 ? NULL : &level->spawns[parent];
    }
}

static void read_field(spawn_loader *loader, const wb_json *root) {
    wb_level_info *info = &loader->level->info;
    info->depth = wb_json_number(root, "depth", SHALLOWEST_FIELD, WB_FARTHEST);
    read_ship(root, &info->ship);
    read_prototypes(loader, root);
    read_paths(loader, root);
}

static void read_lanes(wb_level *level, const wb_json *root) {
    int lanes = (int)wb_json_whole(root, "lanes", WB_FEWEST_LANES, WB_MOST_LANES);
    if (!root->reader->failed && !wb_lay_out_lanes(level, lanes))
        wb_json_fail(root, "out of memory");
}

static void refuse_spawns(const wb_json *root) {
    wb_json list = wb_json_member(root, "spawns");
    if (wb_json_length(&list, WB_MOST_SPAWNS))
        wb_json_fail(&list, "must be empty, since a level of events has only cues");
}

void wb_load_spawns(wb_level *level, const wb_json *root) {
    spawn_loader loader = {level, json_object(), json_object(), json_object()};
    if (wb_level_is_for(level, WB_SHIP_GAME)) {
        read_field(&loader, root);
        read_spawns(&loader, root);
        read_parents(&loader, root);
    } else if (wb_level_is_for(level, WB_KEYS_GAME)) {
        read_lanes(level, root);
        read_spawns(&loader, root);
    } else {
        refuse_spawns(root);
    }
    json_decref(loader.prototype_indexes);
    json_decref(loader.path_indexes);
    json_decref(loader.spawn_indexes);
}
