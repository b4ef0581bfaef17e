#include "viewer/music/signals.h"

#include "base/memory.h"

const char *const wb_signal_names[] = {
    "time",     "progress",   "bass",         "mid",        "treb",          "bass_att",      "mid_att",
    "treb_att", "bass_level", "mid_level",    "treb_level", "intensity",     "drive",         "kick",
    "snare",    "hat",        "onset",        "since_kick", "since_snare",   "since_hat",     "since_onset",
    "beat",     "bar",        "beat_phase",   "bar_phase",  "bpm",           "has_beats",     "melody",
    "pitch",    "note",       "since_note",   "section",    "section_label", "section_phase", "since_section",
    "to_drop",  "since_drop", "bars_to_drop", "build",      "travel",        "speed",         NULL,
};

_Static_assert(WB_COUNT(wb_signal_names) == WB_SIGNAL_COUNT + 1, "every signal has a name");
