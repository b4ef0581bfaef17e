#include "host/export/bundle.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/json_write.h"
#include "host/audio/encode.h"
#include "host/export/index.h"
#include "host/net/fetch.h"
#include "host/system/file.h"

#define LEVELS_PATH "/v1/levels/"

bool wb_bundle_add(wb_batch *batch, const char *source, wb_error *error) {
    if (!wb_is_url(source))
        return wb_batch_add_path(batch, source), true;
    wb_texts urls = {0};
    bool ok = true;
    if (strstr(source, LEVELS_PATH))
        WB_PUSH(&urls, wb_copy_text(source));
    else
        ok = wb_fetch_published(source, &urls, error);
    WB_EACH (url, &urls) {
        const char *name = strstr(*url, LEVELS_PATH) + strlen(LEVELS_PATH);
        int length = (int)strcspn(name, "/?#");
        ok = ok && ((length && *name != '.') || wb_fail(error, "%s: names no level", *url));
        wb_batch_add(batch, *url, wb_format("%.*s", length, name));
    }
    wb_texts_free(&urls);
    return ok;
}

/* A level's files gather in a hidden folder, and replace the old ones only when all are there. */
typedef struct {
    const wb_batch *batch;
    wb_batch_item *item;
    char *staging, *audio, *spectrum;
    wb_composed composed;
} staged;

static bool stage_track(staged *self, wb_error *error) {
    wb_listen_options listening = self->batch->request.listening;
    listening.progress_context = "Encoding";
    bool composed = wb_compose_item(self->batch, self->item, &self->composed, error);
    if (self->composed.heard.saved)
        return wb_fail(error, "is JSON, and a bundle needs the audio; give the track, or the level's URL");
    if (!composed)
        return false;
    wb_buffer bytes = {0};
    wb_spectrum_encode(&self->composed.heard.features.spectrum, &bytes);
    bool ok = wb_write_file(self->spectrum, bytes.items, bytes.count, error) &&
              wb_encode_ogg(self->item->source, &listening, self->audio, error);
    free(bytes.items);
    if (listening.progress)
        listening.progress(NULL, 1);
    return ok;
}

static bool fetch_to(const char *revision, const char *part, const char *path, wb_error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot write it", path);
    bool ok = wb_fetch_part(revision, part, descriptor, error);
    close(descriptor);
    return ok;
}

/* The first answer names the revision that the rest come from, whatever is published meanwhile. */
static bool stage_url(staged *self, wb_error *error) {
    char *revision = wb_copy_text(self->item->source), *pinned;
    int only = self->batch->request.difficulty;
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        if ((only < 0 || difficulty == only) &&
            (ok = wb_fetch_timeline(revision, wb_difficulty_names[difficulty],
                                    &self->composed.timelines[difficulty], &pinned, error)))
            free(revision), revision = pinned;
    ok = ok && fetch_to(revision, "audio", self->audio, error) &&
         fetch_to(revision, "spectrum", self->spectrum, error);
    free(revision);
    return ok;
}

/* Moves a staged file into the bundle, and describes it under `key`. */
static bool install(const staged *self, const char *file, json_t *owner, const char *key, wb_error *error) {
    char hash[WB_HASH_SIZE],
        *from = wb_format("%s/%s", self->staging, file), *inside = wb_format("%s/%s", self->item->name, file),
        *to = wb_format("%s/%s", self->batch->folder, inside), *folder = wb_path_beside(to, ".");
    struct stat status;
    bool ok =
        wb_hash_file(from, hash, error) && wb_make_folders(folder, error) &&
        ((!stat(from, &status) && !rename(from, to)) || wb_fail_system(error, "%s: cannot write it", to));
    if (ok)
        json_object_set_new(
            owner, key,
            wb_json_pack("{ss sI ss}", "path", inside, "bytes", (json_int_t)status.st_size, "sha256", hash));
    free(from);
    free(inside);
    free(to);
    free(folder);
    return ok;
}

static bool stage_timelines(const staged *self, json_t *entry, wb_error *error) {
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        const wb_buffer *text = &self->composed.timelines[difficulty];
        if (!text->items)
            continue;
        char *path = wb_format("%s/%s.json", self->staging, wb_difficulty_names[difficulty]);
        wb_level *level = wb_level_load(text->items, text->count, error->message, sizeof error->message);
        error->kind = WB_ERROR_INPUT;
        if ((ok = level && wb_write_file(path, text->items, text->count, error)))
            json_object_update_new(entry, wb_json_pack("{ss sf sf}", "title", level->info.title, "duration",
                                                       level->info.duration, "bpm", level->info.bpm));
        wb_level_free(level);
        free(path);
    }
    return ok;
}

static bool replaces_no_track(const wb_batch *batch, const wb_batch_item *item, wb_error *error) {
    char *path = wb_format("%s/%s/audio.ogg", batch->folder, item->name);
    bool ok =
        access(path, F_OK) || wb_is_bundled_audio(path) ||
        wb_fail(error, "%s: is not a bundle's, and would be lost; give --bundle a folder of its own", path);
    free(path);
    return ok;
}

static bool bundle_item(const wb_batch *batch, wb_batch_item *item, wb_error *error) {
    json_t *entry = json_pack("{ss}", "name", item->name), *timelines = json_object();
    staged self = {
        .batch = batch, .item = item, .staging = wb_format("%s/" WB_STAGING_PREFIX "XXXXXX", batch->folder)};
    bool made = replaces_no_track(batch, item, error) &&
                (entry || wb_fail(error, "has a name that is not UTF-8; rename it")) &&
                (mkdtemp(self.staging) || wb_fail_system(error, "%s: cannot write there", batch->folder));
    self.audio = wb_format("%s/audio.ogg", self.staging),
    self.spectrum = wb_format("%s/spectrum.bin", self.staging);
    bool ok = made && (wb_is_url(item->source) ? stage_url : stage_track)(&self, error) &&
              stage_timelines(&self, entry, error) &&
              install(&self, "spectrum.bin", entry, "spectrum", error) &&
              install(&self, "audio.ogg", entry, "audio", error);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        char file[32];
        snprintf(file, sizeof file, "%s.json", wb_difficulty_names[difficulty]);
        ok = !self.composed.timelines[difficulty].items ||
             install(&self, file, timelines, wb_difficulty_names[difficulty], error);
    }
    json_object_set_new(entry, "timelines", timelines);
    ok = ok && wb_index_add(batch->context, entry, error);
    json_decref(entry);
    if (made)
        wb_remove_tree(self.staging);
    wb_composed_free(&self.composed);
    free(self.staging);
    free(self.audio);
    free(self.spectrum);
    return ok;
}

bool wb_write_bundle(wb_batch *batch, wb_error *error) {
    wb_index index;
    batch->context = &index;
    bool ok = wb_index_open(&index, batch->folder, error) && wb_batch_run(batch, bundle_item, error);
    wb_index_close(&index);
    batch->context = NULL;
    return ok;
}
