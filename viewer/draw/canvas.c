#include "viewer/draw/canvas.h"

#include <fontconfig/fontconfig.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/numbers.h"
#include "viewer/draw/font.h"

WB_EMBED(canvas_glsl, "viewer/shaders/canvas.glsl");

#define LINE_HEIGHT 1.35

enum { LONGEST_TEXT = 600, ELLIPSIS = 0x2026 };

typedef struct {
    float x, y, width, height;
    float glyph_x, glyph_y, rounding, is_glyph;
    wb_colour colour;
} quad;

struct wb_canvas {
    GLuint program;
    wb_instanced batch;
    wb_font *font;
    int width, height;
    WB_LIST(quad) quads;
};

wb_canvas *wb_canvas_create(wb_error *error) {
    wb_canvas *self = WB_NEW(wb_canvas, 1);
    self->batch = wb_gl_instanced(0, sizeof(quad) / sizeof(wb_colour));
    if ((self->program = wb_gl_program(canvas_glsl, "CANVAS", error)) && (self->font = wb_font_create(error)))
        return self;
    wb_canvas_destroy(self);
    return NULL;
}

void wb_canvas_destroy(wb_canvas *canvas) {
    if (!canvas)
        return;
    wb_font_destroy(canvas->font);
    free(canvas->quads.items);
    free(canvas);
}

void wb_canvas_begin(wb_canvas *canvas, int width, int height) {
    canvas->width = width, canvas->height = height, canvas->quads.count = 0;
    wb_font_tidy(canvas->font);
}

void wb_canvas_finish(wb_canvas *canvas) {
    glUseProgram(canvas->program);
    glEnable(GL_BLEND);
    wb_gl_draw(canvas->batch, GL_TRIANGLE_STRIP, 0, 4, canvas->quads.items, canvas->quads.count,
               sizeof(quad));
    glDisable(GL_BLEND);
}

wb_rectangle wb_canvas_pixels(int width, int height, wb_rectangle area) {
    double scale = fmin(width / 1920.0, height / 1080.0);
    return (wb_rectangle){width / 2.0 + (area.x - 960) * scale, height / 2.0 + (area.y - 540) * scale,
                          area.width * scale, area.height * scale};
}

void wb_box(wb_canvas *canvas, wb_rectangle area, double rounding, wb_colour colour) {
    if (area.width <= 0 || area.height <= 0)
        return;
    wb_rectangle box = wb_canvas_pixels(canvas->width, canvas->height, area);
    WB_PUSH(&canvas->quads, (quad){(float)box.x, (float)box.y, (float)box.width, (float)box.height, 0, 0,
                                   (float)(rounding * box.width / area.width), 0, colour});
}

void wb_shade_top(wb_canvas *canvas) {
    float height = (float)wb_canvas_pixels(canvas->width, canvas->height, (wb_rectangle){.y = 260}).y;
    WB_PUSH(&canvas->quads, (quad){0, 0, (float)canvas->width, height, 0, 0, -1, 0, {0, 0, 0.02F, 0.55F}});
}

/* Lays out up to `length` bytes from a pen in pixels, as far as `limit`, and draws them if asked. */
static double lay_out(wb_canvas *self, const char *text, size_t length, const wb_type *type, double limit,
                      const wb_rectangle *pen) {
    double pixels = wb_canvas_pixels(self->width, self->height, (wb_rectangle){.height = type->size}).height,
           width = 0;
    int size = (int)fmax(round(pixels), 1);
    for (bool cut = false; length && !cut;) {
        FcChar32 letter = 0xfffd;
        int bytes = FcUtf8ToUcs4((const FcChar8 *)text, &letter, (int)length);
        text += WB_MAX(bytes, 1), length -= (size_t)WB_MAX(bytes, 1);
        cut = width + 1.6 * pixels > limit;
        wb_glyph glyph = wb_font_glyph(self->font,
                                       cut            ? ELLIPSIS
                                       : letter < ' ' ? ' '
                                                      : letter,
                                       size, type->bold);
        if (pen && glyph.width)
            WB_PUSH(&self->quads,
                    (quad){(float)(round(pen->x + width) + glyph.left), (float)(round(pen->y) - glyph.top),
                           (float)glyph.width, (float)glyph.height, (float)glyph.x, (float)glyph.y, 0, 1,
                           type->colour});
        width += glyph.advance + (length ? type->spacing * pixels : 0);
    }
    return width;
}

double wb_text(wb_canvas *canvas, double x, double y, wb_type type, const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wb_rectangle pen = wb_canvas_pixels(canvas->width, canvas->height, (wb_rectangle){x, y, type.widest, 1});
    double width = lay_out(canvas, text, strlen(text), &type, INFINITY, NULL),
           limit = type.widest > 0 && width > pen.width ? pen.width : INFINITY;
    pen.x -= type.align * fmin(width, limit);
    return lay_out(canvas, text, strlen(text), &type, limit, type.colour.a > 0 ? &pen : NULL) / pen.height;
}

int wb_paragraph(wb_canvas *canvas, double x, double y, wb_type type, const char *text) {
    double widest =
        wb_canvas_pixels(canvas->width, canvas->height, (wb_rectangle){.width = type.widest}).width;
    int lines = 0;
    while (*text) {
        size_t length = strcspn(text, " ");
        for (size_t longer;
             text[length] && lay_out(canvas, text, longer = length + 1 + strcspn(text + length + 1, " "),
                                                   &type, INFINITY, NULL) <= widest;)
            length = longer;
        wb_text(canvas, x, y + lines++ * type.size * LINE_HEIGHT, type, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
    return lines;
}
