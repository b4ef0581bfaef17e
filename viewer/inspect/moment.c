#include "viewer/inspect/moment.h"

#include "base/json_write.h"
#include "level/model.h"
#include "viewer/content/laps.h"
#include "viewer/simulation/sections.h"

enum { MOST_LISTED_SPAWNS = 100 }; /* more than anyone reads while they fly by */

json_t *wb_clock_json(const wb_music_source *music, const wb_level *level, double clock) {
    double time = level ? wb_time_in_lap(level, clock) : clock;
    wb_music_section section = music->section_at(music, clock);
    json_t *json = wb_json_pack("{sf ss ss?}", "time", time, "section", section.label, "role", section.role);
    if (!level)
        return json;
    const wb_level_info *info = wb_level_about(level);
    json_object_set_new(json, "title", json_string(info->title));
    json_object_set_new(json, "duration", json_real(info->duration));
    if (info->has_pulse) {
        wb_position position = wb_level_position(level, time);
        json_object_set_new(json, "bar", json_integer(position.bar));
        json_object_set_new(json, "beat", json_real(position.beat));
        json_object_set_new(json, "meter", json_integer(info->meter));
    }
    return json;
}

json_t *wb_signals_json(const wb_music_source *music, double clock) {
    wb_signals signals = {0};
    music->read_signals(music, clock, &signals);
    float values[WB_SIGNAL_COUNT];
    memcpy(values, &signals, sizeof values);
    json_t *json = wb_must(json_object());
    for (int i = 0; i < WB_SIGNAL_COUNT; i++)
        json_object_set_new(json, wb_signal_names[i], json_real(values[i]));
    return json;
}

static json_t *spawn_json(const wb_spawn *spawn, double time) {
    return wb_json_pack("{ss ss ss sf sf}", "id", spawn->id, "prototype", spawn->prototype->name, "role",
                        wb_role_names[spawn->prototype->role], "x", wb_spawn_position(spawn, time).x, "due",
                        spawn->time - time);
}

json_t *wb_spawns_json(const wb_level *level, double clock) {
    json_t *listed = wb_must(json_array());
    int count = 0;
    wb_cursor cursor = wb_cursor_at(level, clock);
    wb_due due;
    while (wb_cursor_next(&cursor, clock, &due)) {
        if (!due.spawn)
            continue;
        if (count < MOST_LISTED_SPAWNS)
            json_array_append_new(listed, spawn_json(due.spawn, clock - wb_cursor_lap_start(&cursor, &due)));
        count++;
    }
    return wb_json_pack("{si so}", "count", count, "first", listed);
}

json_t *wb_section_entry_json(const wb_look *look, const wb_music_source *music, double clock) {
    wb_music_section section = music->section_at(music, clock);
    int variant = wb_variant_for(look, &section);
    if (variant < 0)
        return wb_must(json_object());
    const json_t *entries = json_object_get(look->flat_json, "sections");
    return wb_must(json_deep_copy(json_array_get(entries, (size_t)variant)));
}
