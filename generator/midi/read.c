/* Lenient where real files are sloppy: see tests/generator/midi_test.c for each case. */
#include <string.h>

#include "base/numbers.h"
#include "generator/midi/midi.h"

#define LONGEST_SECONDS 86400.0
#define UNRELEASED_SECONDS 0.25

enum { CHANNELS = 16, DRUM_CHANNEL = 9, PITCHES = 128, DEFAULT_TEMPO = 500000, MOST_BEATS = 200000 };

/* At one tick, changes of state come first and then notes in the file's order. */
typedef enum { TEMPO, SIGNATURE, DRUM_PART, BANK, NOTE } event_kind;

typedef struct {
    uint64_t tick;
    uint32_t order, value;
    uint16_t track;
    uint8_t kind, channel, pitch;
} event;

typedef struct {
    const uint8_t *at, *end;
} stream;

typedef struct {
    WB_LIST(event) events;
    int division;
} file;

static size_t left(const stream *bytes) {
    return (size_t)(bytes->end - bytes->at);
}

static uint32_t read_big(stream *bytes, int count) {
    uint32_t value = 0;
    while (count--)
        value = value << 8U | (left(bytes) ? *bytes->at++ : 0U);
    return value;
}

static uint32_t read_varying(stream *bytes) {
    uint32_t value = 0, byte = 0x80;
    for (int i = 0; i < 4 && byte & 0x80U; i++)
        byte = read_big(bytes, 1), value = value << 7U | (byte & 0x7fU);
    return value;
}

static stream take(stream *bytes, size_t count) {
    stream part = {bytes->at, bytes->at + WB_MIN(count, left(bytes))};
    bytes->at = part.end;
    return part;
}

static void add(file *self, event base, event_kind kind, uint32_t value) {
    base.kind = (uint8_t)kind, base.value = value, base.order = (uint32_t)self->events.count;
    WB_PUSH(&self->events, base);
}

/* Roland's "use for rhythm part": 41 device 42 12 40 1p 15 map. Its parts are numbered 10, 1 to 9, 11 on. */
static void read_sysex(file *self, event base, stream body) {
    const uint8_t *data = body.at;
    if (left(&body) < 8 || data[0] != 0x41 || memcmp(data + 2, "\x42\x12\x40", 3) != 0 ||
        data[5] >> 4U != 1 || data[6] != 0x15)
        return;
    unsigned part = data[5] & 0xfU;
    base.channel = (uint8_t)(!part ? DRUM_CHANNEL : part <= DRUM_CHANNEL ? part - 1 : part);
    add(self, base, DRUM_PART, data[7] != 0);
}

static void read_track(file *self, stream bytes, uint16_t track, uint64_t *tick) {
    uint32_t running = 0;
    while (left(&bytes) > 1) {
        event base = {.tick = *tick += read_varying(&bytes), .track = track};
        uint32_t status = left(&bytes) && *bytes.at & 0x80U ? read_big(&bytes, 1) : running;
        if (status == 0xff) {
            uint32_t type = read_big(&bytes, 1);
            stream body = take(&bytes, read_varying(&bytes));
            if (type == 0x2f)
                return;
            if ((type == 0x51 && left(&body) >= 3) || (type == 0x58 && left(&body) >= 2))
                add(self, base, type == 0x51 ? TEMPO : SIGNATURE, read_big(&body, type == 0x51 ? 3 : 2));
        } else if (status == 0xf0 || status == 0xf7) {
            read_sysex(self, base, take(&bytes, read_varying(&bytes)));
        } else if (status > 0xf0) {
            take(&bytes, status == 0xf2 ? 2 : status == 0xf1 || status == 0xf3);
        } else {
            uint32_t command = (running = status) >> 4U, size = command == 0xc || command == 0xd ? 1 : 2;
            if (!status || left(&bytes) < size)
                return;
            base.channel = status & 0xfU, base.pitch = read_big(&bytes, 1) & 0x7fU;
            uint32_t value = read_big(&bytes, (int)size - 1) & 0x7fU;
            if (command == 8 || command == 9)
                add(self, base, NOTE, command == 9 ? value : 0);
            else if (command == 0xb && !base.pitch)
                add(self, base, BANK, value == 120 || value >= 126);
        }
    }
}

static bool read_chunks(file *self, stream bytes, wb_error *error) {
    const uint8_t *header = left(&bytes) ? memmem(bytes.at, WB_MIN(left(&bytes), 4096), "MThd", 4) : NULL;
    if (!header || bytes.end - header < 14)
        return wb_fail(error, "is not a Standard MIDI File; export one (.mid) from your sequencer");
    bytes.at = header + 4;
    stream head = take(&bytes, read_big(&bytes, 4));
    uint32_t format = read_big(&head, 2), tracks = read_big(&head, 2);
    self->division = (int)read_big(&head, 2);
    if (!(self->division & (self->division & 0x8000 ? 0xff : 0x7fff)))
        return wb_fail(error, "has a time division of 0; export it again");
    uint64_t tick = 0;
    for (uint32_t track = 0; track < tracks && left(&bytes) >= 8 && memcmp(bytes.at, "MThd", 4) != 0;) {
        bool is_track = !memcmp(take(&bytes, 4).at, "MTrk", 4);
        stream body = take(&bytes, read_big(&bytes, 4));
        tick = format == 2 ? tick : 0; /* format 2 plays its tracks one after another */
        if (is_track)
            read_track(self, body, (uint16_t)track++, &tick);
    }
    return true;
}

