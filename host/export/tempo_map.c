/* A beat is a quarter note. MIDI starts on a bar line, so the time before bar 1 becomes a bar of even beats;
 * if that is under half a beat, it joins the first beat. */
#include "host/export/tempo_map.h"

#include <assert.h>

#include "base/numbers.h"
#include "level/model.h"

/* A tempo holds for as long as it keeps each beat this close. Less would write a change on more of
 * the beats. */
#define TOLERANCE_SECONDS 0.0005
#define MOST_LEAD_IN_BEATS 1e5 /* bounds the list for a level whose first beats are absurdly close */
#define MICROSECONDS_PER_SECOND 1e6

enum {
    TICKS_PER_QUARTER = 960,
    LONGEST_QUARTER_MICROSECONDS = 0xffffff, /* a tempo has three bytes */
    MOST_BEATS_IN_BAR = 64,
    LONGEST_MARKER_BYTES = 100, /* under 128, so that its length takes one byte */
};

enum {
    META_STATUS = 0xff,
    META_MARKER = 0x06,
    META_END_OF_TRACK = 0x2f,
    META_TEMPO = 0x51,
    META_TIME_SIGNATURE = 0x58
};

typedef struct {
    double time;
    bool starts_bar;
} quarter_note;

typedef WB_LIST(quarter_note) quarter_notes;

/* From time 0 to the grid's last beat. The caller clears the list. */
static quarter_notes list_quarter_notes(const wb_grid *grid) {
    assert(wb_grid_has_pulse(grid));
    size_t downbeat = 0;
    while (downbeat + 2 < grid->count && grid->beats[downbeat].beat != 1)
        downbeat++;
    double lead_in_seconds = fmax(grid->beats[downbeat].time, 0);
    double beat_seconds = grid->beats[downbeat + 1].time - grid->beats[downbeat].time;
    long lead_in_beats = lround(fmin(lead_in_seconds / beat_seconds, MOST_LEAD_IN_BEATS));

    quarter_notes notes = {0};
    for (long i = 0; i < lead_in_beats; i++) {
        quarter_note note = {.time = lead_in_seconds * (double)i / (double)lead_in_beats,
                             .starts_bar = i == 0 || (lead_in_beats - i) % grid->meter == 0};
        WB_PUSH(&notes, note);
    }
    for (size_t i = downbeat; i < grid->count; i++) {
        quarter_note note = {.time = notes.count ? grid->beats[i].time : 0,
                             .starts_bar = i == downbeat || grid->beats[i].beat == 1};
        WB_PUSH(&notes, note);
    }
    return notes;
}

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

/* The file's one track, as it is written. Beats are indexes of `notes`. */
typedef struct {
    quarter_notes notes;
    wb_buffer events;
    size_t last_event_beat;
    size_t meter;             /* of the last time signature */
    size_t tempo_end_beat;    /* where the last tempo stops fitting */
    double tempo_end_seconds; /* when a player reaches that beat, with the tempos as they were rounded */
} tempo_track;

/* The caller appends the `length` bytes of its body. */
static void begin_meta_event(tempo_track *track, size_t beat, uint8_t type, size_t length) {
    assert(beat >= track->last_event_beat);
    append_quantity(&track->events, (beat - track->last_event_beat) * TICKS_PER_QUARTER);
    append_byte(&track->events, META_STATUS);
    append_byte(&track->events, type);
    append_quantity(&track->events, length);
    track->last_event_beat = beat;
}

/* A last bar that is cut short counts as a whole one. */
static size_t count_beats_in_bar(const quarter_notes *notes, size_t downbeat, size_t usual_meter) {
    size_t count = 1;
    while (downbeat + count < notes->count && !notes->items[downbeat + count].starts_bar &&
           count < MOST_BEATS_IN_BAR)
        count++;
    bool is_last_bar = downbeat + count == notes->count;
    return is_last_bar ? WB_MAX(count, usual_meter) : count;
}

