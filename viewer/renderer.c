#include "viewer/renderer.h"

#include <assert.h>
#include <math.h>

#include "viewer/games/list.h"
#include "viewer/hud/spectrum_axes.h"

/* How much the scene darkens behind each screen, from 0 to 1, so that its text can be read. */
static const double screen_dimming[] = {
    [WB_SCREEN_PLAY] = 0,      [WB_SCREEN_TITLE] = 0.55,   [WB_SCREEN_PAUSE] = 0.4,
    [WB_SCREEN_RESULTS] = 0.3, [WB_SCREEN_HELP] = 0.5,     [WB_SCREEN_CALIBRATE] = 0.6,
    [WB_SCREEN_LIBRARY] = 0.5, [WB_SCREEN_SETTINGS] = 0.3, [WB_SCREEN_CONTROLS] = 0.3,
};

struct wb_renderer {
    wb_stage *stage;
    const wb_observer *observer;
    void *scenes[WB_VIEWER_GAMES]; /* of every game, since a reload can change it; NULL if it has none */
    wb_canvas *canvas;
};

static bool create_scenes(wb_renderer *renderer, wb_error *error) {
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++) {
        if (!wb_viewer_games[i]->create_scene)
            continue;
        renderer->scenes[i] = wb_viewer_games[i]->create_scene(error);
        if (!renderer->scenes[i])
            return false;
    }
    return true;
}

static bool create_passes(wb_renderer *renderer, bool low_quality, wb_error *error) {
    renderer->stage = wb_stage_create(low_quality, error);
    if (!renderer->stage)
        return false;
    if (!create_scenes(renderer, error))
        return false;
    renderer->canvas = wb_canvas_create(error);
    return renderer->canvas != NULL;
}

wb_renderer *wb_renderer_create(bool low_quality, wb_error *error) {
    wb_renderer *renderer = WB_NEW(wb_renderer, 1);
    if (!create_passes(renderer, low_quality, error)) {
        wb_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void wb_renderer_destroy(wb_renderer *renderer) {
    if (!renderer)
        return;
    wb_stage_destroy(renderer->stage);
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (renderer->scenes[i])
            wb_viewer_games[i]->destroy_scene(renderer->scenes[i]);
    wb_canvas_destroy(renderer->canvas);
    free(renderer);
}

wb_stage *wb_renderer_stage(wb_renderer *renderer) {
    return renderer->stage;
}

wb_canvas *wb_renderer_canvas(wb_renderer *renderer) {
    return renderer->canvas;
}

void wb_renderer_observe(wb_renderer *renderer, const wb_observer *observer) {
    renderer->observer = observer;
}

void wb_renderer_invalidate(wb_renderer *renderer) {
    wb_stage_invalidate(renderer->stage);
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (wb_viewer_games[i]->invalidate_scene)
            wb_viewer_games[i]->invalidate_scene(renderer->scenes[i]);
}

static void draw_spectrogram(const wb_renderer *renderer, const wb_shot *shot,
                             const wb_render_target *output) {
    wb_spectrum_layout layout = wb_lay_out_spectrum(output->width, output->height);
    wb_begin_spectrogram(&layout, output);
    wb_stage_draw_spectrogram(renderer->stage, shot, WB_SPECTROGRAM_SECONDS_BEFORE,
                              WB_SPECTROGRAM_SECONDS_AFTER);
    wb_gl_bind_target(output);
}

/* What the stage's calls need in order to reach the game. */
typedef struct {
    void *scene;
    const wb_playthrough *game;
    const wb_draw_options *options;
    wb_screen screen;
} game_on_stage;

static void list_events(const void *context, double after, double until, wb_birthplaces *events) {
    const game_on_stage *staged = context;
    staged->game->kind->list_events(staged->scene, staged->game, staged->options, (wb_interval){after, until},
                                    events);
}

static void list_lamps(const void *context, wb_lamps *lamps) {
    const game_on_stage *staged = context;
    staged->game->kind->list_lamps(staged->scene, staged->game, staged->options, lamps);
}

static void draw_objects(const void *context, const wb_sprites *effects) {
    const game_on_stage *staged = context;
    staged->game->kind->draw_scene(staged->scene, staged->game, staged->options, staged->screen, effects);
}

static void draw_game(wb_renderer *renderer, const wb_playthrough *game, wb_shot shot, wb_screen screen,
                      const wb_render_target *output) {
    const wb_viewer_game *kind = game->kind;
    game_on_stage staged = {.game = game, .options = &shot.options, .screen = screen};
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (wb_viewer_games[i] == kind)
            staged.scene = renderer->scenes[i];
    const wb_cast cast = {
        .news.context = &staged,
        .news.ship_x = game->focus.x - 0.5,
        .news.crashed_at = game->focus.crashed_at,
        .news.list_events = kind->list_events ? list_events : NULL,
        .camera_x = game->focus.camera_x - 0.5,
        .needs_lane = kind->needs_lane,
        .covers_middle = kind->covers_middle,
        .list_lamps = kind->list_lamps ? list_lamps : NULL,
        .draw = kind->draw_scene ? draw_objects : NULL,
    };
    shot.cast = &cast;
    wb_stage_draw(renderer->stage, &shot, output);
}

void wb_renderer_draw(wb_renderer *renderer, const wb_playthrough *game, wb_draw_options options,
                      const wb_overlay *overlay, const wb_menus *menus, GLuint framebuffer) {
    assert(options.width > 0 && options.height > 0);
    assert(overlay->screen < WB_COUNT(screen_dimming));
    /* Menus are always shown over a scene. */
    if (options.view == WB_VIEW_SPECTRUM && !wb_is_game_screen(overlay->screen))
        options.view = WB_VIEW_TUNNEL;

    const wb_shot shot = {
        .music = game->content->source,
        .clock = wb_playthrough_clock(game),
        .options = options,
        .observer = renderer->observer,
        .dimming = screen_dimming[overlay->screen],
        .is_recorded = !overlay->interactive,
    };
    wb_render_target output = {.framebuffer = framebuffer, .width = options.width, .height = options.height};
    if (options.view == WB_VIEW_SPECTRUM)
        draw_spectrogram(renderer, &shot, &output);
    else if (options.view == WB_VIEW_SHOW || overlay->screen == WB_SCREEN_LIBRARY)
        wb_stage_draw(renderer->stage, &shot, &output);
    else
        draw_game(renderer, game, shot, overlay->screen, &output);

    wb_canvas_begin(renderer->canvas, options.width, options.height);
    wb_draw_hud(renderer->canvas, game, &options, overlay);
    const wb_menu_picture picture = {renderer->canvas, menus, overlay, game, &options, wb_hud_accent(game)};
    /* A musician pauses in order to look, so nothing covers the spectrum. */
    if (options.view != WB_VIEW_SPECTRUM)
        wb_draw_menu(&picture);
    wb_draw_notices(renderer->canvas, overlay);
    wb_canvas_finish(renderer->canvas);
}
