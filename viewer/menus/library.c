#include "viewer/menus/library.h"

#include <glib.h>

#include "base/numbers.h"
#include "viewer/menus/buttons.h"
#include "viewer/menus/letters.h"
#include "viewer/menus/song_row.h"

#define NARROWEST_FRAME 1400.0
#define WIDEST_PANEL 1680.0
#define HEADER_HEIGHT 120.0 /* from the frame's top to the panel's */
#define COLUMN_NAMES_HEIGHT 70.0
#define HINTS_HEIGHT 84.0
#define GAP 20.0

typedef struct {
    wb_rectangle frame;
    wb_rectangle panel;
    wb_rectangle list;
    size_t rows;
} library_layout;

static library_layout lay_out(const wb_library_view *library, int width, int height) {
    library_layout layout = {.frame = wb_frame_holding(wb_usual_frame(width, height), NARROWEST_FRAME, 0)};
    double controls_height =
        library->shows_letters ? WB_LETTER_ROWS * WB_LETTER_ROW_HEIGHT : WB_BUTTON_HEIGHT;
    double panel_width = fmin(wb_within_margins(layout.frame).width, WIDEST_PANEL);
    double room =
        layout.frame.height - HEADER_HEIGHT - COLUMN_NAMES_HEIGHT - 2 * GAP - controls_height - HINTS_HEIGHT;
    layout.rows = (size_t)fmax(room / WB_SONG_ROW_HEIGHT, 1);
    layout.panel =
        (wb_rectangle){WB_CANVAS_CENTRE - panel_width / 2, layout.frame.y + HEADER_HEIGHT, panel_width,
                       COLUMN_NAMES_HEIGHT + (double)layout.rows * WB_SONG_ROW_HEIGHT + GAP};
    layout.list = (wb_rectangle){layout.panel.x + 16, layout.panel.y + COLUMN_NAMES_HEIGHT, panel_width - 56,
                                 (double)layout.rows * WB_SONG_ROW_HEIGHT};
    return layout;
}

size_t wb_count_library_rows(const wb_library_view *library, int width, int height) {
    return lay_out(library, width, height).rows;
}

static void append_count(wb_buffer *text, size_t count, const char *after) {
    char number[WB_SCORE_TEXT_SIZE];
    wb_format_score((long long)count, number);
    wb_append_format(text, "%s%s", number, after);
}

static void append_part(wb_buffer *text, size_t count, const char *after) {
    if (count == 0)
        return;
    wb_append_text(text, "  ·  ");
    append_count(text, count, after);
}

/* Such as "12 of 1,204 songs  ·  3 queued". The caller frees it. */
static char *describe_counts(const wb_library_view *library) {
    const wb_catalogue *catalogue = &library->catalogue;
    wb_buffer text = {0};
    if (catalogue->query[0] != '\0')
        append_count(&text, catalogue->shown.count, " of ");
    append_count(&text, catalogue->songs.count, catalogue->songs.count == 1 ? " song" : " songs");
    append_part(&text, catalogue->stage_counts[WB_SONG_LISTED] + catalogue->stage_counts[WB_SONG_NAMED],
                " to hear");
    append_part(&text, catalogue->stage_counts[WB_SONG_BAD], " bad");
    append_part(&text, library->queue.count, " queued");
    return text.items;
}

/* As much of its end as fits, so that the player sees what is being typed. */
static const char *visible_end(wb_canvas *canvas, wb_text_style style, const char *text) {
    double width = style.max_width;
    style.max_width = 0;
    while (wb_text_width(canvas, style, text) > width)
        text = g_utf8_next_char(text);
    return text;
}

static void draw_header(const wb_menu_picture *picture, const library_layout *layout) {
    wb_canvas *canvas = picture->canvas;
    const wb_library_view *library = &picture->menus->library;
    const char *query = library->catalogue.query;
    const wb_text_style logo = {.size = 44, .colour = wb_white(1), .bold = true, .spacing = 0.16};
    const wb_text_style counts = {.size = 22, .colour = wb_white(0.8), .align = WB_ALIGN_RIGHT};
    double y = layout->panel.y - 36;
    wb_draw_text(canvas, layout->panel.x + 8, y + 4, logo, "WARPBEAT");
    char *counts_text = describe_counts(library);
    wb_draw_text(canvas, wb_right_of(layout->panel) - 8, y - 2, counts, "%s", counts_text);
    free(counts_text);

    wb_rectangle box = {layout->panel.x + 340, y - 40, 0.3 * layout->panel.width, 56};
    wb_text_style typed = {.size = 26, .colour = wb_white(query[0] ? 1 : 0.5), .max_width = box.width - 56};
    const char *invitation =
        picture->overlay->uses_gamepad && !library->shows_letters ? "Press Y to search" : "Type to search";
    wb_draw_box(canvas, box, box.height / 2, wb_black(0.85));
    wb_draw_box(canvas, box, box.height / 2, wb_white(0.12));
    double width = wb_draw_text(canvas, box.x + 28, y - 3, typed, "%s",
                                query[0] ? visible_end(canvas, typed, query) : invitation);
    wb_draw_box(canvas, (wb_rectangle){box.x + (query[0] ? 30 + width : 22), box.y + 13, 2, 30}, 0,
                picture->accent);
    wb_add_spot(canvas, box, WB_SPOT_SEARCH_BOX, 0);
}

