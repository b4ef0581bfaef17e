/* The first half of reading a MIDI file: from its bytes to the events that matter here, timed in ticks. */
#ifndef WB_GENERATOR_MIDI_EVENTS_H
#define WB_GENERATOR_MIDI_EVENTS_H

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    WB_MIDI_CHANNELS = 16,
    WB_MIDI_PITCHES = 128,
    WB_MIDI_DRUM_CHANNEL = 9, /* General MIDI's channel 10, counted from 0 */
};

/* Each comment says what an event's `value` is. */
typedef enum {
    WB_MIDI_TEMPO,          /* microseconds in a quarter note */
    WB_MIDI_TIME_SIGNATURE, /* the numerator in the second byte, and log2 of the denominator in the lowest */
    WB_MIDI_DRUM_PART,      /* whether a Roland GS message makes the channel play drums */
    WB_MIDI_DRUM_BANK,      /* whether the channel's newly selected bank holds drums */
    WB_MIDI_NOTE,           /* the velocity, or 0 for a release */
} wb_midi_event_kind;

typedef struct {
    uint64_t tick;
    uint32_t order; /* its place in the file */
    uint32_t value;
    uint16_t track;
    uint8_t kind; /* a wb_midi_event_kind */
    uint8_t channel;
    uint8_t pitch;
} wb_midi_event;

typedef struct {
    /* Of all tracks, by tick. At one tick the notes come last, so that they see every change of state. */
    WB_LIST(wb_midi_event) events;
    /* A file counts time in one of two ways, and the other's numbers are 0. */
    int ticks_per_quarter;
    int smpte_frame_rate; /* 29 stands for 29.97 */
    int ticks_per_frame;
} wb_midi_sequence;

/* The caller clears the events on success. */
bool wb_midi_parse(const uint8_t *bytes, size_t size, wb_midi_sequence *sequence, wb_error *error);

#endif
