/* A load starts once the files' stamps differ from those of the last load, and have stopped changing. */
#include "viewer/content/reloader.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/random.h"
#include "host/system/file_stamp.h"

typedef struct {
    uint64_t song;
    uint64_t design; /* of all the other files */
} file_stamps;

/* The loading thread owns all of this, but for `finished`, from its start until it is joined. */
typedef struct {
    wb_content_request request;
    wb_texts watched_files;
    wb_content *content; /* NULL on failure */
    wb_error error;
    atomic_bool finished;
} reload_job;

struct wb_reloader {
    wb_content_request wanted;
    wb_content_request last_good;
    bool asked;           /* `wanted` has changed since the last load began */
    wb_texts asked_paths; /* owns every path that a request has been pointed at */

    wb_texts watched_files;
    file_stamps loaded;    /* as the last load began */
    file_stamps polled;    /* at the last poll */
    uint64_t playing_song; /* the stamp of the song that is in use */
    wb_file_poll poll;

    bool loading;
    pthread_t thread;
    reload_job job;
};

static file_stamps take_stamps(const wb_reloader *reloader) {
    const char *cover_path = reloader->wanted.credits.cover_path; /* the cover is a part of the song */
    return (file_stamps){
        .song = wb_stamp_file(reloader->wanted.source) + (cover_path ? wb_stamp_file(cover_path) : 0),
        .design = wb_stamp_files(&reloader->watched_files),
    };
}

static bool stamps_differ(file_stamps a, file_stamps b) {
    return a.song != b.song || a.design != b.design;
}

wb_reloader *wb_reloader_open(const wb_content_request *request, wb_content **content, wb_error *error) {
    wb_reloader *reloader = WB_NEW(wb_reloader, 1);
    reloader->wanted = *request;
    reloader->wanted.flags.listening.progress = NULL; /* only the first load reports to the terminal */
    reloader->last_good = reloader->wanted;

    *content = wb_content_load(request, &reloader->watched_files, error);
    if (!*content) {
        wb_reloader_close(reloader, NULL);
        return NULL;
    }
    reloader->loaded = take_stamps(reloader);
    reloader->polled = reloader->loaded;
    reloader->playing_song = reloader->loaded.song;
    return reloader;
}

void wb_reloader_close(wb_reloader *reloader, const wb_content *current) {
    if (!reloader)
        return;
    if (reloader->loading) {
        assert(current);
        pthread_join(reloader->thread, NULL);
        wb_content_free(reloader->job.content, current->song);
    }
    wb_texts_free(&reloader->asked_paths);
    wb_texts_free(&reloader->watched_files);
    wb_texts_free(&reloader->job.watched_files);
    free(reloader);
}

/* A copy that lasts as long as the reloader. */
static const char *keep_path(wb_reloader *reloader, const char *path) {
    char *copy = wb_copy_text(path);
    WB_PUSH(&reloader->asked_paths, copy);
    return copy;
}

void wb_reloader_ask_track(wb_reloader *reloader, const char *path) {
    wb_content_request *wanted = &reloader->wanted;
    wanted->source = keep_path(reloader, path);
    /* What was said about the last track does not hold for this one. */
    wanted->level_path = NULL;
    wanted->credits = (wb_credits){0};
    wanted->flags.corrections = (wb_corrections){0};
    wanted->flags.midi = NULL;
    wanted->flags.eq = NULL;
    reloader->asked = true;
}

void wb_reloader_ask_recipe(wb_reloader *reloader, const char *path) {
    reloader->wanted.flags.recipe = keep_path(reloader, path);
    reloader->wanted.level_path = NULL;
    reloader->asked = true;
}

void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty) {
    assert(difficulty >= 0 && difficulty < WB_DIFFICULTIES);
    reloader->wanted.flags.difficulty = difficulty;
    reloader->asked = true;
}

static void *run_reload_job(void *context) {
    reload_job *job = context;
    job->content = wb_content_load(&job->request, &job->watched_files, &job->error);
    atomic_store(&job->finished, true);
    return NULL;
}

static void start_load(wb_reloader *reloader, const wb_content *current) {
    assert(!reloader->loading);
    reload_job *job = &reloader->job;
    bool is_same_song = reloader->polled.song == reloader->playing_song;
    job->request = reloader->wanted;
    job->request.loaded_song = is_same_song ? current->song : NULL;
    atomic_store(&job->finished, false);

    reloader->loaded = reloader->polled;
    reloader->asked = false;
    int status = pthread_create(&reloader->thread, NULL, run_reload_job, job);
    reloader->loading = status == 0;
}

static void finish_load(wb_reloader *reloader) {
    reload_job *job = &reloader->job;
    pthread_join(reloader->thread, NULL);
    reloader->loading = false;

    bool changed_meanwhile = take_stamps(reloader).design != reloader->loaded.design;
    wb_texts_free(&reloader->watched_files);
    reloader->watched_files = job->watched_files;
    job->watched_files = (wb_texts){0};

    bool tried_other_track = job->request.source != reloader->last_good.source;
    if (job->content) {
        reloader->last_good = job->request;
        reloader->playing_song = reloader->loaded.song;
    } else if (tried_other_track && !reloader->asked) {
        /* A dropped file was no track, so go back to watching the one that is playing. */
        reloader->wanted = reloader->last_good;
        reloader->loaded.song = reloader->playing_song;
    }

    /* The list of files may be another now, so it is stamped anew. If one changed during the load, the
     * stamp is made to differ, which causes another. */
    reloader->polled = take_stamps(reloader);
    reloader->loaded.design = reloader->polled.design;
    if (changed_meanwhile)
        reloader->loaded.design++;
}

/* Polls the files if it is time to, and returns whether a load should start. */
static bool poll_files(wb_reloader *reloader) {
    if (!reloader->asked && !wb_is_poll_due(&reloader->poll))
        return false;
    file_stamps stamps = take_stamps(reloader);
    reloader->polled = stamps;
    bool is_quiet = wb_record_poll(&reloader->poll, wb_key(stamps.song, stamps.design));
    return reloader->asked || (is_quiet && stamps_differ(stamps, reloader->loaded));
}

wb_reload_state wb_reloader_poll(wb_reloader *reloader, const wb_content *current, wb_content **fresh,
                                 wb_error *error) {
    if (!reloader->loading) {
        if (!poll_files(reloader))
            return WB_RELOAD_IDLE;
        start_load(reloader, current);
        return WB_RELOAD_BUSY;
    }
    if (!atomic_load(&reloader->job.finished))
        return WB_RELOAD_BUSY;

    finish_load(reloader);
    *fresh = reloader->job.content;
    *error = reloader->job.error;
    return *fresh ? WB_RELOAD_DONE : WB_RELOAD_FAILED;
}
