/* What the melody is doing at a moment. */
#ifndef WB_GENERATOR_SELECT_TUNE_H
#define WB_GENERATOR_SELECT_TUNE_H

#include "generator/select/moments.h"

/* MIDI note 0. */
#define WB_LOWEST_NOTE_HZ 8.175798915643707

/* As a MIDI note. */
int wb_nearest_note(double hz);

/* Sets the moment's `tune` and `tune_seconds`. */
void wb_find_tune(const wb_plan *plan, wb_moment *moment);

/* From 0 to 1: how much a note does to draw the tune. */
double wb_note_importance(const wb_moment_tuning *tuning, const wb_melody *melody, size_t index);

/* Whether a note is further than that from the notes around it. Most such are the accompaniment showing
 * through a breath, or the tune heard an octave out. */
bool wb_strays_from_tune(const wb_melody *melody, size_t index, double semitones);

#endif
