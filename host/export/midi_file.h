/* The bytes of a Standard MIDI File. */
#ifndef WB_HOST_EXPORT_MIDI_FILE_H
#define WB_HOST_EXPORT_MIDI_FILE_H

#include <stdint.h>

#include "base/text.h"

enum { WB_TICKS_PER_QUARTER = 960 };

typedef enum {
    WB_META_TRACK_NAME = 0x03,
    WB_META_MARKER = 0x06,
    WB_META_END_OF_TRACK = 0x2f,
    WB_META_TEMPO = 0x51,
    WB_META_TIME_SIGNATURE = 0x58,
} wb_meta_type;

/* Zeroed, it is empty. Events are added in order of time. */
typedef struct {
    wb_buffer events;
    size_t last_tick;
} wb_midi_track;

void wb_add_midi_event(wb_midi_track *track, size_t tick, const uint8_t *bytes, size_t count);
void wb_add_meta_event(wb_midi_track *track, size_t tick, wb_meta_type type, const void *body, size_t length);
void wb_add_tempo_event(wb_midi_track *track, size_t tick, size_t quarter_microseconds);

/* Each track must have its end. One track makes a file of format 0, and more make one of format 1. */
void wb_write_midi_file(const wb_midi_track *tracks, size_t count, wb_buffer *bytes);

#endif
