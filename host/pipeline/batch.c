#include "host/pipeline/batch.h"

#include <ctype.h>
#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/name_map.h"
#include "generator/level_json.h"
#include "host/system/file.h"

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The dots that start a hidden file's name are no extension. The caller frees it. */
static char *without_extension(const char *path) {
    const char *name = file_name(path);
    const char *dot = strrchr(name + strspn(name, "."), '.');
    size_t length = dot ? (size_t)(dot - path) : strlen(path);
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
    bool is_bundled = wb_has_suffix(path, "/audio.ogg") && exists(spectrum);
    free(spectrum);
    return is_bundled;
}

char *wb_recipe_beside(const char *track) {
    char *path = wb_format("%s.recipe.json", track);
    if (exists(path))
        return path;
    free(path);
    char *stem = without_extension(track);
    path = wb_format("%s.recipe.json", stem);
    free(stem);
    if (exists(path))
        return path;
    free(path);
    return NULL;
}

void wb_batch_add(wb_batch *batch, const char *source, char *name) {
    WB_PUSH(&batch->items, (wb_batch_item){.source = wb_copy_text(source), .name = name});
}

static void add_folder(wb_batch *batch, const char *folder, size_t root_length);

/* Links to folders are not followed, and the results of an earlier run are not taken for tracks. */
static void add_entry(wb_batch *batch, const char *path, size_t root_length) {
    struct stat status;
    if (file_name(path)[0] == '.' || lstat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        if (wb_looks_like_audio(path) && !wb_is_bundled_audio(path))
            wb_batch_add(batch, path, without_extension(path + root_length));
    } else if (!wb_is_same_file(path, batch->folder)) {
        char *folder = wb_format("%s/", path);
        add_folder(batch, folder, root_length);
        free(folder);
    }
}

/* `folder` ends with a slash. Its first `root_length` bytes are left out of the items' names. */
static void add_folder(wb_batch *batch, const char *folder, size_t root_length) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) /* so that it is reported in its turn */
        wb_batch_add(batch, folder, wb_copy_text(folder));
    for (int i = 0; i < count; i++) {
        char *path = wb_format("%s%s", folder, entries[i]->d_name);
        add_entry(batch, path, root_length);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
}

void wb_batch_add_path(wb_batch *batch, const char *path) {
    if (!wb_is_folder(path)) {
        wb_batch_add(batch, path, without_extension(file_name(path)));
        return;
    }
    char *folder = wb_format("%s%s", path, wb_has_suffix(path, "/") ? "" : "/");
    add_folder(batch, folder, strlen(folder));
    free(folder);
}

void wb_batch_free(wb_batch *batch) {
    WB_EACH (item, &batch->items) {
        free(item->source);
        free(item->name);
        free(item->file_name);
        wb_texts_free(&item->warnings);
    }
    WB_CLEAR(&batch->items);
}

typedef struct {
    wb_batch *batch;
    wb_batch_work *work;
    size_t *first_namesakes;
    pthread_mutex_t lock; /* over the counts and standard error */
    size_t ended;
    size_t failed;
} batch_run;

/* Some file systems ignore case. The caller frees the list, which has the index of the first item with each
 * name. */
static size_t *find_first_namesakes(const wb_batch *batch) {
    size_t *firsts = WB_NEW(size_t, batch->items.count);
    wb_texts names = {0};
    wb_name_map seen = {0};
    for (size_t i = 0; i < batch->items.count; i++) {
        char *name = wb_copy_text(batch->items.items[i].name);
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        WB_PUSH(&names, name);
        const long long *first = wb_name_map_find(&seen, name);
        firsts[i] = first ? (size_t)*first : i;
        if (!first)
            wb_name_map_set(&seen, name, (long long)i);
    }
    wb_name_map_free(&seen);
    wb_texts_free(&names);
    return firsts;
}

static bool check_name_is_free(const batch_run *run, size_t index, wb_error *error) {
    const wb_batch_item *items = run->batch->items.items;
    size_t first = run->first_namesakes[index];
    if (first != index)
        return wb_fail(error, "%s: has the same name as %s, whose results it would replace; rename one",
                       items[index].source, items[first].source);
    return true;
}

