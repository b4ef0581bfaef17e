#include "viewer/games/ship/status.h"

#include "viewer/games/ship/flight.h"
#include "viewer/hud/status.h"

/* A popup shows the points of a recent event, and fades over the second half of its life. */
#define POPUP_SECONDS 0.7
#define POPUP_OPACITY 0.9
enum { MOST_POPUPS = 4 };

#define POPUP_WIDTH 260.0 /* of the longest, which a cue's name must keep clear of */

static wb_point top_right(const wb_canvas *canvas) {
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    return (wb_point){wb_right_of(inside), inside.y};
}

static void draw_popup(wb_canvas *canvas, const wb_world_event *event, int row, double remaining) {
    static const char *const labels[WB_WORLD_EVENT_KINDS] = {
        [WB_WORLD_EVENT_COLLECT] = "",
        [WB_WORLD_EVENT_CLOSE_CALL] = "CLOSE CALL  ",
        [WB_WORLD_EVENT_DESTROY] = "DESTROYED  ",
    };
    assert(labels[event->kind]); /* only these earn points */
    double opacity = fmin(2 * remaining, POPUP_OPACITY);
    wb_text_style style = {.size = 24, .align = WB_ALIGN_RIGHT, .bold = true, .spacing = 0.04};
    style.colour = event->kind == WB_WORLD_EVENT_COLLECT ? wb_white(opacity) : wb_gold(opacity);
    wb_point corner = top_right(canvas);
    wb_draw_text(canvas, corner.x, corner.y + 214 + 32 * row, style, "%s+%d", labels[event->kind],
                 event->points);
}

/* The newest is at the top. */
static void draw_popups(wb_canvas *canvas, const wb_playthrough *game) {
    const wb_flight *flight = wb_flight_of(game);
    int rows = 0;
    for (size_t back = 1; back <= wb_flight_kept_bursts(flight) && rows < MOST_POPUPS; back++) {
        const wb_burst *burst = &flight->bursts[(flight->burst_count - back) % WB_MOST_BURSTS];
        double remaining = 1 - fmax(wb_playthrough_clock(game) - burst->clock, 0) / POPUP_SECONDS;
        if (remaining <= 0)
            break;
        if (burst->event.points != 0) {
            draw_popup(canvas, &burst->event, rows, remaining);
            rows++;
        }
    }
}

static void draw_multiplier(wb_canvas *canvas, const wb_world *world, wb_colour accent) {
    int multiplier = wb_world_multiplier(world);
    bool is_top = multiplier == WB_TOP_MULTIPLIER;
    wb_text_style multiplier_style = {.size = 40, .align = WB_ALIGN_RIGHT, .bold = true};
    multiplier_style.colour = is_top ? wb_gold(1) : accent;
    wb_point corner = top_right(canvas);
    wb_draw_text(canvas, corner.x, corner.y + 160, multiplier_style, "×%d", multiplier);

    /* The combo's progress toward the next multiplier. */
    for (int pip = 0; pip < WB_COMBO_PER_TIER; pip++) {
        bool is_lit = is_top || pip < world->scoreboard.combo % WB_COMBO_PER_TIER;
        wb_rectangle box = {corner.x - 250 + 23 * pip, corner.y + 143, 18, 8};
        wb_draw_box(canvas, box, 3, is_lit ? accent : wb_white(0.18));
    }
}

void wb_draw_ship_status(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                         const wb_overlay *overlay) {
    (void)options;
    const wb_world *world = &wb_flight_of(game)->world;
    wb_draw_level_status(canvas, game, overlay);
    wb_draw_running_score(canvas, world->scoreboard.score);
    draw_multiplier(canvas, world, wb_hud_accent(game));
    draw_popups(canvas, game);
    wb_rectangle inside = wb_within_margins(wb_canvas_frame(canvas));
    wb_draw_latest_cue(canvas, game, (wb_point){WB_CANVAS_CENTRE, inside.y + 200}, WB_ALIGN_CENTRE,
                       inside.width - 2 * POPUP_WIDTH);
}
