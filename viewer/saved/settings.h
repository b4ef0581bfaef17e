/* What the viewer remembers of a player's wishes between runs. */
#ifndef WB_VIEWER_SAVED_SETTINGS_H
#define WB_VIEWER_SAVED_SETTINGS_H

#include "viewer/saved/bindings.h"

/* In the order of the settings screen. */
typedef enum {
    WB_SETTING_MUSIC_VOLUME,
    WB_SETTING_EFFECTS_VOLUME,
    WB_SETTING_LATENCY,
    WB_SETTING_STEERING,
    WB_SETTING_SCROLL_SPEED,
    WB_SETTING_GHOST,
    WB_SETTING_LOW_QUALITY,
    WB_SETTING_FULL_SCREEN,
    WB_SETTING_CALM,
    WB_SETTING_COLOUR_BLIND,
    WB_SETTINGS
} wb_user_setting;

/* The sound's delay can be set this far either way. */
enum { WB_MOST_LATENCY_MS = 500 };

/* A setting is a whole number. A switch is 0 or 1, and the file has it as false or true. */
typedef struct {
    const char *key; /* in the file */
    const char *label;
    const char *advice;
    int low, high, step;
    int usual;
    const char *unit;     /* of a number */
    const char *words[2]; /* for a switch's two values; NULL for a number */
} wb_user_setting_field;

extern const wb_user_setting_field wb_user_setting_fields[WB_SETTINGS];

/* The title screen's rows. The library starts with what was last chosen in each. */
typedef enum { WB_CHOICE_RECIPE, WB_CHOICE_DIFFICULTY, WB_CHOICE_LOOK, WB_CHOICES } wb_title_choice;

/* The built-in names that a row offers. They end with NULL. */
const char *const *wb_choice_names(wb_title_choice choice);

typedef struct {
    int values[WB_SETTINGS];
    wb_bindings bindings;
    const char *choices[WB_CHOICES]; /* each is one of those names, or NULL */
    bool is_file_damaged;
} wb_user_settings;

wb_user_settings wb_usual_settings(void);
/* What is missing from the file is as usual. So is what makes no sense there, with a warning. */
wb_user_settings wb_load_settings(void);

bool wb_save_setting(const wb_user_settings *settings, wb_user_setting setting, wb_error *error);
bool wb_save_choice(const wb_user_settings *settings, wb_title_choice choice, wb_error *error);

enum { WB_SETTING_TEXT_SIZE = 24 };
/* Such as "80%" or "on". */
void wb_format_setting(const wb_user_settings *settings, wb_user_setting setting,
                       char text[WB_SETTING_TEXT_SIZE]);

#endif
