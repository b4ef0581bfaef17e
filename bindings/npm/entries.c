/* libwarpbeat's functions with plain numbers and pointers for arguments, so that library.js need not know how
 * a struct is laid out. A module serves one call at a time, so the call's error and files are kept here. */
#include "bindings/library/warpbeat.h"

enum { MOST_FILES = 64 };

typedef bool progress_function(void *context, double share);

static warpbeat_error last_error;
static warpbeat_host host;
static warpbeat_file files[MOST_FILES];
static warpbeat_options options;

void wb_js_set_progress(progress_function *progress) {
    host.progress = progress;
}

/* For the next analysis or level. It starts with no files. */
void wb_js_set_options(const char *recipe, const char *difficulty, double seed, double bpm, double offset,
                       int meter, bool loop) {
    options = warpbeat_default_options();
    options.recipe = recipe;
    options.files = files;
    options.difficulty = difficulty;
    options.seed = (int64_t)seed;
    options.bpm = bpm;
    options.offset = offset;
    options.meter = meter;
    options.loop = loop;
}

/* Returns false if there are too many. */
bool wb_js_add_file(const char *name, const void *bytes, size_t length) {
    if (options.file_count == MOST_FILES)
        return false;
    files[options.file_count] = (warpbeat_file){name, bytes, length};
    options.file_count++;
    return true;
}

warpbeat_listener *wb_js_listen(int sample_rate, int channels, double seconds, const char *title,
                                const char *artist, const char *id) {
    warpbeat_track track = warpbeat_default_track(sample_rate, channels);
    track.seconds = seconds;
    track.title = title;
    track.artist = artist;
    track.id = id;
    return warpbeat_listen(&track, &host, &last_error);
}

/* The compiler vectorises this where the count of channels is a constant. */
static inline void interleave(const float *restrict planes, size_t channels, size_t count,
                              float *restrict frames) {
    for (size_t frame = 0; frame < count; frame++)
        for (size_t channel = 0; channel < channels; channel++)
            frames[frame * channels + channel] = planes[channel * count + frame];
}

/* `planes` has `count` samples of each channel in turn, and `frames` has room for as many. */
bool wb_js_feed(warpbeat_listener *listener, const float *planes, size_t channels, size_t count,
                float *frames) {
    if (channels == 2)
        interleave(planes, 2, count, frames);
    else
        interleave(planes, channels, count, frames);
    return warpbeat_feed(listener, frames, count, &last_error);
}

char *wb_js_analyze(warpbeat_listener *listener) {
    return warpbeat_analyze(listener, &options, &last_error);
}

char *wb_js_generate(const char *analysis) {
    return warpbeat_generate(analysis, strlen(analysis), &options, &host, &last_error);
}

warpbeat_status wb_js_error_status(void) {
    return last_error.status;
}

const char *wb_js_error_message(void) {
    return last_error.message;
}
