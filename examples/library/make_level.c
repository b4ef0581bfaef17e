/* Makes a level from an Ogg Vorbis file with libwarpbeat, as a game would from its player's music, and loads
 * it.
 *
 *   cc make_level.c -o make_level $(pkg-config --cflags --libs warpbeat warpbeat-level vorbisfile vorbis)
 *   ./make_level song.ogg harvest hard > level.json
 *
 * A game does this on a thread of its own, and saves the analysis so that it hears each song only once. */
#include <stdio.h>
#include <vorbis/vorbisfile.h>
#include <warpbeat-level.h>
#include <warpbeat.h>

enum { BLOCK_SAMPLES = 8192, LITTLE_ENDIAN_SAMPLES = 0, SIGNED_SAMPLES = 1 };

/* Returning false would cancel. */
static bool show_progress(void *context, double share) {
    fprintf(stderr, "\r%s %3.0f%%", (const char *)context, 100 * share);
    return true;
}

static bool feed_file(OggVorbis_File *file, int channels, warpbeat_listener *listener,
                      warpbeat_error *error) {
    int16_t samples[BLOCK_SAMPLES];
    for (;;) {
        long bytes = ov_read(file, (char *)samples, sizeof samples, LITTLE_ENDIAN_SAMPLES, sizeof *samples,
                             SIGNED_SAMPLES, NULL);
        if (bytes <= 0)
            return true;
        size_t frames = (size_t)bytes / sizeof *samples / (size_t)channels;
        if (!warpbeat_feed_int16(listener, samples, frames, error))
            return false;
    }
}

static char *analyze_file(const char *path, const warpbeat_options *options, warpbeat_error *error) {
    OggVorbis_File file;
    if (ov_fopen(path, &file) != 0) {
        snprintf(error->message, sizeof error->message, "%s cannot be read as Ogg Vorbis", path);
        return NULL;
    }
    const vorbis_info *info = ov_info(&file, -1);
    warpbeat_track track = warpbeat_default_track((int)info->rate, info->channels);
    track.seconds = ov_time_total(&file, -1);
    track.title = vorbis_comment_query(ov_comment(&file, -1), "TITLE", 0);
    warpbeat_host host = {.context = "Listening", .progress = show_progress};

    char *analysis = NULL;
    warpbeat_listener *listener = warpbeat_listen(&track, &host, error);
    if (listener && feed_file(&file, track.channels, listener, error))
        analysis = warpbeat_analyze(listener, options, error);
    warpbeat_listener_free(listener);
    ov_clear(&file);
    return analysis;
}

/* Returns the level's JSON, or NULL. */
static char *make_level(const char *path, const warpbeat_options *options, warpbeat_error *error) {
    char *analysis = analyze_file(path, options, error);
    if (!analysis)
        return NULL;
    char *json = warpbeat_generate(analysis, strlen(analysis), options, NULL, error);
    warpbeat_free(analysis);
    return json;
}

int main(int count, char **words) {
    if (count < 2) {
        fputs("usage: make_level SONG.ogg [RECIPE [DIFFICULTY]]\n", stderr);
        return 1;
    }
    warpbeat_options options = warpbeat_default_options();
    options.recipe = count > 2 ? words[2] : NULL;
    options.difficulty = count > 3 ? words[3] : NULL;
    warpbeat_error error;
    char *json = make_level(words[1], &options, &error);
    wb_level *level = json ? wb_level_load(json, strlen(json), error.message, sizeof error.message) : NULL;
    if (!level) {
        fprintf(stderr, "\n%s\n", error.message);
        warpbeat_free(json);
        return 1;
    }
    /* examples/c/game.c goes on from here. */
    const wb_level_info *info = wb_level_about(level);
    fprintf(stderr, "\n%.0f BPM, %zu spawns\n", info->bpm, info->spawn_count);
    fputs(json, stdout);
    wb_level_free(level);
    warpbeat_free(json);
    return 0;
}
