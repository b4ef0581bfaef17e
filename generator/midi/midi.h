/* Standard MIDI Files, as notes and beats in seconds. */
#ifndef WB_GENERATOR_MIDI_MIDI_H
#define WB_GENERATOR_MIDI_MIDI_H

#include <stdint.h>

#include "analyzer/analysis.h"

typedef struct {
    double time;
    double duration;
    uint16_t track;  /* from 0 */
    uint8_t channel; /* from 0 */
    uint8_t pitch;
    uint8_t velocity;
    bool drum; /* its pitch names a drum of the General MIDI kit */
} wb_note;

typedef struct {
    WB_LIST(wb_note) notes; /* in order of time */
    wb_beat_list beats;     /* of the tempo map; none if the file counts time in SMPTE frames */
    bool compound;          /* most of them are dotted, as in 6/8, 9/8 and 12/8 */
} wb_midi;

/* The caller frees `midi` on success. */
bool wb_midi_read(const void *bytes, size_t size, wb_midi *midi, wb_error *error);
void wb_midi_free(wb_midi *midi);

typedef struct {
    double shift;   /* seconds added to the file's times */
    bool matches;   /* the notes are the audio's */
    bool grid_fits; /* and they were played to the tempo map */
} wb_midi_fit;

/* Slides the notes and beats to where they meet the onsets. Leaves them if there is no such place. */
wb_midi_fit wb_midi_align(wb_midi *midi, const wb_analysis *analysis);

#endif
