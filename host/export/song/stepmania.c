/* A simfile places notes by rows, not by seconds. A measure is four beats whatever the meter, and has up to
 * 192 rows, so a note that is off the grid goes to the nearest 48th of a beat. Where the music is so slow
 * that a player would notice, the whole song is written at a multiple of its tempo. */
#include "host/export/song/stepmania.h"

#include <assert.h>

enum { ROWS_PER_BEAT = 48, ROWS_PER_MEASURE = 4 * ROWS_PER_BEAT };
enum { EMPTY = '0', TAP = '1', HOLD_START = '2', HOLD_END = '3' };
enum { PREVIEW_SECONDS = 12 }; /* the game's own default */

/* A third of the game's best judgement, of 22.5 ms. Rows always come this near from 84 BPM up. */
#define FARTHEST_MOVE_SECONDS 0.0075
/* A chart's number in the menu. On the usual scale, steady eighths at 150 BPM are a 7 or an 8. */
#define METER_PER_NOTE_A_SECOND 1.5

/* By the number of lanes. */
static const char *const steps_types[WB_MOST_LANES + 1] = {
    [3] = "dance-threepanel", [4] = "dance-single", [5] = "pump-single",
    [6] = "dance-solo",       [7] = "kb7-single",   [8] = "dance-double",
};
static const char *const difficulty_names[WB_DIFFICULTIES] = {"Easy", "Medium", "Hard", "Challenge"};

typedef struct {
    const wb_song *song;
    int multiple; /* the file's beats to each of the music's */
    wb_buffer *text;
} simfile;

typedef struct {
    char lanes[WB_MOST_LANES];
} row;

static size_t row_at(const simfile *file, double time) {
    double beats = fmax(wb_song_beats_at(&file->song->timing, time), 0);
    return (size_t)lround(beats * file->multiple * ROWS_PER_BEAT);
}

static bool is_near_a_row(const simfile *file, double time) {
    double beats = (double)row_at(file, time) / (file->multiple * ROWS_PER_BEAT);
    return fabs(wb_song_seconds_at(&file->song->timing, beats) - time) <= FARTHEST_MOVE_SECONDS;
}

static bool are_all_notes_near_rows(const simfile *file) {
    WB_EACH (chart, &file->song->charts)
        WB_EACH (note, &chart->notes)
            if (!is_near_a_row(file, note->time) || !is_near_a_row(file, note->end))
                return false;
    return true;
}

/* Two slashes start a comment even within a value, so a backslash parts them. */
static void add_text_tag(wb_buffer *text, const char *name, const char *value) {
    wb_append_format(text, "#%s:", name);
    for (size_t i = 0; value[i]; i++) {
        bool starts_comment = i > 0 && value[i - 1] == '/' && value[i] == '/';
        if (starts_comment || strchr("\\:;#", value[i]))
            wb_append_text(text, "\\");
        wb_append(text, &value[i], 1);
    }
    wb_append_text(text, ";\n");
}

static void add_header(const simfile *file) {
    const wb_song *song = file->song;
    add_text_tag(file->text, "TITLE", song->title);
    add_text_tag(file->text, "ARTIST", song->artist);
    add_text_tag(file->text, "CREDIT", WB_SONG_CREATOR);
    add_text_tag(file->text, "MUSIC", WB_SONG_AUDIO_FILE);
    wb_append_format(file->text, "#SAMPLESTART:%.3f;\n", song->preview_seconds);
    wb_append_format(file->text, "#SAMPLELENGTH:%d;\n", PREVIEW_SECONDS);
    add_text_tag(file->text, "SELECTABLE", "YES");
}

/* Beat 0 sounds at minus the offset. Some parsers read only a tag's first line, so the tempos share one. */
static void add_timing(const simfile *file) {
    const wb_song_timing *timing = &file->song->timing;
    wb_append_format(file->text, "#OFFSET:%.6f;\n", wb_round(-timing->items[0].time, 1e6));
    wb_append_text(file->text, "#BPMS:");
    for (size_t i = 0; i < timing->count; i++)
        if (timing->items[i].starts_tempo)
            wb_append_format(file->text, "%s%zu.000=%.6f", i > 0 ? "," : "", i * (size_t)file->multiple,
                             60 * file->multiple / timing->items[i].period);
    wb_append_text(file->text, ";\n#STOPS:;\n");
}

