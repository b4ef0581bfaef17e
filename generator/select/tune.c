#include "generator/select/tune.h"

#define SEMITONES 12 /* to an octave */

/* The notes around one are those within about a line of a song. The count bounds the work. */
#define REGISTER_SECONDS 2.5
enum { MOST_NOTES_EACH_WAY = 40 };

int wb_nearest_note(double hz) {
    return (int)lround(SEMITONES * (wb_octaves(hz) - wb_octaves(WB_LOWEST_NOTE_HZ)));
}

/* An analysis with no melody has only the moment's own tone to go by. */
void wb_find_tune(const wb_plan *plan, wb_moment *moment) {
    const wb_melody *melody = &plan->analysis->melody;
    if (!plan->analysis->has_melody && moment->frequency > 0)
        moment->tune = wb_nearest_note(moment->frequency);
    double lag = plan->tuning.moments.singers_lag_seconds;
    size_t next = WB_FIRST_FROM(melody->items, melody->count, time, moment->time + lag);
    if (next == 0)
        return;
    const wb_melody_note *note = &melody->items[next - 1];
    double seconds_left = note->time + note->duration - moment->time;
    if (seconds_left < lag / 2)
        return;
    moment->tune = (int)lround(note->pitch);
    if (note->time > moment->time - lag)
        moment->tune_seconds = seconds_left;
}

double wb_note_importance(const wb_moment_tuning *tuning, const wb_melody *melody, size_t index) {
    const wb_melody_note *note = &melody->items[index];
    double importance =
        note->duration < tuning->full_note_seconds ? note->duration / tuning->full_note_seconds : 1;
    bool is_repeated = index > 0 && round(note[-1].pitch) == round(note->pitch);
    return is_repeated ? importance * tuning->repeated_note_weight : importance;
}

/* It strays if, for most of the time around it, the tune is that far to one side. */
bool wb_strays_from_tune(const wb_melody *melody, size_t index, double semitones) {
    const wb_melody_note *note = &melody->items[index];
    size_t first = index - WB_MIN(index, (size_t)MOST_NOTES_EACH_WAY);
    size_t end = WB_MIN(index + MOST_NOTES_EACH_WAY + 1, melody->count);
    double seconds = 0;
    double seconds_above = 0;
    double seconds_below = 0;
    for (size_t i = first; i < end; i++) {
        const wb_melody_note *other = &melody->items[i];
        if (fabs(other->time - note->time) > REGISTER_SECONDS)
            continue;
        double interval = round(other->pitch) - round(note->pitch);
        seconds += other->duration;
        seconds_above += interval > semitones ? other->duration : 0;
        seconds_below += interval < -semitones ? other->duration : 0;
    }
    return fmax(seconds_above, seconds_below) > seconds / 2;
}
