#include "viewer/library/scanner.h"

#include <assert.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/net/fetch.h"
#include "viewer/library/describe.h"

enum {
    NICENESS = 5, /* the picture gets three quarters of a core that they share, and the scan still moves */
    /* A service's other levels are fetched only when they come into view, so as not to load it. */
    MOST_UNSEEN_FETCHES = 500,
};

typedef struct {
    char *source; /* never changes, so the thread reads it with no lock */
    wb_song_stage stage;
    bool waits_for_view;
} scanned_song;

struct wb_scanner {
    wb_listen_options listening;
    pthread_t thread;
    atomic_bool is_closing;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    bool is_paused;
    WB_LIST(scanned_song) songs;
    size_t url_count;
    WB_LIST(size_t) in_view;
    size_t first_due[WB_SONG_HEARD]; /* for each stage that needs work, no earlier song is at it */
    wb_news_list news;
};

static size_t find_in_view(const wb_scanner *scanner, wb_song_stage stage) {
    WB_EACH (song, &scanner->in_view)
        if (scanner->songs.items[*song].stage == stage)
            return *song;
    return WB_NO_SONG;
}

static size_t find_anywhere(wb_scanner *scanner, wb_song_stage stage) {
    for (size_t *next = &scanner->first_due[stage]; *next < scanner->songs.count; (*next)++) {
        const scanned_song *song = &scanner->songs.items[*next];
        if (song->stage == stage && !song->waits_for_view)
            return *next;
    }
    return WB_NO_SONG;
}

static size_t choose_song(wb_scanner *scanner) {
    size_t song = find_in_view(scanner, WB_SONG_LISTED);
    if (song == WB_NO_SONG)
        song = find_in_view(scanner, WB_SONG_NAMED);
    if (song == WB_NO_SONG)
        song = find_anywhere(scanner, WB_SONG_LISTED);
    if (song == WB_NO_SONG)
        song = find_anywhere(scanner, WB_SONG_NAMED);
    return song;
}

static void set_stage(wb_scanner *scanner, size_t song, wb_song_stage stage) {
    scanner->songs.items[song].stage = stage;
    if (stage < WB_SONG_HEARD)
        scanner->first_due[stage] = WB_MIN(scanner->first_due[stage], song);
}

/* With the lock held, which it gives up while it works. */
static void scan_song(wb_scanner *scanner, wb_song_index *index, size_t number) {
    scanned_song song = scanner->songs.items[number];
    pthread_mutex_unlock(&scanner->lock);
    wb_song_details details = song.stage == WB_SONG_LISTED
                                  ? wb_name_song(song.source, index, &scanner->listening)
                                  : wb_describe_song(song.source, index, &scanner->listening);
    pthread_mutex_lock(&scanner->lock);
    set_stage(scanner, number, details.stage);
    WB_PUSH(&scanner->news, (wb_song_news){number, details});
}

static void *run_scanner(void *context) {
    wb_scanner *scanner = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    pthread_mutex_lock(&scanner->lock);
    /* A viewer that never shows its library has no use for the index. */
    while (scanner->is_paused && !atomic_load(&scanner->is_closing))
        pthread_cond_wait(&scanner->changed, &scanner->lock);
    pthread_mutex_unlock(&scanner->lock);
    if (atomic_load(&scanner->is_closing))
        return NULL;

    wb_song_index *index = wb_song_index_open();
    pthread_mutex_lock(&scanner->lock);
    while (!atomic_load(&scanner->is_closing)) {
        size_t song = scanner->is_paused ? WB_NO_SONG : choose_song(scanner);
        if (song == WB_NO_SONG)
            pthread_cond_wait(&scanner->changed, &scanner->lock);
        else
            scan_song(scanner, index, song);
    }
    pthread_mutex_unlock(&scanner->lock);
    wb_song_index_close(index);
    return NULL;
}

wb_scanner *wb_scanner_create(wb_audio_options limits) {
    wb_scanner *scanner = WB_NEW(wb_scanner, 1);
    scanner->listening =
        (wb_listen_options){.audio = limits, .threads = 1, .is_cancelled = &scanner->is_closing};
    scanner->is_paused = true;
    pthread_mutex_init(&scanner->lock, NULL);
    pthread_cond_init(&scanner->changed, NULL);
    if (pthread_create(&scanner->thread, NULL, run_scanner, scanner) != 0)
        wb_host_out_of_memory();
    return scanner;
}

static void wake_and_unlock(wb_scanner *scanner) {
    pthread_cond_signal(&scanner->changed);
    pthread_mutex_unlock(&scanner->lock);
}

void wb_scanner_destroy(wb_scanner *scanner) {
    if (!scanner)
        return;
    pthread_mutex_lock(&scanner->lock);
    atomic_store(&scanner->is_closing, true);
    wake_and_unlock(scanner);
    pthread_join(scanner->thread, NULL);

    WB_EACH (song, &scanner->songs)
        free(song->source);
    WB_EACH (news, &scanner->news)
        wb_song_details_free(&news->details);
    WB_CLEAR(&scanner->songs);
    WB_CLEAR(&scanner->news);
    WB_CLEAR(&scanner->in_view);
    pthread_cond_destroy(&scanner->changed);
    pthread_mutex_destroy(&scanner->lock);
    free(scanner);
}

void wb_scanner_add(wb_scanner *scanner, const char *source, bool is_bad) {
    scanned_song song = {.source = wb_copy_text(source), .stage = is_bad ? WB_SONG_BAD : WB_SONG_LISTED};
    pthread_mutex_lock(&scanner->lock);
    if (wb_is_url(source)) {
        song.waits_for_view = scanner->url_count >= MOST_UNSEEN_FETCHES;
        scanner->url_count++;
    }
    WB_PUSH(&scanner->songs, song);
    wake_and_unlock(scanner);
}

void wb_scanner_recheck(wb_scanner *scanner, size_t song) {
    pthread_mutex_lock(&scanner->lock);
    assert(song < scanner->songs.count);
    /* A level has no tags to read, and naming it would blank its row for a moment. */
    set_stage(scanner, song, wb_is_url(scanner->songs.items[song].source) ? WB_SONG_NAMED : WB_SONG_LISTED);
    wake_and_unlock(scanner);
}

void wb_scanner_pause(wb_scanner *scanner, bool is_paused) {
    pthread_mutex_lock(&scanner->lock);
    scanner->is_paused = is_paused;
    wake_and_unlock(scanner);
}

void wb_scanner_set_view(wb_scanner *scanner, const size_t *songs, size_t count) {
    pthread_mutex_lock(&scanner->lock);
    scanner->in_view.count = 0;
    for (size_t i = 0; i < count; i++) {
        assert(songs[i] < scanner->songs.count);
        WB_PUSH(&scanner->in_view, songs[i]);
    }
    wake_and_unlock(scanner);
}

wb_news_list wb_scanner_take_news(wb_scanner *scanner) {
    pthread_mutex_lock(&scanner->lock);
    wb_news_list news = scanner->news;
    scanner->news = (wb_news_list){0};
    pthread_mutex_unlock(&scanner->lock);
    return news;
}
