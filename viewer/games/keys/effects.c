#include "viewer/games/keys/effects.h"

#include "viewer/games/keys/performance.h"

#define HIGHWAY_UNITS 760.0       /* to one of the track: the width of four lanes */
#define DIMMING_BY_JUDGEMENT 0.25 /* a worse hit has fainter sparks */

/* The highway hides the middle of the track, so the notes' lamps are spread out to its sides. */
#define LAMP_SPREAD 2.2
#define LAMP_HEIGHT 0.15F
#define LAMP_REACH 0.7F
#define LAMP_GAIN 2.5
#define LAMP_SECONDS 1.5 /* a note's lamp grows over this long as the note comes */

enum { MOST_LANE_LAMPS = 32 };

static double track_x(int lanes, int lane) {
    return (lane + 0.5) / lanes - 0.5;
}

static wb_birthplace origin_in_lane(wb_trigger trigger, int lanes, int lane, double gain,
                                    const wb_draw_options *options) {
    wb_colour colour = wb_scale_colour(wb_lane_colour(lanes, lane, options->is_colour_blind), gain, 1);
    return (wb_birthplace){
        .trigger = trigger,
        .position = {(float)track_x(lanes, lane)},
        .colour = {colour.r, colour.g, colour.b},
        .size = 0.5F / (float)lanes,
    };
}

/* A press is known a frame after it happened, when a look may have taken that step already. So each verdict
 * is told of this much later. */
#define VERDICT_DELAY_SECONDS 0.034

void wb_list_key_events(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_interval clocks, wb_birthplaces *events) {
    (void)scene;
    const wb_performance *performance = wb_performance_of(game);
    int lanes = performance->lanes.count;
    for (size_t back = 0; wb_recent_verdict(performance, back); back++) {
        const wb_verdict *verdict = wb_recent_verdict(performance, back);
        double clock = (double)verdict->time / 1e3 + VERDICT_DELAY_SECONDS;
        if (clock <= clocks.low || clock > clocks.high || verdict->judgement == WB_MISS)
            continue;
        double gain = 1 - DIMMING_BY_JUDGEMENT * verdict->judgement;
        WB_PUSH(events, origin_in_lane(WB_TRIGGER_HIT, lanes, verdict->lane, gain, options));
    }
    for (int lane = 0; lane < lanes; lane++)
        if (performance->judge.states[lane].is_holding &&
            clocks.high * 1e3 >= (double)performance->changed_at[lane])
            WB_PUSH(events, origin_in_lane(WB_TRIGGER_HOLD, lanes, lane, 1, options));
}

void wb_list_note_lamps(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_lamps *lamps) {
    (void)scene;
    const wb_performance *performance = wb_performance_of(game);
    int lanes = performance->lanes.count;
    for (int lane = 0; lane < lanes; lane++) {
        int64_t first = performance->judge.states[lane].next;
        for (int64_t number = first; number < first + MOST_LANE_LAMPS; number++) {
            double seconds = -wb_seconds_since(game, wb_lane_note_at(&performance->lanes, lane, number).time);
            if (seconds > LAMP_SECONDS)
                break;
            float ahead = (float)(seconds * game->content->source->typical_speed);
            wb_lamp lamp = {
                .position = {(float)(LAMP_SPREAD * track_x(lanes, lane)), LAMP_HEIGHT, ahead},
                .reach = LAMP_REACH,
                .colour = wb_scale_colour(wb_lane_colour(lanes, lane, options->is_colour_blind),
                                          LAMP_GAIN * (1 - seconds / LAMP_SECONDS), 0),
            };
            WB_PUSH(lamps, lamp);
        }
    }
}

void wb_add_effects(wb_slabs *slabs, const wb_highway *highway, const wb_sprites *effects) {
    WB_EACH (sprite, effects) {
        double y = sprite->height * HIGHWAY_UNITS;
        double size = sprite->size * HIGHWAY_UNITS;
        double x = (sprite->x - 0.5) * highway->lanes * highway->lane_width;
        wb_colour light = wb_scale_colour(sprite->colour, 1, 0);
        wb_add_slab(slabs, (wb_slab){x, size, y - size, y + size, .radius = size, .colour = light});
    }
}
