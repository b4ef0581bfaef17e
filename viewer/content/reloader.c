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

/* The loading thread owns all of this, but for the two flags, from its start until it is joined. */
typedef struct {
    wb_content_request request;
    bool only_hears; /* the song of the current content, which keeps its level */
    wb_load_notes notes;
    bool succeeded;
    wb_content *content; /* of a load */
    wb_music music;      /* of a hearing */
    wb_error error;
    atomic_bool is_cancelled;
    atomic_bool finished;
} reload_job;

struct wb_reloader {
    wb_content_request first; /* from the command line */
    wb_content_request wanted;
    wb_content_request last_good;
    bool is_hearing_due;  /* the current content has yet to be heard */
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
    reloader->first = reloader->wanted;
    reloader->last_good = reloader->wanted;

    wb_load_notes notes = {0};
    *content = wb_content_load(request, &notes, error);
    reloader->watched_files = notes.watched_files;
    if (!*content) {
        wb_reloader_close(reloader, NULL);
        return NULL;
    }
    reloader->loaded = take_stamps(reloader);
    reloader->polled = reloader->loaded;
    reloader->playing_song = reloader->loaded.song;
    reloader->is_hearing_due = !wb_content_is_heard(*content);
    return reloader;
}

void wb_reloader_close(wb_reloader *reloader, const wb_content *current) {
    if (!reloader)
        return;
    if (reloader->loading) {
        assert(current);
        atomic_store(&reloader->job.is_cancelled, true);
        pthread_join(reloader->thread, NULL);
        wb_content_free(reloader->job.content, current->song);
        wb_music_free(&reloader->job.music);
    }
    wb_texts_free(&reloader->asked_paths);
    wb_texts_free(&reloader->watched_files);
    wb_texts_free(&reloader->job.notes.watched_files);
    free(reloader);
}

/* A copy that lasts as long as the reloader. */
static const char *keep_path(wb_reloader *reloader, const char *path) {
    char *copy = wb_copy_text(path);
    WB_PUSH(&reloader->asked_paths, copy);
    return copy;
}

void wb_reloader_ask_track(wb_reloader *reloader, const char *source) {
    wb_content_request *wanted = &reloader->wanted;
    reloader->asked = true;
    if (strcmp(source, wanted->source) == 0)
        return;
    atomic_store(&reloader->job.is_cancelled, true);
    wanted->source = keep_path(reloader, source);

    /* What the command line said about its track holds for that one alone. */
    static const wb_content_request nothing = {0};
    const wb_content_request *said =
        strcmp(source, reloader->first.source) == 0 ? &reloader->first : &nothing;
    wanted->level_path = wanted->flags.recipe == reloader->first.flags.recipe ? said->level_path : NULL;
    wanted->credits = said->credits;
    wanted->flags.corrections = said->flags.corrections;
    wanted->flags.midi = said->flags.midi;
    wanted->flags.eq = said->flags.eq;
}

void wb_reloader_ask_recipe(wb_reloader *reloader, const char *recipe) {
    reloader->wanted.flags.recipe = keep_path(reloader, recipe);
    reloader->wanted.level_path = NULL;
    reloader->asked = true;
}

void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty) {
    assert(difficulty >= 0 && difficulty < WB_DIFFICULTIES);
    reloader->wanted.flags.difficulty = difficulty;
    reloader->asked = true;
}

const wb_content_request *wb_reloader_wanted(const wb_reloader *reloader) {
    return &reloader->wanted;
}

bool wb_reloader_is_busy(const wb_reloader *reloader) {
    return reloader->asked || (reloader->loading && !reloader->job.only_hears);
}

static void *run_reload_job(void *context) {
    reload_job *job = context;
    if (job->only_hears) {
        job->succeeded = wb_hear_music(&job->request, &job->music, &job->error);
    } else {
        job->content = wb_content_load(&job->request, &job->notes, &job->error);
        job->succeeded = job->content != NULL;
    }
    atomic_store(&job->finished, true);
    return NULL;
}

