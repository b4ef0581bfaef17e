#include "host/export/song/song.h"

#include "host/export/level_files.h"
#include "host/net/fetch.h"
#include "host/system/file.h"
#include "rules/keys/proof.h"

#define MOST_AUDIO_BYTES ((size_t)1 << 30) /* two hours of Vorbis at its highest quality are under half */

/* Takes the message. Most are the same at each difficulty, and are kept once. */
static void warn(wb_song *song, char *message) {
    WB_EACH (earlier, &song->warnings) {
        if (strcmp(*earlier, message) == 0) {
            free(message);
            return;
        }
    }
    WB_PUSH(&song->warnings, message);
}

/* A loop is played once, so a hold that crosses its seam ends there. */
static wb_chart notes_within_audio(const wb_level *level) {
    wb_chart notes = wb_chart_of(level);
    WB_EACH (note, &notes)
        note->end = fmax(fmin(note->end, level->info.duration), note->time);
    return notes;
}

/* The writers rely on the proof, by which notes lie in the track, and no two of a lane meet. A server's level
 * may lack it. */
static bool check_level(const wb_level *level, int difficulty, wb_error *error) {
    if (!wb_level_is_for(level, WB_KEYS_GAME))
        return wb_fail(error,
                       "the level is for the %s game, and osu! and StepMania need charts; make it with "
                       "--recipe keys, or with a recipe that extends that",
                       level->info.game);
    wb_chart_verdict verdict;
    wb_judge_chart(level, &verdict);
    if (verdict.fault_count > 0)
        return wb_fail(error, "the %s chart cannot be played: %s", wb_difficulty_names[difficulty],
                       verdict.faults[0].message);
    return true;
}

/* Takes the level. NULL is a failure that has been reported. */
static bool add_chart(wb_song *song, wb_level *level, int difficulty, wb_error *error) {
    const char *name = wb_difficulty_names[difficulty];
    if (!level)
        return wb_fail_within(error, "at %s", name);
    if (!check_level(level, difficulty, error)) {
        wb_level_free(level);
        return false;
    }
    for (size_t i = 0; i < level->warning_count; i++)
        warn(song, wb_clean_copy(level->warnings[i].message));
    wb_song_chart chart = {.difficulty = difficulty, .level = level, .notes = notes_within_audio(level)};
    if (chart.notes.count > 0) {
        WB_PUSH(&song->charts, chart);
        return true;
    }
    warn(song, wb_format("the %s chart has no notes, so it is left out", name));
    WB_CLEAR(&chart.notes);
    wb_level_free(level);
    return true;
}

static bool add_generated_charts(wb_song *song, const wb_loaded_track *track, const wb_request *request,
                                 const wb_design *design, wb_error *error) {
    if (track->saved)
        return wb_fail(error, "%s: is JSON, and a song needs the audio; give the track, or the level's URL",
                       track->path);
    wb_music music;
    if (!wb_prepare_music(track, design, &music, error))
        return false;
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        if (wb_wants_difficulty(request, difficulty))
            ok = add_chart(song, wb_make_level(&music, design, difficulty, error), difficulty, error);
    wb_music_free(&music);
    return ok;
}

static bool gather_from_track(wb_song *song, const char *path, const wb_request *request,
                              const char *audio_path, wb_error *error) {
    wb_design design;
    wb_loaded_track track = {0};
    bool ok = wb_load_design(request, &design, error) && wb_load_track(path, request, &track, error) &&
              add_generated_charts(song, &track, request, &design, error);
    wb_loaded_track_free(&track);
    wb_design_free(&design);
    return ok && wb_write_level_audio(path, request, audio_path, error);
}

static wb_level *parse_level(const wb_buffer *text, wb_error *error) {
    json_t *json = wb_json_parse(text->items, text->count, error);
    wb_level *level = json ? wb_level_from_json(json, error) : NULL;
    json_decref(json);
    return level;
}

static bool gather_from_server(wb_song *song, const char *url, const wb_request *request,
                               const char *audio_path, wb_error *error) {
    wb_buffer timelines[WB_DIFFICULTIES] = {0};
    char *revision_url = wb_fetch_timelines(url, request, timelines, error);
    bool ok = revision_url != NULL;
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        if (ok && wb_wants_difficulty(request, difficulty))
            ok = add_chart(song, parse_level(&timelines[difficulty], error), difficulty, error);
        WB_CLEAR(&timelines[difficulty]);
    }
    ok = ok && wb_fetch_part_to_file(revision_url, "audio", audio_path, error);
    free(revision_url);
    return ok;
}

static bool gather(wb_song *song, const char *source, const wb_request *request, wb_error *error) {
    char *folder = wb_temporary_name();
    if (!mkdtemp(folder)) {
        wb_error_set_system(error, "%s: cannot create the folder", folder);
        free(folder);
        return false;
    }
    char *audio_path = wb_format("%s/" WB_SONG_AUDIO_FILE, folder);
    bool ok;
    if (wb_is_url(source))
        ok = gather_from_server(song, source, request, audio_path, error);
    else
        ok = gather_from_track(song, source, request, audio_path, error);
    ok = ok && wb_read_file(audio_path, MOST_AUDIO_BYTES, &song->audio, error);
    wb_remove_tree(folder);
    free(audio_path);
    free(folder);
    return ok;
}

static void set_text(char target[WB_SONG_TEXT_SIZE], const char *text, const char *fallback) {
    wb_clean_text(target, WB_SONG_TEXT_SIZE, text, strlen(text));
    if (!*target)
        wb_clean_text(target, WB_SONG_TEXT_SIZE, fallback, strlen(fallback));
}

static double start_of_most_intense_section(const wb_level *level) {
    const wb_level_section *best = NULL;
    for (size_t i = 0; i < level->section_count; i++)
        if (!best || level->sections[i].intensity > best->intensity)
            best = &level->sections[i];
    return best ? fmax(best->start, 0) : 0;
}

/* From the first press of any chart to the last release. */
static wb_interval span_of_notes(const wb_song *song) {
    wb_interval span = {INFINITY, -INFINITY};
    WB_EACH (chart, &song->charts) {
        WB_EACH (note, &chart->notes) {
            span.low = fmin(span.low, note->time);
            span.high = fmax(span.high, note->end);
        }
    }
    return span;
}

bool wb_load_song(const char *source, const wb_request *request, wb_song *song, wb_error *error) {
    *song = (wb_song){0};
    if (!gather(song, source, request, error))
        return false;
    if (song->charts.count == 0)
        return wb_fail(error, "%s: gives no notes, so there is no chart to write", source);

    /* Every difficulty has the same music. */
    const wb_level *level = song->charts.items[0].level;
    set_text(song->title, level->info.title, "Untitled");
    set_text(song->artist, level->info.artist, "Unknown artist");
    song->preview_seconds = start_of_most_intense_section(level);
    if (!wb_time_song(level, span_of_notes(song), &song->timing, error))
        return wb_fail_within(error, "%s", source);
    return true;
}

void wb_song_free(wb_song *song) {
    WB_EACH (chart, &song->charts) {
        WB_CLEAR(&chart->notes);
        wb_level_free(chart->level);
    }
    WB_CLEAR(&song->charts);
    WB_CLEAR(&song->timing);
    WB_CLEAR(&song->audio);
    wb_texts_free(&song->warnings);
}
