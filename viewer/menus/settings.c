#include "viewer/menus/settings.h"

#include "viewer/menus/buttons.h"

#define ROW_HEIGHT 62.0
#define FIRST_ROW_Y 170.0
#define ROW_TEXT_Y 40.0 /* the baseline, from a row's top */
#define VALUE_X 1370.0  /* the middle of a row's value */

static const wb_rectangle panel = {380, 50, 1160, 830};

static void draw_panel(const wb_menu_picture *picture, const char *heading, const char *advice) {
    const wb_text_style heading_style = {.size = 48, .colour = wb_white(1), .bold = true, .spacing = 0.16};
    const wb_text_style advice_style = {.size = 24, .colour = wb_white(0.7), .max_width = panel.width - 60};
    wb_draw_box(picture->canvas, panel, WB_PANEL_RADIUS, wb_black(0.85));
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, 130, wb_centred(heading_style), "%s", heading);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, wb_bottom_of(panel) - 36, wb_centred(advice_style), "%s",
                 advice);
    wb_draw_buttons(picture, 904);
}

static wb_rectangle draw_row(const wb_menu_picture *picture, int row, const char *label) {
    bool has_focus = picture->menus->focus.row == row;
    const wb_text_style style = {.size = 28, .colour = wb_white(has_focus ? 1 : 0.75), .bold = has_focus};
    wb_rectangle area = {panel.x + 24, FIRST_ROW_Y + row * ROW_HEIGHT, panel.width - 48, ROW_HEIGHT};
    if (has_focus)
        wb_draw_box(picture->canvas, area, 14, wb_white(0.13));
    wb_draw_text(picture->canvas, area.x + 24, area.y + ROW_TEXT_Y, style, "%s", label);
    wb_add_spot(picture->canvas, area, row, WB_SPOT_WHOLE_ROW);
    return area;
}

/* A value between two arrows. */
static void draw_stepper(const wb_menu_picture *picture, int row, wb_rectangle area, const char *value) {
    const double reach = 104;
    const double arrow_width = 64;
    const wb_text_style style = {.size = 28, .colour = wb_white(1), .align = WB_ALIGN_CENTRE, .bold = true};
    wb_text_style arrow = style;
    arrow.colour = picture->menus->focus.row == row ? picture->accent : wb_white(0.4);
    wb_draw_text(picture->canvas, VALUE_X, area.y + ROW_TEXT_Y, style, "%s", value);
    for (int side = -1; side <= 1; side += 2) {
        double x = VALUE_X + side * reach;
        wb_draw_text(picture->canvas, x, area.y + ROW_TEXT_Y, arrow, "%s", side < 0 ? "←" : "→");
        wb_add_spot(picture->canvas, (wb_rectangle){x - arrow_width / 2, area.y, arrow_width, area.height},
                    row, side < 0 ? WB_SPOT_LESS : WB_SPOT_MORE);
    }
}

static void draw_slider(const wb_menu_picture *picture, wb_user_setting setting, wb_rectangle area) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    const double knob = 20;
    double share =
        (double)(picture->menus->settings.values[setting] - field->low) / (field->high - field->low);
    wb_rectangle track = {840, area.y + area.height / 2 - 3, 360, 6};
    double x = track.x + share * track.width;
    wb_draw_box(picture->canvas, track, 3, wb_white(0.2));
    wb_draw_box(picture->canvas, (wb_rectangle){track.x, track.y, x - track.x, track.height}, 3,
                picture->accent);
    wb_draw_box(picture->canvas, (wb_rectangle){x - knob / 2, track.y + 3 - knob / 2, knob, knob}, knob / 2,
                wb_white(1));
    wb_add_spot(picture->canvas, (wb_rectangle){track.x, area.y, track.width, area.height}, (int)setting,
                WB_SPOT_SLIDER);
}