/* The job has its request. */
static void start_job(wb_reloader *reloader, bool only_hears) {
    assert(!reloader->loading);
    reload_job *job = &reloader->job;
    job->request.flags.listening.is_cancelled = &job->is_cancelled;
    job->only_hears = only_hears;
    atomic_store(&job->is_cancelled, false);
    atomic_store(&job->finished, false);
    if (pthread_create(&reloader->thread, NULL, run_reload_job, job) != 0)
        wb_host_out_of_memory();
    reloader->loading = true;
}

static void start_load(wb_reloader *reloader, const wb_content *current) {
    bool is_same_song = reloader->polled.song == reloader->playing_song;
    reloader->job.request = reloader->wanted;
    reloader->job.request.loaded_song = is_same_song ? current->song : NULL;
    reloader->loaded = reloader->polled;
    reloader->asked = false;
    start_job(reloader, false);
}

static void start_hearing(wb_reloader *reloader, const wb_content *current) {
    reloader->job.request = reloader->last_good;
    reloader->job.request.loaded_song = current->song;
    start_job(reloader, true);
}

static wb_reload_outcome finish_hearing(wb_reloader *reloader, wb_content *current) {
    reload_job *job = &reloader->job;
    if (!job->succeeded && atomic_load(&job->is_cancelled))
        return WB_RELOAD_NONE;
    reloader->is_hearing_due = false;
    if (!job->succeeded)
        return WB_RELOAD_FAILED;
    wb_content_take_music(current, job->music, job->request.flags.listening.audio);
    job->music = (wb_music){0};
    return WB_RELOAD_HEARD;
}

/* The list of files may be another now, so it is stamped anew. If one changed during the load, the stamp is
 * made to differ, which causes another. */
static void watch_loaded_files(wb_reloader *reloader) {
    bool changed_meanwhile = take_stamps(reloader).design != reloader->loaded.design;
    wb_texts_free(&reloader->watched_files);
    reloader->watched_files = reloader->job.notes.watched_files;
    reloader->job.notes.watched_files = (wb_texts){0};
    reloader->polled = take_stamps(reloader);
    reloader->loaded.design = reloader->polled.design;
    if (changed_meanwhile)
        reloader->loaded.design++;
}

static wb_reload_outcome finish_load(wb_reloader *reloader, const wb_content *current) {
    reload_job *job = &reloader->job;
    bool tried_other_track = strcmp(job->request.source, reloader->last_good.source) != 0;
    wb_reload_outcome outcome = WB_RELOAD_FAILED;
    if (atomic_load(&job->is_cancelled)) {
        wb_content_free(job->content, current->song);
        job->content = NULL;
        outcome = WB_RELOAD_NONE;
    } else if (job->succeeded) {
        reloader->last_good = job->request;
        reloader->playing_song = reloader->loaded.song;
        reloader->is_hearing_due = !wb_content_is_heard(job->content);
        outcome = WB_RELOAD_DONE;
    } else if (tried_other_track) {
        /* Go back to watching the one that is playing. */
        reloader->wanted = reloader->last_good;
        reloader->loaded.song = reloader->playing_song;
        reloader->asked = false;
        if (job->notes.is_song_at_fault)
            outcome = WB_RELOAD_BAD_SONG;
    }
    watch_loaded_files(reloader);
    return outcome;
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

wb_reload wb_reloader_poll(wb_reloader *reloader, wb_content *current) {
    reload_job *job = &reloader->job;
    wb_reload reload = {.outcome = WB_RELOAD_NONE};
    if (!reloader->loading) {
        if (poll_files(reloader))
            start_load(reloader, current);
        else if (reloader->is_hearing_due)
            start_hearing(reloader, current);
        return reload;
    }
    if (!atomic_load(&job->finished))
        return reload;

    pthread_join(reloader->thread, NULL);
    reloader->loading = false;
    reload.outcome = job->only_hears ? finish_hearing(reloader, current) : finish_load(reloader, current);
    reload.fresh = job->content;
    reload.error = job->error;
    job->content = NULL;
    return reload;
}
