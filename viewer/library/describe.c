#include "viewer/library/describe.h"

#include <glib.h>

#include "host/net/fetch.h"
#include "host/system/file.h"
#include "host/system/file_stamp.h"
#include "viewer/content/published.h"

/* As the index knows a file, wherever the viewer was started. */
typedef struct {
    char *path;
    uint64_t stamp;
} indexed_file;

/* The caller frees the path with g_free. */
static indexed_file identify_file(const char *source) {
    char *path = g_canonicalize_filename(source, NULL);
    return (indexed_file){path, wb_stamp_file(path)};
}

static wb_song_details name_file(const char *source, indexed_file file, wb_song_index *index,
                                 const wb_listen_options *options) {
    wb_song_details details = {0};
    if (wb_index_find_file(index, file.path, file.stamp, &details))
        return details;
    wb_error error;
    wb_audio *audio = wb_audio_open(source, &options->audio, &error);
    if (!audio) {
        wb_mark_song_bad(&details, source, error.message);
        return details;
    }
    details.stage = WB_SONG_NAMED;
    details.title = wb_clean_copy(wb_audio_title(audio));
    details.artist = wb_clean_copy(wb_audio_artist(audio));
    wb_audio_close(audio);
    wb_index_add_file(index, file.path, file.stamp, &details);
    return details;
}

wb_song_details wb_name_song(const char *source, wb_song_index *index, const wb_listen_options *options) {
    if (wb_is_url(source))
        return (wb_song_details){.stage = WB_SONG_NAMED};
    indexed_file file = identify_file(source);
    wb_song_details details = name_file(source, file, index, options);
    g_free(file.path);
    return details;
}

/* A level has all that a summary needs, and making one costs little more than the analysis. */
static bool summarise_hearing(const wb_hearing *hearing, const wb_listen_options *options,
                              wb_song_summary *summary, wb_error *error) {
    wb_request request = wb_request_defaults();
    request.listening = *options;
    wb_design design;
    wb_music music = {0};
    wb_level *level = NULL;
    if (wb_load_design(&request, &design, error) && wb_prepare_music(&hearing->track, &design, &music, error))
        level = wb_make_level(&music, &design, design.inputs.difficulty, error);
    bool ok = level != NULL;
    if (ok)
        *summary = wb_summarise_level(level);
    wb_level_free(level);
    wb_music_free(&music);
    wb_design_free(&design);
    return ok;
}

static bool summarise_file(const char *path, wb_song_index *index, const wb_listen_options *options,
                           wb_song_summary *summary, wb_error *error) {
    if (!wb_hash_file(path, summary->id, error))
        return false;
    if (wb_index_find_summary(index, summary))
        return true;
    wb_hearing *hearing = wb_recall_hearing(summary->id, "", options);
    if (!hearing) {
        hearing = wb_hear(path, options, error);
        if (!hearing)
            return false;
        wb_keep_hearing(hearing, path, WB_CACHE_IF_ROOM);
    }
    bool ok = summarise_hearing(hearing, options, summary, error);
    wb_hearing_destroy(hearing);
    if (ok)
        wb_index_add_summary(index, summary);
    return ok;
}

static wb_song_details describe_file(const char *source, wb_song_index *index,
                                     const wb_listen_options *options) {
    indexed_file file = identify_file(source);
    wb_song_details details = name_file(source, file, index, options);
    if (details.stage == WB_SONG_NAMED) {
        wb_error error;
        if (summarise_file(source, index, options, &details.summary, &error)) {
            details.stage = WB_SONG_HEARD;
            wb_index_add_file(index, file.path, file.stamp, &details);
        } else {
            wb_mark_song_bad(&details, source, error.message);
        }
    }
    g_free(file.path);
    return details;
}

/* It is not indexed, since another revision may be published at any time. */
static wb_song_details describe_published(const char *url, const wb_listen_options *options) {
    wb_song_details details = {0};
    wb_request request = wb_request_defaults();
    request.listening = *options;
    wb_error error;
    char *revision_url;
    wb_level *level = wb_download_level(url, &request, &revision_url, &error);
    if (!level) {
        wb_mark_song_bad(&details, url, error.message);
        return details;
    }
    details.stage = WB_SONG_HEARD;
    details.title = wb_clean_copy(wb_level_about(level)->title);
    details.artist = wb_clean_copy(wb_level_about(level)->artist);
    details.summary = wb_summarise_level(level);
    wb_level_free(level);
    free(revision_url);
    return details;
}

wb_song_details wb_describe_song(const char *source, wb_song_index *index, const wb_listen_options *options) {
    return wb_is_url(source) ? describe_published(source, options) : describe_file(source, index, options);
}
