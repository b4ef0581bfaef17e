#include "viewer/games/events/rows.h"

static wb_cue_row *row_for(wb_cue_rows *rows, const char *name) {
    WB_EACH (row, rows)
        if (strcmp(row->name, name) == 0)
            return row;
    if (rows->count == WB_MOST_CUE_ROWS) {
        WB_LAST(rows)->name = "all others";
    } else {
        rows->count++;
        WB_LAST(rows)->name = name;
    }
    return WB_LAST(rows);
}

void *wb_cue_rows_open(const wb_playthrough *game) {
    const wb_level *level = game->content->level;
    wb_cue_rows *rows = WB_NEW(wb_cue_rows, 1);
    for (size_t i = 0; wb_level_cue(level, i); i++) {
        const wb_cue *cue = wb_level_cue(level, i);
        wb_cue_row *row = row_for(rows, cue->name);
        WB_PUSH(&row->cues, *cue);
        row->longest_seconds = fmax(row->longest_seconds, cue->duration);
    }
    return rows;
}

void wb_cue_rows_close(void *state) {
    wb_cue_rows *rows = state;
    WB_EACH (row, rows)
        WB_CLEAR(&row->cues);
    free(rows);
}
