/* A beat is a quarter note, or a dotted one in compound time. MIDI starts on a bar line, so the time before
 * bar 1 becomes a lead-in of whole beats. A DAW takes the first tempo for the song's, so the lead-in starts
 * at that tempo, and only its last beat is stretched to fit. A lead-in under half a beat joins the first
 * beat. */
#include "host/export/tempo_map.h"

#include <assert.h>

#include "base/numbers.h"
#include "host/export/tables.h"
#include "host/export/tempo_fit.h"
#include "level/model.h"

/* A song that was bounced from a bar line is heard up to this much later, while its first sounds rise. The
 * whole map is slid by so little, and then needs no stretched beat. */
#define LONGEST_SLIDE_SECONDS 0.01
#define MOST_ADDED_BEATS 50000   /* at each end; bounds the list for a level whose beats are absurdly close */
#define ROUNDING_SECONDS 0.00011 /* two times that are rounded to 0.1 ms give a gap that is this near */
#define MICROSECONDS_PER_SECOND 1e6

enum {
    DEFAULT_QUARTER_MICROSECONDS = 500000,   /* MIDI's own, which is 120 BPM */
    LONGEST_QUARTER_MICROSECONDS = 0xffffff, /* a tempo has three bytes */
    MOST_BEATS_IN_BAR = 64,
    CLOCKS_PER_QUARTER = 24, /* MIDI's timing clocks */
    OPENING_TICKS =
        WB_TICKS_PER_QUARTER / 4, /* of a first beat that is stretched, which keep the song's tempo */
};

typedef enum { WITHIN_BEAT, ON_BEAT, ON_DOWNBEAT } point_kind;

/* A place in the MIDI file, and when a player must reach it. */
typedef struct {
    size_t tick;
    double time;
    point_kind kind;
} map_point;

/* The file's one track, as it is written. */
typedef struct {
    const wb_level *level;
    size_t ticks_per_beat;
    WB_LIST(map_point) points;
    double slide_seconds; /* how much later the level's times are than the points' */

    wb_tempo_map map;
    size_t meter;             /* of the last time signature */
    size_t tempo_end_point;   /* where the last tempo stops fitting */
    double tempo_end_seconds; /* when a player reaches that point, with the tempos as they were rounded */
} tempo_track;

/* The length of the grid's beat with this index, without the rounding of its times. */
static double period_at(const wb_level *level, size_t beat) {
    assert(beat + 1 < level->grid.count);
    double gap = level->grid.beats[beat + 1].time - level->grid.beats[beat].time;
    return wb_neatest_period(level, (wb_interval){gap - ROUNDING_SECONDS, gap + ROUNDING_SECONDS});
}

/* The first beat is at time 0, whatever is asked. */
static void add_beat(tempo_track *track, double time, bool starts_bar) {
    map_point point = {.kind = ON_DOWNBEAT};
    if (track->points.count) {
        size_t last_beat = WB_LAST(&track->points)->tick / track->ticks_per_beat;
        point.tick = (last_beat + 1) * track->ticks_per_beat;
        point.time = time;
        point.kind = starts_bar ? ON_DOWNBEAT : ON_BEAT;
    }
    WB_PUSH(&track->points, point);
}

/* Adds the points up to the grid's beat with the index `downbeat`, and that one. */
static void add_lead_in(tempo_track *track, size_t downbeat) {
    const wb_grid *grid = &track->level->grid;
    double period = period_at(track->level, downbeat);
    double seconds = fmax(grid->beats[downbeat].time, 0);
    long beats = lround(fmin(seconds / period, MOST_ADDED_BEATS));
    double slack_seconds = seconds - (double)beats * period;
    bool slides = fabs(slack_seconds) <= LONGEST_SLIDE_SECONDS;
    track->slide_seconds = slides ? slack_seconds : 0;

    add_beat(track, 0, true);
    if (!slides && beats <= 1) {
        double opening_seconds = period * OPENING_TICKS / (double)track->ticks_per_beat;
        WB_PUSH(&track->points, (map_point){OPENING_TICKS, opening_seconds, WITHIN_BEAT});
    }
    for (long beat = 1; beat < beats; beat++)
        add_beat(track, (double)beat * period, (beats - beat) % grid->meter == 0);
    if (beats > 0)
        add_beat(track, seconds - track->slide_seconds, true);
}

