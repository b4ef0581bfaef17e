#include "viewer/draw/canvas.h"

#include <assert.h>
#include <fontconfig/fontconfig.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/numbers.h"
#include "level/warpbeat-level.h"
#include "viewer/draw/font.h"

WB_EMBED(canvas_glsl, "viewer/shaders/canvas.glsl");

/* Both are multiples of the text's size. The second is room for one more letter and then the ellipsis. */
#define LINE_HEIGHT 1.35
#define ELLIPSIS_ROOM 1.6

#define TOP_SHADE_HEIGHT 260.0 /* it ends under the score */
static const wb_colour top_shade_colour = {0, 0, 0.02F, 0.55F};

enum {
    LONGEST_TEXT = 600, /* bytes; an error's message fits */
    ELLIPSIS = 0x2026,
    REPLACEMENT_CHARACTER = 0xfffd,
    FADING_SHADE = -1, /* as a corner radius, it asks the shader for a box that fades downward */
};

/* The instance attributes of shaders/canvas.glsl, in pixels. */
typedef struct {
    float x, y;
    float width, height;
    float atlas_x, atlas_y;
    float corner_radius;
    float is_glyph;
    wb_colour colour;
} canvas_quad;

struct wb_canvas {
    GLuint program;
    wb_gl_batch batch;
    wb_font *font;
    int width, height;
    wb_rectangle frame;
    double scale; /* pixels to a unit */
    WB_LIST(canvas_quad) quads;
};

wb_canvas *wb_canvas_create(wb_error *error) {
    GLuint program = wb_gl_create_program(canvas_glsl, "CANVAS", error);
    if (!program)
        return NULL;
    wb_font *font = wb_font_create(error);
    if (!font)
        return NULL;
    wb_canvas *canvas = WB_NEW(wb_canvas, 1);
    canvas->program = program;
    canvas->font = font;
    canvas->batch = wb_gl_create_batch(0, sizeof(canvas_quad));
    return canvas;
}

void wb_canvas_destroy(wb_canvas *canvas) {
    if (!canvas)
        return;
    wb_font_destroy(canvas->font);
    WB_CLEAR(&canvas->quads);
    free(canvas);
}

void wb_canvas_begin(wb_canvas *canvas, int width, int height) {
    canvas->width = width;
    canvas->height = height;
    canvas->quads.count = 0;
    wb_canvas_set_frame(canvas, wb_usual_frame(width, height));
    wb_font_trim_cache(canvas->font);
}

void wb_canvas_finish(wb_canvas *canvas) {
    glUseProgram(canvas->program);
    glEnable(GL_BLEND);
    wb_gl_draw_quads(canvas->batch, canvas->quads.items, canvas->quads.count);
    glDisable(GL_BLEND);
}

static wb_rectangle centred_frame(double width, double height) {
    return (wb_rectangle){(WB_CANVAS_WIDTH - width) / 2, (WB_CANVAS_HEIGHT - height) / 2, width, height};
}

wb_rectangle wb_usual_frame(int width, int height) {
    assert(width > 0 && height > 0);
    double shorter_side = WB_MIN(width, height);
    return centred_frame(WB_CANVAS_HEIGHT * width / shorter_side, WB_CANVAS_HEIGHT * height / shorter_side);
}

wb_rectangle wb_frame_holding(wb_rectangle frame, double width, double height) {
    double growth = fmax(fmax(width / frame.width, height / frame.height), 1);
    return centred_frame(growth * frame.width, growth * frame.height);
}

wb_rectangle wb_area_in_pixels(wb_rectangle frame, int window_width, wb_rectangle area) {
    double scale = window_width / frame.width;
    return (wb_rectangle){
        .x = (area.x - frame.x) * scale,
        .y = (area.y - frame.y) * scale,
        .width = area.width * scale,
        .height = area.height * scale,
    };
}

void wb_canvas_set_frame(wb_canvas *canvas, wb_rectangle frame) {
    assert(frame.width > 0);
    canvas->frame = frame;
    canvas->scale = canvas->width / frame.width;
}

wb_rectangle wb_canvas_frame(const wb_canvas *canvas) {
    return canvas->frame;
}

static wb_rectangle area_to_pixels(const wb_canvas *canvas, wb_rectangle area) {
    return wb_area_in_pixels(canvas->frame, canvas->width, area);
}

static wb_point point_to_pixels(const wb_canvas *canvas, double x, double y) {
    wb_rectangle pixels = area_to_pixels(canvas, (wb_rectangle){.x = x, .y = y});
    return (wb_point){pixels.x, pixels.y};
}

void wb_draw_box(wb_canvas *canvas, wb_rectangle area, double corner_radius, wb_colour colour) {
    if (area.width <= 0 || area.height <= 0)
        return;
    wb_rectangle pixels = area_to_pixels(canvas, area);
    canvas_quad quad = {
        .x = (float)pixels.x,
        .y = (float)pixels.y,
        .width = (float)pixels.width,
        .height = (float)pixels.height,
        .corner_radius = (float)(corner_radius * pixels.width / area.width),
        .colour = colour,
    };
    WB_PUSH(&canvas->quads, quad);
}

