/* The events game, as the viewer sees it. There is nothing to play, so it only shows the cues. */
#include "viewer/games/events/rows.h"
#include "viewer/games/events/screens.h"
#include "viewer/games/events/status.h"
#include "viewer/games/list.h"

static void advance(wb_playthrough *game, double clock, const wb_controls *controls) {
    (void)controls;
    wb_playthrough_set_clock(game, clock);
}

static char *describe(const wb_playthrough *game) {
    return wb_format("%zu rows of cues", wb_cue_rows_of(game)->count);
}

const wb_viewer_game wb_events_viewer_game = {
    .name = WB_EVENTS_GAME,
    .open = wb_cue_rows_open,
    .close = wb_cue_rows_close,
    .advance = advance,
    .describe = describe,
    .draw_status = wb_draw_events_status,
    .draw_title = wb_draw_events_title,
    .draw_help = wb_draw_events_help,
    .draw_results = wb_draw_events_results,
};