static void draw_scroll_bar(const wb_menu_picture *picture, const library_layout *layout) {
    const wb_library_view *library = &picture->menus->library;
    const double shortest_thumb = 40;
    size_t count = library->catalogue.shown.count;
    if (count <= layout->rows)
        return;
    wb_rectangle track = {wb_right_of(layout->list) + 16, layout->list.y, 8, layout->list.height};
    wb_rectangle thumb = track;
    thumb.height = fmax(track.height * (double)layout->rows / (double)count, shortest_thumb);
    thumb.y += (track.height - thumb.height) * (double)library->first_row / (double)(count - layout->rows);
    wb_draw_box(picture->canvas, track, 4, wb_white(0.1));
    wb_draw_box(picture->canvas, thumb, 4, wb_white(0.6));
    wb_add_spot(picture->canvas, (wb_rectangle){track.x - 16, track.y, track.width + 32, track.height},
                WB_SPOT_SCROLL_BAR, 0);
}

static void draw_songs(const wb_menu_picture *picture, const library_layout *layout) {
    const wb_library_view *library = &picture->menus->library;
    const wb_catalogue *catalogue = &library->catalogue;
    wb_rectangle row = layout->list;
    row.height = WB_SONG_ROW_HEIGHT;
    wb_draw_column_names(picture, row);
    size_t end = WB_MIN(library->first_row + layout->rows, catalogue->shown.count);
    for (size_t i = library->first_row; i < end; i++) {
        wb_draw_song_row(picture, row, catalogue->shown.items[i], i == catalogue->selected_row);
        wb_add_spot(picture->canvas, row, WB_SPOT_SONG, (int)i);
        row.y += row.height;
    }

    const wb_text_style style = {.size = 26, .colour = wb_white(0.7), .max_width = row.width - 128};
    const char *advice = catalogue->shown.count == 0 ? "No song has all of those words." : library->advice;
    if (advice && row.y + 2 * row.height <= wb_bottom_of(layout->list))
        wb_draw_paragraph(picture->canvas, row.x + 64, row.y + 64, style, advice);
}

void wb_draw_library(const wb_menu_picture *picture) {
    const wb_library_view *library = &picture->menus->library;
    const wb_key_hint for_keyboard[] = {{"↑ ↓", "song"},
                                        {"← →", "what to do"},
                                        {"Enter", "do it"},
                                        {"Tab", "queue"},
                                        {"F1", "all keys"},
                                        {library->catalogue.query[0] ? "Esc" : NULL, "clear the search"},
                                        {0}};
    static const wb_key_hint for_gamepad[] = {{"↑ ↓", "song"},
                                              {"LB RB", "page"},
                                              {"← →", "what to do"},
                                              {"A", "do it"},
                                              {"X", "queue"},
                                              {"Y", "search"},
                                              {0}};
    static const wb_key_hint typing_by_keyboard[] = {{"Enter", "type it"}, {"Esc", "done"}, {0}};
    static const wb_key_hint typing_by_gamepad[] = {{"A", "type it"}, {"X", "delete"}, {"B", "done"}, {0}};
    library_layout layout = lay_out(library, picture->options->width, picture->options->height);
    wb_canvas_set_frame(picture->canvas, layout.frame);
    wb_shade_top(picture->canvas);
    wb_draw_box(picture->canvas, layout.panel, WB_PANEL_RADIUS, wb_black(0.8));
    draw_header(picture, &layout);
    draw_songs(picture, &layout);
    draw_scroll_bar(picture, &layout);

    double top = wb_bottom_of(layout.panel) + GAP;
    double hints_y = wb_bottom_of(layout.frame) - 40;
    if (library->shows_letters) {
        wb_draw_letters(picture, top, WB_SPOT_LETTER);
        wb_draw_menu_hints(picture, hints_y, typing_by_keyboard, typing_by_gamepad);
    } else {
        wb_draw_buttons(picture, top);
        wb_draw_menu_hints(picture, hints_y, for_keyboard, for_gamepad);
    }
}
