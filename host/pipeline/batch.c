#include "host/pipeline/batch.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/threads.h"

void wb_batch_add(wb_batch *batch, const char *source, char *name) {
    WB_PUSH(&batch->items, (wb_batch_item){.source = wb_copy_text(source), .name = name});
}

/* The caller frees it. */
static char *without_extension(const char *path) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path, *dot = strrchr(file, '.');
    size_t length = dot && dot > file + strspn(file, ".") ? (size_t)(dot - path) : strlen(path);
    return wb_format("%.*s", (int)length, path);
}

bool wb_looks_like_audio(const char *name) {
    static const char *const suffixes[] = {".wav",  ".aif",  ".aiff", ".aifc", ".flac", ".ogg",
                                           ".oga",  ".opus", ".mp3",  ".m4a",  ".aac",  ".mp4",
                                           ".webm", ".mka",  ".wma",  ".caf",  ".w64",  ".wv"};
    for (size_t i = 0; i < WB_COUNT(suffixes); i++)
        if (wb_has_suffix(name, suffixes[i]))
            return true;
    return false;
}

bool wb_is_bundled_audio(const char *path) {
    char *spectrum = wb_path_beside(path, "spectrum.bin");
    bool bundled = wb_has_suffix(path, "/audio.ogg") && !access(spectrum, F_OK);
    free(spectrum);
    return bundled;
}

/* Links to folders are not followed, and the results of an earlier run are not taken for tracks. */
static void add_folder(wb_batch *batch, const char *folder, size_t root_length) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) /* so that it is reported in its turn */
        wb_batch_add(batch, folder, wb_copy_text(folder));
    for (int i = 0; i < count; i++) {
        char *path = wb_format("%s%s", folder, entries[i]->d_name), *inside = wb_format("%s/", path);
        struct stat status;
        bool shown = entries[i]->d_name[0] != '.' && !lstat(path, &status);
        if (shown && S_ISDIR(status.st_mode) && !wb_is_same_file(path, batch->folder))
            add_folder(batch, inside, root_length);
        else if (shown && !S_ISDIR(status.st_mode) && wb_looks_like_audio(path) && !wb_is_bundled_audio(path))
            wb_batch_add(batch, path, without_extension(path + root_length));
        free(path);
        free(inside);
        free(entries[i]);
    }
    free((void *)entries);
}

void wb_batch_add_path(wb_batch *batch, const char *path) {
    char *folder = wb_format("%s%s", path, wb_has_suffix(path, "/") ? "" : "/");
    if (wb_is_folder(path))
        add_folder(batch, folder, strlen(folder));
    else
        wb_batch_add(batch, path, without_extension(strrchr(path, '/') ? strrchr(path, '/') + 1 : path));
    free(folder);
}

void wb_batch_free(wb_batch *batch) {
    WB_EACH (item, &batch->items) {
        free(item->source);
        free(item->name);

        wb_texts_free(&item->warnings);
    }
    WB_CLEAR(&batch->items);
}

typedef struct {
    wb_batch *batch;
    wb_batch_work *work;
    pthread_mutex_t lock;
    size_t ended, failed;
} run;

static void run_item(void *context, size_t index) {
    run *self = context;
    wb_batch_item *items = self->batch->items.items, *item = &items[index], *namesake = items;
    while (strcasecmp(namesake->name, item->name) != 0) /* some file systems ignore case */
        namesake++;
    wb_error error;
    bool ok = namesake == item
                  ? self->work(self->batch, item, &error)
                  : wb_fail(&error, "%s: has the same name as %s, whose results it would replace; rename one",
                            item->source, namesake->source);
    if (!ok && !strstr(error.message, item->source))
        wb_error_add_context(&error, "%s", item->source);
    pthread_mutex_lock(&self->lock);
    self->failed += !ok;
    fprintf(stderr, "[%zu/%zu] %s%s\n", ++self->ended, self->batch->items.count,
            ok ? "" : "failed: ", ok ? item->source : error.message);
    WB_EACH (warning, &item->warnings)
        fprintf(stderr, "  warning: %s\n", *warning);
    pthread_mutex_unlock(&self->lock);
}

bool wb_batch_run(wb_batch *batch, wb_batch_work *work, wb_error *error) {
    size_t count = batch->items.count;
    if (!count)
        return wb_fail(error, "there is nothing to do: no folder that was given has audio files, and no "
                              "server a published level");
    if (!wb_make_folders(batch->folder, error))
        return false;
    wb_listen_options *listening = &batch->request.listening;
    int threads = listening->threads;
    listening->threads = (int)WB_MAX((size_t)threads / count, 1);
    listening->progress = count == 1 ? listening->progress : NULL;
    json_object_seed(0);
    run self = {.batch = batch, .work = work, .lock = PTHREAD_MUTEX_INITIALIZER};
    wb_host_parallel_for(count, threads, run_item, &self);
    return !self.failed ||
           wb_fail(error, "%zu of %zu failed%s%s", self.failed, count,
                   self.failed < count ? "; the rest are in " : "", self.failed < count ? batch->folder : "");
}

char *wb_recipe_beside(const char *track) {
    char *stem = without_extension(track), *path = wb_format("%s.recipe.json", track);
    if (access(path, F_OK))
        free(path), path = wb_format("%s.recipe.json", stem);
    if (access(path, F_OK))
        free(path), path = NULL;
    free(stem);
    return path;
}

static void keep_warnings(const json_t *level, wb_texts *kept) {
    size_t index;
    json_t *warning;
    json_array_foreach (json_object_get(level, "warnings"), index, warning) {
        const char *message = json_string_value(json_object_get(warning, "message"));
        bool known = false;
        WB_EACH (other, kept)
            known |= !strcmp(*other, message);
        if (!known)
            WB_PUSH(kept, wb_copy_text(message));
    }
}

bool wb_compose_item(const wb_batch *batch, wb_batch_item *item, wb_composed *composed, wb_error *error) {
    wb_request request = batch->request;
    char *beside = wb_recipe_beside(item->source);
    request.recipe = beside ? beside : request.recipe;
    wb_design design = {0};
    wb_music music = {0};
    *composed = (wb_composed){0};
    bool ok = wb_load_design(&request, &design, error) &&
              wb_load_track(item->source, &request, &composed->heard, error) &&
              wb_prepare_music(&composed->heard, &design, &music, error);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        if (request.difficulty >= 0 && difficulty != request.difficulty)
            continue;
        json_t *level = wb_make_level(&music, &design, difficulty, error);
        if ((ok = level || wb_fail_within(error, "at %s", wb_difficulty_names[difficulty])))
            wb_json_write(level, &composed->timelines[difficulty]);
        keep_warnings(level, &item->warnings);
        json_decref(level);
    }
    wb_music_free(&music);
    wb_design_free(&design);
    free(beside);
    return ok;
}

void wb_composed_free(wb_composed *composed) {
    wb_loaded_track_free(&composed->heard);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        WB_CLEAR(&composed->timelines[difficulty]);
}
