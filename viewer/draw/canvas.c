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
#include "viewer/draw/shaper.h"

WB_EMBED(canvas_glsl, "viewer/shaders/canvas.glsl");

#define LINE_HEIGHT 1.35 /* of the text's size */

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

typedef struct {
    wb_rectangle pixels;
    int row;
    int column;
} canvas_spot;

struct wb_canvas {
    GLuint program;
    wb_gl_batch batch;
    wb_shaper *shaper;
    wb_font *font;
    int width, height;
    wb_rectangle frame;
    double scale; /* pixels to a unit */
    WB_LIST(canvas_quad) quads;
    WB_LIST(canvas_spot) spots;
};

wb_canvas *wb_canvas_create(wb_error *error) {
    GLuint program = wb_gl_create_program(canvas_glsl, "CANVAS", error);
    if (!program)
        return NULL;
    wb_shaper *shaper = wb_shaper_create(error);
    if (!shaper)
        return NULL;
    wb_canvas *canvas = WB_NEW(wb_canvas, 1);
    canvas->program = program;
    canvas->shaper = shaper;
    canvas->font = wb_font_create();
    canvas->batch = wb_gl_create_batch(0, sizeof(canvas_quad));
    return canvas;
}

void wb_canvas_destroy(wb_canvas *canvas) {
    if (!canvas)
        return;
    wb_font_destroy(canvas->font);
    wb_shaper_destroy(canvas->shaper);
    WB_CLEAR(&canvas->quads);
    WB_CLEAR(&canvas->spots);
    free(canvas);
}

