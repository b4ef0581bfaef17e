#include "viewer/menus/title.h"

#include <assert.h>

#include "base/numbers.h"
#include "generator/recipe/built_in.h"
#include "level/model.h"
#include "viewer/menus/buttons.h"

#define PANEL_WIDTH 1200.0
#define LABEL_WIDTH 170.0
#define ROW_HEIGHT 72.0

static void offer(wb_offers *offers, const char *name) {
    assert(offers->count < WB_MOST_OFFERS);
    offers->names[offers->count] = name;
    offers->count++;
}

/* `own` may be NULL. */
static wb_offers offers_for(wb_title_choice choice, const char *chosen, const char *own) {
    const char *const *names = wb_choice_names(choice);
    wb_offers offers = {.chosen = wb_name_index(chosen, names)};
    for (const char *const *name = names; *name; name++)
        offer(&offers, *name);
    if (offers.chosen < 0) {
        offers.chosen = offers.count;
        offer(&offers, chosen);
    } else if (own && wb_name_index(own, names) < 0) {
        offer(&offers, own);
    }
    return offers;
}

void wb_fill_offers(wb_menus *menus, const wb_content_request *wanted, const wb_content *content,
                    wb_title_extras extras) {
    const wb_request *flags = &wanted->flags;
    const char *difficulty = wb_level_about(content->level)->difficulty;
    wb_offers *offers = menus->offers;
    if (wb_is_level_finished(wanted))
        offers[WB_CHOICE_RECIPE] = (wb_offers){.names = {content->recipe}, .count = 1};
    else
        offers[WB_CHOICE_RECIPE] = offers_for(
            WB_CHOICE_RECIPE, flags->recipe ? flags->recipe : WB_DEFAULT_RECIPE, extras.own_recipe);
    if (wanted->level_path)
        offers[WB_CHOICE_DIFFICULTY] = (wb_offers){.names = {difficulty}, .count = 1};
    else
        offers[WB_CHOICE_DIFFICULTY] =
            offers_for(WB_CHOICE_DIFFICULTY,
                       flags->difficulty >= 0 ? wb_difficulty_names[flags->difficulty] : difficulty, NULL);
    offers[WB_CHOICE_LOOK] = offers_for(WB_CHOICE_LOOK, extras.look, extras.own_look);
}

static const char *describe_game(const wb_offers *offers) {
    static const char *const names[] = {"hyperspace", "harvest",           "assault",
                                        "keys",       WB_PUBLISHED_RECIPE, NULL};
    static const char *const descriptions[] = {
        "Dodge what is dark, and collect what shines.",
        "Fly along the tune, and collect its notes.",
        "Shoot down waves of enemies that come on the drums.",
        "Press each note's key as it meets the line.",
        "The level as its designer published it.",
    };
    int index = wb_word_index(offers->names[offers->chosen], names);
    if (index >= 0)
        return descriptions[index];
    return offers->count == 1 ? "A finished level." : "The recipe that you gave.";
}

static void draw_row(const wb_menu_picture *picture, wb_title_choice choice, wb_rectangle row) {
    static const char *const labels[WB_CHOICES] = {"Game", "Difficulty", "Look"};
    const double gap = 8;
    const int fewest_slots = 4; /* so that a lone offer is no wider than the others */
    wb_canvas *canvas = picture->canvas;
    const wb_offers *offers = &picture->menus->offers[choice];
    bool has_focus = picture->menus->focus.row == (int)choice;
    const wb_text_style label = {.size = 26, .colour = wb_white(has_focus ? 1 : 0.6), .bold = has_focus};
    if (has_focus)
        wb_draw_box(canvas, row, 14, wb_white(0.13));
    wb_draw_text(canvas, row.x + 22, row.y + 45, label, "%s", labels[choice]);

    double pitch = (row.width - LABEL_WIDTH) / WB_MAX(offers->count, fewest_slots);
    wb_text_style style = {.size = 26, .align = WB_ALIGN_CENTRE, .bold = true, .max_width = pitch - 3 * gap};
    for (int i = 0; i < offers->count; i++) {
        bool is_chosen = i == offers->chosen;
        wb_rectangle pill = {row.x + LABEL_WIDTH + i * pitch, row.y + 10, pitch - gap, row.height - 20};
        style.colour = is_chosen ? wb_black(1) : wb_white(0.75);
        wb_draw_box(canvas, pill, pill.height / 2, is_chosen ? picture->accent : wb_white(0.07));
        wb_draw_text(canvas, pill.x + pill.width / 2, row.y + 45, style, "%s", basename(offers->names[i]));
        wb_add_spot(canvas, pill, (int)choice, i);
    }
}

