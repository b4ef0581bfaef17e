/* A bare number here is a size in the highway's units, or a gain of light. The lights are small and short,
 * which is what keeps a dense chart within the limit on flashes. */
#include "viewer/games/keys/stage.h"

#include "base/numbers.h"
#include "viewer/content/laps.h"
#include "viewer/draw/palette.h"
#include "viewer/games/keys/performance.h"

#define BEAM_FADE_SECONDS 0.12 /* after its key comes up */
#define FLASH_SECONDS 0.2

enum { MOST_BEAT_LINES = 100 }; /* in a lap; it bounds the work of a frame, whatever the level holds */

static const wb_colour white = {1, 1, 1, 1};

static wb_slab across(const wb_highway *highway, double y, double thickness, wb_colour colour) {
    double half = thickness * wb_highway_shrink(highway, y) / 2;
    return (wb_slab){
        .width = highway->lanes * highway->lane_width, .near = y - half, .far = y + half, .colour = colour};
}

static wb_slab along(const wb_highway *highway, double x, double width, wb_colour colour) {
    return (wb_slab){.x = x, .width = width, .near = highway->near, .far = highway->far, .colour = colour};
}

static void add_floor(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    wb_palette palette = wb_palette_at(game->content->level, game->time);
    double width = highway->lanes * highway->lane_width;
    wb_slab shadow = along(highway, 0, width + 90, wb_scale_colour(white, 0, 0.85));
    shadow.blur = 45;
    shadow.near -= shadow.blur;
    wb_add_slab(slabs, shadow);
    wb_add_slab(slabs, along(highway, 0, width, wb_scale_colour(palette.tint, 0.006, 1)));

    for (int lane = 1; lane < highway->lanes; lane++) {
        bool parts_hands = 2 * lane == highway->lanes;
        double x = wb_lane_x(highway, lane) - highway->lane_width / 2;
        wb_add_slab(slabs,
                    along(highway, x, 2, wb_scale_colour(palette.accent, parts_hands ? 0.16 : 0.05, 0)));
    }
    /* The rails brighten as the combo raises the multiplier. */
    int multiplier = wb_keys_multiplier(&wb_performance_of(game)->judge.score);
    wb_colour rail = wb_scale_colour(palette.accent, 0.4 + 0.55 * multiplier, 1);
    wb_add_slab(slabs, along(highway, -width / 2 - 3, 6, rail));
    wb_add_slab(slabs, along(highway, width / 2 + 3, 6, rail));
}

/* `time` is the picture's, from the start of the lap whose lines these are. */
static void add_lap_lines(wb_slabs *slabs, const wb_level *level, const wb_highway *highway, double time) {
    size_t first = (size_t)fmax(ceil(wb_level_beats(level, time)), 0);
    for (size_t i = first; i < first + MOST_BEAT_LINES && wb_level_beat_number(level, i); i++) {
        const wb_level_beat *beat = wb_level_beat_number(level, i);
        double y = (beat->time - time) * highway->speed;
        if (y > highway->far)
            return;
        if (beat->beat == 1)
            wb_add_slab(slabs, across(highway, y, 7, wb_scale_colour(white, 0.3, 0)));
        else
            wb_add_slab(slabs, across(highway, y, 4, wb_scale_colour(white, 0.075, 0)));
    }
}

static void add_beat_lines(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    const wb_level *level = game->content->level;
    const wb_level_info *info = wb_level_about(level);
    if (!info->has_pulse)
        return;
    double laps_ahead = wb_lap_number(level, game->time + highway->far / highway->speed);
    for (int lap = 0; lap <= (int)fmax(laps_ahead, 0); lap++)
        add_lap_lines(slabs, level, highway, game->time - lap * info->duration);
}

/* 1 while the key is down, and dying away after. */
static double key_light(const wb_playthrough *game, int lane) {
    const wb_performance *performance = wb_performance_of(game);
    if (performance->is_lit[lane])
        return 1;
    double seconds = wb_seconds_since(game, performance->changed_at[lane]);
    return seconds < 0 ? 0 : fmax(1 - seconds / BEAM_FADE_SECONDS, 0);
}

static void add_receptor(wb_slabs *slabs, const wb_highway *highway, int lane, double light) {
    wb_colour colour = wb_lane_colour(highway->lanes, lane, highway->is_colour_blind);
    double x = wb_lane_x(highway, lane);
    wb_slab beam = {x, highway->lane_width, 0, 0.3 * highway->far, .far_fade = 1};
    beam.colour = wb_scale_colour(colour, 0.11 * light, 0);
    if (light > 0)
        wb_add_slab(slabs, beam);

    wb_slab rim = {x, highway->lane_width - 12, WB_RECEPTOR_NEAR_Y, WB_RECEPTOR_FAR_Y, .radius = 12};
    rim.colour = wb_scale_colour(colour, 0.4 + 0.9 * light, 1);
    wb_slab face = {x, rim.width - 6, rim.near + 3, rim.far - 3, .radius = 9};
    face.colour = wb_scale_colour(colour, 0.015 + 0.2 * light, 1);
    wb_add_slab(slabs, rim);
    wb_add_slab(slabs, face);
}

void wb_add_stage(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    add_floor(slabs, game, highway);
    add_beat_lines(slabs, game, highway);
}

void wb_add_receptors(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    for (int lane = 0; lane < highway->lanes; lane++)
        add_receptor(slabs, highway, lane, key_light(game, lane));
    wb_add_slab(slabs, across(highway, 0, 6, wb_scale_colour(white, 1.1, 1)));
}

static void add_glow(wb_slabs *slabs, const wb_highway *highway, int lane, double spread, wb_colour colour) {
    double half = 10 + 14 * spread;
    double width = highway->lane_width * (0.8 + 0.3 * spread);
    wb_add_slab(slabs, (wb_slab){wb_lane_x(highway, lane), width, -half, half, .radius = half, .blur = 16,
                                 .colour = colour});
}

static void add_hit(wb_slabs *slabs, const wb_highway *highway, const wb_verdict *verdict, double seconds) {
    double left = fmax(1 - seconds / FLASH_SECONDS, 0);
    bool is_miss = verdict->judgement == WB_MISS;
    wb_colour colour = wb_judgement_colour(verdict->judgement, highway->is_colour_blind);
    add_glow(slabs, highway, verdict->lane, 1 - left,
             wb_scale_colour(colour, (is_miss ? 0.6 : 1.6) * left * left, 0));
}

void wb_add_hit_lights(wb_slabs *slabs, const wb_playthrough *game, const wb_highway *highway) {
    const wb_performance *performance = wb_performance_of(game);
    for (size_t back = 0; wb_recent_verdict(performance, back); back++) {
        const wb_verdict *verdict = wb_recent_verdict(performance, back);
        double seconds = fmax(wb_seconds_since(game, verdict->time), 0);
        if (seconds >= FLASH_SECONDS)
            break;
        add_hit(slabs, highway, verdict, seconds);
    }
    for (int lane = 0; lane < highway->lanes; lane++)
        if (performance->judge.states[lane].is_holding)
            add_glow(slabs, highway, lane, 0.5,
                     wb_scale_colour(wb_lane_colour(highway->lanes, lane, highway->is_colour_blind), 0.9, 0));
}
