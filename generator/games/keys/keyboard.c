/* The milliseconds go round. A loop's do so with its track, and any other track has a gap after its end. */
#include "generator/games/keys/keyboard.h"

#include <assert.h>

#include "base/memory.h"
#include "generator/games/keys/lane_set.h"

#define MILLISECONDS 1e3

/* A loop is no whole number of milliseconds long, so each limit is kept with one to spare. The proof itself
 * allows two between presses of one key. */
#define LIFT ((long)(WB_LIFT_SECONDS * MILLISECONDS) + 1)
#define RELEASE ((long)(WB_RELEASE_SECONDS * MILLISECONDS) + 1)
#define PRESS_ALLOWANCE 1

enum { GAP_AFTER_TRACK = 1000 }; /* longer than any limit */

_Static_assert(WB_MOST_LANES <= 8, "a byte has a bit for each lane");

static long to_milliseconds(double seconds) {
    return lround(seconds * MILLISECONDS);
}

static size_t index_of(const wb_keyboard *keyboard, long millisecond) {
    if (millisecond >= 0 && millisecond < keyboard->length)
        return (size_t)millisecond;
    return (size_t)((millisecond % keyboard->length + keyboard->length) % keyboard->length);
}

static uint8_t bit_of(int lane) {
    return (uint8_t)wb_lane_bit(lane);
}

/* Both ends count. */
static bool has_lane_between(const wb_keyboard *keyboard, const uint8_t *lanes, int lane, long first,
                             long last) {
    for (long at = first; at <= last; at++)
        if (lanes[index_of(keyboard, at)] & bit_of(lane))
            return true;
    return false;
}

static bool is_full(const wb_keyboard *keyboard, long millisecond) {
    return wb_count_lanes(keyboard->down[index_of(keyboard, millisecond)]) >= keyboard->most_down;
}

wb_keyboard wb_keyboard_for(double track_seconds, bool loops, wb_hand_limits limits) {
    long length = WB_MAX(to_milliseconds(track_seconds), 1) + (loops ? 0 : GAP_AFTER_TRACK);
    return (wb_keyboard){.pressed = WB_NEW(uint8_t, (size_t)length),
                         .down = WB_NEW(uint8_t, (size_t)length),
                         .length = length,
                         .same_key_milliseconds = to_milliseconds(limits.same_key_seconds) - PRESS_ALLOWANCE,
                         .most_down = limits.most_down};
}

void wb_keyboard_free(wb_keyboard *keyboard) {
    wb_free(keyboard->pressed);
    wb_free(keyboard->down);
}

wb_key_state wb_key_state_at(const wb_keyboard *keyboard, int lane, double time) {
    long at = to_milliseconds(time);
    long reach = keyboard->same_key_milliseconds - 1;
    bool meets_itself = keyboard->length <= reach; /* in the next lap */
    if (meets_itself || has_lane_between(keyboard, keyboard->pressed, lane, at - reach, at + reach))
        return WB_KEY_IS_TOO_QUICK;
    if (has_lane_between(keyboard, keyboard->down, lane, at - (RELEASE - LIFT) + 1, at))
        return WB_KEY_IS_HELD;
    for (long later = at; later <= at + LIFT; later++)
        if (is_full(keyboard, later))
            return WB_HANDS_ARE_FULL;
    return WB_KEY_IS_FREE;
}

bool wb_is_pressed_at(const wb_keyboard *keyboard, int lane, double time) {
    return has_lane_between(keyboard, keyboard->pressed, lane, to_milliseconds(time - WB_SAME_MOMENT),
                            to_milliseconds(time + WB_SAME_MOMENT));
}

void wb_hold_key(wb_keyboard *keyboard, int lane, double time, double seconds) {
    long start = to_milliseconds(time);
    long end = start + to_milliseconds(seconds) + LIFT;
    for (long at = start; at <= end; at++) {
        uint8_t *down = &keyboard->down[index_of(keyboard, at)];
        *down |= bit_of(lane);
        assert(wb_count_lanes(*down) <= keyboard->most_down);
    }
}

void wb_tap_key(wb_keyboard *keyboard, int lane, double time) {
    keyboard->pressed[index_of(keyboard, to_milliseconds(time))] |= bit_of(lane);
    wb_hold_key(keyboard, lane, time, 0);
}

double wb_room_to_hold(const wb_keyboard *keyboard, int lane, double time, double seconds) {
    long start = to_milliseconds(time);
    long wanted = to_milliseconds(seconds);
    for (long held = 0; held < wanted; held++) {
        long end = start + held + 1;
        bool is_needed_again = keyboard->pressed[index_of(keyboard, end + RELEASE - 1)] & bit_of(lane);
        if (is_needed_again || is_full(keyboard, end + LIFT))
            return (double)held / MILLISECONDS;
    }
    return seconds;
}

void wb_lift_key(wb_keyboard *keyboard, int lane, double time, double seconds) {
    long start = to_milliseconds(time);
    long end = start + to_milliseconds(seconds) + LIFT;
    uint8_t others = (uint8_t)~bit_of(lane);
    keyboard->pressed[index_of(keyboard, start)] &= others;
    for (long at = start; at <= end; at++)
        keyboard->down[index_of(keyboard, at)] &= others;
}