void wb_draw_settings(const wb_menu_picture *picture) {
    static const wb_key_hint for_keyboard[] = {{"↑ ↓", "choose"}, {"← →", "change"}, {"Esc", "back"}, {0}};
    static const wb_key_hint for_gamepad[] = {{"↑ ↓", "choose"}, {"← →", "change"}, {"B", "back"}, {0}};
    int focus = picture->menus->focus.row;
    draw_panel(picture, "SETTINGS",
               focus == WB_BUTTON_ROW ? "Each change is kept at once."
                                      : wb_user_setting_fields[focus].advice);
    for (int setting = 0; setting < WB_SETTINGS; setting++) {
        char value[WB_SETTING_TEXT_SIZE];
        wb_format_setting(&picture->menus->settings, setting, value);
        wb_rectangle area = draw_row(picture, setting, wb_user_setting_fields[setting].label);
        if (!wb_user_setting_fields[setting].words[0])
            draw_slider(picture, setting, area);
        draw_stepper(picture, setting, area, value);
    }
    wb_draw_menu_hints(picture, 1020, for_keyboard, for_gamepad);
}

static double device_x(wb_device device) {
    return device == WB_KEYBOARD ? 1060 : VALUE_X;
}

static void draw_control(const wb_menu_picture *picture, int control) {
    static const char *const ship_labels[WB_SHIP_CONTROLS] = {"Steer left", "Steer right", "Fire"};
    const wb_menus *menus = picture->menus;
    const wb_text_style style = {.size = 28, .colour = wb_white(1), .align = WB_ALIGN_CENTRE, .bold = true};
    const wb_text_style device_style = {.size = 20, .colour = wb_white(0.5), .align = WB_ALIGN_RIGHT};
    int set = menus->rebinding.set;
    int row = WB_FIRST_CONTROL_ROW + control;
    char *label = set == WB_SHIP_SET ? wb_copy_text(ship_labels[control]) : wb_format("Lane %d", control + 1);
    wb_rectangle area = draw_row(picture, row, label);
    free(label);
    double y = area.y + ROW_TEXT_Y;
    if (menus->rebinding.is_waiting && menus->focus.row == row) {
        wb_text_style prompt = style;
        prompt.colour = wb_gold(1);
        wb_draw_text(picture->canvas, 1200, y, prompt, "Press a key or a button");
        return;
    }
    for (int device = 0; device < WB_DEVICES; device++) {
        char name[WB_KEY_NAME_SIZE];
        wb_name_input(device, menus->settings.bindings.inputs[device][set][control], name);
        double cap_width = fmax(wb_text_width(picture->canvas, style, name) + 28, 110);
        wb_rectangle cap = {device_x(device) - cap_width / 2, area.y + 9, cap_width, area.height - 18};
        wb_draw_box(picture->canvas, cap, 8, wb_white(0.16));
        wb_draw_text(picture->canvas, device_x(device), y, style, "%s", name);
        wb_draw_text(picture->canvas, cap.x - 12, y - 2, device_style, "%s",
                     device == WB_KEYBOARD ? "key" : "gamepad");
    }
}

static const char *advise_on_controls(const wb_rebinding *rebinding) {
    if (rebinding->is_waiting)
        return "If another control has it, the two change places. Esc or Start leaves it as it is.";
    if (rebinding->set == WB_SHIP_SET)
        return "The mouse and the left stick steer too, as do the keys A and D unless you take them.";
    return "The lanes are numbered from the left. The built-in keys game has four.";
}

void wb_draw_controls(const wb_menu_picture *picture) {
    static const wb_key_hint for_keyboard[] = {{"↑ ↓", "choose"}, {"Enter", "change"}, {"Esc", "back"}, {0}};
    static const wb_key_hint for_gamepad[] = {{"↑ ↓", "choose"}, {"A", "change"}, {"B", "back"}, {0}};
    int set = picture->menus->rebinding.set;
    draw_panel(picture, "CONTROLS", advise_on_controls(&picture->menus->rebinding));
    char *name = set == WB_SHIP_SET ? wb_copy_text("the ship") : wb_format("%d lanes", set);
    draw_stepper(picture, WB_SET_ROW, draw_row(picture, WB_SET_ROW, "Controls for"), name);
    free(name);
    for (int control = 0; control < wb_count_controls(set); control++)
        draw_control(picture, control);
    wb_draw_menu_hints(picture, 1020, for_keyboard, for_gamepad);
}
