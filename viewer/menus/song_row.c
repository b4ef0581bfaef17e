#include "viewer/menus/song_row.h"

#include <glib.h>
#include <stdio.h>

#include "host/net/fetch.h"
#include "level/model.h"
#include "viewer/draw/palette.h"

/* The title starts this far from a row's left, and the other columns are measured from its right. */
#define TITLE_INDENT 64.0
#define SHAPE_LEFT 760.0
#define SHAPE_WIDTH 240.0
#define LENGTH_RIGHT 410.0
#define TEMPO_RIGHT 320.0
#define GRADES_LEFT 290.0
#define GRADE_PITCH 70.0

static double grade_x(wb_rectangle row, int difficulty) {
    return wb_right_of(row) - GRADES_LEFT + (difficulty + 0.5) * GRADE_PITCH;
}

void wb_draw_column_names(const wb_menu_picture *picture, wb_rectangle row) {
    wb_canvas *canvas = picture->canvas;
    wb_text_style style = {.size = 18, .colour = wb_white(0.55)};
    double y = row.y - 14;
    double right = wb_right_of(row);
    wb_draw_text(canvas, row.x + TITLE_INDENT, y, style, "song");
    wb_draw_text(canvas, right - SHAPE_LEFT, y, style, "shape");
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        wb_draw_text(canvas, grade_x(row, difficulty), y, wb_centred(style), "%s",
                     wb_difficulty_names[difficulty]);
    bool is_published = wb_is_url(picture->game->content->song->source);
    const char *recipe = is_published ? "each" : picture->menus->library.recipe;
    style.max_width = WB_DIFFICULTIES * GRADE_PITCH;
    wb_draw_text(canvas, right - GRADES_LEFT + style.max_width / 2, y - 24, wb_centred(style),
                 "your best in %.*s", (int)strcspn(recipe, "@"), recipe);
    style.align = WB_ALIGN_RIGHT;
    wb_draw_text(canvas, right - LENGTH_RIGHT, y, style, "length");
    wb_draw_text(canvas, right - TEMPO_RIGHT, y, style, "BPM");
}

static void draw_shape(wb_canvas *canvas, wb_rectangle area, const wb_song_shape *shape, double opacity) {
    double pitch = area.width / WB_SHAPE_COLUMNS;
    for (int column = 0; column < WB_SHAPE_COLUMNS; column++) {
        const char label[] = {shape->labels[column], '\0'};
        double height = 2 + (area.height - 2) * shape->intensities[column] / UINT8_MAX;
        wb_rectangle bar = {area.x + column * pitch, wb_bottom_of(area) - height, 0.75 * pitch, height};
        wb_draw_box(canvas, bar, 0, wb_display_colour(wb_label_palette(label).accent, opacity));
    }
}

static void draw_grades(const wb_menu_picture *picture, wb_rectangle row, const wb_listed_song *song) {
    const wb_library_view *library = &picture->menus->library;
    bool is_published = wb_is_url(song->source);
    wb_best_grade wanted = {
        .recipe = is_published ? WB_PUBLISHED_RECIPE : library->recipe,
        .is_stock = !is_published && library->is_stock,
    };
    snprintf(wanted.song, sizeof wanted.song, "%s", song->details.summary.id);
    wb_text_style style = {.size = 28, .align = WB_ALIGN_CENTRE, .bold = true};
    for (wanted.difficulty = 0; wanted.difficulty < WB_DIFFICULTIES; wanted.difficulty++) {
        char grade = wb_find_best_grade(&library->grades, &wanted);
        double x = grade_x(row, wanted.difficulty);
        style.colour = grade == 'S' ? wb_gold(1) : wb_white(1);
        if (grade)
            wb_draw_text(picture->canvas, x, row.y + 45, style, "%c", grade);
        else
            wb_draw_box(picture->canvas, (wb_rectangle){x - 3, row.y + 32, 6, 6}, 3, wb_white(0.2));
    }
}

