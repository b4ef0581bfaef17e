#include "viewer/saved/bindings.h"

#include <SDL.h>
#include <assert.h>

#include "base/text.h"
#include "viewer/saved/settings_file.h"

#define KEY(name) SDL_SCANCODE_##name
#define PAD(name) SDL_CONTROLLER_BUTTON_##name

enum { DANCE_LANES = 4 };

/* Lanes go outward from the index fingers, along the home row, and a thumb takes the middle of an odd number.
 * On a gamepad each hand has half of them. */
/* clang-format off */
const wb_bindings wb_usual_bindings = {{
    [WB_KEYBOARD] = {
        [WB_SHIP_SET] = {KEY(LEFT), KEY(RIGHT), KEY(SPACE)},
        [2] = {KEY(F), KEY(J)},
        [3] = {KEY(F), KEY(SPACE), KEY(J)},
        [4] = {KEY(D), KEY(F), KEY(J), KEY(K)},
        [5] = {KEY(D), KEY(F), KEY(SPACE), KEY(J), KEY(K)},
        [6] = {KEY(S), KEY(D), KEY(F), KEY(J), KEY(K), KEY(L)},
        [7] = {KEY(S), KEY(D), KEY(F), KEY(SPACE), KEY(J), KEY(K), KEY(L)},
        [8] = {KEY(A), KEY(S), KEY(D), KEY(F), KEY(J), KEY(K), KEY(L), KEY(SEMICOLON)},
    },
    [WB_GAMEPAD] = {
        [WB_SHIP_SET] = {PAD(DPAD_LEFT), PAD(DPAD_RIGHT), PAD(A)},
        [2] = {PAD(DPAD_LEFT), PAD(B)},
        [3] = {PAD(DPAD_LEFT), PAD(X), PAD(B)},
        [4] = {PAD(DPAD_LEFT), PAD(DPAD_UP), PAD(Y), PAD(B)},
        [5] = {PAD(DPAD_LEFT), PAD(DPAD_UP), PAD(X), PAD(Y), PAD(B)},
        [6] = {PAD(LEFTSHOULDER), PAD(DPAD_LEFT), PAD(DPAD_UP), PAD(Y), PAD(B), PAD(RIGHTSHOULDER)},
        [7] = {PAD(LEFTSHOULDER), PAD(DPAD_LEFT), PAD(DPAD_UP), PAD(X), PAD(Y), PAD(B), PAD(RIGHTSHOULDER)},
        [8] = {PAD(LEFTSHOULDER), PAD(DPAD_LEFT), PAD(DPAD_UP), PAD(DPAD_RIGHT), PAD(X), PAD(Y), PAD(B),
               PAD(RIGHTSHOULDER)},
    },
}};
/* clang-format on */

static bool is_set(int set) {
    return set == WB_SHIP_SET || (set >= WB_FEWEST_LANES && set <= WB_MOST_LANES);
}

static int find_input(const int *inputs, int count, int input) {
    for (int control = 0; control < count; control++)
        if (inputs[control] == input)
            return control;
    return WB_NO_CONTROL;
}

int wb_bound_control(const wb_bindings *bindings, wb_device device, int set, int input) {
    assert(is_set(set));
    return find_input(bindings->inputs[device][set], wb_count_controls(set), input);
}

int wb_spare_control(const wb_bindings *bindings, int set, int scancode) {
    static const int steering[] = {[WB_CONTROL_LEFT] = KEY(A), [WB_CONTROL_RIGHT] = KEY(D)};
    static const int dancing[DANCE_LANES] = {KEY(LEFT), KEY(DOWN), KEY(UP), KEY(RIGHT)};
    if (wb_bound_control(bindings, WB_KEYBOARD, set, scancode) != WB_NO_CONTROL)
        return WB_NO_CONTROL;
    if (set == WB_SHIP_SET)
        return find_input(steering, WB_COUNT(steering), scancode);
    return set == DANCE_LANES ? find_input(dancing, DANCE_LANES, scancode) : WB_NO_CONTROL;
}

bool wb_can_bind(wb_device device, int input) {
    if (device == WB_GAMEPAD)
        return input >= 0 && input < PAD(MAX) && input != PAD(START) && input != PAD(GUIDE);
    bool is_function_key = input >= KEY(F1) && input <= KEY(F12);
    bool is_control_key = input == KEY(LCTRL) || input == KEY(RCTRL);
    bool has_name = input > 0 && input < SDL_NUM_SCANCODES && SDL_GetScancodeName(input)[0] != '\0';
    return has_name && input != KEY(ESCAPE) && !is_function_key && !is_control_key;
}

