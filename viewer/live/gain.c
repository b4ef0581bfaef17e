#include "viewer/live/gain.h"

#include "viewer/live/frame_rate.h"

#define POWER_SECONDS 0.2 /* longer than a drum hit, so that one does not set the gain */
/* So that a break of sixteen bars is still quieter than what came before it. */
#define LOUD_FALL_DB_PER_SECOND 0.3
/* What stays this far under the loud level is no break: someone has turned a knob, or dropped the microphone.
 */
#define DEEPEST_BREAK_DB 20.0
#define FAST_FALL_DB_PER_SECOND 3.0

#define MOST_GAIN_DB 40.0       /* enough for a laptop's microphone across a room */
#define RISE_DB_PER_SECOND 12.0 /* the most gain is there within two bars */
#define SINK_DB_PER_SECOND 6.0

/* An input that has had no sound is taken to be this loud. */
#define QUIETEST_LOUD_DB (WB_GAIN_TARGET_DB - MOST_GAIN_DB)

wb_gain wb_gain_start(void) {
    return (wb_gain){.loud_db = QUIETEST_LOUD_DB};
}

void wb_gain_step(wb_gain *gain, double power, bool is_playing) {
    gain->power = wb_follow(gain->power, power, POWER_SECONDS);
    double level_db = wb_power_decibels(gain->power);
    bool is_far_under = level_db < gain->loud_db - DEEPEST_BREAK_DB;
    double fall = is_far_under ? FAST_FALL_DB_PER_SECOND : LOUD_FALL_DB_PER_SECOND;
    gain->loud_db = fmax(gain->loud_db - fall * WB_FRAME_SECONDS, fmax(level_db, QUIETEST_LOUD_DB));

    if (is_playing)
        gain->decibels += RISE_DB_PER_SECOND * WB_FRAME_SECONDS;
    else if (gain->decibels > 0)
        gain->decibels = fmax(gain->decibels - SINK_DB_PER_SECOND * WB_FRAME_SECONDS, 0);
    else
        gain->decibels = fmin(gain->decibels + SINK_DB_PER_SECOND * WB_FRAME_SECONDS, 0);
    gain->decibels = fmin(gain->decibels, WB_GAIN_TARGET_DB - gain->loud_db);
}
