#include "viewer/menus/help_screen.h"

#include "viewer/hud/help.h"
#include "viewer/menus/library.h"

static void draw_show_help(wb_canvas *canvas, wb_colour accent) {
    static const wb_key_hint watching[] = {
        {"Space  Esc", "pause"},
        {"R", "restart"},
        {"N", "the next look"},
        {"1 2 3 4  Tab", "tunnel, field, spectrum, show"},
        {",  .", "the song before, or the next"},
        {"F2  −  +", "measure the sound's delay; change it"},
        {"F  V", "frame rate, vsync"},
        {"F5  F11", "settings; full screen"},
        {"F1", "this page"},
        {"Q", "quit"},
        {0},
    };
    static const wb_key_hint seeking[] = {
        {"[  ]", "a bar back, or on"},
        {"PgUp  PgDn", "a section back, or on"},
        {"Home", "the start"},
        {"T", "the timeline; click it to seek"},
        {"L", "loop this region or section"},
        {0},
    };
    wb_draw_help_panel(canvas,
                       "Save the look, the cover or the audio file, and the show reloads where you are.");
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "WATCHING", watching, accent);
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "SEEKING", seeking, accent);
}

static void draw_game_help(wb_canvas *canvas, wb_colour accent) {
    static const wb_key_hint designing[] = {
        {"[  ]", "a bar back, or on"},
        {"PgUp  PgDn", "a section back, or on"},
        {"Home", "the start"},
        {"T", "the timeline; click it to seek"},
        {"L", "loop this region or section"},
        {"C", "click on beats, on spawns, or not"},
        {"E", "hear the analysis EQ"},
        {"N", "the next look"},
        {"F  V", "frame rate, vsync"},
        {"F1", "this page"},
        {0},
    };
    wb_draw_help_panel(canvas,
                       "Save the recipe, script, MIDI or audio file, and the level reloads where you are.");
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "DESIGNING", designing, accent);
}

static void draw_library_help(wb_canvas *canvas, wb_colour accent) {
    static const wb_key_hint browsing[] = {
        {"↑  ↓", "a song; or turn the mouse's wheel"},
        {"PgUp  PgDn", "a page of songs"},
        {"Home  End", "the first song, or the last"},
        {"Letters", "search titles, artists and folders"},
        {"Esc", "clear the search"},
        {"Tab", "queue the song, or unqueue it"},
        {"←  →  Enter", "choose a button, and press it"},
        {"F5  F11", "settings; full screen"},
        {"F1", "this page"},
        {"Ctrl+Q", "quit"},
        {0},
    };
    static const wb_key_hint buttons[] = {
        {"Play", "choose a game for the song"},
        {"Watch", "only the scenery, song after song"},
        {"Queue", "play it after the one that you start"},
        {"Shuffle", "queue all that are shown, at random"},
        {"Clear queue", "take them all out again"},
        {"Search", "letters for a mouse or a gamepad"},
        {0},
    };
    wb_draw_help_panel(canvas, WB_DROP_ADVICE);
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "THE LIBRARY", browsing, accent);
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "ITS BUTTONS", buttons, accent);
}

void wb_draw_help_screen(const wb_menu_picture *picture) {
    if (picture->menus->is_in_library) {
        draw_library_help(picture->canvas, picture->accent);
        return;
    }
    if (picture->options->view == WB_VIEW_SHOW) {
        draw_show_help(picture->canvas, picture->accent);
        return;
    }
    draw_game_help(picture->canvas, picture->accent);
    picture->game->kind->draw_help(picture->canvas, picture->game, picture->overlay);
}
