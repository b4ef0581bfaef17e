/* The keys game, as the viewer sees it. */
#include "viewer/games/keys/effects.h"
#include "viewer/games/keys/notes.h"
#include "viewer/games/keys/performance.h"
#include "viewer/games/keys/screens.h"
#include "viewer/games/keys/stage.h"
#include "viewer/games/keys/status.h"
#include "viewer/games/list.h"

#define LEAD_IN_SECONDS 1.5 /* time to find the keys and the beat */

static char *describe(const wb_playthrough *game) {
    const wb_keys_score *score = &wb_performance_of(game)->judge.score;
    return wb_format("score %lld, combo %lld, accuracy %.2f%%", (long long)score->score,
                     (long long)score->combo, wb_keys_accuracy(score) / 100.0);
}

static void *create_scene(wb_error *error) {
    return wb_slabs_create(error);
}

static void destroy_scene(void *scene) {
    wb_slabs_destroy(scene);
}

static void draw_scene(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                       wb_screen screen, const wb_sprites *effects) {
    wb_highway highway = wb_lay_out_highway(wb_performance_of(game)->lanes.count, options);
    wb_add_stage(scene, game, &highway);
    /* They would lie under a menu's last lines. */
    if (wb_is_game_screen(screen))
        wb_add_receptors(scene, game, &highway);
    wb_add_notes(scene, game, &highway);
    if (wb_is_game_screen(screen) && !wb_playthrough_is_leading_in(game)) {
        wb_add_hit_lights(scene, game, &highway);
        wb_add_effects(scene, &highway, effects);
    }
    wb_slabs_draw(scene, &highway);
}

const wb_viewer_game wb_keys_viewer_game = {
    .name = WB_KEYS_GAME,
    .lead_in_seconds = LEAD_IN_SECONDS,
    .records_every_lap = true,
    .covers_middle = true,
    .open = wb_performance_open,
    .close = wb_performance_close,
    .start = wb_performance_start,
    .advance = wb_performance_advance,
    .press_lane = wb_performance_press,
    .describe = describe,
    .standing = wb_keys_standing,
    .list_mistakes = wb_performance_list_mistakes,
    .mistake_names = {{"miss", "misses"}, {"stray", "strays"}},
    .read_playback = wb_performance_read_playback,
    .replay_json = wb_performance_replay_json,
    .create_scene = create_scene,
    .destroy_scene = destroy_scene,
    .draw_scene = draw_scene,
    .list_events = wb_list_key_events,
    .list_lamps = wb_list_note_lamps,
    .draw_status = wb_draw_keys_status,
    .draw_title = wb_draw_keys_title,
    .draw_help = wb_draw_keys_help,
    .draw_results = wb_draw_keys_results,
};
