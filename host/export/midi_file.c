#include "host/export/midi_file.h"

#include <assert.h>

enum { META_STATUS = 0xff };

static void append_byte(wb_buffer *bytes, size_t value) {
    uint8_t byte = (uint8_t)value;
    wb_append(bytes, &byte, 1);
}

static void append_big_endian(wb_buffer *bytes, size_t value, unsigned byte_count) {
    for (unsigned left = byte_count; left > 0; left--)
        append_byte(bytes, value >> (8 * (left - 1)));
}

/* MIDI's variable-length quantity: up to four bytes of seven bits, with the top bit set in all but
 * the last. */
static void append_quantity(wb_buffer *bytes, size_t value) {
    for (unsigned shift = 3 * 7; shift > 0; shift -= 7)
        if (value >> shift)
            append_byte(bytes, value >> shift | 0x80U);
    append_byte(bytes, value & 0x7fU);
}

void wb_add_midi_event(wb_midi_track *track, size_t tick, const uint8_t *bytes, size_t count) {
    assert(tick >= track->last_tick);
    append_quantity(&track->events, tick - track->last_tick);
    wb_append(&track->events, bytes, count);
    track->last_tick = tick;
}

void wb_add_meta_event(wb_midi_track *track, size_t tick, wb_meta_type type, const void *body,
                       size_t length) {
    const uint8_t head[] = {META_STATUS, (uint8_t)type};
    wb_add_midi_event(track, tick, head, sizeof head);
    append_quantity(&track->events, length);
    wb_append(&track->events, body, length);
}

void wb_add_tempo_event(wb_midi_track *track, size_t tick, size_t quarter_microseconds) {
    wb_buffer body = {0};
    append_big_endian(&body, quarter_microseconds, 3);
    wb_add_meta_event(track, tick, WB_META_TEMPO, body.items, body.count);
    WB_CLEAR(&body);
}

void wb_write_midi_file(const wb_midi_track *tracks, size_t count, wb_buffer *bytes) {
    wb_append(bytes, "MThd", 4);
    append_big_endian(bytes, 6, 4);         /* the length of the three numbers that follow */
    append_big_endian(bytes, count > 1, 2); /* the format */
    append_big_endian(bytes, count, 2);
    append_big_endian(bytes, WB_TICKS_PER_QUARTER, 2);
    for (size_t i = 0; i < count; i++) {
        wb_append(bytes, "MTrk", 4);
        append_big_endian(bytes, tracks[i].events.count, 4);
        wb_append(bytes, tracks[i].events.items, tracks[i].events.count);
    }
}