/* A section may start after the last beat, so the beats go on until its marker has one. */
static void add_lead_out(tempo_track *track) {
    const wb_level *level = track->level;
    if (!level->section_count)
        return;
    const wb_level_beat *last = &level->grid.beats[level->grid.count - 1];
    double period = period_at(level, level->grid.count - 2);
    double seconds = level->sections[level->section_count - 1].start - last->time;
    long beats = lround(wb_clamp(seconds / period, 0, MOST_ADDED_BEATS));
    for (long beat = 1; beat <= beats; beat++) {
        double time = last->time + (double)beat * period;
        add_beat(track, time - track->slide_seconds, (last->beat - 1 + beat) % level->grid.meter == 0);
    }
}

static void list_points(tempo_track *track) {
    const wb_grid *grid = &track->level->grid;
    assert(wb_grid_has_pulse(grid));
    size_t downbeat = 0;
    while (downbeat + 2 < grid->count && grid->beats[downbeat].beat != 1)
        downbeat++;
    add_lead_in(track, downbeat);
    for (size_t i = downbeat + 1; i < grid->count; i++)
        add_beat(track, grid->beats[i].time - track->slide_seconds, grid->beats[i].beat == 1);
    add_lead_out(track);
}

/* A last bar that is cut short counts as a whole one. */
static size_t count_beats_in_bar(const tempo_track *track, size_t downbeat) {
    size_t count = 1;
    for (size_t i = downbeat + 1; i < track->points.count; i++) {
        if (track->points.items[i].kind == ON_DOWNBEAT || count == MOST_BEATS_IN_BAR)
            return count;
        if (track->points.items[i].kind == ON_BEAT)
            count++;
    }
    size_t usual_meter = WB_MIN((size_t)track->level->grid.meter, MOST_BEATS_IN_BAR);
    return WB_MAX(count, usual_meter);
}

static void add_meter_if_changed(tempo_track *track, size_t downbeat) {
    size_t meter = count_beats_in_bar(track, downbeat);
    if (meter == track->meter)
        return;
    track->meter = meter;
    bool compound = track->level->info.compound;
    size_t clocks_per_beat = CLOCKS_PER_QUARTER * track->ticks_per_beat / WB_TICKS_PER_QUARTER;
    const uint8_t signature[] = {
        (uint8_t)(compound ? 3 * meter : meter), compound ? 3 : 2, /* log2 of the denominator */
        (uint8_t)clocks_per_beat,                                  /* between the metronome's clicks */
        8,                                                         /* 32nd notes in a quarter note */
    };
    wb_add_meta_event(&track->map.track, track->points.items[downbeat].tick, WB_META_TIME_SIGNATURE,
                      signature, sizeof signature);
}

/* It starts where the last tempo ended. */
static void set_tempo(tempo_track *track, size_t tick, size_t quarter_microseconds) {
    wb_add_tempo_event(&track->map.track, tick, quarter_microseconds);
    wb_map_tempo tempo = {
        .time = track->tempo_end_seconds + track->slide_seconds,
        .tick = tick,
        .quarter_seconds = (double)quarter_microseconds / MICROSECONDS_PER_SECOND,
    };
    WB_PUSH(&track->map.tempos, tempo);
}