static void draw_choices(const wb_menu_picture *picture, double top) {
    const double border = 16;
    const double description_height = 44;
    const double hints_height = 68;
    const wb_text_style description = {.size = 23, .colour = wb_white(0.7)};
    wb_rectangle panel = {WB_CANVAS_CENTRE - PANEL_WIDTH / 2, top, PANEL_WIDTH,
                          WB_CHOICES * ROW_HEIGHT + description_height + hints_height + 2 * border};
    wb_draw_box(picture->canvas, panel, WB_PANEL_RADIUS, wb_black(0.8));
    wb_rectangle row = {panel.x + border, top + border, panel.width - 2 * border, ROW_HEIGHT};
    draw_row(picture, WB_CHOICE_RECIPE, row);
    wb_draw_text(picture->canvas, row.x + LABEL_WIDTH + 12, wb_bottom_of(row) + 26, description, "%s",
                 describe_game(&picture->menus->offers[WB_CHOICE_RECIPE]));
    row.y += ROW_HEIGHT + description_height;
    draw_row(picture, WB_CHOICE_DIFFICULTY, row);
    row.y += ROW_HEIGHT;
    draw_row(picture, WB_CHOICE_LOOK, row);
    row.y += ROW_HEIGHT;
    const wb_text_style label = {.size = 26, .colour = wb_white(0.6)};
    wb_draw_box(picture->canvas, (wb_rectangle){row.x + 22, row.y + 8, row.width - 44, 1}, 0, wb_white(0.14));
    wb_draw_text(picture->canvas, row.x + 22, row.y + 54, label, "In the game");
    picture->game->kind->draw_title(picture->canvas, picture->game, picture->overlay, row.y + 53);
}

static void draw_song(const wb_menu_picture *picture, double y) {
    const wb_content *content = picture->game->content;
    double width = fmin(wb_within_margins(wb_canvas_frame(picture->canvas)).width, 1500);
    const wb_text_style title = {.size = 64, .colour = wb_white(1), .bold = true, .max_width = width};
    const wb_text_style artist = {.size = 30, .colour = wb_white(0.85), .max_width = width};
    const wb_text_style details = {.size = 26, .colour = wb_white(0.7), .spacing = 0.04};
    const wb_level_info *info = wb_level_about(content->level);
    char *tempo =
        info->bpm > 0 ? wb_format("%g BPM", wb_shown_bpm(content->level)) : wb_copy_text("no pulse");
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y + (content->artist[0] ? 0 : 40), wb_centred(title),
                 "%s", content->title);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y + 48, wb_centred(artist), "%s", content->artist);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y + 92, wb_centred(details), "%s   ·   %s",
                 wb_format_clock(info->duration).text, tempo);
    free(tempo);
}

static void draw_best(const wb_menu_picture *picture, double y) {
    const wb_best *best = &picture->menus->best;
    const wb_text_style style = {.size = 28, .colour = wb_gold(1), .align = WB_ALIGN_CENTRE, .bold = true};
    if (!best->exists)
        return;
    char score[WB_SCORE_TEXT_SIZE];
    wb_format_score(best->score, score);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, y, style, "Your best: %s   ·   grade %c   ·   %s", score,
                 best->grade, best->date);
}

void wb_draw_title(const wb_menu_picture *picture) {
    static const wb_key_hint for_keyboard[] = {
        {"Enter", "play"}, {"↑ ↓ ← →", "choose"}, {"Esc", "songs"}, {"F1", "all keys"}, {0}};
    static const wb_key_hint for_gamepad[] = {{"A", "play"}, {"↑ ↓ ← →", "choose"}, {"B", "songs"}, {0}};
    const wb_text_style logo = {.size = 84, .colour = wb_white(1), .bold = true, .spacing = 0.16};
    wb_canvas *canvas = picture->canvas;
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 170, wb_centred(logo), "WARPBEAT");
    wb_draw_box(canvas, (wb_rectangle){840, 198, 240, 4}, 2, picture->accent);
    draw_song(picture, 320);
    draw_best(picture, 466);
    draw_choices(picture, 500);
    wb_draw_buttons(picture, 886);
    wb_draw_menu_hints(picture, 1016, for_keyboard, for_gamepad);
}
