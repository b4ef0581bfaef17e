#include "host/export/level_files.h"

#include <fcntl.h>
#include <unistd.h>

#include "host/audio/encode.h"
#include "host/audio/playable.h"
#include "host/net/fetch.h"
#include "host/system/file.h"

bool wb_write_level_audio(const char *track, const wb_request *request, const char *path, wb_error *error) {
    int64_t playable_length = wb_playable_ogg_length(track);
    if (playable_length > 0)
        return wb_copy_file_start(track, playable_length, path, error);
    wb_listen_options options = request->listening;
    options.progress_context = "Encoding";
    bool ok = wb_encode_ogg(track, &options, path, error);
    if (options.progress)
        options.progress(NULL, 1);
    return ok;
}

char *wb_fetch_timelines(const char *url, const wb_request *request, wb_buffer timelines[WB_DIFFICULTIES],
                         wb_error *error) {
    char *latest = wb_copy_text(url);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        if (!wb_wants_difficulty(request, difficulty))
            continue;
        const char *name = wb_difficulty_names[difficulty];
        char *revision_url;
        bool is_fetched = wb_fetch_timeline(latest, name, NULL, &timelines[difficulty], &revision_url, error);
        free(latest);
        if (!is_fetched)
            return NULL;
        latest = revision_url;
    }
    return latest;
}

bool wb_fetch_part_to_file(const char *revision_url, const char *part, const char *path, wb_error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot write it", path);
    bool ok = wb_fetch_part(revision_url, part, NULL, descriptor, error);
    close(descriptor);
    return ok;
}
