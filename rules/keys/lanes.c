#include "rules/keys/lanes.h"

#include <assert.h>

#include "base/numbers.h"

int64_t wb_milliseconds(double seconds) {
    return (int64_t)floor(seconds * 1000 + 0.5);
}

wb_lanes wb_lanes_of(const wb_level *level) {
    wb_lanes lanes = {.count = level->info.lanes};
    if (level->info.loops)
        lanes.lap_seconds = level->info.duration;
    wb_chart chart = wb_chart_of(level);
    WB_EACH (note, &chart) {
        assert(note->lane >= 0 && note->lane < lanes.count);
        wb_lane_note rounded = {wb_milliseconds(note->time), wb_milliseconds(note->end)};
        WB_PUSH(&lanes.notes[note->lane], rounded);
    }
    WB_CLEAR(&chart);
    return lanes;
}

void wb_lanes_free(wb_lanes *lanes) {
    for (int lane = 0; lane < lanes->count; lane++)
        WB_CLEAR(&lanes->notes[lane]);
}

wb_lane_note wb_lane_note_at(const wb_lanes *lanes, int lane, int64_t number) {
    assert(lane >= 0 && lane < lanes->count);
    int64_t count = (int64_t)lanes->notes[lane].count;
    bool is_past_end = number >= count && lanes->lap_seconds == 0;
    if (number < 0 || count == 0 || is_past_end)
        return (wb_lane_note){WB_NO_NOTE_TIME, WB_NO_NOTE_TIME};

    /* Each lap's start is rounded anew, so that the notes never drift from the music. */
    int64_t lap = number / count;
    int64_t lap_start = wb_milliseconds((double)lap * lanes->lap_seconds);
    wb_lane_note note = lanes->notes[lane].items[number % count];
    return (wb_lane_note){lap_start + note.time, lap_start + note.end};
}

int64_t wb_first_lane_note_from(const wb_lanes *lanes, int lane, int64_t time) {
    assert(time < WB_NO_NOTE_TIME);
    int64_t low = 0;
    int64_t high = 1;
    while (wb_lane_note_at(lanes, lane, high).time < time)
        high *= 2;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (wb_lane_note_at(lanes, lane, middle).time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
