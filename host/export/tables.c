#include "host/export/tables.h"

#include "base/numbers.h"
#include "level/model.h"

/* A spreadsheet runs a cell that starts with one of these, quoted or not, unless an apostrophe leads. */
static void add_cell(wb_buffer *text, const char *cell, char after) {
    char first = cell[strspn(cell, " ")];
    wb_append(text, "\"'", first && strchr("=+-@\t\r\n", first) ? 2 : 1);
    for (; *cell; cell++)
        wb_append(text, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    wb_append_format(text, "\"%c", after);
}

static int compare_times(const void *a, const void *b) {
    const wb_spawn *first = a, *second = b;
    return first->time != second->time ? WB_COMPARE(first->time, second->time)
                                       : WB_COMPARE(first->index, second->index);
}

/* The byte order mark tells Excel that it is UTF-8. Bar and beat are apart, since "13:1" would become a time
 * of day. */
void wb_write_spawn_table(const wb_level *level, wb_buffer *text) {
    wb_spawn *spawns = WB_NEW(wb_spawn, level->spawn_count);
    memcpy(spawns, level->spawns, level->spawn_count * sizeof *spawns);
    wb_sort(spawns, level->spawn_count, sizeof *spawns, compare_times);
    wb_append_format(text, "\xef\xbb\xbfid,time,bar,beat,appear,leave,x,radius,strength,prototype,role,path,"
                           "parent,rule,source,properties\n");
    for (const wb_spawn *spawn = spawns; spawn < spawns + level->spawn_count; spawn++) {
        wb_position place = wb_grid_position(&level->grid, wb_round(wb_level_beats(level, spawn->time), 1e2));
        add_cell(text, spawn->id, ',');
        wb_append_format(text, "%.10g,", spawn->time);
        if (level->info.has_pulse)
            wb_append_format(text, "%d,%.6g,", place.bar, place.beat);
        else
            wb_append_format(text, ",,");
        wb_append_format(text, "%.10g,%.10g,%.10g,%.10g,%.10g,", spawn->appear, spawn->leave, spawn->x,
                         spawn->prototype->radius, spawn->strength);
        const char *cells[] = {spawn->prototype->name,
                               wb_role_names[spawn->prototype->role],
                               spawn->path ? spawn->path->name : "",
                               spawn->parent ? spawn->parent->id : "",
                               spawn->rule,
                               spawn->source,
                               spawn->properties};
        for (size_t i = 0; i < WB_COUNT(cells); i++)
            add_cell(text, cells[i], i + 1 < WB_COUNT(cells) ? ',' : '\n');
    }
    free(spawns);
}

void wb_write_labels(const wb_level *level, wb_buffer *text) {
    const wb_level_section *section;
    for (size_t i = 0; (section = wb_level_section_number(level, i)); i++) {
        char label[64];
        wb_clean_text(label, sizeof label, section->label, strlen(section->label));
        wb_append_format(text, "%.6f\t%.6f\tSection %s\n", section->start, section->end, label);
    }
    const wb_level_beat *beat;
    for (size_t i = 0; (beat = wb_level_beat_number(level, i)); i++)
        wb_append_format(text, "%.6f\t%.6f\t%d:%d\n", beat->time, beat->time, beat->bar, beat->beat);
}
