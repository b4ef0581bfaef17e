/* The second half of reading a MIDI file: playing its events through in order, as a sequencer would, to turn
 * ticks into seconds, pair each note with its release, and count the beats. */
#include <assert.h>

#include "generator/midi/events.h"
#include "generator/midi/midi.h"

#define LONGEST_SECONDS 86400.0      /* later events are dropped: --max-seconds allows no longer track */
#define UNRELEASED_SECONDS 0.25      /* the length of a note that the file never releases */
#define DROP_FRAME_RATE (30 / 1.001) /* frames a second, for the SMPTE rate that is written as 29 */

enum {
    DEFAULT_QUARTER_MICROSECONDS = 500000, /* the standard's default is 120 BPM in 4/4 */
    DEFAULT_METER = 4,
    LARGEST_DENOMINATOR_POWER = 5, /* a signature in notes shorter than 32nds is ignored */
    MOST_BEATS = 200000,           /* bounds the memory that a file with an absurd tempo can take */
};

typedef struct {
    int ticks_per_quarter; /* 0 for SMPTE time, which has neither tempo nor beats */

    /* The last change of tempo. */
    double tempo_tick;
    double tempo_seconds;
    double seconds_per_tick;

    double ticks_per_beat;
    int meter;
    bool is_compound;
    size_t compound_beats; /* how many were counted in such a meter */
    double next_beat_tick;
    int bar;         /* of the last beat counted */
    int beat_in_bar; /* likewise, or 0 if the next beat must start a bar */

    bool part_is_drums[WB_MIDI_CHANNELS];
    bool bank_is_drums[WB_MIDI_CHANNELS];
    size_t held_notes[WB_MIDI_CHANNELS][WB_MIDI_PITCHES]; /* one more than the note's index, or 0 */
} midi_sequencer;

static double seconds_at(const midi_sequencer *sequencer, double tick) {
    return sequencer->tempo_seconds + (tick - sequencer->tempo_tick) * sequencer->seconds_per_tick;
}

static void add_beats_before(midi_sequencer *sequencer, double tick, wb_beat_list *beats) {
    if (!sequencer->ticks_per_quarter)
        return;
    assert(sequencer->ticks_per_beat > 0);
    while (sequencer->next_beat_tick < tick && beats->count < MOST_BEATS) {
        if (sequencer->beat_in_bar == 0 || sequencer->beat_in_bar >= sequencer->meter) {
            sequencer->bar++;
            sequencer->beat_in_bar = 1;
        } else {
            sequencer->beat_in_bar++;
        }
        wb_beat beat = {.time = seconds_at(sequencer, sequencer->next_beat_tick),
                        .confidence = 1,
                        .bar = sequencer->bar,
                        .beat = sequencer->beat_in_bar};
        WB_PUSH(beats, beat);
        if (sequencer->is_compound)
            sequencer->compound_beats++;
        sequencer->next_beat_tick += sequencer->ticks_per_beat;
    }
}

static void change_tempo(midi_sequencer *sequencer, const wb_midi_event *event, double seconds) {
    if (!sequencer->ticks_per_quarter || !event->value)
        return;
    sequencer->tempo_tick = (double)event->tick;
    sequencer->tempo_seconds = seconds;
    sequencer->seconds_per_tick = event->value / 1e6 / sequencer->ticks_per_quarter;
}

/* A new signature starts a bar. One that repeats the last changes nothing. */
static void change_time_signature(midi_sequencer *sequencer, const wb_midi_event *event) {
    int numerator = (int)(event->value >> 8U);
    int denominator_power = (int)(event->value & 0xffU);
    if (!sequencer->ticks_per_quarter || !numerator || denominator_power > LARGEST_DENOMINATOR_POWER)
        return;
    int denominator = 1 << denominator_power;
    /* Compound time is felt in dotted beats: 6/8 has two. */
    bool is_compound = denominator >= 8 && numerator > 3 && numerator % 3 == 0;
    int notes_per_beat = is_compound ? 3 : 1;
    double ticks_per_beat = 4.0 * sequencer->ticks_per_quarter * notes_per_beat / denominator;
    int meter = numerator / notes_per_beat;
    if (ticks_per_beat == sequencer->ticks_per_beat && meter == sequencer->meter)
        return;
    sequencer->ticks_per_beat = ticks_per_beat;
    sequencer->meter = meter;
    sequencer->is_compound = is_compound;
    sequencer->next_beat_tick = (double)event->tick;
    sequencer->beat_in_bar = 0;
}

