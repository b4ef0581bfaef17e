#include "viewer/content/published.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/net/fetch.h"
#include "host/system/file.h"

wb_level *wb_download_level(const char *url, const wb_request *flags, char **revision_url, wb_error *error) {
    const char *difficulty = flags->difficulty >= 0 ? wb_difficulty_names[flags->difficulty] : NULL;
    wb_buffer text = {0};
    if (!wb_fetch_timeline(url, difficulty, flags->listening.is_cancelled, &text, revision_url, error))
        return NULL;
    char problem[sizeof error->message];
    wb_level *level = wb_level_load(text.items, text.count, problem, sizeof problem);
    WB_CLEAR(&text);
    if (!level) {
        wb_error_set(error, WB_ERROR_INPUT, "%s: %s", url, problem);
        free(*revision_url);
        *revision_url = NULL;
    }
    return level;
}

/* Only the service says that the audio is that track's, so its word counts for that address alone. The caller
 * frees it. */
static char *cache_name(const wb_song *song) {
    char *key = wb_format("%s %s", song->source, song->id);
    char hash[WB_HASH_SIZE];
    wb_hash_bytes(key, strlen(key), hash);
    free(key);
    return wb_format("%s.ogg", hash);
}

static bool copy_file(const void *from, const char *to, wb_error *error) {
    struct stat status;
    if (stat(from, &status) != 0)
        return wb_fail_system(error, "%s: cannot open it", (const char *)from);
    return wb_copy_file_start(from, status.st_size, to, error);
}

/* It is copied, because the cache may drop its file while the song still needs it. */
static bool copy_from_cache(const char *name, const char *to) {
    wb_error ignored;
    char *path = wb_cache_path(name);
    wb_buffer audio;
    wb_audio_options defaults = wb_audio_defaults();
    bool is_copied = wb_read_file(path, WB_CACHE_BYTES, &audio, &ignored) &&
                     wb_audio_check_limits(path, &defaults, &ignored) &&
                     wb_write_scratch_file(to, audio.items, audio.count, &ignored);
    if (is_copied)
        wb_cache_touch(path);
    WB_CLEAR(&audio);
    free(path);
    return is_copied;
}

bool wb_download_song(wb_song *song, const wb_level *level, const char *revision_url,
                      const wb_song_options *options, wb_error *error) {
    snprintf(song->id, sizeof song->id, "%s", wb_level_about(level)->track_id);
    int descriptor = mkostemp(song->path, O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot create it; set TMPDIR", song->path);

    char *name = cache_name(song);
    bool was_cached = options->is_played && copy_from_cache(name, song->path);
    bool ok = was_cached ||
              wb_fetch_part(revision_url, "audio", options->listening.is_cancelled, descriptor, error);
    close(descriptor);
    ok = ok && wb_song_load(song, options, error);
    if (ok && options->is_played && !was_cached)
        wb_cache_add(name, copy_file, song->path, WB_CACHE_WANTED, WB_CACHE_BYTES);
    free(name);
    return ok;
}
