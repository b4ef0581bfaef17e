#include "viewer/saved/settings.h"

#include <assert.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/text.h"
#include "level/model.h"
#include "viewer/saved/settings_file.h"
#include "viewer/view.h"

#define SWITCH(off, on) .high = 1, .step = 1, .words = {off, on}

const wb_user_setting_field wb_user_setting_fields[WB_SETTINGS] = {
    [WB_SETTING_MUSIC_VOLUME] =
        {
            .key = "music_volume",
            .label = "Music volume",
            .advice = "How loud the song is.",
            .high = 100,
            .step = 5,
            .usual = 100,
            .unit = "%",
        },
    [WB_SETTING_EFFECTS_VOLUME] =
        {
            .key = "effects_volume",
            .label = "Effects volume",
            .advice = "How loud the pickups, shots and crashes are.",
            .high = 100,
            .step = 5,
            .usual = 100,
            .unit = "%",
        },
    [WB_SETTING_LATENCY] =
        {
            .key = "latency_ms",
            .label = "Sound delay",
            .advice = "Raise it if the picture is ahead of the sound, or measure it below.",
            .low = -WB_MOST_LATENCY_MS,
            .high = WB_MOST_LATENCY_MS,
            .step = 5,
            .unit = " ms",
        },
    [WB_SETTING_STEERING] =
        {
            .key = "steering",
            .label = "Steering sensitivity",
            .advice = "How far the ship goes for a tap, a push of the stick or a move of the mouse.",
            .low = 50,
            .high = 200,
            .step = 10,
            .usual = 100,
            .unit = "%",
        },
    [WB_SETTING_SCROLL_SPEED] =
        {
            .key = "scroll_speed",
            .label = "Scroll speed",
            .advice = "How fast the notes fall in the keys game.",
            .low = WB_SLOWEST_SCROLL,
            .high = WB_FASTEST_SCROLL,
            .step = 1,
            .usual = WB_USUAL_SCROLL,
            .unit = "",
        },
    [WB_SETTING_GHOST] =
        {
            .key = "ghost",
            .label = "Ghost",
            .advice = "Your best run plays beside you.",
            .usual = 1,
            SWITCH("off", "on"),
        },
    [WB_SETTING_LOW_QUALITY] =
        {
            .key = "low_quality",
            .label = "Quality",
            .advice = "Low leaves out shadows and other costly effects, for a machine with no GPU.",
            SWITCH("high", "low"),
        },
    [WB_SETTING_FULL_SCREEN] =
        {
            .key = "full_screen",
            .label = "Full screen",
            .advice = "F11 does the same anywhere.",
            SWITCH("off", "on"),
        },
    [WB_SETTING_CALM] =
        {
            .key = "calm",
            .label = "Calm",
            .advice = "The camera does not shake or roll.",
            SWITCH("off", "on"),
        },
    [WB_SETTING_COLOUR_BLIND] =
        {
            .key = "colour_blind",
            .label = "Colour-blind palette",
            .advice = "Pickups are white and ice blue, and threats are amber. The lanes change too.",
            SWITCH("off", "on"),
        },
};

static const char *const choice_keys[WB_CHOICES] = {"recipe", "difficulty", "look"};

const char *const *wb_choice_names(wb_title_choice choice) {
    /* The events recipe has nothing to play. */
    static const char *const playable_recipes[] = {"hyperspace", "harvest", "assault", "keys", NULL};
    if (choice == WB_CHOICE_RECIPE)
        return playable_recipes;
    return choice == WB_CHOICE_DIFFICULTY ? wb_difficulty_names : wb_built_in_look_names;
}

wb_user_settings wb_usual_settings(void) {
    wb_user_settings settings = {.bindings = wb_usual_bindings};
    for (int setting = 0; setting < WB_SETTINGS; setting++)
        settings.values[setting] = wb_user_setting_fields[setting].usual;
    return settings;
}

static bool read_value(const json_t *json, const wb_user_setting_field *field, int *value) {
    if (field->words[0] && json_is_boolean(json))
        *value = json_is_true(json);
    else if (!field->words[0] && json_is_number(json))
        *value = (int)lround(wb_clamp(json_number_value(json), field->low, field->high));
    else
        return false;
    return true;
}

static bool read_choice(const json_t *json, wb_title_choice choice, wb_user_settings *settings) {
    int index = json_is_string(json) ? wb_name_index(json_string_value(json), wb_choice_names(choice)) : -1;
    if (index >= 0)
        settings->choices[choice] = wb_choice_names(choice)[index];
    return index >= 0;
}

static void read_settings(const json_t *json, wb_user_settings *settings, wb_texts *bad_keys) {
    for (int setting = 0; setting < WB_SETTINGS; setting++) {
        const wb_user_setting_field *field = &wb_user_setting_fields[setting];
        const json_t *value = json_object_get(json, field->key);
        if (value && !read_value(value, field, &settings->values[setting]))
            WB_PUSH(bad_keys, wb_copy_text(field->key));
    }
    for (int choice = 0; choice < WB_CHOICES; choice++) {
        const json_t *value = json_object_get(json, choice_keys[choice]);
        if (value && !read_choice(value, choice, settings))
            WB_PUSH(bad_keys, wb_copy_text(choice_keys[choice]));
    }
    settings->bindings = wb_read_bindings(json, bad_keys);
}

wb_user_settings wb_load_settings(void) {
    wb_user_settings settings = wb_usual_settings();
    wb_error error;
    json_t *json = wb_read_settings_file(&error);
    if (!json) {
        fprintf(stderr,
                "warpbeat: warning: %s; the settings are the usual ones until it is mended or removed\n",
                error.message);
        settings.is_file_damaged = true;
        return settings;
    }
    wb_texts bad_keys = {0};
    read_settings(json, &settings, &bad_keys);
    char *path = wb_settings_path();
    WB_EACH (key, &bad_keys)
        fprintf(stderr, "warpbeat: warning: %s: %s: is not a value that it can have, so it is passed over\n",
                path, *key);
    free(path);
    wb_texts_free(&bad_keys);
    json_decref(json);
    return settings;
}

bool wb_save_setting(const wb_user_settings *settings, wb_user_setting setting, wb_error *error) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    int value = settings->values[setting];
    return wb_save_to_settings_file(field->key, field->words[0] ? json_boolean(value) : json_integer(value),
                                    error);
}

bool wb_save_choice(const wb_user_settings *settings, wb_title_choice choice, wb_error *error) {
    assert(settings->choices[choice]);
    return wb_save_to_settings_file(choice_keys[choice], json_string(settings->choices[choice]), error);
}

void wb_format_setting(const wb_user_settings *settings, wb_user_setting setting,
                       char text[WB_SETTING_TEXT_SIZE]) {
    const wb_user_setting_field *field = &wb_user_setting_fields[setting];
    int value = settings->values[setting];
    assert(value >= field->low && value <= field->high);
    if (field->words[0])
        snprintf(text, WB_SETTING_TEXT_SIZE, "%s", field->words[value]);
    else
        snprintf(text, WB_SETTING_TEXT_SIZE, "%d%s", value, field->unit);
}