static void draw_summary(const wb_menu_picture *picture, wb_rectangle row, const wb_listed_song *song,
                         bool is_selected) {
    const wb_song_summary *summary = &song->details.summary;
    const wb_text_style style = {.size = 24, .colour = wb_white(0.85), .align = WB_ALIGN_RIGHT};
    double right = wb_right_of(row);
    wb_rectangle shape = {right - SHAPE_LEFT, row.y + 14, SHAPE_WIDTH, row.height - 28};
    if (song->details.stage != WB_SONG_HEARD) {
        const wb_text_style waiting = {.size = 20, .colour = wb_white(0.4)};
        wb_draw_text(picture->canvas, shape.x, row.y + 42, waiting, "not heard yet");
        return;
    }
    draw_shape(picture->canvas, shape, &summary->shape, is_selected ? 1 : 0.7);
    wb_draw_text(picture->canvas, right - LENGTH_RIGHT, row.y + 44, style, "%s",
                 wb_format_clock(summary->duration).text);
    if (summary->bpm > 0)
        wb_draw_text(picture->canvas, right - TEMPO_RIGHT, row.y + 44, style, "%.0f", summary->bpm);
    else
        wb_draw_text(picture->canvas, right - TEMPO_RIGHT, row.y + 44, style, "none");
    draw_grades(picture, row, song);
}

/* The place in the queue, or the mark of a bad song. */
static void draw_badge(wb_canvas *canvas, wb_rectangle row, wb_colour colour, const char *text) {
    wb_text_style style = {.size = strlen(text) > 2 ? 15 : 21, .colour = wb_black(1), .bold = true};
    wb_rectangle badge = {row.x + 10, row.y + 18, 44, 34};
    wb_draw_box(canvas, badge, badge.height / 2, colour);
    wb_draw_text(canvas, badge.x + badge.width / 2, row.y + 42, wb_centred(style), "%s", text);
}

/* Why it is bad; or the artist; or else the folders that it is in, which are often named for one. The caller
 * frees it. */
static char *second_line(const wb_listed_song *song) {
    const char *problem = song->details.problem;
    if (song->details.stage == WB_SONG_BAD)
        return wb_format("%c%s", g_ascii_toupper(problem[0]), problem + (problem[0] != '\0'));
    if (song->details.artist && song->details.artist[0] != '\0')
        return wb_copy_text(song->details.artist);
    const char *slash = strrchr(song->name, '/');
    return wb_format("%.*s", slash ? (int)(slash - song->name) : 0, song->name);
}

void wb_draw_song_row(const wb_menu_picture *picture, wb_rectangle row, size_t song, bool is_selected) {
    wb_canvas *canvas = picture->canvas;
    const wb_library_view *library = &picture->menus->library;
    const wb_listed_song *listed = &library->catalogue.songs.items[song];
    bool is_bad = listed->details.stage == WB_SONG_BAD;
    if (is_selected) {
        wb_draw_box(canvas, row, 14, wb_white(0.16));
        wb_draw_box(canvas, (wb_rectangle){row.x, row.y + 10, 5, row.height - 20}, 2, picture->accent);
    }

    double width = row.width - TITLE_INDENT - (is_bad ? 0 : SHAPE_LEFT) - 24;
    const wb_text_style title = {
        .size = 28, .colour = wb_white(is_bad ? 0.55 : 1), .bold = true, .max_width = width};
    const wb_text_style lesser = {
        .size = 21, .colour = is_bad ? wb_pale_red(1) : wb_white(0.65), .max_width = width};
    char *line = second_line(listed);
    wb_draw_text(canvas, row.x + TITLE_INDENT, row.y + (line[0] ? 32 : 45), title, "%s",
                 wb_listed_title(listed));
    wb_draw_text(canvas, row.x + TITLE_INDENT, row.y + 59, lesser, "%s", line);
    free(line);
    if (is_bad) {
        draw_badge(canvas, row, wb_pale_red(1), "!");
        return;
    }

    draw_summary(picture, row, listed, is_selected);
    size_t place = wb_place_in_queue(&library->queue, song);
    if (place > 0) {
        char *number = wb_format("%zu", place);
        draw_badge(canvas, row, picture->accent, number);
        free(number);
    }
}
