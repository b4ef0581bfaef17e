#include "host/export/notes.h"

#include "base/numbers.h"
#include "host/export/tempo_map.h"

/* A drum has no length, but a DAW draws one, and this is short enough for the fastest roll that is heard. */
#define HIT_SECONDS 0.03

enum {
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    MELODY_CHANNEL = 0,
    DRUM_CHANNEL = 9,
    SOFTEST_VELOCITY = 40, /* a softer note would be lost under the audio */
    LOUDEST_VELOCITY = 127,
    KEYS = 128,
};

static const uint8_t drum_keys[WB_DRUM_KINDS] = {
    [WB_DRUM_KICK] = 36, [WB_DRUM_SNARE] = 38, [WB_DRUM_HAT] = 42};

typedef struct {
    size_t start, end; /* ticks */
    uint8_t key;
    uint8_t velocity;
} midi_note;

typedef WB_LIST(midi_note) note_list;

typedef struct {
    size_t tick;
    uint8_t bytes[3];
} note_event;

/* Notes are added in order of time. */
static void add_note(const wb_tempo_map *map, wb_interval seconds, long key, double strength,
                     note_list *notes) {
    midi_note note = {.start = wb_tick_at(map, seconds.low), .key = (uint8_t)key};
    note.end = WB_MAX(wb_tick_at(map, seconds.high), note.start + 1);
    note.velocity = (uint8_t)lround(wb_mix(SOFTEST_VELOCITY, LOUDEST_VELOCITY, strength));
    WB_PUSH(notes, note);
}

/* At one tick, notes end before others start. */
static int compare_events(const void *a, const void *b) {
    const note_event *first = a;
    const note_event *second = b;
    if (first->tick != second->tick)
        return WB_COMPARE(first->tick, second->tick);
    return memcmp(first->bytes, second->bytes, sizeof first->bytes);
}

/* A key is let go before it is struck again, or the first note's end would cut the second short. */
static void add_note_events(const note_list *notes, uint8_t channel, wb_midi_track *track) {
    WB_LIST(note_event) events = {0};
    size_t next_starts[KEYS];
    for (int key = 0; key < KEYS; key++)
        next_starts[key] = SIZE_MAX;
    for (size_t i = notes->count; i > 0; i--) {
        const midi_note *note = &notes->items[i - 1];
        size_t end = WB_MIN(note->end, next_starts[note->key]);
        if (end <= note->start)
            continue;
        next_starts[note->key] = note->start;
        WB_PUSH(&events, (note_event){note->start, {NOTE_ON | channel, note->key, note->velocity}});
        WB_PUSH(&events, (note_event){end, {NOTE_OFF | channel, note->key, 0}});
    }
    WB_SORT(&events, compare_events);
    WB_EACH (event, &events)
        wb_add_midi_event(track, event->tick, event->bytes, sizeof event->bytes);
    WB_CLEAR(&events);
}

/* Frees the map and the notes. */
static void write_notes(wb_tempo_map *map, const char *name, uint8_t channel, note_list *notes,
                        wb_buffer *bytes) {
    wb_midi_track track = {0};
    wb_add_meta_event(&track, 0, WB_META_TRACK_NAME, name, strlen(name));
    add_note_events(notes, channel, &track);
    wb_add_meta_event(&track, track.last_tick, WB_META_END_OF_TRACK, "", 0);
    const wb_midi_track tracks[] = {map->track, track};
    wb_write_midi_file(tracks, WB_COUNT(tracks), bytes);
    WB_CLEAR(&track.events);
    WB_CLEAR(notes);
    wb_tempo_map_free(map);
}

bool wb_write_melody_midi(const wb_level *level, const wb_analysis *analysis, wb_buffer *bytes,
                          wb_error *error) {
    if (!analysis->has_melody)
        return wb_fail(error, "is an older analysis, which has no melody; give the track");
    wb_tempo_map map = wb_make_tempo_map(level);
    note_list notes = {0};
    WB_EACH (note, &analysis->melody)
        add_note(&map, (wb_interval){note->time, note->time + note->duration}, lround(note->pitch),
                 note->strength, &notes);
    write_notes(&map, "Melody", MELODY_CHANNEL, &notes, bytes);
    return true;
}

void wb_write_drums_midi(const wb_level *level, const wb_analysis *analysis, wb_buffer *bytes) {
    wb_tempo_map map = wb_make_tempo_map(level);
    note_list notes = {0};
    WB_EACH (onset, &analysis->onsets)
        for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
            if (onset->drums[drum])
                add_note(&map, (wb_interval){onset->time, onset->time + HIT_SECONDS}, drum_keys[drum],
                         onset->strength, &notes);
    write_notes(&map, "Drums", DRUM_CHANNEL, &notes, bytes);
}