void wb_shade_top(wb_canvas *canvas) {
    canvas_quad quad = {
        .width = (float)canvas->width,
        .height = (float)(TOP_SHADE_HEIGHT * canvas->scale),
        .corner_radius = FADING_SHADE,
        .colour = top_shade_colour,
    };
    WB_PUSH(&canvas->quads, quad);
}

/* Glyphs go on whole pixels, so that they stay sharp. */
static void add_glyph(wb_canvas *canvas, wb_glyph glyph, wb_point pen, wb_colour colour) {
    canvas_quad quad = {
        .x = (float)(round(pen.x) + glyph.left),
        .y = (float)(round(pen.y) - glyph.top),
        .width = (float)glyph.width,
        .height = (float)glyph.height,
        .atlas_x = (float)glyph.atlas_x,
        .atlas_y = (float)glyph.atlas_y,
        .is_glyph = 1,
        .colour = colour,
    };
    WB_PUSH(&canvas->quads, quad);
}

/* Returns the bytes that the character takes. A control character becomes a space. */
static size_t decode_character(const char *text, size_t length, FcChar32 *code_point) {
    *code_point = REPLACEMENT_CHARACTER;
    int bytes = FcUtf8ToUcs4((const FcChar8 *)text, code_point, (int)length);
    if (*code_point < ' ')
        *code_point = ' ';
    return (size_t)WB_MAX(bytes, 1);
}

/* Returns the width of `length` bytes of text, cut with an ellipsis to stay within `limit`. Draws them too,
 * unless `origin` is NULL. All of these are in pixels. */
static double lay_out(wb_canvas *canvas, const char *text, size_t length, const wb_text_style *style,
                      double limit, const wb_point *origin) {
    double size = style->size * canvas->scale;
    int glyph_size = (int)fmax(round(size), 1);
    double width = 0;
    size_t offset = 0;
    bool is_cut = false;
    while (offset < length && !is_cut) {
        FcChar32 code_point;
        offset += decode_character(text + offset, length - offset, &code_point);
        is_cut = width + ELLIPSIS_ROOM * size > limit;
        wb_glyph glyph = wb_font_glyph(canvas->font, is_cut ? ELLIPSIS : code_point, glyph_size, style->bold);
        if (origin && glyph.width > 0)
            add_glyph(canvas, glyph, (wb_point){origin->x + width, origin->y}, style->colour);
        double gap = offset < length ? style->spacing * size : 0;
        width += glyph.advance + gap;
    }
    return width;
}

static double full_width(wb_canvas *canvas, const char *text, size_t length, const wb_text_style *style) {
    return lay_out(canvas, text, length, style, INFINITY, NULL);
}

/* Where text of this width must be cut, in pixels; infinite if it fits. */
static double cut_limit(const wb_canvas *canvas, const wb_text_style *style, double width) {
    double max_width = style->max_width * canvas->scale;
    bool is_too_wide = style->max_width > 0 && width > max_width;
    return is_too_wide ? max_width : INFINITY;
}

double wb_text_width(wb_canvas *canvas, wb_text_style style, const char *text) {
    size_t length = strlen(text);
    double limit = cut_limit(canvas, &style, full_width(canvas, text, length, &style));
    return lay_out(canvas, text, length, &style, limit, NULL) / canvas->scale;
}

double wb_draw_text(wb_canvas *canvas, double x, double y, wb_text_style style, const char *format, ...) {
    static const double share_left_of_x[] = {
        [WB_ALIGN_LEFT] = 0, [WB_ALIGN_CENTRE] = 0.5, [WB_ALIGN_RIGHT] = 1};
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t length = strlen(text);
    double width = full_width(canvas, text, length, &style);
    double limit = cut_limit(canvas, &style, width);
    wb_point origin = point_to_pixels(canvas, x, y);
    origin.x -= share_left_of_x[style.align] * fmin(width, limit);
    return lay_out(canvas, text, length, &style, limit, &origin) / canvas->scale;
}

/* The bytes of the words that fit on one line. The first word is taken even if it does not fit. */
static size_t first_line_length(wb_canvas *canvas, const wb_text_style *style, const char *text) {
    double max_width = style->max_width * canvas->scale;
    size_t length = strcspn(text, " ");
    while (text[length] != '\0') {
        size_t with_next_word = length + 1 + strcspn(text + length + 1, " ");
        if (full_width(canvas, text, with_next_word, style) > max_width)
            break;
        length = with_next_word;
    }
    return length;
}

static const char *next_line(const char *text, size_t line_length) {
    if (text[line_length] == ' ')
        return text + line_length + 1;
    return text + line_length;
}

int wb_count_lines(wb_canvas *canvas, wb_text_style style, const char *text) {
    int lines = 0;
    while (text[0] != '\0') {
        text = next_line(text, first_line_length(canvas, &style, text));
        lines++;
    }
    return lines;
}

void wb_draw_paragraph(wb_canvas *canvas, double x, double y, wb_text_style style, const char *text) {
    for (int line = 0; text[0] != '\0'; line++) {
        size_t length = first_line_length(canvas, &style, text);
        wb_draw_text(canvas, x, y + line * style.size * LINE_HEIGHT, style, "%.*s", (int)length, text);
        text = next_line(text, length);
    }
}
