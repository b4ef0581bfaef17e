#include "rules/keys/limits.h"

#include <assert.h>

#include "base/text.h"

/* One key takes eighth notes up to 100 BPM at easy and 150 at normal, and sixteenths up to 115 at hard and
 * 176 at expert. */
static const wb_hand_limits limits[WB_DIFFICULTIES] = {
    {.same_key_seconds = 0.3, .most_down = 2, .most_notes_a_second = 3.5},
    {.same_key_seconds = 0.2, .most_down = 2, .most_notes_a_second = 5.5},
    {.same_key_seconds = 0.13, .most_down = 3, .most_notes_a_second = 8.5},
    {.same_key_seconds = 0.085, .most_down = 4, .most_notes_a_second = 13},
};

wb_hand_limits wb_hand_limits_at(int difficulty) {
    assert(difficulty >= 0 && difficulty < WB_DIFFICULTIES);
    return limits[difficulty];
}

wb_hand_limits wb_hand_limits_of(const wb_level *level) {
    int difficulty = wb_name_index(level->info.difficulty, wb_difficulty_names);
    return wb_hand_limits_at(difficulty < 0 ? WB_DIFFICULTIES - 1 : difficulty);
}
