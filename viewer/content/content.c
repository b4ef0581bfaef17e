#include "viewer/content/content.h"

#include <assert.h>
#include <glib.h>
#include <stdio.h>

#include "analyzer/corrections.h"
#include "generator/recipe/built_in.h"
#include "host/net/fetch.h"
#include "viewer/content/published.h"
#include "viewer/look/built_in.h"

/* The title screen does not start in a section that is nearer than this to the end. */
#define SHORTEST_PREVIEW_SECONDS 12.0

bool wb_is_level_finished(const wb_content_request *request) {
    return request->level_path || wb_is_url(request->source);
}

static wb_song_options song_options_of(const wb_content_request *request, const wb_level *level) {
    return (wb_song_options){
        .listening = request->flags.listening,
        .cover_path = request->credits.cover_path,
        .is_played = request->is_played,
        .waiting_level = level && request->may_hear_later ? wb_level_about(level) : NULL,
    };
}

static bool load_published(const wb_content_request *request, wb_content *content, wb_error *error) {
    char *revision_url;
    content->level = wb_download_level(request->source, &request->flags, &revision_url, error);
    if (!content->level)
        return false;
    /* A new mix may have been published since the song was loaded. */
    const char *track_id = wb_level_about(content->level)->track_id;
    bool ok = true;
    if (!content->song || strcmp(content->song->id, track_id) != 0) {
        wb_song_options options = song_options_of(request, content->level);
        content->song = wb_song_create(request->source);
        ok = wb_download_song(content->song, content->level, revision_url, &options, error);
    }
    free(revision_url);
    return ok;
}

static bool load_from_files(const wb_content_request *request, wb_content *content, wb_error *error) {
    if (request->level_path) {
        content->level = wb_read_level_file(request->level_path, error);
        if (!content->level)
            return false;
    }
    if (content->song)
        return true;
    wb_song_options options = song_options_of(request, content->level);
    content->song = wb_song_create(request->source);
    return wb_song_load(content->song, &options, error);
}

/* The caller frees `music`, even on failure. */
static bool prepare_music(const wb_content_request *request, const wb_design *design, wb_song *song,
                          wb_music *music, wb_error *error) {
    wb_song_options options = song_options_of(request, NULL);
    if (!wb_song_hear(song, &options, error) ||
        !wb_prepare_music(&song->hearing->track, design, music, error))
        return false;
    return !request->reference ||
           wb_apply_reference(request->reference, request->source, &music->analysis, error);
}

static void copy_envelope(const wb_level *level, wb_envelope envelope, int rate, wb_doubles *points) {
    long count = lround(wb_level_about(level)->duration * rate);
    for (long i = 0; i <= count; i++)
        WB_PUSH(points, wb_level_envelope(level, envelope, (double)i / rate));
}

/* So that a look moves to the music before that has been heard. */
static void sketch_analysis(const wb_level *level, wb_analysis *analysis) {
    analysis->track.duration = wb_level_about(level)->duration;
    copy_envelope(level, WB_ENVELOPE_INTENSITY, WB_INTENSITY_RATE, &analysis->intensity);
    copy_envelope(level, WB_ENVELOPE_LOW, WB_ENVELOPE_RATE, &analysis->envelopes[WB_BAND_LOW]);
    copy_envelope(level, WB_ENVELOPE_MID, WB_ENVELOPE_RATE, &analysis->envelopes[WB_BAND_MID]);
    copy_envelope(level, WB_ENVELOPE_HIGH, WB_ENVELOPE_RATE, &analysis->envelopes[WB_BAND_HIGH]);
}

static bool load_song_and_level(const wb_content_request *request, const wb_design *design,
                                wb_content *content, wb_load_notes *notes, wb_error *error) {
    bool has_song = wb_is_url(request->source) ? load_published(request, content, error)
                                               : load_from_files(request, content, error);
    notes->is_song_at_fault = !has_song;
    if (!has_song)
        return false;
    if (content->level && !content->song->hearing && request->may_hear_later) {
        content->hearing = &wb_no_hearing;
        sketch_analysis(content->level, &content->music.analysis);
        return true;
    }

    if (!prepare_music(request, design, content->song, &content->music, error))
        return false;
    content->hearing = content->song->hearing;
    if (!content->level)
        content->level = wb_make_level(&content->music, design, design->inputs.difficulty, error);
    return content->level != NULL;
}

