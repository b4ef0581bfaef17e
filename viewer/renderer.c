#include "viewer/renderer.h"

#include <assert.h>
#include <math.h>

#include "viewer/draw/backdrop.h"
#include "viewer/draw/post.h"
#include "viewer/games/list.h"
#include "viewer/hud/spectrum_layout.h"

/* The light at the tunnel's far end, as a multiple of the accent colour. The haze of tunnel.glsl fades to
 * the same. */
#define TUNNEL_END_GAIN 5.0

/* How much the scene darkens behind each screen, from 0 to 1, so that its text can be read. */
static const double screen_dimming[] = {
    [WB_SCREEN_PLAY] = 0,      [WB_SCREEN_TITLE] = 0.55, [WB_SCREEN_PAUSE] = 0.4,
    [WB_SCREEN_RESULTS] = 0.3, [WB_SCREEN_HELP] = 0.5,   [WB_SCREEN_CALIBRATE] = 0.6,
};

static const wb_colour spectrum_view_background = {0.03F, 0.035F, 0.06F, 1};

struct wb_renderer {
    GLuint uniform_buffer;
    wb_backdrop *backdrop;
    void *scenes[WB_VIEWER_GAMES]; /* of every game, since a reload can change it; NULL if it has none */
    wb_post *post;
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
    renderer->backdrop = wb_backdrop_create(low_quality, error);
    if (!renderer->backdrop)
        return false;
    if (!create_scenes(renderer, error))
        return false;
    renderer->post = wb_post_create(low_quality, error);
    if (!renderer->post)
        return false;
    renderer->canvas = wb_canvas_create(error);
    return renderer->canvas != NULL;
}

wb_renderer *wb_renderer_create(bool low_quality, wb_error *error) {
    wb_renderer *renderer = WB_NEW(wb_renderer, 1);
    glGenBuffers(1, &renderer->uniform_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer);
    /* Colours are premultiplied, so an alpha of 0 adds light. */
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!create_passes(renderer, low_quality, error)) {
        wb_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void wb_renderer_destroy(wb_renderer *renderer) {
    if (!renderer)
        return;
    wb_backdrop_destroy(renderer->backdrop);
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (renderer->scenes[i])
            wb_viewer_games[i]->destroy_scene(renderer->scenes[i]);
    wb_post_destroy(renderer->post);
    wb_canvas_destroy(renderer->canvas);
    free(renderer);
}

void wb_renderer_invalidate(wb_renderer *renderer) {
    wb_backdrop_invalidate(renderer->backdrop);
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (wb_viewer_games[i]->invalidate_scene)
            wb_viewer_games[i]->invalidate_scene(renderer->scenes[i]);
}

static void draw_spectrogram(const wb_renderer *renderer, const wb_render_target *output) {
    wb_gl_bind_target(output);
    wb_gl_clear(spectrum_view_background, GL_COLOR_BUFFER_BIT);

    wb_spectrum_layout layout = wb_lay_out_spectrum(output->width, output->height);
    wb_rectangle area = wb_area_in_pixels(layout.frame, output->width, layout.spectrogram);
    double bottom = output->height - area.y - area.height; /* OpenGL's y runs up */
    glViewport((GLint)lround(area.x), (GLint)lround(bottom), (GLint)lround(area.width),
               (GLint)lround(area.height));
    wb_backdrop_draw_spectrogram(renderer->backdrop, WB_SPECTROGRAM_SECONDS_BEFORE,
                                 WB_SPECTROGRAM_SECONDS_AFTER);
    wb_gl_bind_target(output);
}

static void draw_scene(wb_renderer *renderer, const wb_playthrough *game, const wb_draw_options *options,
                       wb_screen screen, wb_colour accent, const wb_render_target *output) {
    double background_gain = options->view == WB_VIEW_TUNNEL ? TUNNEL_END_GAIN : 0;
    wb_post_begin(renderer->post, output->width, output->height, wb_scale_colour(accent, background_gain, 1));
    glEnable(GL_DEPTH_TEST);
    wb_backdrop_draw_scenery(renderer->backdrop, options->view);
    for (size_t i = 0; i < WB_VIEWER_GAMES; i++)
        if (wb_viewer_games[i] == game->kind && renderer->scenes[i])
            game->kind->draw_scene(renderer->scenes[i], game, options, screen);
    wb_post_finish(renderer->post, output);
}

void wb_renderer_draw(wb_renderer *renderer, const wb_playthrough *game, wb_draw_options options,
                      const wb_overlay *overlay, GLuint framebuffer) {
    assert(options.width > 0 && options.height > 0);
    assert(overlay->screen < WB_COUNT(screen_dimming));
    /* Menus are always shown over a scene. */
    if (options.view == WB_VIEW_SPECTRUM && !wb_is_game_screen(overlay->screen))
        options.view = WB_VIEW_TUNNEL;

    wb_frame_uniforms uniforms = wb_make_frame_uniforms(game, &options, screen_dimming[overlay->screen]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
    wb_backdrop_scroll(renderer->backdrop, game, options.view);

    wb_render_target output = {.framebuffer = framebuffer, .width = options.width, .height = options.height};
    if (options.view == WB_VIEW_SPECTRUM)
        draw_spectrogram(renderer, &output);
    else
        draw_scene(renderer, game, &options, overlay->screen, uniforms.accent, &output);

    wb_canvas_begin(renderer->canvas, options.width, options.height);
    wb_draw_hud(renderer->canvas, game, &options, overlay);
    wb_canvas_finish(renderer->canvas);
}
