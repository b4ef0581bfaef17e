#include "viewer/games/events/status.h"

#include "base/numbers.h"
#include "viewer/content/laps.h"
#include "viewer/games/events/rows.h"
#include "viewer/hud/status.h"

/* A row spans this long on each side of the present. */
#define SECONDS_BEFORE 0.75
#define SECONDS_AFTER 3.25
#define LIT_SECONDS 0.25 /* a cue's light takes this long to die away after its end */

#define ROW_HEIGHT 54.0
#define LABEL_SHARE 0.3 /* of a row */
#define MARK_SIZE 16.0

enum { MOST_MARKS = 2000 }; /* in a row and a lap; it bounds the work of a frame, whatever the level holds */

static wb_colour row_colour(size_t row, double opacity) {
    static const wb_colour colours[] = {
        {1, 0.8F, 0.3F, 1}, {0.3F, 0.9F, 1, 1},   {1, 0.42F, 0.66F, 1},
        {0.5F, 1, 0.5F, 1}, {0.75F, 0.62F, 1, 1}, {1, 0.58F, 0.35F, 1},
    };
    return wb_scale_colour(colours[row % WB_COUNT(colours)], 1, opacity);
}

/* The x of what is so many seconds ahead, kept within the row's track. */
static double x_of(wb_rectangle track, double seconds) {
    return track.x +
           track.width * wb_clamp((seconds + SECONDS_BEFORE) / (SECONDS_BEFORE + SECONDS_AFTER), 0, 1);
}

/* 1 while the cue lasts, and dying away after. */
static double light_of(const wb_cue *cue, double time) {
    if (time < cue->time)
        return 0;
    return wb_clamp(1 - (time - cue->time - cue->duration) / LIT_SECONDS, 0, 1);
}

/* `time` is the picture's, from the start of the lap whose cues these are. Returns the brightest light. */
static double draw_marks(wb_canvas *canvas, const wb_cue_row *row, size_t index, wb_rectangle track,
                         double time) {
    double earliest = time - SECONDS_BEFORE;
    size_t first = WB_FIRST_FROM(row->cues.items, row->cues.count, time, earliest - row->longest_seconds);
    double brightest = 0;
    int marks = 0;
    for (size_t i = first; i < row->cues.count && marks < MOST_MARKS; i++) {
        const wb_cue *cue = &row->cues.items[i];
        if (cue->time > time + SECONDS_AFTER)
            break;
        if (cue->time + cue->duration < earliest)
            continue;
        double light = light_of(cue, time);
        double left = x_of(track, cue->time - time);
        double right = x_of(track, cue->time + cue->duration - time);
        double y = track.y + track.height / 2;
        double radius = MARK_SIZE / 2 * (1 + 0.6 * light);
        wb_colour colour = row_colour(index, cue->time > time ? 0.9 : 0.3 + 0.7 * light);
        wb_draw_box(canvas, (wb_rectangle){left, y - 3, right - left, 6}, 3, colour);
        if (cue->time >= earliest)
            wb_draw_box(canvas, (wb_rectangle){left - radius, y - radius, 2 * radius, 2 * radius}, radius,
                        colour);
        brightest = fmax(brightest, light);
        marks++;
    }
    return brightest;
}

/* The name, over the properties of the last cue that fell due. */
static void draw_label(wb_canvas *canvas, const wb_cue_row *row, wb_rectangle area, double time) {
    const wb_text_style name = {
        .size = 24, .colour = wb_white(0.95), .bold = true, .max_width = LABEL_SHARE * area.width - 70};
    const wb_text_style properties = {.size = 18, .colour = wb_white(0.6), .max_width = name.max_width};
    size_t past = WB_FIRST_FROM(row->cues.items, row->cues.count, time, time);
    const char *text = past > 0 ? row->cues.items[past - 1].properties : wb_no_properties;
    wb_draw_text(canvas, area.x + 44, area.y + 29, name, "%s", row->name);
    if (strcmp(text, wb_no_properties) != 0)
        wb_draw_text(canvas, area.x + 44, area.y + 48, properties, "%s", text);
}

static wb_rectangle track_of(wb_rectangle area) {
    double label_width = LABEL_SHARE * area.width;
    return (wb_rectangle){area.x + label_width, area.y, area.width - label_width, area.height};
}

static void draw_row(wb_canvas *canvas, const wb_playthrough *game, size_t index, wb_rectangle area) {
    const wb_level *level = game->content->level;
    const wb_cue_row *row = &wb_cue_rows_of(game)->items[index];
    wb_rectangle track = track_of(area);
    wb_draw_box(canvas, (wb_rectangle){track.x, track.y + track.height / 2 - 0.5, track.width, 1}, 0,
                wb_white(0.14));

    int first_lap = game->laps_done > 0 ? -1 : 0;
    int last_lap = (int)wb_lap_number(level, game->time + SECONDS_AFTER);
    double light = 0;
    for (int lap = first_lap; lap <= last_lap; lap++) {
        double time = game->time - lap * wb_level_about(level)->duration;
        light = fmax(light, draw_marks(canvas, row, index, track, time));
    }
    wb_draw_box(canvas, (wb_rectangle){area.x, area.y + 9, 26, 26}, 13,
                row_colour(index, 0.18 + 0.82 * light));
    draw_label(canvas, row, area, game->time);
}

static void draw_rows(wb_canvas *canvas, const wb_playthrough *game, wb_rectangle frame) {
    const wb_cue_rows *rows = wb_cue_rows_of(game);
    const double padding = 24;
    double height = ROW_HEIGHT * (double)WB_MAX(rows->count, 1);
    wb_rectangle area = {frame.x + WB_HUD_MARGIN + padding, frame.y + frame.height - 116 - height,
                         frame.width - 2 * (WB_HUD_MARGIN + padding), height};
    wb_rectangle panel = {area.x - padding, area.y - padding, area.width + 2 * padding, height + 2 * padding};
    wb_draw_box(canvas, panel, 18, wb_black(0.78));
    if (rows->count == 0) {
        const wb_text_style style = {.size = 28, .colour = wb_white(0.8), .align = WB_ALIGN_CENTRE};
        wb_draw_text(canvas, WB_CANVAS_CENTRE, area.y + 36, style, "This level has no cues");
        return;
    }
    wb_draw_box(canvas, (wb_rectangle){x_of(track_of(area), 0) - 1, area.y, 2, height}, 0, wb_white(0.8));
    for (size_t i = 0; i < rows->count; i++)
        draw_row(canvas, game, i,
                 (wb_rectangle){area.x, area.y + ROW_HEIGHT * (double)i, area.width, ROW_HEIGHT});
}

void wb_draw_events_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                           const wb_overlay *overlay) {
    (void)options;
    wb_draw_level_status(canvas, game, overlay);
    draw_rows(canvas, game, wb_canvas_frame(canvas));
}