static double last_release(const wb_chart *notes) {
    double last = 0;
    WB_EACH (note, notes)
        last = fmax(last, note->end);
    return last;
}

static long meter_of(const wb_chart *notes) {
    double seconds = fmax(last_release(notes) - notes->items[0].time, 1);
    return WB_MAX(lround(METER_PER_NOTE_A_SECOND * (double)notes->count / seconds), 1);
}

static bool is_empty(const row *each) {
    for (int lane = 0; lane < WB_MOST_LANES; lane++)
        if (each->lanes[lane] != EMPTY)
            return false;
    return true;
}

static bool fits_step(const row measure[ROWS_PER_MEASURE], int step) {
    for (int i = 0; i < ROWS_PER_MEASURE; i++)
        if (i % step != 0 && !is_empty(&measure[i]))
            return false;
    return true;
}

/* It gets the fewest rows that hold its notes, of the counts that the game's own editor writes. */
static void add_measure(wb_buffer *text, const row measure[ROWS_PER_MEASURE], int lanes) {
    static const int row_counts[] = {4, 8, 12, 16, 24, 32, 48, 64, ROWS_PER_MEASURE};
    size_t choice = 0;
    while (!fits_step(measure, ROWS_PER_MEASURE / row_counts[choice]))
        choice++;
    for (int i = 0; i < ROWS_PER_MEASURE; i += ROWS_PER_MEASURE / row_counts[choice]) {
        wb_append(text, measure[i].lanes, (size_t)lanes);
        wb_append_text(text, "\n");
    }
}

static void mark(row *each, int lane, char symbol) {
    assert(each->lanes[lane] == EMPTY);
    each->lanes[lane] = symbol;
}

static void add_measures(const simfile *file, const wb_song_chart *chart) {
    size_t measures = row_at(file, last_release(&chart->notes)) / ROWS_PER_MEASURE + 1;
    row *rows = WB_NEW(row, measures * ROWS_PER_MEASURE);
    memset(rows, EMPTY, measures * ROWS_PER_MEASURE * sizeof *rows);
    WB_EACH (note, &chart->notes) {
        size_t start = row_at(file, note->time);
        size_t end = row_at(file, note->end);
        mark(&rows[start], note->lane, end > start ? HOLD_START : TAP);
        if (end > start)
            mark(&rows[end], note->lane, HOLD_END);
    }
    for (size_t i = 0; i < measures; i++) {
        add_measure(file->text, &rows[i * ROWS_PER_MEASURE], chart->level->info.lanes);
        wb_append_text(file->text, i + 1 < measures ? ",\n" : ";\n");
    }
    free(rows);
}

/* One field to a line, as some parsers need. The game works out the last, its radar, for itself. */
static void add_chart(const simfile *file, const wb_song_chart *chart) {
    wb_append_text(file->text, "\n#NOTES:\n");
    wb_append_format(file->text, "     %s:\n", steps_types[chart->level->info.lanes]);
    wb_append_text(file->text, "     " WB_SONG_CREATOR ":\n");
    wb_append_format(file->text, "     %s:\n", difficulty_names[chart->difficulty]);
    wb_append_format(file->text, "     %ld:\n", meter_of(&chart->notes));
    wb_append_text(file->text, "     0,0,0,0,0:\n");
    add_measures(file, chart);
}

bool wb_write_simfile(const wb_song *song, wb_buffer *text, wb_error *error) {
    WB_EACH (chart, &song->charts)
        if (!steps_types[chart->level->info.lanes])
            return wb_fail(error,
                           "StepMania has no game of %d lanes; give the recipe 3 to %d, or use only --osu",
                           chart->level->info.lanes, WB_MOST_LANES);
    simfile file = {.song = song, .multiple = 1, .text = text};
    while (!are_all_notes_near_rows(&file))
        file.multiple *= 2;
    add_header(&file);
    add_timing(&file);
    WB_EACH (chart, &song->charts)
        add_chart(&file, chart);
    return true;
}