static void run_item(void *context, size_t index) {
    batch_run *run = context;
    wb_batch_item *item = &run->batch->items.items[index];
    wb_error error;
    bool ok = check_name_is_free(run, index, &error) && run->work(run->batch, item, &error);
    if (!ok && !strstr(error.message, item->source))
        wb_error_add_context(&error, "%s", item->source);

    pthread_mutex_lock(&run->lock);
    run->ended++;
    if (ok) {
        fprintf(stderr, "[%zu/%zu] %s\n", run->ended, run->batch->items.count, item->source);
    } else {
        run->failed++;
        fprintf(stderr, "[%zu/%zu] failed: %s\n", run->ended, run->batch->items.count, error.message);
    }
    WB_EACH (warning, &item->warnings)
        fprintf(stderr, "  warning: %s\n", *warning);
    pthread_mutex_unlock(&run->lock);
}

bool wb_batch_run(wb_batch *batch, wb_batch_work *work, wb_error *error) {
    size_t count = batch->items.count;
    if (!count)
        return wb_fail(error, "there is nothing to do: no folder that was given has audio files, and no "
                              "server a published level");
    if (!wb_make_folders(batch->folder, error))
        return false;

    /* The threads go to whole items first, and any that are left over to the work within each. */
    wb_listen_options *listening = &batch->request.listening;
    int threads = listening->threads;
    listening->threads = (int)WB_MAX((size_t)threads / count, 1);
    if (count > 1)
        listening->progress = NULL;
    json_object_seed(0); /* Jansson asks for this before any thread starts */

    batch_run run = {.batch = batch,
                     .work = work,
                     .first_namesakes = find_first_namesakes(batch),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    wb_host_parallel_for(count, threads, run_item, &run);
    free(run.first_namesakes);
    if (run.failed == count)
        return wb_fail(error, "%zu of %zu failed", run.failed, count);
    if (run.failed)
        return wb_fail(error, "%zu of %zu failed; the rest are in %s", run.failed, count, batch->folder);
    return true;
}

/* Most warnings are the same at each difficulty. */
static void keep_new_warnings(const wb_level *level, wb_texts *kept) {
    for (size_t i = 0; i < level->warning_count; i++) {
        const char *message = level->warnings[i].message;
        bool is_known = false;
        WB_EACH (other, kept)
            is_known |= !strcmp(*other, message);
        if (!is_known)
            WB_PUSH(kept, wb_copy_text(message));
    }
}

static bool write_timelines(const wb_music *music, const wb_design *design, int only_difficulty,
                            wb_batch_item *item, wb_composed *composed, wb_error *error) {
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        if (only_difficulty != WB_NOT_GIVEN && difficulty != only_difficulty)
            continue;
        wb_level *level = wb_make_level(music, design, difficulty, error);
        if (!level)
            return wb_fail_within(error, "at %s", wb_difficulty_names[difficulty]);
        wb_write_level_file(level, &composed->timelines[difficulty]);
        keep_new_warnings(level, &item->warnings);
        wb_level_free(level);
    }
    return true;
}

bool wb_compose_item(const wb_batch *batch, wb_batch_item *item, wb_composed *composed, wb_error *error) {
    wb_request request = batch->request;
    char *own_recipe = wb_recipe_beside(item->source);
    if (own_recipe)
        request.recipe = own_recipe;
    *composed = (wb_composed){0};
    wb_design design;
    wb_music music;
    bool ok = wb_load_design(&request, &design, error) &&
              wb_load_track(item->source, &request, &composed->track, error) &&
              wb_prepare_music(&composed->track, &design, &music, error);
    if (ok) {
        ok = write_timelines(&music, &design, request.difficulty, item, composed, error);
        wb_music_free(&music);
    }
    wb_design_free(&design);
    free(own_recipe);
    return ok;
}

void wb_composed_free(wb_composed *composed) {
    wb_loaded_track_free(&composed->track);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        WB_CLEAR(&composed->timelines[difficulty]);
}