static double choose_preview_time(const wb_level *level) {
    double best_start = 0;
    double best_intensity = 0;
    for (size_t i = 0; wb_level_section_number(level, i); i++) {
        const wb_level_section *section = wb_level_section_number(level, i);
        bool leaves_time = section->start + SHORTEST_PREVIEW_SECONDS < wb_level_about(level)->duration;
        if (leaves_time && section->intensity > best_intensity) {
            best_intensity = section->intensity;
            best_start = section->start;
        }
    }
    return best_start;
}

static bool flags_shape_level(const wb_request *flags) {
    const wb_corrections *grid = &flags->corrections;
    bool corrects_grid = wb_corrects_whole_grid(grid) || grid->change_count > 0;
    return corrects_grid || flags->peaks_per_second > 0 || flags->eq || flags->midi || flags->script ||
           flags->seed != WB_NOT_GIVEN;
}

static void name_recipe(const wb_content_request *request, const wb_design *design, wb_content *content) {
    const wb_request *flags = &request->flags;
    const char *asked = flags->recipe ? flags->recipe : WB_DEFAULT_RECIPE;
    const char *name = basename(asked);
    /* A file of the designer's may have a built-in recipe's name. */
    bool is_built_in = wb_built_in_meant(asked) != NULL;
    WB_EACH (file, &design->files)
        if (strcmp(*file, asked) == 0 && g_file_test(asked, G_FILE_TEST_IS_REGULAR))
            is_built_in = false;

    if (wb_is_url(request->source))
        name = WB_PUBLISHED_RECIPE;
    else if (request->level_path)
        name = basename(request->level_path);
    else if (is_built_in)
        name = wb_built_in_meant(asked);
    content->recipe = wb_clean_copy(name);
    content->is_stock = is_built_in && !wb_is_level_finished(request) && !flags_shape_level(flags);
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

static void create_source(wb_content *content, wb_audio_options audio) {
    content->source = wb_track_music_create(content->song, content->hearing, &content->music.analysis,
                                            content->level, &content->pace, audio);
}

wb_content *wb_content_load(const wb_content_request *request, wb_load_notes *notes, wb_error *error) {
    assert(request->source);
    wb_content *content = WB_NEW(wb_content, 1);
    content->song = request->loaded_song;
    notes->is_song_at_fault = false;

    wb_design design;
    bool ok = wb_load_design(&request->flags, &design, error);
    if (ok)
        ok = load_song_and_level(request, &design, content, notes, error);
    if (ok) {
        content->look = choose_look(&design, content->level);
        name_recipe(request, &design, content);
    }
    WB_EACH (file, &design.files)
        WB_PUSH(&notes->watched_files, wb_copy_text(*file));
    if (request->level_path)
        WB_PUSH(&notes->watched_files, wb_copy_text(request->level_path));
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
    content->preview_time = choose_preview_time(content->level);
    create_source(content, request->flags.listening.audio);
    return content;
}

bool wb_hear_music(const wb_content_request *request, wb_music *music, wb_error *error) {
    assert(request->loaded_song);
    *music = (wb_music){0};
    wb_design design;
    bool ok = wb_load_design(&request->flags, &design, error) &&
              prepare_music(request, &design, request->loaded_song, music, error);
    wb_design_free(&design);
    if (!ok)
        wb_music_free(music);
    return ok;
}

void wb_content_take_music(wb_content *content, wb_music music, wb_audio_options audio) {
    assert(!wb_content_is_heard(content) && content->song->hearing);
    wb_track_music_destroy(content->source);
    wb_music_free(&content->music);
    content->music = music;
    content->hearing = content->song->hearing;
    create_source(content, audio);
}

void wb_content_free(wb_content *content, const wb_song *kept_song) {
    if (!content)
        return;
    wb_track_music_destroy(content->source);
    if (content->song && content->song != kept_song)
        wb_song_destroy(content->song);
    wb_pace_free(&content->pace);
    wb_level_free(content->level);
    wb_music_free(&content->music);
    free(content->recipe);
    free(content->look);
    free(content->title);
    free(content->artist);
    free(content);
}