/* Striking a key that is held releases it first. */
static void play_note(midi_sequencer *sequencer, const wb_midi_event *event, double seconds, wb_midi *midi) {
    assert(event->pitch < WB_MIDI_PITCHES);
    size_t *held = &sequencer->held_notes[event->channel][event->pitch];
    if (*held) {
        wb_note *released = &midi->notes.items[*held - 1];
        released->duration = seconds - released->time;
        *held = 0;
    }
    if (!event->value)
        return;
    wb_note note = {.time = seconds,
                    .duration = UNRELEASED_SECONDS,
                    .track = event->track,
                    .channel = event->channel,
                    .pitch = event->pitch,
                    .velocity = (uint8_t)event->value,
                    .drum =
                        sequencer->part_is_drums[event->channel] || sequencer->bank_is_drums[event->channel]};
    WB_PUSH(&midi->notes, note);
    *held = midi->notes.count;
}

static void play_event(midi_sequencer *sequencer, const wb_midi_event *event, double seconds, wb_midi *midi) {
    assert(event->channel < WB_MIDI_CHANNELS);
    switch ((wb_midi_event_kind)event->kind) {
    case WB_MIDI_TEMPO:
        change_tempo(sequencer, event, seconds);
        break;
    case WB_MIDI_TIME_SIGNATURE:
        change_time_signature(sequencer, event);
        break;
    case WB_MIDI_DRUM_PART:
        sequencer->part_is_drums[event->channel] = event->value;
        break;
    case WB_MIDI_DRUM_BANK:
        sequencer->bank_is_drums[event->channel] = event->value;
        break;
    case WB_MIDI_NOTE:
        play_note(sequencer, event, seconds, midi);
        break;
    }
}

static double first_seconds_per_tick(const wb_midi_sequence *sequence) {
    if (sequence->ticks_per_quarter)
        return DEFAULT_QUARTER_MICROSECONDS / 1e6 / sequence->ticks_per_quarter;
    double frame_rate = sequence->smpte_frame_rate == 29 ? DROP_FRAME_RATE : sequence->smpte_frame_rate;
    return 1 / (frame_rate * sequence->ticks_per_frame);
}

static void play_sequence(const wb_midi_sequence *sequence, wb_midi *midi) {
    midi_sequencer *sequencer = WB_NEW(midi_sequencer, 1);
    sequencer->ticks_per_quarter = sequence->ticks_per_quarter;
    sequencer->seconds_per_tick = first_seconds_per_tick(sequence);
    sequencer->ticks_per_beat = sequence->ticks_per_quarter;
    sequencer->meter = DEFAULT_METER;
    sequencer->part_is_drums[WB_MIDI_DRUM_CHANNEL] = true;

    double last_tick = 0;
    WB_EACH (event, &sequence->events) {
        double seconds = seconds_at(sequencer, (double)event->tick);
        if (seconds > LONGEST_SECONDS)
            break;
        last_tick = (double)event->tick;
        add_beats_before(sequencer, last_tick, &midi->beats);
        play_event(sequencer, event, seconds, midi);
    }
    /* One more bar, so that the last notes lie between beats. */
    add_beats_before(sequencer, last_tick + sequencer->meter * sequencer->ticks_per_beat, &midi->beats);
    midi->compound = 2 * sequencer->compound_beats > midi->beats.count;
    wb_free(sequencer);
}

bool wb_midi_read(const void *bytes, size_t size, wb_midi *midi, wb_error *error) {
    *midi = (wb_midi){0};
    wb_midi_sequence sequence;
    if (!wb_midi_parse(bytes, size, &sequence, error))
        return false;
    play_sequence(&sequence, midi);
    WB_CLEAR(&sequence.events);
    if (!midi->notes.count) {
        wb_midi_free(midi);
        return wb_fail(error, "has no notes; export the tracks that hold them");
    }
    return true;
}

void wb_midi_free(wb_midi *midi) {
    WB_CLEAR(&midi->notes);
    WB_CLEAR(&midi->beats);
}
