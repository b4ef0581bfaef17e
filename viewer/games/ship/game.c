/* The ship game, as the viewer sees it. */
#include "viewer/games/list.h"
#include "viewer/games/ship/actors.h"
#include "viewer/games/ship/flight.h"
#include "viewer/games/ship/screens.h"
#include "viewer/games/ship/status.h"

/* A miss makes no sound. */
static const wb_sound_kind event_sounds[WB_WORLD_EVENT_KINDS] = {
    [WB_WORLD_EVENT_COLLECT] = WB_SOUND_COLLECT,       [WB_WORLD_EVENT_CRASH] = WB_SOUND_CRASH,
    [WB_WORLD_EVENT_CLOSE_CALL] = WB_SOUND_CLOSE_CALL, [WB_WORLD_EVENT_FIRE] = WB_SOUND_FIRE,
    [WB_WORLD_EVENT_DAMAGE] = WB_SOUND_DAMAGE,         [WB_WORLD_EVENT_DESTROY] = WB_SOUND_DESTROY,
};

static bool next_sound(wb_playthrough *game, wb_game_sound *sound) {
    wb_flight *flight = wb_flight_of(game);
    while (flight->sounded_bursts < flight->burst_count) {
        const wb_burst *burst = &flight->bursts[flight->sounded_bursts % WB_MOST_BURSTS];
        flight->sounded_bursts++;
        if (!burst->is_exhaust && burst->event.kind != WB_WORLD_EVENT_MISS) {
            *sound = (wb_game_sound){event_sounds[burst->event.kind], burst->event.position.x};
            return true;
        }
    }
    return false;
}

static char *describe(const wb_playthrough *game) {
    const wb_world *world = &wb_flight_of(game)->world;
    return wb_format("x %.2f, score %lld, hits %d", world->x, (long long)world->scoreboard.score,
                     world->scoreboard.hits);
}

static void list_mistakes(const wb_playthrough *game, wb_mistakes *mistakes) {
    WB_EACH (mistake, &wb_flight_of(game)->mistakes)
        WB_PUSH(mistakes, *mistake);
}

static void *create_scene(wb_error *error) {
    return wb_actors_create(error);
}

static void destroy_scene(void *scene) {
    wb_actors_destroy(scene);
}

static void invalidate_scene(void *scene) {
    wb_actors_invalidate(scene);
}

static void draw_scene(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                       wb_screen screen, const wb_sprites *effects) {
    (void)screen;
    wb_actors_set_palette(scene, options->is_colour_blind);
    wb_actors_draw(scene, game, effects);
}

static void list_events(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_interval clocks, wb_birthplaces *events) {
    wb_actors_set_palette(scene, options->is_colour_blind);
    wb_actors_list_events(scene, game, clocks, events);
}

static void list_lamps(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                       wb_lamps *lamps) {
    wb_actors_set_palette(scene, options->is_colour_blind);
    wb_actors_list_lamps(scene, game, lamps);
}

const wb_viewer_game wb_ship_viewer_game = {
    .name = WB_SHIP_GAME,
    .needs_lane = true,
    .open = wb_flight_open,
    .close = wb_flight_close,
    .start = wb_flight_start,
    .advance = wb_flight_advance,
    .next_sound = next_sound,
    .describe = describe,
    .standing = wb_ship_standing,
    .list_mistakes = list_mistakes,
    .mistake_names = {{"hit", "hits"}, {"missed pickup", "missed pickups"}},
    .read_playback = wb_flight_read_playback,
    .replay_json = wb_flight_replay_json,
    .create_scene = create_scene,
    .destroy_scene = destroy_scene,
    .invalidate_scene = invalidate_scene,
    .draw_scene = draw_scene,
    .list_events = list_events,
    .list_lamps = list_lamps,
    .draw_status = wb_draw_ship_status,
    .draw_title = wb_draw_ship_title,
    .draw_help = wb_draw_ship_help,
    .draw_results = wb_draw_ship_results,
};
