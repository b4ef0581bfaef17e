#include "level/notes.h"

#include <assert.h>

enum { TAP, HOLD, NOTE_KINDS };

bool wb_lay_out_lanes(wb_level *level, int lanes) {
    assert(lanes >= WB_FEWEST_LANES && lanes <= WB_MOST_LANES);
    static const char *const names[NOTE_KINDS] = {[TAP] = "tap", [HOLD] = "hold"};
    level->info.lanes = lanes;
    level->info.depth = 1;
    level->prototypes = wb_arena_take(&level->arena, NOTE_KINDS, sizeof(wb_prototype));
    if (!level->prototypes)
        return false;
    level->prototype_count = NOTE_KINDS;
    for (int kind = 0; kind < NOTE_KINDS; kind++)
        level->prototypes[kind] = (wb_prototype){.name = names[kind],
                                                 .role = WB_ROLE_PICKUP,
                                                 .radius = 0.5 / lanes,
                                                 .score = WB_USUAL_SCORE,
                                                 .health = 1,
                                                 .properties = wb_no_properties};
    return true;
}

void wb_put_in_lane(const wb_level *level, int lane, wb_spawn *note) {
    assert(lane >= 0 && lane < level->info.lanes);
    note->lane = lane;
    note->x = wb_lane_middle(lane, level->info.lanes);
    note->from = (wb_point){note->x, level->info.depth};
    note->crosses = true;
    note->prototype = &level->prototypes[note->duration > 0 ? HOLD : TAP];
}