void wb_bind(wb_bindings *bindings, wb_device device, int set, int control, int input) {
    assert(control >= 0 && control < wb_count_controls(set) && wb_can_bind(device, input));
    int *inputs = bindings->inputs[device][set];
    int other = wb_bound_control(bindings, device, set, input);
    if (other != WB_NO_CONTROL)
        inputs[other] = inputs[control];
    inputs[control] = input;
}

void wb_reset_bindings(wb_bindings *bindings, int set) {
    assert(is_set(set));
    for (int device = 0; device < WB_DEVICES; device++)
        memcpy(bindings->inputs[device][set], wb_usual_bindings.inputs[device][set],
               sizeof bindings->inputs[device][set]);
}

static const char *key_name(SDL_Scancode key) {
    static const char *const arrows[SDL_NUM_SCANCODES] = {
        [KEY(LEFT)] = "←", [KEY(RIGHT)] = "→", [KEY(UP)] = "↑", [KEY(DOWN)] = "↓"};
    if (arrows[key])
        return arrows[key];
    /* With no window there is no layout. */
    const char *printed = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
    return printed[0] != '\0' ? printed : SDL_GetScancodeName(key);
}

static const char *button_name(SDL_GameControllerButton button) {
    static const char *const names[PAD(MAX)] = {
        [PAD(A)] = "A",
        [PAD(B)] = "B",
        [PAD(X)] = "X",
        [PAD(Y)] = "Y",
        [PAD(BACK)] = "Back",
        [PAD(LEFTSTICK)] = "L3",
        [PAD(RIGHTSTICK)] = "R3",
        [PAD(LEFTSHOULDER)] = "LB",
        [PAD(RIGHTSHOULDER)] = "RB",
        [PAD(DPAD_LEFT)] = "←",
        [PAD(DPAD_RIGHT)] = "→",
        [PAD(DPAD_UP)] = "↑",
        [PAD(DPAD_DOWN)] = "↓",
    };
    return names[button] ? names[button] : SDL_GameControllerGetStringForButton(button);
}

void wb_name_input(wb_device device, int input, char name[WB_KEY_NAME_SIZE]) {
    assert(wb_can_bind(device, input));
    wb_clean_text(name, WB_KEY_NAME_SIZE, device == WB_KEYBOARD ? key_name(input) : button_name(input),
                  SIZE_MAX);
}

/* Such as "ship_keys" or "lanes_4_buttons". The caller frees it. */
static char *key_in_file(wb_device device, int set) {
    const char *kind = device == WB_KEYBOARD ? "keys" : "buttons";
    return set == WB_SHIP_SET ? wb_format("ship_%s", kind) : wb_format("lanes_%d_%s", set, kind);
}

static int input_called(wb_device device, const char *name) {
    if (device == WB_KEYBOARD)
        return (int)SDL_GetScancodeFromName(name);
    return SDL_GameControllerGetButtonFromString(name);
}

static bool read_inputs(const json_t *names, wb_device device, int set, int inputs[WB_MOST_LANES]) {
    int count = wb_count_controls(set);
    if (json_array_size(names) != (size_t)count)
        return false;
    for (int control = 0; control < count; control++) {
        const char *name = json_string_value(json_array_get(names, (size_t)control));
        if (!name)
            return false;
        int input = input_called(device, name);
        if (!wb_can_bind(device, input) || find_input(inputs, control, input) != WB_NO_CONTROL)
            return false;
        inputs[control] = input;
    }
    return true;
}

static void read_set(const json_t *settings, wb_device device, int set, wb_bindings *bindings,
                     wb_texts *bad_keys) {
    char *key = key_in_file(device, set);
    const json_t *names = json_object_get(settings, key);
    int inputs[WB_MOST_LANES] = {0};
    if (read_inputs(names, device, set, inputs))
        memcpy(bindings->inputs[device][set], inputs, sizeof inputs);
    else if (names)
        WB_PUSH(bad_keys, wb_copy_text(key));
    free(key);
}

wb_bindings wb_read_bindings(const json_t *settings, wb_texts *bad_keys) {
    wb_bindings bindings = wb_usual_bindings;
    for (int device = 0; device < WB_DEVICES; device++)
        for (int set = 0; set <= WB_MOST_LANES; set++)
            if (is_set(set))
                read_set(settings, device, set, &bindings, bad_keys);
    return bindings;
}

bool wb_save_bindings(const wb_bindings *bindings, wb_device device, int set, wb_error *error) {
    json_t *names = wb_must(json_array());
    for (int control = 0; control < wb_count_controls(set); control++) {
        int input = bindings->inputs[device][set][control];
        const char *name =
            device == WB_KEYBOARD ? SDL_GetScancodeName(input) : SDL_GameControllerGetStringForButton(input);
        json_array_append_new(names, wb_must(json_string(name)));
    }
    char *key = key_in_file(device, set);
    bool ok = wb_save_to_settings_file(key, names, error);
    free(key);
    return ok;
}
