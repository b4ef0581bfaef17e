/* Which keys are down in each millisecond of a track. It takes only notes that two hands can add to those
 * that it has, so whatever is on it passes the proof of rules/keys/proof.h. */
#ifndef WB_GENERATOR_GAMES_KEYS_KEYBOARD_H
#define WB_GENERATOR_GAMES_KEYS_KEYBOARD_H

#include <stdint.h>

#include "rules/keys/limits.h"

/* Its members are private. */
typedef struct {
    uint8_t *pressed; /* a bit for each lane, in the millisecond of a note's start */
    uint8_t *down;    /* the same, from then until the key is lifted */
    long length;
    long same_key_milliseconds;
    int most_down;
} wb_keyboard;

typedef enum { WB_KEY_IS_FREE, WB_KEY_IS_TOO_QUICK, WB_KEY_IS_HELD, WB_HANDS_ARE_FULL } wb_key_state;

/* The caller frees it. */
wb_keyboard wb_keyboard_for(double track_seconds, bool loops, wb_hand_limits limits);
void wb_keyboard_free(wb_keyboard *keyboard);

/* Whether a tap could go there, or else why not. */
wb_key_state wb_key_state_at(const wb_keyboard *keyboard, int lane, double time);
/* Whether a note of that lane starts at the same moment. */
bool wb_is_pressed_at(const wb_keyboard *keyboard, int lane, double time);

/* The key must be free. */
void wb_tap_key(wb_keyboard *keyboard, int lane, double time);
/* The most of `seconds` for which a key that has just been tapped could be held. */
double wb_room_to_hold(const wb_keyboard *keyboard, int lane, double time, double seconds);
/* There must be room. */
void wb_hold_key(wb_keyboard *keyboard, int lane, double time, double seconds);
/* Takes a note off again. */
void wb_lift_key(wb_keyboard *keyboard, int lane, double time, double seconds);

#endif
