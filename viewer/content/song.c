#include "viewer/content/song.h"

#include <stdio.h>
#include <unistd.h>

#include "host/net/fetch.h"
#include "host/system/file.h"
#include "viewer/content/cover.h"
#include "viewer/content/sample.h"
#include "viewer/sound/stereo.h"

wb_song *wb_song_create(const char *source) {
    wb_song *song = WB_NEW(wb_song, 1);
    song->source = wb_copy_text(source);
    if (wb_is_url(source))
        song->path = wb_temporary_name();
    else
        song->path = wb_copy_text(source);
    return song;
}

void wb_song_destroy(wb_song *song) {
    wb_song_meters_destroy(song->meters);
    wb_pcm_cache_close(song->samples);
    wb_hearing_destroy(song->hearing);
    if (wb_is_url(song->source))
        unlink(song->path);
    free(song->cover.pixels);
    free(song->source);
    free(song->path);
    free(song);
}

static wb_listen_options listening_to(const wb_song *song, const wb_song_options *options) {
    wb_listen_options listening = options->listening;
    listening.audio.name = song->source;
    /* The limits are for the player's own files. */
    if (wb_is_sample(song->source)) {
        listening.audio = wb_audio_defaults();
        listening.audio.name = "the sample";
    }
    return listening;
}

bool wb_song_hear(wb_song *song, const wb_song_options *options, wb_error *error) {
    if (song->hearing)
        return true;
    wb_listen_options listening = listening_to(song, options);
    song->hearing = wb_hear(song->path, &listening, error);
    if (song->hearing && options->is_played)
        wb_keep_hearing(song->hearing, song->path, WB_CACHE_WANTED);
    return song->hearing != NULL;
}

/* The id of a published song is not its file's, which the service has encoded anew. */
static void set_id(wb_song *song, const char *file_id) {
    if (!wb_is_url(song->source))
        snprintf(song->id, sizeof song->id, "%s", file_id);
}

static bool hear_at_once(wb_song *song, const wb_song_options *options, wb_error *error) {
    if (!wb_song_hear(song, options, error))
        return false;
    const wb_track *track = &song->hearing->track.features.track;
    set_id(song, track->id);
    song->duration = track->duration;
    return true;
}

/* From the cache if it can be, and otherwise now, unless a level is waiting and can say how long it is. */
static bool hear_for_playing(wb_song *song, const wb_song_options *options, const char *title,
                             wb_error *error) {
    char file_id[WB_HASH_SIZE];
    if (!wb_hash_file(song->path, file_id, error))
        return false;
    set_id(song, file_id);
    wb_listen_options listening = listening_to(song, options);
    song->hearing = wb_recall_hearing(file_id, title, &listening);

    const wb_level_info *info = options->waiting_level;
    bool can_wait =
        info && strcmp(info->track_id, song->id) == 0 && info->duration <= listening.audio.most_seconds;
    if (song->hearing || !can_wait)
        return hear_at_once(song, options, error);
    song->duration = info->duration;
    return true;
}

static bool load_for_playing(wb_song *song, const wb_song_options *options, wb_error *error) {
    wb_audio_options stereo = listening_to(song, options).audio;
    stereo.channels = WB_STEREO_CHANNELS;
    wb_audio *audio = wb_audio_open(song->path, &stereo, error);
    if (!audio)
        return false;
    if (!hear_for_playing(song, options, wb_audio_title(audio), error)) {
        wb_audio_close(audio);
        return false;
    }
    song->samples = wb_pcm_cache_start(audio, song->duration, error);
    return song->samples != NULL;
}

bool wb_song_load(wb_song *song, const wb_song_options *options, wb_error *error) {
    if (options->cover_path && !wb_read_cover_file(options->cover_path, &song->cover, error))
        return false;
    if (wb_starts_as_json(song->path))
        return wb_fail(error, "%s: the viewer needs the audio; give the track, and a level file with --level",
                       song->source);
    bool is_loaded =
        options->is_played ? load_for_playing(song, options, error) : hear_at_once(song, options, error);
    if (!is_loaded)
        return false;

    if (!options->cover_path)
        song->cover = wb_read_embedded_cover(song->path);
    wb_audio_options audio = listening_to(song, options).audio;
    song->meters = wb_song_meters_create(song->path, &audio);
    return true;
}
