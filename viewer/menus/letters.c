#include "viewer/menus/letters.h"

#include <assert.h>

#define KEY_PITCH 96.0
#define KEY_GAP 8.0

static_assert(WB_LETTER_KEYS % WB_LETTER_COLUMNS == 0, "the last row is full");

static const char *word_on_key(int letter) {
    if (letter == WB_LETTER_DELETE)
        return "delete";
    if (letter == WB_LETTER_DONE)
        return "done";
    return WB_LETTERS[letter] == ' ' ? "space" : NULL;
}

void wb_draw_letters(const wb_menu_picture *picture, double top, int spot_row) {
    wb_canvas *canvas = picture->canvas;
    double left = WB_CANVAS_CENTRE - (WB_LETTER_COLUMNS * KEY_PITCH - KEY_GAP) / 2;
    for (int letter = 0; letter < WB_LETTER_KEYS; letter++) {
        int row = letter / WB_LETTER_COLUMNS;
        wb_rectangle key = {left + letter % WB_LETTER_COLUMNS * KEY_PITCH, top + row * WB_LETTER_ROW_HEIGHT,
                            KEY_PITCH - KEY_GAP, WB_LETTER_ROW_HEIGHT - KEY_GAP};
        bool has_focus = letter == picture->menus->library.letter;
        const char *word = word_on_key(letter);
        const wb_text_style style = {
            .size = word ? 22 : 28,
            .colour = has_focus ? wb_black(1) : wb_white(0.9),
            .align = WB_ALIGN_CENTRE,
            .bold = true,
        };
        wb_draw_box(canvas, key, 10, wb_black(0.85));
        wb_draw_box(canvas, key, 10, wb_white(has_focus ? 1 : 0.14));
        if (word)
            wb_draw_text(canvas, key.x + key.width / 2, key.y + 36, style, "%s", word);
        else
            wb_draw_text(canvas, key.x + key.width / 2, key.y + 37, style, "%c", WB_LETTERS[letter]);
        wb_add_spot(canvas, key, spot_row, letter);
    }
}