/* Adds the tempo that fits the longest run of points from the end of the last. */
static void add_next_tempo(tempo_track *track) {
    const map_point *points = track->points.items;
    size_t first = track->tempo_end_point;
    size_t last = first;
    wb_interval periods = WB_ANY_PERIOD;
    while (last + 1 < track->points.count) {
        double seconds = points[last + 1].time - track->tempo_end_seconds;
        double beats = (double)(points[last + 1].tick - points[first].tick) / (double)track->ticks_per_beat;
        if (!wb_narrow_periods(&periods, beats, seconds))
            break;
        last++;
    }
    /* MIDI gives the length of a quarter note, whatever the beat is. */
    double beats_per_quarter = WB_TICKS_PER_QUARTER / (double)track->ticks_per_beat;
    double wanted = wb_neatest_period(track->level, periods) * beats_per_quarter * MICROSECONDS_PER_SECOND;
    size_t microseconds = (size_t)lround(wb_clamp(wanted, 1, LONGEST_QUARTER_MICROSECONDS));
    set_tempo(track, points[first].tick, microseconds);
    double quarters = (double)(points[last].tick - points[first].tick) / WB_TICKS_PER_QUARTER;
    track->tempo_end_point = last;
    track->tempo_end_seconds += quarters * (double)microseconds / MICROSECONDS_PER_SECOND;
}

static void add_marker(tempo_track *track, size_t tick, const wb_level_section *section) {
    char name[WB_SECTION_NAME_SIZE];
    wb_name_section(section, name);
    wb_add_meta_event(&track->map.track, tick, WB_META_MARKER, name, strlen(name));
}

/* Whether a section that starts then is nearer to this point than to any later one. */
static bool is_due(const tempo_track *track, size_t point, double start) {
    if (point + 1 == track->points.count)
        return true;
    double halfway = (track->points.items[point].time + track->points.items[point + 1].time) / 2;
    return start - track->slide_seconds < halfway;
}

static void add_events(tempo_track *track) {
    const wb_level *level = track->level;
    size_t section = 0;
    for (size_t i = 0; i < track->points.count; i++) {
        const map_point *point = &track->points.items[i];
        if (point->kind == ON_DOWNBEAT)
            add_meter_if_changed(track, i);
        if (i == track->tempo_end_point && i + 1 < track->points.count)
            add_next_tempo(track);
        while (section < level->section_count && is_due(track, i, level->sections[section].start)) {
            add_marker(track, point->tick, &level->sections[section]);
            section++;
        }
    }
    size_t last_tick = WB_LAST(&track->points)->tick + track->ticks_per_beat;
    wb_add_meta_event(&track->map.track, last_tick, WB_META_END_OF_TRACK, "", 0);
}

wb_tempo_map wb_make_tempo_map(const wb_level *level) {
    tempo_track track = {
        .level = level,
        .ticks_per_beat = level->info.compound ? WB_TICKS_PER_QUARTER * 3 / 2 : WB_TICKS_PER_QUARTER,
    };
    if (level->info.has_pulse) {
        list_points(&track);
        add_events(&track);
    } else {
        set_tempo(&track, 0, DEFAULT_QUARTER_MICROSECONDS);
        wb_add_meta_event(&track.map.track, 0, WB_META_END_OF_TRACK, "", 0);
    }
    WB_CLEAR(&track.points);
    return track.map;
}

void wb_tempo_map_free(wb_tempo_map *map) {
    WB_CLEAR(&map->track.events);
    WB_CLEAR(&map->tempos);
}

size_t wb_tick_at(const wb_tempo_map *map, double time) {
    assert(map->tempos.count > 0);
    size_t next = WB_FIRST_FROM(map->tempos.items, map->tempos.count, time, time);
    const wb_map_tempo *tempo = &map->tempos.items[next - (next > 0)];
    double quarters = fmax(time - tempo->time, 0) / tempo->quarter_seconds;
    return tempo->tick + (size_t)lround(quarters * WB_TICKS_PER_QUARTER);
}

bool wb_write_tempo_map(const wb_level *level, wb_buffer *bytes, wb_error *error) {
    if (!level->info.has_pulse)
        return wb_fail(error, "has no pulse, and so no tempo map; give the track with --bpm");
    wb_tempo_map map = wb_make_tempo_map(level);
    wb_write_midi_file(&map.track, 1, bytes);
    wb_tempo_map_free(&map);
    return true;
}
