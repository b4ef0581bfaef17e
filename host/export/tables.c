#include "host/export/tables.h"

#include "base/numbers.h"
#include "level/model.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf" /* tells Excel that the file is UTF-8 */
#define BEAT_STEPS 1e2 /* beats are given to a hundredth, so that one just short of a bar line is on it */

/* A spreadsheet runs a cell that starts with one of these, quoted or not, unless an apostrophe leads. */
static bool looks_like_formula(const char *cell) {
    char first = cell[strspn(cell, " ")];
    return first != '\0' && strchr("=+-@\t\r\n", first) != NULL;
}

static void add_text_cell(wb_buffer *text, const char *cell, char separator) {
    wb_append(text, "\"", 1);
    if (looks_like_formula(cell))
        wb_append(text, "'", 1);
    for (size_t i = 0; cell[i]; i++) {
        if (cell[i] == '"')
            wb_append(text, "\"", 1);
        wb_append(text, &cell[i], 1);
    }
    wb_append_format(text, "\"%c", separator);
}

static void add_number_cell(wb_buffer *text, double number) {
    wb_append_format(text, "%.10g,", number);
}

/* Bar and beat have a cell each, since a spreadsheet would take "13:1" for a time of day. */
static void add_position_cells(wb_buffer *text, const wb_level *level, double time) {
    if (!level->info.has_pulse) {
        wb_append_format(text, ",,");
        return;
    }
    double beats = wb_round(wb_level_beats(level, time), BEAT_STEPS);
    wb_position position = wb_grid_position(&level->grid, beats);
    wb_append_format(text, "%d,%.6g,", position.bar, position.beat);
}

#define SHIP_COLUMNS "x,radius,strength,prototype,role,path,parent,"
static void add_ship_cells(wb_buffer *text, const wb_spawn *spawn) {
    add_number_cell(text, spawn->x);
    add_number_cell(text, spawn->prototype->radius);
    add_number_cell(text, spawn->strength);
    add_text_cell(text, spawn->prototype->name, ',');
    add_text_cell(text, wb_role_names[spawn->prototype->role], ',');
    add_text_cell(text, spawn->path ? spawn->path->name : "", ',');
    add_text_cell(text, spawn->parent ? spawn->parent->id : "", ',');
}

#define NOTE_COLUMNS "lane,duration,strength,pattern,"
static void add_note_cells(wb_buffer *text, const wb_level *level, const wb_spawn *note) {
    const char *pattern = level->spawn_details[note->index].formation;
    add_number_cell(text, note->lane);
    add_number_cell(text, note->duration);
    add_number_cell(text, note->strength);
    add_text_cell(text, pattern ? pattern : "", ',');
}

static void add_spawn_row(wb_buffer *text, const wb_level *level, const wb_spawn *spawn) {
    add_text_cell(text, spawn->id, ',');
    add_number_cell(text, spawn->time);
    add_position_cells(text, level, spawn->time);
    add_number_cell(text, spawn->appear);
    add_number_cell(text, spawn->leave);
    if (wb_level_is_for(level, WB_KEYS_GAME))
        add_note_cells(text, level, spawn);
    else
        add_ship_cells(text, spawn);
    add_text_cell(text, spawn->rule, ',');
    add_text_cell(text, spawn->source, ',');
    add_text_cell(text, spawn->properties, '\n');
}

static int compare_spawn_times(const void *a, const void *b) {
    const wb_spawn *first = a;
    const wb_spawn *second = b;
    if (first->time != second->time)
        return WB_COMPARE(first->time, second->time);
    return WB_COMPARE(first->index, second->index);
}

static void write_spawn_table(const wb_level *level, wb_buffer *text) {
    wb_spawn *spawns = WB_NEW(wb_spawn, level->spawn_count);
    for (size_t i = 0; i < level->spawn_count; i++)
        spawns[i] = level->spawns[i];
    wb_sort(spawns, level->spawn_count, sizeof *spawns, compare_spawn_times);
    wb_append_format(text, "id,time,bar,beat,appear,leave,%srule,source,properties\n",
                     wb_level_is_for(level, WB_KEYS_GAME) ? NOTE_COLUMNS : SHIP_COLUMNS);
    for (size_t i = 0; i < level->spawn_count; i++)
        add_spawn_row(text, level, &spawns[i]);
    free(spawns);
}

static void write_cue_table(const wb_level *level, wb_buffer *text) {
    wb_append_text(text, "name,time,bar,beat,duration,properties\n");
    for (size_t i = 0; i < level->cue_count; i++) {
        const wb_cue *cue = &level->cues[i];
        add_text_cell(text, cue->name, ',');
        add_number_cell(text, cue->time);
        add_position_cells(text, level, cue->time);
        add_number_cell(text, cue->duration);
        add_text_cell(text, cue->properties, '\n');
    }
}

void wb_write_table(const wb_level *level, wb_buffer *text) {
    wb_append_text(text, BYTE_ORDER_MARK);
    if (wb_level_is_for(level, WB_EVENTS_GAME))
        write_cue_table(level, text);
    else
        write_spawn_table(level, text);
}

void wb_name_section(const wb_level_section *section, char name[WB_SECTION_NAME_SIZE]) {
    char *whole =
        section->role ? wb_format("%s (%s)", section->label, section->role) : wb_copy_text(section->label);
    wb_clean_text(name, WB_SECTION_NAME_SIZE, whole, strlen(whole));
    wb_free(whole);
}

/* A tab or a line break in a name would end its label. */
static void add_cue_labels(const wb_level *level, wb_buffer *text) {
    for (size_t i = 0; i < level->cue_count; i++) {
        const wb_cue *cue = &level->cues[i];
        char *name = wb_clean_copy(cue->name);
        wb_append_format(text, "%.6f\t%.6f\tCue %s\n", cue->time, cue->time + cue->duration, name);
        free(name);
    }
}

void wb_write_labels(const wb_level *level, wb_buffer *text) {
    for (size_t i = 0; wb_level_section_number(level, i); i++) {
        const wb_level_section *section = wb_level_section_number(level, i);
        char name[WB_SECTION_NAME_SIZE];
        wb_name_section(section, name);
        wb_append_format(text, "%.6f\t%.6f\tSection %s\n", section->start, section->end, name);
    }
    for (size_t i = 0; wb_level_beat_number(level, i); i++) {
        const wb_level_beat *beat = wb_level_beat_number(level, i);
        wb_append_format(text, "%.6f\t%.6f\t%d:%d\n", beat->time, beat->time, beat->bar, beat->beat);
    }
    if (wb_level_is_for(level, WB_EVENTS_GAME))
        add_cue_labels(level, text);
}
