#include "viewer/painter.h"

#include <math.h>

#include "viewer/draw/actors.h"
#include "viewer/draw/backdrop.h"
#include "viewer/draw/post.h"

struct wb_painter {
    GLuint uniforms;
    wb_backdrop *backdrop;
    wb_actors *actors;
    wb_post *post;
    wb_canvas *canvas;
};

wb_painter *wb_painter_create(bool low_quality, wb_error *error) {
    wb_painter *self = WB_NEW(wb_painter, 1);
    glGenBuffers(1, &self->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, self->uniforms);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); /* premultiplied, so an alpha of 0 adds light */
    if ((self->backdrop = wb_backdrop_create(low_quality, error)) &&
        (self->actors = wb_actors_create(error)) && (self->post = wb_post_create(low_quality, error)) &&
        (self->canvas = wb_canvas_create(error)))
        return self;
    wb_painter_destroy(self);
    return NULL;
}

void wb_painter_destroy(wb_painter *painter) {
    if (!painter)
        return;
    wb_backdrop_destroy(painter->backdrop);
    wb_actors_destroy(painter->actors);
    wb_post_destroy(painter->post);
    wb_canvas_destroy(painter->canvas);
    free(painter);
}

void wb_painter_forget(wb_painter *painter) {
    wb_backdrop_forget(painter->backdrop);
    wb_actors_forget(painter->actors);
}

static void paint_spectrogram(const wb_painter *self, const wb_target *output) {
    wb_rectangle area = wb_canvas_pixels(output->width, output->height, WB_SPECTROGRAM_AREA);
    wb_gl_aim(output);
    glClearColor(0.03F, 0.035F, 0.06F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport((GLint)lround(area.x), (GLint)lround(output->height - area.y - area.height),
               (GLint)lround(area.width), (GLint)lround(area.height));
    wb_backdrop_draw_spectrogram(self->backdrop, WB_SPECTROGRAM_BEFORE, WB_SPECTROGRAM_AFTER);
    wb_gl_aim(output);
}

void wb_paint(wb_painter *painter, const wb_game *game, wb_look look, const wb_overlay *overlay,
              GLuint frame) {
    static const double dimmings[] = {
        [WB_SCREEN_PLAY] = 0,      [WB_SCREEN_TITLE] = 0.55, [WB_SCREEN_PAUSE] = 0.4,
        [WB_SCREEN_RESULTS] = 0.3, [WB_SCREEN_HELP] = 0.5,   [WB_SCREEN_CALIBRATE] = 0.6};
    const wb_target output = {.frame = frame, .width = look.width, .height = look.height};
    look.dimming = dimmings[overlay->screen];
    if (look.view == WB_VIEW_SPECTRUM && overlay->screen != WB_SCREEN_PLAY &&
        overlay->screen != WB_SCREEN_PAUSE)
        look.view = WB_VIEW_TUNNEL;
    wb_frame uniforms = wb_make_frame(game, &look);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
    wb_backdrop_scroll(painter->backdrop, game);
    if (look.view == WB_VIEW_SPECTRUM) {
        paint_spectrogram(painter, &output);
    } else {
        wb_post_begin(painter->post, look.width, look.height,
                      wb_scaled(uniforms.accent, look.view == WB_VIEW_TUNNEL ? 5 : 0, 1));
        glEnable(GL_DEPTH_TEST);
        wb_backdrop_draw_scenery(painter->backdrop, look.view);
        wb_actors_draw(painter->actors, game);
        wb_post_finish(painter->post, &output);
    }
    wb_canvas_begin(painter->canvas, look.width, look.height);
    wb_draw_hud(painter->canvas, game, look.view, overlay);
    wb_canvas_finish(painter->canvas);
}
