/* MP3 through libmpg123, which reads to the end whatever the header says and removes the encoder's
 * delay where a LAME header records it. */
#include <mpg123.h>
#include <stdio.h>

#include "base/text.h"
#include "host/audio/decode/source.h"

enum { SAMPLES_PER_FRAME = 1152 };

typedef struct {
    wb_source source;
    wb_window window;
    mpg123_handle *decoder;
    off_t promised_frames, frames_read;
} mp3_source;

static ssize_t window_read(void *window, void *bytes, size_t count) {
    return (ssize_t)wb_window_read(window, bytes, count);
}

static off_t window_seek(void *window, off_t offset, int whence) {
    return wb_window_seek(window, offset, whence);
}

static bool note_layout(mp3_source *self) {
    int encoding;
    return mpg123_getformat(self->decoder, &self->source.rate, &self->source.channels, &encoding) ==
           MPG123_OK;
}

static size_t read_block(wb_source *source, float *frames) {
    mp3_source *self = (mp3_source *)source;
    size_t bytes = 0;
    int status = MPG123_NEW_FORMAT;
    /* A read never spans a change of format, so the format asked for before it describes its frames. */
    while (!bytes && status == MPG123_NEW_FORMAT && note_layout(self))
        status = mpg123_read(self->decoder, frames,
                             WB_SOURCE_BLOCK * sizeof(float) * (size_t)source->channels, &bytes);
    size_t count = bytes / sizeof(float) / (size_t)source->channels;
    self->frames_read += (off_t)count;
    source->progress = (double)self->window.position / (double)self->window.length;
    if (!count) {
        source->cut_short = self->frames_read + 4L * SAMPLES_PER_FRAME < self->promised_frames;
        source->damaged = status == MPG123_ERR && !source->cut_short && source->progress < 0.99;
    }
    return count;
}

/* A seek counts the frames on its way, whatever the header says. */
static bool outlasts(wb_source *source, double seconds) {
    float frames[2 * WB_SOURCE_BLOCK];
    off_t place = (off_t)(seconds * (double)source->rate);
    return mpg123_seek(((mp3_source *)source)->decoder, place, SEEK_SET) == place &&
           read_block(source, frames);
}

static void close_source(wb_source *source) {
    mpg123_delete(((mp3_source *)source)->decoder);
    free(source);
}

static void read_title(mp3_source *self) {
    mpg123_id3v1 *old = NULL;
    mpg123_id3v2 *tag = NULL;
    if (mpg123_id3(self->decoder, &old, &tag) != MPG123_OK)
        return;
    if (tag && tag->title && tag->title->p)
        wb_clean_text(self->source.title, WB_TITLE_SIZE, tag->title->p, tag->title->fill);
    if (old && !self->source.title[0])
        wb_clean_text(self->source.title, WB_TITLE_SIZE, old->title, sizeof old->title);
}

wb_source *wb_open_mp3(const wb_form *form, wb_error *error) {
    mp3_source *self = WB_NEW(mp3_source, 1);
    self->source = (wb_source){.read = read_block, .close = close_source, .outlasts = outlasts};
    self->window = form->window;
    mpg123_handle *decoder = self->decoder = wb_must(mpg123_new(NULL, NULL));
    mpg123_param(decoder, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT, 0);
    mpg123_param(decoder, MPG123_RESYNC_LIMIT, -1, 0);
    mpg123_replace_reader_handle(decoder, window_read, window_seek, NULL);
    if (mpg123_open_handle(decoder, &self->window) != MPG123_OK || !note_layout(self)) {
        wb_error_set(error, WB_ERROR_INPUT, "is MP3 that cannot be decoded (%s); export it again",
                     mpg123_strerror(decoder));
        close_source(&self->source);
        return NULL;
    }
    /* Without a LAME header the length is a guess from the first frame, and promises nothing. */
    long delay = -1;
    if (mpg123_getstate(decoder, MPG123_ENC_DELAY, &delay, NULL) == MPG123_OK && delay >= 0)
        self->promised_frames = mpg123_length(decoder);
    read_title(self);
    return &self->source;
}
