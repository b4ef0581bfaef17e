#include "viewer/content/content.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "host/net/fetch.h"
#include "host/system/file.h"
#include "viewer/look/built_in.h"

/* The title screen does not start in a section that is nearer than this to the end. */
#define SHORTEST_PREVIEW_SECONDS 12.0

/* `audio_file` is a descriptor to download the audio to, or -1 to fetch the level alone. */
static wb_level *download_level(const wb_content_request *request, int audio_file, wb_error *error) {
    const char *difficulty = NULL;
    if (request->flags.difficulty >= 0)
        difficulty = wb_difficulty_names[request->flags.difficulty];

    wb_buffer text = {0};
    char *revision_url = NULL;
    wb_level *level = NULL;
    char problem[sizeof error->message];
    if (!wb_fetch_timeline(request->source, difficulty, &text, &revision_url, error))
        goto cleanup;
    if (audio_file >= 0 && !wb_fetch_part(revision_url, "audio", audio_file, error))
        goto cleanup;
    level = wb_level_load(text.items, text.count, problem, sizeof problem);
    if (!level)
        wb_error_set(error, WB_ERROR_INPUT, "%s: %s", request->source, problem);

cleanup:
    free(revision_url);
    WB_CLEAR(&text);
    return level;
}

/* Fetches the level from the service, and its audio too unless the song is loaded already. */
static bool fetch_level(const wb_content_request *request, wb_content *content, wb_error *error) {
    int audio_file = -1;
    if (!request->loaded_song) {
        audio_file = mkostemp(content->song->path, O_CLOEXEC);
        if (audio_file < 0)
            return wb_fail_system(error, "%s: cannot create it; set TMPDIR", content->song->path);
    }
    content->level = download_level(request, audio_file, error);
    if (audio_file >= 0)
        close(audio_file);
    return content->level != NULL;
}

static bool load_song_and_level(const wb_content_request *request, const wb_design *design,
                                wb_content *content, wb_error *error) {
    if (wb_is_url(request->source)) {
        if (!fetch_level(request, content, error))
            return false;
    } else if (request->level_path) {
        content->level = wb_read_level_file(request->level_path, error);
        if (!content->level)
            return false;
    }
    if (!request->loaded_song && !wb_song_load(content->song, &request->flags, request->credits.cover_path,
                                               request->with_sound, error))
        return false;
    if (!wb_prepare_music(&content->song->track, design, &content->music, error))
        return false;
    if (request->reference &&
        !wb_apply_reference(request->reference, request->source, &content->music.analysis, error))
        return false;
    if (!content->level)
        content->level = wb_make_level(&content->music, design, design->inputs.difficulty, error);
    return content->level != NULL;
}

static double choose_preview_time(const wb_analysis *analysis, double duration) {
    double best_start = 0;
    double best_intensity = 0;
    WB_EACH (section, &analysis->sections) {
        bool leaves_time = section->start + SHORTEST_PREVIEW_SECONDS < duration;
        if (leaves_time && section->intensity > best_intensity) {
            best_intensity = section->intensity;
            best_start = section->start;
        }
    }
    return best_start;
}

/* A level may come from anyone, so the only looks that it can choose are those built in. The caller frees the
 * result, which may be NULL. */
static char *choose_look(const wb_design *design, const wb_level *level) {
    if (design->inputs.look)
        return wb_copy_text(design->inputs.look);
    const char *look = wb_level_about(level)->look;
    if (!look)
        return NULL;
    if (wb_name_index(look, wb_built_in_look_names) >= 0)
        return wb_copy_text(look);
    fprintf(stderr,
            "warpbeat: warning: the level names the look \"%s\", which this build lacks, so it gets the %s\n",
            look, WB_USUAL_LOOK);
    return NULL;
}

wb_content *wb_content_load(const wb_content_request *request, wb_texts *watched_files, wb_error *error) {
    assert(request->source);
    wb_content *content = WB_NEW(wb_content, 1);
    content->song = request->loaded_song;
    if (!content->song)
        content->song = wb_song_create(request->source);

    wb_design design;
    bool ok = wb_load_design(&request->flags, &design, error);
    if (ok)
        ok = load_song_and_level(request, &design, content, error);
    if (ok)
        content->look = choose_look(&design, content->level);
    WB_EACH (file, &design.files)
        WB_PUSH(watched_files, wb_copy_text(*file));
    if (request->level_path)
        WB_PUSH(watched_files, wb_copy_text(request->level_path));
    wb_design_free(&design);
    if (!ok) {
        wb_content_free(content, request->loaded_song);
        return NULL;
    }

    const wb_level_info *info = wb_level_about(content->level);
    const char *tagged_artist = info->artist[0] ? info->artist : content->music.analysis.track.tags.artist;
    content->title = wb_clean_copy(request->credits.title ? request->credits.title : info->title);
    content->artist = wb_clean_copy(request->credits.artist ? request->credits.artist : tagged_artist);
    content->pace = wb_measure_pace(content->level);
    content->source = wb_track_music_create(content->song, &content->music.analysis, content->level,
                                            &content->pace, request->flags.listening.audio);
    content->preview_time = choose_preview_time(&content->music.analysis, info->duration);
    return content;
}

void wb_content_free(wb_content *content, const wb_song *kept_song) {
    if (!content)
        return;
    wb_track_music_destroy(content->source);
    if (content->song != kept_song)
        wb_song_destroy(content->song);
    wb_pace_free(&content->pace);
    wb_level_free(content->level);
    wb_music_free(&content->music);
    free(content->look);
    free(content->title);
    free(content->artist);
    free(content);
}
