/* Real files are often sloppy, so this is lenient: a chunk that is cut short gives what it has, and reading
 * past an end gives zeros. tests/generator/midi_test.c has each case. */
#include "generator/midi/events.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

enum {
    TAG_BYTES = 4,                     /* a chunk's name, such as "MTrk" */
    CHUNK_START_BYTES = TAG_BYTES + 4, /* the name and the length */
    HEADER_BYTES = CHUNK_START_BYTES + 6,
    HEADER_SEARCH_BYTES = 4096, /* a wrapper, such as RIFF's, may come before the header */
    SEQUENTIAL_FORMAT = 2,      /* its tracks play one after another, not together */
    SMPTE_DIVISION_BIT = 0x8000,
    LONGEST_QUANTITY_BYTES = 4,
};

/* The top bit marks a status byte, or a byte of a variable-length quantity that is not its last. */
#define TOP_BIT 0x80U
#define DATA_BITS 0x7fU

/* The high four bits of a channel message's status. */
enum { NOTE_OFF = 0x8, NOTE_ON = 0x9, CONTROL_CHANGE = 0xb, PROGRAM_CHANGE = 0xc, CHANNEL_PRESSURE = 0xd };

/* The statuses that belong to no channel. */
enum {
    SYSEX = 0xf0,
    TIME_CODE = 0xf1,
    SONG_POSITION = 0xf2,
    SONG_SELECT = 0xf3,
    SYSEX_ESCAPE = 0xf7,
    META = 0xff
};

enum { META_END_OF_TRACK = 0x2f, META_TEMPO = 0x51, META_TIME_SIGNATURE = 0x58 };

enum {
    BANK_SELECT_CONTROLLER = 0,
    GM2_DRUM_BANK = 120,
    FIRST_XG_DRUM_BANK = 126, /* Yamaha's kits are in 126 and 127 */
};

typedef struct {
    const uint8_t *bytes;
    size_t left;
} midi_cursor;

/* Moves past up to `count` bytes, and returns a cursor over them. */
static midi_cursor take_bytes(midi_cursor *cursor, size_t count) {
    midi_cursor part = {cursor->bytes, WB_MIN(count, cursor->left)};
    cursor->bytes += part.left;
    cursor->left -= part.left;
    return part;
}

static uint32_t read_byte(midi_cursor *cursor) {
    midi_cursor byte = take_bytes(cursor, 1);
    return byte.left ? byte.bytes[0] : 0U;
}

static uint32_t read_big_endian(midi_cursor *cursor, int byte_count) {
    assert(byte_count <= 4);
    uint32_t value = 0;
    for (int i = 0; i < byte_count; i++)
        value = value << 8U | read_byte(cursor);
    return value;
}

/* A variable-length quantity: seven bits to a byte, the highest first. */
static uint32_t read_quantity(midi_cursor *cursor) {
    uint32_t value = 0;
    for (int i = 0; i < LONGEST_QUANTITY_BYTES; i++) {
        uint32_t byte = read_byte(cursor);
        value = value << 7U | (byte & DATA_BITS);
        if (!(byte & TOP_BIT))
            break;
    }
    return value;
}

static midi_cursor take_event_body(midi_cursor *cursor) {
    uint32_t length = read_quantity(cursor);
    return take_bytes(cursor, length);
}

static midi_cursor take_chunk_body(midi_cursor *cursor) {
    take_bytes(cursor, TAG_BYTES);
    uint32_t length = read_big_endian(cursor, 4);
    return take_bytes(cursor, length);
}

static bool is_at_tag(const midi_cursor *cursor, const char *tag) {
    return cursor->left >= TAG_BYTES && memcmp(cursor->bytes, tag, TAG_BYTES) == 0;
}

/* `event` has its tick and track, and its channel and pitch if it needs them. */
static void add_event(wb_midi_sequence *sequence, wb_midi_event event, wb_midi_event_kind kind,
                      uint32_t value) {
    event.kind = (uint8_t)kind;
    event.value = value;
    event.order = (uint32_t)sequence->events.count;
    WB_PUSH(&sequence->events, event);
}

/* Roland numbers its parts in the order of channels 10, 1 to 9, and 11 to 16. */
static uint8_t channel_of_gs_part(unsigned part) {
    if (part == 0)
        return WB_MIDI_DRUM_CHANNEL;
    return (uint8_t)(part <= WB_MIDI_DRUM_CHANNEL ? part - 1 : part);
}

/* The one system-exclusive message that matters is Roland GS's "use for rhythm part". In hexadecimal it is
 * 41, a device, 42 12 40, 10 plus the part, 15, and a drum map that is 0 for no drums. */
static void read_sysex(wb_midi_sequence *sequence, wb_midi_event event, midi_cursor body) {
    if (body.left < 8)
        return;
    const uint8_t *data = body.bytes;
    bool sets_gs_parameter = data[0] == 0x41 && memcmp(data + 2, "\x42\x12\x40", 3) == 0;
    bool names_rhythm_part = data[5] >> 4U == 1 && data[6] == 0x15;
    if (!sets_gs_parameter || !names_rhythm_part)
        return;
    event.channel = channel_of_gs_part(data[5] & 0xfU);
    add_event(sequence, event, WB_MIDI_DRUM_PART, data[7] != 0);
}

/* Returns false at the end of the track. */
static bool read_meta_event(wb_midi_sequence *sequence, wb_midi_event event, midi_cursor *cursor) {
    uint32_t type = read_byte(cursor);
    midi_cursor body = take_event_body(cursor);
    if (type == META_TEMPO && body.left >= 3) {
        uint32_t microseconds = read_big_endian(&body, 3);
        add_event(sequence, event, WB_MIDI_TEMPO, microseconds);
    } else if (type == META_TIME_SIGNATURE && body.left >= 2) {
        uint32_t signature = read_big_endian(&body, 2);
        add_event(sequence, event, WB_MIDI_TIME_SIGNATURE, signature);
    }
    return type != META_END_OF_TRACK;
}

