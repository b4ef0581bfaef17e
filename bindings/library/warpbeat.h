/* libwarpbeat makes levels inside your game, from music that you have decoded. docs/library.md is its manual.
 * Build with `pkg-config --cflags --libs warpbeat`.
 *
 *     warpbeat_listen, then warpbeat_feed for each block of samples
 *     warpbeat_analyze     gives the analysis, which is all that was heard; keep it to skip those steps
 *     warpbeat_generate    gives a level, for any reader such as the one in warpbeat-level.h
 *
 * Analyses, recipes and levels are the JSON that the warpbeat program reads and writes, and all text is
 * UTF-8.
 *
 * The library opens no file and starts no thread. Any number of threads may call it at once, so long as each
 * listener is in one call at a time. A call needs 256 KiB of stack. A function that fails returns NULL or
 * false, and fills in `error` unless that is NULL. */
#ifndef WARPBEAT_H
#define WARPBEAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
const char *warpbeat_version(void);

/* Errors. */

typedef enum {
    WARPBEAT_OK,
    WARPBEAT_BAD_INPUT,    /* an argument, an analysis or a recipe cannot be used */
    WARPBEAT_OVER_LIMIT,   /* such as two hours of sound, or a recipe's number of spawns */
    WARPBEAT_CANCELLED,    /* by your `progress` */
    WARPBEAT_OUT_OF_MEMORY /* all that the call took has been given back */
} warpbeat_status;

typedef struct {
    warpbeat_status status;
    char message[512]; /* the cause, for a person to read */
} warpbeat_error;

/* What your game may supply. */

typedef void warpbeat_task(void *job, size_t index);

/* Zero it and set what you want, or pass NULL for none of it. Each function gets `context` first, and must
 * return: it may not throw or jump out. */
typedef struct {
    void *context;

    /* Both or neither; the default is malloc and free. `allocate` gives NULL to refuse. Several threads call
     * them at once if you give `parallel_for`. */
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);

    /* Must call task(job, i) once for each i under `count`, in any order and on any threads, and return when
     * all have ended. No task waits for another, or calls this again. `threads` says how many you have, and
     * each of the first 16 costs 3 MB. The results are the same for any number. Only analysis uses threads.
     */
    void (*parallel_for)(void *context, size_t count, warpbeat_task *task, void *job);
    int threads;

    /* Runs on the thread that called the library, and returns false to cancel. `share` rises from 0 to 1
     * through feeding and analysing, and again through each warpbeat_generate. */
    bool (*progress)(void *context, double share);
} warpbeat_host;

/* The track. Later versions may add members at the end, so start from warpbeat_default_track(). */
typedef struct {
    size_t size;        /* of this struct */
    int sample_rate;    /* from 8000 to 384000 */
    int channels;       /* from 1 to 8, in the order of a WAV file */
    double seconds;     /* roughly, and only for the progress; 0 if you do not know */
    const char *title;  /* may be NULL */
    const char *artist; /* may be NULL */
    /* Up to 64 bytes that name this sound; replays and carried edits are tied to it. The program uses the
     * SHA-256 of the audio file, in hexadecimal. With NULL, the library hashes some of the samples. */
    const char *id;
} warpbeat_track;

static inline warpbeat_track warpbeat_default_track(int sample_rate, int channels) {
    warpbeat_track track;
    memset(&track, 0, sizeof track);
    track.size = sizeof track;
    track.sample_rate = sample_rate;
    track.channels = channels;
    return track;
}

/* Something that a recipe names: another recipe that it `extends`, or its `midi`. */
typedef struct {
    const char *name; /* just as the recipe has it */
    const void *bytes;
    size_t length;
} warpbeat_file;

enum { WARPBEAT_NOT_GIVEN = -1 };

/* The program's flags of the same names. Those that are given override the recipe. Later versions may add
 * members at the end, so start from warpbeat_default_options(), or pass NULL for just those. */
typedef struct {
    size_t size; /* of this struct */
    /* The name of a built-in recipe, such as "harvest" or "keys@1"; the name of one of `files`; or a recipe's
     * JSON. NULL is "hyperspace". A recipe with a script is refused. */
    const char *recipe;
    const warpbeat_file *files;
    size_t file_count;
    const char *difficulty; /* "easy", "normal", "hard", "expert" or NULL */
    int64_t seed;           /* from 0 to 4294967295, or WARPBEAT_NOT_GIVEN */

    /* Corrections to the beats that were heard. */
    double bpm;    /* or 0 */
    double offset; /* the seconds at which bar 1 starts, or WARPBEAT_NOT_GIVEN */
    int meter;     /* the beats in a bar, or 0 */
    bool loop;     /* the track repeats */
} warpbeat_options;

static inline warpbeat_options warpbeat_default_options(void) {
    warpbeat_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.seed = WARPBEAT_NOT_GIVEN;
    options.offset = WARPBEAT_NOT_GIVEN;
    return options;
}

/* From samples to an analysis. */

typedef struct warpbeat_listener warpbeat_listener;

/* Starts on a track. It copies both structs, and the track's texts. */
warpbeat_listener *warpbeat_listen(const warpbeat_track *track, const warpbeat_host *host,
                                   warpbeat_error *error);

/* Takes the next `count` frames. A frame is one sample of each channel, and full scale is 1. Blocks may have
 * any size, which does not change the result. Most of the work happens here, in bursts, so do not call it
 * from a thread that draws or plays sound. After a cancel, a lack of memory or too long a track, the listener
 * gives that same error from every call. */
bool warpbeat_feed(warpbeat_listener *listener, const float *frames, size_t count, warpbeat_error *error);
/* The same for 16-bit samples. */
bool warpbeat_feed_int16(warpbeat_listener *listener, const int16_t *frames, size_t count,
                         warpbeat_error *error);

/* Ends the track, and returns its analysis. Give the options that you will generate with, since `loop`, and a
 * recipe's settings for peaks, need the sound. You may call it again with others, which is quick. */
char *warpbeat_analyze(warpbeat_listener *listener, const warpbeat_options *options, warpbeat_error *error);

/* Accepts NULL. */
void warpbeat_listener_free(warpbeat_listener *listener);

/* From an analysis to a level. */

/* Returns a level that has been proven fair. From the same analysis and options, it has the same bytes as the
 * one that `warpbeat generate` writes. Its "warnings" say what a designer should know. */
char *warpbeat_generate(const char *analysis, size_t length, const warpbeat_options *options,
                        const warpbeat_host *host, warpbeat_error *error);

/* Frees an analysis or a level, which ends in a NUL, through the `release` that it was made with. Accepts
 * NULL.
 */
void warpbeat_free(char *text);

#ifdef __cplusplus
}
#endif

#endif
