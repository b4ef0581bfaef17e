/* Files are polled by name, which also sees an editor's rename and works on any file system. */
#include "viewer/content/reloader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "base/random.h"
#include "host/system/process.h"

#define POLL_SECONDS 0.05
#define QUIET_SECONDS 0.2 /* a file that has not changed for this long has been written */

typedef struct {
    uint64_t song, design;
} stamps;

struct wb_reloader {
    wb_stage_order wanted, running, good;
    wb_texts names; /* every name that an order has pointed at */
    wb_texts files, next_files;
    stamps loaded, seen;
    uint64_t heard; /* the stamp of the song that is playing */
    double polled_at, changed_at;
    bool asked, busy;
    atomic_bool finished;
    pthread_t thread;
    wb_stage *result;
    wb_error error;
};

static uint64_t stamp(uint64_t key, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec,
                              (uint64_t)status.st_mtim.tv_nsec};
    for (size_t i = 0; i < WB_COUNT(facts); i++)
        key = wb_key(key, facts[i]);
    return wb_key_text(key, path);
}

static stamps take_stamps(const wb_reloader *self) {
    stamps now = {stamp(0, self->wanted.source), 0};
    WB_EACH (file, &self->files)
        now.design = stamp(now.design, *file);
    return now;
}

wb_reloader *wb_reloader_open(const wb_stage_order *order, wb_stage **stage, wb_error *error) {
    wb_reloader *self = WB_NEW(wb_reloader, 1);
    self->wanted = *order;
    self->wanted.request.listening.progress = NULL;
    self->good = self->wanted;
    if (!(*stage = wb_stage_load(order, &self->files, error))) {
        wb_reloader_close(self, NULL);
        return NULL;
    }
    self->loaded = self->seen = take_stamps(self);
    self->heard = self->loaded.song;
    return self;
}

void wb_reloader_close(wb_reloader *reloader, const wb_stage *current) {
    if (reloader->busy && !pthread_join(reloader->thread, NULL))
        wb_stage_free(reloader->result, current ? current->song : NULL);
    wb_texts_free(&reloader->names);
    wb_texts_free(&reloader->files);
    wb_texts_free(&reloader->next_files);
    free(reloader);
}

static const char *ask_with(wb_reloader *self, const char *name) {
    WB_PUSH(&self->names, wb_copy_text(name));
    self->asked = true, self->wanted.level_file = NULL;
    return self->names.items[self->names.count - 1];
}

/* What was said about the last track does not hold for this one. */
void wb_reloader_ask_track(wb_reloader *reloader, const char *path) {
    wb_request *request = &reloader->wanted.request;
    reloader->wanted.source = ask_with(reloader, path);
    request->corrections = (wb_corrections){0}, request->midi = NULL;
}

void wb_reloader_ask_recipe(wb_reloader *reloader, const char *path) {
    reloader->wanted.request.recipe = ask_with(reloader, path);
}

void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty) {
    reloader->wanted.request.difficulty = difficulty, reloader->asked = true;
}

static void *load(void *context) {
    wb_reloader *self = context;
    self->result = wb_stage_load(&self->running, &self->next_files, &self->error);
    self->finished = true;
    return NULL;
}

static wb_reload_state finish(wb_reloader *self, wb_stage **fresh, wb_error *error) {
    pthread_join(self->thread, NULL);
    self->busy = false, *fresh = self->result, *error = self->error;
    bool changed_meanwhile = take_stamps(self).design != self->loaded.design;
    wb_texts_free(&self->files);
    self->files = self->next_files, self->next_files = (wb_texts){0};
    if (self->result) {
        self->good = self->running, self->heard = self->loaded.song;
    } else if (self->running.source != self->good.source &&
               !self->asked) { /* a dropped file that is no track */
        self->wanted = self->good;
        self->loaded.song = self->heard;
    }
    self->seen = take_stamps(self);
    self->loaded.design = self->seen.design + changed_meanwhile;
    return self->result ? WB_RELOAD_DONE : WB_RELOAD_FAILED;
}

wb_reload_state wb_reloader_poll(wb_reloader *reloader, const wb_stage *current, wb_stage **fresh,
                                 wb_error *error) {
    wb_reloader *self = reloader;
    double now = wb_now();
    if (self->busy)
        return self->finished ? finish(self, fresh, error) : WB_RELOAD_BUSY;
    if (!self->asked && now < self->polled_at + POLL_SECONDS)
        return WB_RELOAD_IDLE;
    stamps found = take_stamps(self);
    if (found.song != self->seen.song || found.design != self->seen.design)
        self->changed_at = now;
    self->seen = found, self->polled_at = now;
    if (!self->asked && (now < self->changed_at + QUIET_SECONDS ||
                         (found.song == self->loaded.song && found.design == self->loaded.design)))
        return WB_RELOAD_IDLE;
    self->running = self->wanted;
    self->running.song = found.song == self->heard ? current->song : NULL;
    self->loaded = found, self->asked = false, self->finished = false;
    self->busy = !pthread_create(&self->thread, NULL, load, self);
    return WB_RELOAD_BUSY;
}