/* Returns false if the track ends in the middle of the message. */
static bool read_channel_message(wb_midi_sequence *sequence, wb_midi_event event, uint32_t status,
                                 midi_cursor *cursor) {
    uint32_t command = status >> 4U;
    size_t data_bytes = command == PROGRAM_CHANGE || command == CHANNEL_PRESSURE ? 1 : 2;
    midi_cursor data = take_bytes(cursor, data_bytes);
    if (data.left < data_bytes)
        return false;
    uint32_t first = read_byte(&data) & DATA_BITS;
    uint32_t second = read_byte(&data) & DATA_BITS;
    event.channel = status & 0xfU;
    if (command == NOTE_ON || command == NOTE_OFF) {
        event.pitch = (uint8_t)first;
        add_event(sequence, event, WB_MIDI_NOTE, command == NOTE_ON ? second : 0);
    } else if (command == CONTROL_CHANGE && first == BANK_SELECT_CONTROLLER) {
        bool holds_drums = second == GM2_DRUM_BANK || second >= FIRST_XG_DRUM_BANK;
        add_event(sequence, event, WB_MIDI_DRUM_BANK, holds_drums);
    }
    return true;
}

static size_t system_message_data_bytes(uint32_t status) {
    if (status == SONG_POSITION)
        return 2;
    return status == TIME_CODE || status == SONG_SELECT ? 1 : 0;
}

/* Returns the tick of the track's last event. */
static uint64_t read_track(wb_midi_sequence *sequence, midi_cursor cursor, uint16_t track, uint64_t tick) {
    uint32_t running_status = 0; /* a channel message may leave out a status that repeats the last one's */
    bool more = true;
    while (more && cursor.left > 1) {
        tick += read_quantity(&cursor);
        wb_midi_event event = {.tick = tick, .track = track};
        uint32_t status = running_status;
        if (cursor.left && cursor.bytes[0] & TOP_BIT)
            status = read_byte(&cursor);

        if (status == 0) {
            more = false;
        } else if (status == META) {
            more = read_meta_event(sequence, event, &cursor);
        } else if (status == SYSEX || status == SYSEX_ESCAPE) {
            midi_cursor body = take_event_body(&cursor);
            read_sysex(sequence, event, body);
        } else if (status > SYSEX) {
            take_bytes(&cursor, system_message_data_bytes(status));
        } else {
            running_status = status;
            more = read_channel_message(sequence, event, status, &cursor);
        }
    }
    return tick;
}

/* Unknown chunks are passed over. A second header starts another file, which is left unread. */
static void read_tracks(wb_midi_sequence *sequence, midi_cursor cursor, uint32_t format,
                        uint32_t track_count) {
    uint64_t tick = 0;
    uint32_t track = 0;
    while (track < track_count && cursor.left >= CHUNK_START_BYTES && !is_at_tag(&cursor, "MThd")) {
        bool is_track = is_at_tag(&cursor, "MTrk");
        midi_cursor body = take_chunk_body(&cursor);
        if (!is_track)
            continue;
        uint64_t start_tick = format == SEQUENTIAL_FORMAT ? tick : 0;
        tick = read_track(sequence, body, (uint16_t)track, start_tick);
        track++;
    }
}

static bool skip_to_header(midi_cursor *cursor) {
    for (size_t skipped = 0; skipped + TAG_BYTES <= HEADER_SEARCH_BYTES && cursor->left >= HEADER_BYTES;
         skipped++) {
        if (is_at_tag(cursor, "MThd"))
            return true;
        take_bytes(cursor, 1);
    }
    return false;
}

static void set_time_division(wb_midi_sequence *sequence, uint32_t division) {
    if (division & SMPTE_DIVISION_BIT) {
        sequence->smpte_frame_rate = 256 - (int)(division >> 8U); /* it is stored as a negative byte */
        sequence->ticks_per_frame = (int)(division & 0xffU);
    } else {
        sequence->ticks_per_quarter = (int)division;
    }
}

static int compare_events(const void *a, const void *b) {
    const wb_midi_event *first = a;
    const wb_midi_event *second = b;
    if (first->tick != second->tick)
        return WB_COMPARE(first->tick, second->tick);
    bool first_is_note = first->kind == WB_MIDI_NOTE;
    bool second_is_note = second->kind == WB_MIDI_NOTE;
    if (first_is_note != second_is_note)
        return first_is_note ? 1 : -1;
    return WB_COMPARE(first->order, second->order);
}

bool wb_midi_parse(const uint8_t *bytes, size_t size, wb_midi_sequence *sequence, wb_error *error) {
    *sequence = (wb_midi_sequence){0};
    midi_cursor cursor = {bytes, size};
    if (!skip_to_header(&cursor))
        return wb_fail(error, "is not a Standard MIDI File; export one (.mid) from your sequencer");
    midi_cursor header = take_chunk_body(&cursor);
    uint32_t format = read_big_endian(&header, 2);
    uint32_t track_count = read_big_endian(&header, 2);
    uint32_t division = read_big_endian(&header, 2);
    set_time_division(sequence, division);
    if (!sequence->ticks_per_quarter && !sequence->ticks_per_frame)
        return wb_fail(error, "has a time division of 0; export it again");
    read_tracks(sequence, cursor, format, track_count);
    WB_SORT(&sequence->events, compare_events);
    return true;
}
