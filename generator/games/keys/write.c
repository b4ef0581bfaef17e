#include "generator/games/keys/write.h"

#include "generator/games/spawn_json.h"
#include "level/notes.h"

/* Whatever its warning, a note appears before its time. */
#define SHORTEST_FALL_SECONDS 0.01

typedef struct {
    double appear;
    const wb_planned_note *note;
} appearance;

static int compare_appearances(const void *a, const void *b) {
    const appearance *first = a;
    const appearance *second = b;
    if (first->appear != second->appear)
        return WB_COMPARE(first->appear, second->appear);
    if (first->note->time != second->note->time)
        return WB_COMPARE(first->note->time, second->note->time);
    if (first->note->lane != second->note->lane)
        return WB_COMPARE(first->note->lane, second->note->lane);
    return WB_COMPARE(first->note, second->note);
}

/* In a loop it may enter before the seam. */
static appearance appearance_of(const wb_plan *common, const wb_planned_note *note) {
    double earliest = common->loop_seconds > 0 ? -WB_LATEST : 0;
    double appear = fmax(note->time - fmax(note->warning, SHORTEST_FALL_SECONDS), earliest);
    return (appearance){wb_round_spawn(appear), note};
}

static void fill_spawn(wb_plan *common, appearance entry, size_t index) {
    const wb_planned_note *note = entry.note;
    wb_level *level = common->level;
    wb_curve_input input = wb_curve_input_at(common, note->scope, note->time);
    level->spawns[index] = (wb_spawn){
        .id = note->id,
        .index = index,
        .appear = entry.appear,
        .time = note->time,
        .leave = wb_round_spawn(note->time + note->duration + WB_NOTE_STAYS_SECONDS),
        .duration = note->duration,
        .properties = wb_properties_text(&(wb_properties){0}, input, note->properties, input, &level->arena),
        .rule = wb_plan_keep(common, note->cause.rule),
        .source = wb_plan_keep(common, note->cause.source),
        .strength = note->cause.strength,
    };
    wb_put_in_lane(level, note->lane, &level->spawns[index]);
    level->spawn_details[index] = (wb_spawn_detail){
        .placed = note->origin == WB_NOTE_PLACED || note->origin == WB_NOTE_LOCKED,
        .locked = note->origin == WB_NOTE_LOCKED,
        .formation = wb_plan_keep(common, note->cause.formation),
        .frequency = note->cause.frequency,
        .note = note->cause.note,
    };
}

void wb_fill_keys_level(const wb_keys_plan *plan) {
    wb_level *level = plan->common->level;
    size_t count = plan->notes.count;
    appearance *order = WB_NEW(appearance, count);
    for (size_t i = 0; i < count; i++)
        order[i] = appearance_of(plan->common, &plan->notes.items[i]);
    wb_sort(order, count, sizeof *order, compare_appearances);
    level->spawn_count = count;
    level->spawns = WB_TAKE(&level->arena, wb_spawn, count);
    level->spawn_details = WB_TAKE(&level->arena, wb_spawn_detail, count);
    for (size_t i = 0; i < count; i++)
        fill_spawn(plan->common, order[i], i);
    wb_free(order);
}

static void write_lane_and_duration(const wb_spawn *note, wb_json_writer *writer) {
    wb_json_put_whole(writer, "lane", note->lane);
    if (note->duration > 0)
        wb_json_put_number(writer, "duration", note->duration);
}

static void write_note(const wb_level *level, const wb_spawn *note, wb_json_writer *writer) {
    wb_json_open_object(writer, NULL);
    wb_json_put_text(writer, "id", note->id);
    wb_json_put_number(writer, "time", note->time);
    wb_json_put_number(writer, "appear", note->appear);
    wb_json_put_number(writer, "leave", note->leave);
    write_lane_and_duration(note, writer);
    if (level->spawn_details[note->index].placed)
        wb_json_put_flag(writer, "placed", true);
    wb_write_properties(note->properties, writer);
    wb_write_cause(level, note, writer);
    wb_json_close_object(writer);
}

void wb_write_notes(const wb_level *level, wb_json_writer *writer) {
    wb_json_put_whole(writer, "lanes", level->info.lanes);
    wb_json_open_array(writer, "spawns");
    for (size_t i = 0; i < level->spawn_count; i++)
        write_note(level, &level->spawns[i], writer);
    wb_json_close_array(writer);
}

void wb_write_as_placed_note(const wb_level *level, const wb_spawn *note, wb_json_writer *writer) {
    write_lane_and_duration(note, writer);
    wb_json_put_number(writer, "warning", wb_round_spawn(note->time - note->appear));
    wb_json_put_text(writer, "id", note->id);
    wb_write_properties(note->properties, writer);
    wb_write_cause(level, note, writer);
}
