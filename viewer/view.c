#include "viewer/view.h"

#include <stddef.h>

const char *const wb_view_names[] = {"tunnel", "field", "spectrum", "show", NULL};
const char *const wb_screen_names[] = {"play",      "title",   "pause",    "results",  "help",
                                       "calibrate", "library", "settings", "controls", NULL};
const char *const wb_caption_mode_names[] = {"always", "start", "none", NULL};
