#include "viewer/content/song_meters.h"

#include <pthread.h>
#include <stdatomic.h>

#include "host/audio/metering.h"

typedef enum { NOT_STARTED, MEASURING, MEASURED, FAILED } metering_state;

struct wb_song_meters {
    const char *path;
    wb_audio_options options;
    pthread_t thread;
    bool has_thread; /* that is still to be joined */
    atomic_bool is_cancelled;
    atomic_int state; /* a metering_state; while it is MEASURING, the two below are the thread's */
    wb_meters reading;
    wb_error error;
};

wb_song_meters *wb_song_meters_create(const char *path, const wb_audio_options *options) {
    wb_song_meters *meters = WB_NEW(wb_song_meters, 1);
    meters->path = path;
    meters->options = *options;
    return meters;
}

static void join_thread(wb_song_meters *meters) {
    if (meters->has_thread)
        pthread_join(meters->thread, NULL);
    meters->has_thread = false;
}

void wb_song_meters_destroy(wb_song_meters *meters) {
    if (!meters)
        return;
    atomic_store(&meters->is_cancelled, true);
    join_thread(meters);
    wb_meters_free(&meters->reading);
    free(meters);
}

static bool goes_on(void *context, double share) {
    (void)share;
    const wb_song_meters *meters = context;
    return !atomic_load(&meters->is_cancelled);
}

static void *measure(void *context) {
    wb_song_meters *meters = context;
    const wb_progress progress = {goes_on, meters};
    bool ok = wb_measure_meters(meters->path, &meters->options, &progress, &meters->reading, &meters->error);
    atomic_store(&meters->state, ok ? MEASURED : FAILED);
    return NULL;
}

void wb_song_meters_start(wb_song_meters *meters) {
    if (atomic_load(&meters->state) != NOT_STARTED)
        return;
    atomic_store(&meters->state, MEASURING);
    meters->has_thread = pthread_create(&meters->thread, NULL, measure, meters) == 0;
    if (!meters->has_thread)
        measure(meters); /* a thread that cannot start costs only a pause */
}

void wb_song_meters_finish(wb_song_meters *meters) {
    wb_song_meters_start(meters);
    join_thread(meters);
}

const wb_meters *wb_song_meters_reading(const wb_song_meters *meters) {
    return atomic_load(&meters->state) == MEASURED ? &meters->reading : NULL;
}

const char *wb_song_meters_problem(const wb_song_meters *meters) {
    return atomic_load(&meters->state) == FAILED ? meters->error.message : NULL;
}
