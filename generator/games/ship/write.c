#include "generator/games/ship/write.h"

#include "generator/games/ship/paths.h"
#include "generator/games/spawn_json.h"

static void write_ship(const wb_ship *ship, wb_json_writer *writer) {
    wb_json_open_object(writer, "ship");
    wb_json_put_number(writer, "radius", ship->radius);
    wb_json_put_number(writer, "max_speed", ship->max_speed);
    wb_json_put_number(writer, "acceleration", ship->acceleration);
    wb_json_close_object(writer);
}

static void write_prototype(const wb_prototype *prototype, wb_json_writer *writer) {
    wb_json_open_object(writer, prototype->name);
    wb_json_put_text(writer, "role", wb_role_names[prototype->role]);
    wb_json_put_number(writer, "radius", prototype->radius);
    wb_json_put_whole(writer, "score", prototype->score);
    wb_json_put_whole(writer, "health", prototype->health);
    wb_write_properties(prototype->properties, writer);
    wb_json_close_object(writer);
}

static void write_leg(const wb_leg *leg, wb_json_writer *writer) {
    wb_json_open_object(writer, NULL);
    wb_json_put_number(writer, "seconds", leg->seconds);
    wb_json_open_array(writer, "points");
    for (size_t i = 0; i < leg->point_count; i++)
        wb_json_put_pair(writer, NULL, leg->points[i].x, leg->points[i].y);
    wb_json_close_array(writer);
    if (leg->ease != WB_EASE_LINEAR)
        wb_json_put_text(writer, "ease", wb_ease_names[leg->ease]);
    if (leg->accelerates)
        wb_json_put_number(writer, "ramp", leg->ramp);
    wb_json_close_object(writer);
}

static void write_path(const wb_path *path, wb_json_writer *writer) {
    wb_json_open_object(writer, path->name);
    wb_json_put_number(writer, "anchor", path->anchor);
    wb_json_open_array(writer, "legs");
    for (size_t i = 0; i < path->count; i++)
        write_leg(&path->legs[i], writer);
    wb_json_close_array(writer);
    wb_json_close_object(writer);
}

/* These are worded alike in a level and in a recipe. */
static void write_start_and_duration(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer) {
    bool comes_straight_down = spawn->from.x == spawn->x && spawn->from.y == level->info.depth;
    if (!spawn->path && !comes_straight_down)
        wb_json_put_pair(writer, "from", spawn->from.x, spawn->from.y);
    if (spawn->parent)
        wb_json_put_text(writer, "parent", spawn->parent->id);
    if (spawn->duration > 0)
        wb_json_put_number(writer, "duration", spawn->duration);
}

static void write_spawn(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer) {
    wb_json_open_object(writer, NULL);
    wb_json_put_text(writer, "id", spawn->id);
    wb_json_put_number(writer, "time", spawn->time);
    wb_json_put_number(writer, "appear", spawn->appear);
    wb_json_put_number(writer, "leave", spawn->leave);
    wb_json_put_number(writer, "x", spawn->x);
    wb_json_put_text(writer, "prototype", spawn->prototype->name);
    if (spawn->path)
        wb_json_put_text(writer, "path", spawn->path->name);
    if (spawn->mirror)
        wb_json_put_flag(writer, "mirror", true);
    if (!spawn->crosses)
        wb_json_put_flag(writer, "crosses", false);
    write_start_and_duration(level, spawn, writer);
    if (level->spawn_details[spawn->index].placed)
        wb_json_put_flag(writer, "placed", true);
    wb_write_properties(spawn->properties, writer);
    wb_write_cause(level, spawn, writer);
    wb_json_close_object(writer);
}

void wb_write_ship_spawns(const wb_level *level, wb_json_writer *writer) {
    wb_json_put_number(writer, "depth", level->info.depth);
    write_ship(&level->info.ship, writer);

    wb_json_open_object(writer, "prototypes");
    for (size_t i = 0; i < level->prototype_count; i++)
        write_prototype(&level->prototypes[i], writer);
    wb_json_close_object(writer);

    wb_json_open_object(writer, "paths");
    for (size_t i = 0; i < level->path_count; i++)
        write_path(&level->paths[i], writer);
    wb_json_close_object(writer);

    wb_json_open_array(writer, "spawns");
    for (size_t i = 0; i < level->spawn_count; i++)
        write_spawn(level, &level->spawns[i], writer);
    wb_json_close_array(writer);
}

void wb_write_route(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "route");
    for (size_t i = 0; i < level->route.count; i++)
        wb_json_put_pair(writer, NULL, level->route.points[i].time, level->route.points[i].x);
    wb_json_close_array(writer);
}

/* A path that the generator made is written as what it was made from. */
static void write_recipe_path(const wb_spawn *spawn, wb_json_writer *writer) {
    double heading;
    if (wb_is_ray(spawn->path, &heading)) {
        wb_point start = wb_spawn_position(spawn, spawn->appear);
        wb_json_put_number(writer, "heading", heading);
        wb_json_put_pair(writer, "from", wb_round_spawn(start.x), wb_round_spawn(start.y));
    } else if (spawn->path) {
        char *name = wb_format("%.*s", (int)strcspn(spawn->path->name, "#"), spawn->path->name);
        wb_json_put_text(writer, "path", name);
        wb_free(name);
    }
    if (spawn->mirror)
        wb_json_put_flag(writer, "mirror", true);
}

void wb_write_as_placed_spawn(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer) {
    wb_json_put_text(writer, "spawn", spawn->prototype->name);
    wb_json_put_number(writer, "x", spawn->x);
    wb_json_put_number(writer, "warning", wb_round_spawn(spawn->time - spawn->appear));
    wb_json_put_text(writer, "id", spawn->id);
    write_recipe_path(spawn, writer);
    write_start_and_duration(level, spawn, writer);
    wb_write_properties(spawn->properties, writer);
    wb_write_cause(level, spawn, writer);
}