static void add_meter_if_changed(tempo_track *track, size_t downbeat, size_t usual_meter) {
    size_t meter = count_beats_in_bar(&track->notes, downbeat, usual_meter);
    if (meter == track->meter)
        return;
    track->meter = meter;
    begin_meta_event(track, downbeat, META_TIME_SIGNATURE, 4);
    append_byte(&track->events, meter);
    append_byte(&track->events, 2);  /* log2 of the denominator */
    append_byte(&track->events, 24); /* MIDI clocks in a click of the metronome: one quarter note */
    append_byte(&track->events, 8);  /* 32nd notes in a quarter note */
}

/* Adds the tempo that fits the longest run of beats from the end of the last. Each further beat narrows the
 * range of periods that keep all of them within the tolerance, and the run ends before that range
 * is empty. */
static void add_next_tempo(tempo_track *track) {
    size_t first_beat = track->tempo_end_beat;
    double shortest_period = 0;
    double longest_period = INFINITY;
    size_t run = 0;
    while (first_beat + run + 1 < track->notes.count) {
        double seconds = track->notes.items[first_beat + run + 1].time - track->tempo_end_seconds;
        double beats = (double)run + 1;
        double at_least = (seconds - TOLERANCE_SECONDS) / beats;
        double at_most = (seconds + TOLERANCE_SECONDS) / beats;
        bool breaks_run = at_least > longest_period || at_most < shortest_period;
        if (run > 0 && breaks_run)
            break;
        shortest_period = fmax(shortest_period, at_least);
        longest_period = fmin(longest_period, at_most);
        run++;
    }
    double middle_microseconds = MICROSECONDS_PER_SECOND / 2 * (shortest_period + longest_period);
    size_t microseconds = (size_t)lround(wb_clamp(middle_microseconds, 1, LONGEST_QUARTER_MICROSECONDS));
    begin_meta_event(track, first_beat, META_TEMPO, 3);
    append_big_endian(&track->events, microseconds, 3);
    track->tempo_end_beat = first_beat + run;
    track->tempo_end_seconds += (double)(run * microseconds) / MICROSECONDS_PER_SECOND;
}

static void add_marker(tempo_track *track, size_t beat, const char *label) {
    size_t length = strnlen(label, LONGEST_MARKER_BYTES);
    begin_meta_event(track, beat, META_MARKER, length);
    wb_append(&track->events, label, length);
}

static void add_events(tempo_track *track, const wb_level *level) {
    const quarter_notes *notes = &track->notes;
    size_t next_section = 0;
    for (size_t beat = 0; beat + 1 < notes->count; beat++) {
        if (notes->items[beat].starts_bar)
            add_meter_if_changed(track, beat, (size_t)level->grid.meter);
        if (beat == track->tempo_end_beat)
            add_next_tempo(track);
        /* A section's marker goes on the beat that is nearest to its start. */
        const wb_level_section *section = wb_level_section_number(level, next_section);
        double halfway_to_next_beat = (notes->items[beat].time + notes->items[beat + 1].time) / 2;
        if (section && section->start < halfway_to_next_beat) {
            add_marker(track, beat, section->label);
            next_section++;
        }
    }
    begin_meta_event(track, notes->count, META_END_OF_TRACK, 0);
}

static void append_file(wb_buffer *bytes, const wb_buffer *events) {
    wb_append(bytes, "MThd", 4);
    append_big_endian(bytes, 6, 4); /* the length of the three numbers that follow */
    append_big_endian(bytes, 0, 2); /* the format */
    append_big_endian(bytes, 1, 2); /* the count of tracks */
    append_big_endian(bytes, TICKS_PER_QUARTER, 2);
    wb_append(bytes, "MTrk", 4);
    append_big_endian(bytes, events->count, 4);
    wb_append(bytes, events->items, events->count);
}

bool wb_write_tempo_map(const wb_level *level, wb_buffer *bytes, wb_error *error) {
    if (!level->info.has_pulse)
        return wb_fail(error, "has no pulse, and so no tempo map; give the track with --bpm");
    tempo_track track = {.notes = list_quarter_notes(&level->grid)};
    add_events(&track, level);
    append_file(bytes, &track.events);
    WB_CLEAR(&track.events);
    WB_CLEAR(&track.notes);
    return true;
}