static int compare_events(const void *a, const void *b) {
    const event *first = a, *second = b;
    return first->tick != second->tick                       ? WB_COMPARE(first->tick, second->tick)
           : (first->kind == NOTE) != (second->kind == NOTE) ? (first->kind == NOTE) - (second->kind == NOTE)
                                                             : WB_COMPARE(first->order, second->order);
}

typedef struct {
    double tick, time, tick_seconds; /* of the last change of tempo */
    double next_beat, beat_ticks;
    int meter;
    wb_beat beat;
    bool part_is_drums[CHANNELS], bank_is_drums[CHANNELS];
    size_t sounding[CHANNELS][PITCHES]; /* one more than the note's index */
} player;

static double time_of(const player *self, double tick) {
    return self->time + (tick - self->tick) * self->tick_seconds;
}

static void count_beats(player *self, double until, wb_midi *midi) {
    while (self->beat_ticks > 0 && self->next_beat < until && midi->beats.count < MOST_BEATS) {
        bool downbeat = !self->beat.beat || self->beat.beat >= self->meter;
        self->beat = (wb_beat){time_of(self, self->next_beat), 1, self->beat.bar + downbeat,
                               downbeat ? 1 : self->beat.beat + 1};
        WB_PUSH(&midi->beats, self->beat);
        self->next_beat += self->beat_ticks;
    }
}

/* Compound time is felt in dotted beats: 6/8 is two. */
static void set_signature(player *self, const event *change, int division) {
    int count = (int)(change->value >> 8U), power = (int)(change->value & 0xffU);
    int group = power >= 3 && count > 3 && count % 3 == 0 ? 3 : 1;
    if (!count || power > 5 || self->beat_ticks == 0)
        return;
    double beat_ticks = 4.0 * division * group / (1 << power);
    if (beat_ticks == self->beat_ticks && count / group == self->meter)
        return;
    self->beat_ticks = beat_ticks, self->meter = count / group;
    self->next_beat = (double)change->tick, self->beat.beat = 0;
}

static void play_note(player *self, const event *note, double time, wb_midi *midi) {
    size_t *sounding = &self->sounding[note->channel][note->pitch];
    if (*sounding)
        midi->notes.items[*sounding - 1].duration = time - midi->notes.items[*sounding - 1].time;
    *sounding = 0;
    if (!note->value)
        return;
    bool drum = self->part_is_drums[note->channel] || self->bank_is_drums[note->channel];
    WB_PUSH(&midi->notes, (wb_note){time, UNRELEASED_SECONDS, note->track, note->channel, note->pitch,
                                    (uint8_t)note->value, drum});
    *sounding = midi->notes.count;
}

static void play(const file *source, wb_midi *midi) {
    player *self = WB_NEW(player, 1);
    bool in_frames = source->division & 0x8000;
    int frames = 256 - (source->division >> 8);
    self->tick_seconds = in_frames ? 1 / ((frames == 29 ? 30 / 1.001 : frames) * (source->division & 0xff))
                                   : DEFAULT_TEMPO / 1e6 / source->division;
    self->beat_ticks = in_frames ? 0 : source->division, self->meter = 4;
    self->part_is_drums[DRUM_CHANNEL] = true;
    double tick = 0;
    WB_EACH (next, &source->events) {
        double time = time_of(self, (double)next->tick);
        if (time > LONGEST_SECONDS)
            break;
        count_beats(self, tick = (double)next->tick, midi);
        if (next->kind == TEMPO && !in_frames && next->value)
            self->tick = tick, self->time = time, self->tick_seconds = next->value / 1e6 / source->division;
        else if (next->kind == SIGNATURE)
            set_signature(self, next, source->division);
        else if (next->kind == DRUM_PART || next->kind == BANK)
            (next->kind == BANK ? self->bank_is_drums : self->part_is_drums)[next->channel] = next->value;
        else if (next->kind == NOTE)
            play_note(self, next, time, midi);
    }
    count_beats(self, tick + self->meter * self->beat_ticks, midi);
    free(self);
}

bool wb_midi_read(const void *bytes, size_t size, wb_midi *midi, wb_error *error) {
    file source = {0};
    *midi = (wb_midi){0};
    const uint8_t *start = size ? bytes : "";
    bool ok = read_chunks(&source, (stream){start, start + size}, error);
    if (ok) {
        WB_SORT(&source.events, compare_events);
        play(&source, midi);
        ok = midi->notes.count || wb_fail(error, "has no notes; export the tracks that hold them");
    }
    free(source.events.items);
    if (!ok)
        wb_midi_free(midi);
    return ok;
}

void wb_midi_free(wb_midi *midi) {
    WB_CLEAR(&midi->notes);
    WB_CLEAR(&midi->beats);
}