void wb_canvas_begin(wb_canvas *canvas, int width, int height) {
    canvas->width = width;
    canvas->height = height;
    canvas->quads.count = 0;
    wb_forget_spots(canvas);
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

void wb_add_spot(wb_canvas *canvas, wb_rectangle area, int row, int column) {
    if (area.width > 0 && area.height > 0)
        WB_PUSH(&canvas->spots, (canvas_spot){area_to_pixels(canvas, area), row, column});
}

void wb_forget_spots(wb_canvas *canvas) {
    canvas->spots.count = 0;
}

bool wb_find_spot(const wb_canvas *canvas, double x, double y, wb_spot *spot) {
    bool is_found = false;
    WB_EACH (known, &canvas->spots) {
        double across = (x * canvas->width - known->pixels.x) / known->pixels.width;
        double down = (y * canvas->height - known->pixels.y) / known->pixels.height;
        if (across >= 0 && across < 1 && down >= 0 && down < 1) {
            *spot = (wb_spot){known->row, known->column, across, down};
            is_found = true;
        }
    }
    return is_found;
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

/* Returns how many characters `length` bytes hold. A control character becomes a space. */
static size_t decode_text(const char *text, size_t length, uint32_t characters[LONGEST_TEXT]) {
    length = WB_MIN(length, (size_t)LONGEST_TEXT - 1);
    size_t count = 0;
    for (size_t offset = 0; offset < length; count++) {
        FcChar32 character = REPLACEMENT_CHARACTER;
        int bytes = FcUtf8ToUcs4((const FcChar8 *)text + offset, &character, (int)(length - offset));
        characters[count] = character < ' ' ? ' ' : character;
        offset += (size_t)WB_MAX(bytes, 1);
    }
    return count;
}

static int glyph_pixels(const wb_canvas *canvas, const wb_text_style *style) {
    return (int)fmax(round(style->size * canvas->scale), 1);
}

/* Between two glyphs, in pixels. */
static double glyph_gap(const wb_canvas *canvas, const wb_text_style *style, const wb_shaped_line *line) {
    return line->may_be_spaced ? style->spacing * style->size * canvas->scale : 0;
}

/* In pixels. */
static double line_width(const wb_canvas *canvas, const wb_text_style *style, const wb_shaped_line *line) {
    double gaps = fmax((double)line->glyphs.count - 1, 0);
    return line->width * glyph_pixels(canvas, style) + gaps * glyph_gap(canvas, style, line);
}

static bool is_too_wide(const wb_canvas *canvas, const wb_text_style *style, const wb_shaped_line *line) {
    return style->max_width > 0 && line_width(canvas, style, line) > style->max_width * canvas->scale;
}

static const wb_shaped_line *shape_whole(wb_canvas *canvas, const wb_text_style *style, const char *text,
                                         size_t length) {
    uint32_t characters[LONGEST_TEXT];
    size_t count = decode_text(text, length, characters);
    return wb_shape(canvas->shaper, characters, count, style->bold);
}

static const wb_shaped_line *shape_with_ellipsis(wb_canvas *canvas, const wb_text_style *style,
                                                 const uint32_t *characters, size_t count) {
    uint32_t start[LONGEST_TEXT];
    while (count > 0 && characters[count - 1] == ' ')
        count--;
    memcpy(start, characters, count * sizeof *start);
    start[count] = ELLIPSIS;
    return wb_shape(canvas->shaper, start, count + 1, style->bold);
}

/* The whole text, or else the longest start of it that fits with an ellipsis, by binary search. */
static const wb_shaped_line *shape_to_fit(wb_canvas *canvas, const wb_text_style *style, const char *text) {
    uint32_t characters[LONGEST_TEXT];
    size_t count = decode_text(text, strlen(text), characters);
    const wb_shaped_line *whole = wb_shape(canvas->shaper, characters, count, style->bold);
    if (!is_too_wide(canvas, style, whole))
        return whole;
    size_t fitting = 0;
    size_t too_many = count;
    while (too_many - fitting > 1) {
        size_t middle = fitting + (too_many - fitting) / 2;
        if (is_too_wide(canvas, style, shape_with_ellipsis(canvas, style, characters, middle)))
            too_many = middle;
        else
            fitting = middle;
    }
    return shape_with_ellipsis(canvas, style, characters, fitting);
}

static void add_line(wb_canvas *canvas, const wb_text_style *style, const wb_shaped_line *line,
                     wb_point pen) {
    int pixels = glyph_pixels(canvas, style);
    WB_EACH (shaped, &line->glyphs) {
        wb_glyph glyph = wb_font_glyph(canvas->font, shaped->face, shaped->index, pixels);
        wb_point place = {pen.x + shaped->right * pixels, pen.y - shaped->up * pixels};
        if (glyph.width > 0)
            add_glyph(canvas, glyph, place, style->colour);
        pen.x += shaped->advance * pixels + glyph_gap(canvas, style, line);
    }
}

double wb_text_width(wb_canvas *canvas, wb_text_style style, const char *text) {
    return line_width(canvas, &style, shape_to_fit(canvas, &style, text)) / canvas->scale;
}

double wb_draw_text(wb_canvas *canvas, double x, double y, wb_text_style style, const char *format, ...) {
    static const double share_left_of_x[] = {
        [WB_ALIGN_LEFT] = 0, [WB_ALIGN_CENTRE] = 0.5, [WB_ALIGN_RIGHT] = 1};
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const wb_shaped_line *line = shape_to_fit(canvas, &style, text);
    double width = line_width(canvas, &style, line);
    wb_point origin = point_to_pixels(canvas, x, y);
    origin.x -= share_left_of_x[style.align] * width;
    add_line(canvas, &style, line, origin);
    return width / canvas->scale;
}

/* The bytes of the words that fit on one line. The first word is taken even if it does not fit. */
static size_t first_line_length(wb_canvas *canvas, const wb_text_style *style, const char *text) {
    size_t length = strcspn(text, " ");
    while (text[length] != '\0') {
        size_t with_next_word = length + 1 + strcspn(text + length + 1, " ");
        if (is_too_wide(canvas, style, shape_whole(canvas, style, text, with_next_word)))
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
