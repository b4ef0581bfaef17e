#include "host/export/song/osu.h"

#include <stdarg.h>

enum {
    MANIA_MODE = 3,
    FIELD_WIDTH = 512,  /* a note's x in it gives its lane */
    FIELD_MIDDLE = 192, /* a note's y, which this mode ignores */
    TAP_TYPE = 1,
    HOLD_TYPE = 128,
    HIDE_BAR_LINE_EFFECT = 8,
    READY_MILLISECONDS = 2000, /* before the first note, for it to scroll into view */
};

/* `strictness` sets both the timing windows and the drain of health, from 0 to 10. The game's own charts
 * mostly lie from 6 to 8. */
static const struct {
    const char *name;
    double strictness;
} tiers[WB_DIFFICULTIES] = {{"Easy", 6}, {"Normal", 7}, {"Hard", 7.5}, {"Expert", 8}};

/* The game ends its lines as Windows does. */
WB_PRINTF(2) static void add_line(wb_buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wb_append_arguments(text, format, arguments);
    va_end(arguments);
    wb_append_text(text, "\r\n");
}

static void begin_section(wb_buffer *text, const char *name) {
    add_line(text, "\r\n[%s]", name);
}

static void add_general(wb_buffer *text, const wb_song *song, long first_note_milliseconds) {
    begin_section(text, "General");
    add_line(text, "AudioFilename: " WB_SONG_AUDIO_FILE);
    add_line(text, "AudioLeadIn: %ld", WB_MAX(READY_MILLISECONDS - first_note_milliseconds, 0));
    add_line(text, "PreviewTime: %ld", lround(song->preview_seconds * 1000));
    add_line(text, "Countdown: 0");
    add_line(text, "SampleSet: Normal");
    add_line(text, "Mode: %d", MANIA_MODE);
}

/* A value runs to the end of its line, and has no escapes. The ids are those of a beatmap that was never
 * uploaded. */
static void add_metadata(wb_buffer *text, const wb_song *song, const wb_song_chart *chart) {
    begin_section(text, "Metadata");
    add_line(text, "Title:%s", song->title);
    add_line(text, "TitleUnicode:%s", song->title);
    add_line(text, "Artist:%s", song->artist);
    add_line(text, "ArtistUnicode:%s", song->artist);
    add_line(text, "Creator:" WB_SONG_CREATOR);
    add_line(text, "Version:%s", tiers[chart->difficulty].name);
    add_line(text, "Tags:generated");
    add_line(text, "BeatmapID:0");
    add_line(text, "BeatmapSetID:-1");
}

static void add_difficulty(wb_buffer *text, const wb_song_chart *chart) {
    begin_section(text, "Difficulty");
    add_line(text, "HPDrainRate:%g", tiers[chart->difficulty].strictness);
    add_line(text, "CircleSize:%d", chart->level->info.lanes);
    add_line(text, "OverallDifficulty:%g", tiers[chart->difficulty].strictness);
    /* This mode has no use for the rest, which are the editor's defaults. */
    add_line(text, "ApproachRate:5");
    add_line(text, "SliderMultiplier:1.4");
    add_line(text, "SliderTickRate:1");
}

/* After the meter come the usual hit sounds at full volume, and a 1 for a point that sets the tempo. */
static void add_timing_points(wb_buffer *text, const wb_osu_timing *timing) {
    begin_section(text, "TimingPoints");
    WB_EACH (point, &timing->points)
        add_line(text, "%ld,%.12g,%d,1,0,100,1,%d", point->milliseconds, point->beat_milliseconds,
                 point->meter, point->hides_bar_line ? HIDE_BAR_LINE_EFFECT : 0);
}

static void add_notes(wb_buffer *text, const wb_song_chart *chart, const wb_osu_timing *timing) {
    begin_section(text, "HitObjects");
    WB_EACH (note, &chart->notes) {
        int x = FIELD_WIDTH * (2 * note->lane + 1) / (2 * chart->level->info.lanes);
        long start = wb_osu_milliseconds(timing, note->time);
        long end = wb_osu_milliseconds(timing, note->end);
        if (end > start)
            add_line(text, "%d,%d,%ld,%d,0,%ld:0:0:0:0:", x, FIELD_MIDDLE, start, HOLD_TYPE, end);
        else
            add_line(text, "%d,%d,%ld,%d,0,0:0:0:0:", x, FIELD_MIDDLE, start, TAP_TYPE);
    }
}

void wb_write_osu_chart(const wb_song *song, const wb_song_chart *chart, const wb_osu_timing *timing,
                        wb_buffer *text) {
    add_line(text, "osu file format v14");
    add_general(text, song, wb_osu_milliseconds(timing, chart->notes.items[0].time));
    add_metadata(text, song, chart);
    add_difficulty(text, chart);
    begin_section(text, "Events");
    add_timing_points(text, timing);
    add_notes(text, chart, timing);
}
