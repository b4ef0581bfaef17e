/* MP3 through libmpg123, which reads to the end whatever the header says and removes the encoder's
 * delay where a LAME header records it. */
#include <mpg123.h>
#include <stdio.h>

#include "host/audio/decode/decoder.h"
#include "host/audio/decode/tags/id3.h"

/* An error after this share of the file is taken for a tag or junk at its end, and not for damage. */
#define TRAILER_PROGRESS 0.99

enum {
    MP3_MOST_CHANNELS = 2,
    /* A file is cut short if it lacks more than four MPEG frames of what its header promises. */
    MOST_MISSING_FRAMES = 4 * 1152,
    NO_RESYNC_LIMIT = -1,
};

typedef struct {
    wb_decoder decoder;
    wb_file_slice slice;
    mpg123_handle *handle;
    off_t promised_frames; /* 0 if the file promises none */
    off_t frames_read;
} mp3_decoder;

static ssize_t read_slice(void *slice, void *bytes, size_t count) {
    return (ssize_t)wb_slice_read(slice, bytes, count);
}

static off_t seek_slice(void *slice, off_t offset, int whence) {
    return wb_slice_seek(slice, offset, whence);
}

static bool update_layout(mp3_decoder *self) {
    int encoding;
    int status = mpg123_getformat(self->handle, &self->decoder.rate, &self->decoder.channels, &encoding);
    return status == MPG123_OK;
}

static size_t frame_size(const wb_decoder *decoder) {
    return sizeof(float) * (size_t)decoder->channels;
}

static size_t read_block(wb_decoder *decoder, float *frames) {
    mp3_decoder *self = (mp3_decoder *)decoder;
    size_t bytes = 0;
    int status = MPG123_NEW_FORMAT;
    /* A read never spans a change of format, so the format asked for before it describes its frames. */
    while (bytes == 0 && status == MPG123_NEW_FORMAT) {
        if (!update_layout(self))
            break;
        status = mpg123_read(self->handle, frames, WB_DECODER_BLOCK_FRAMES * frame_size(decoder), &bytes);
    }
    size_t count = bytes / frame_size(decoder);
    self->frames_read += (off_t)count;
    decoder->progress = (double)self->slice.position / (double)self->slice.length;
    if (count == 0) {
        decoder->cut_short = self->frames_read + MOST_MISSING_FRAMES < self->promised_frames;
        decoder->damaged =
            status == MPG123_ERR && !decoder->cut_short && decoder->progress < TRAILER_PROGRESS;
    }
    return count;
}

/* A seek counts the frames on its way, whatever the header says. */
static bool has_sound_after(wb_decoder *decoder, double seconds) {
    mp3_decoder *self = (mp3_decoder *)decoder;
    off_t wanted = (off_t)(seconds * (double)decoder->rate);
    off_t reached = mpg123_seek(self->handle, wanted, SEEK_SET);
    if (reached != wanted)
        return false;
    float frames[MP3_MOST_CHANNELS * WB_DECODER_BLOCK_FRAMES];
    return read_block(decoder, frames) > 0;
}

static void close_decoder(wb_decoder *decoder) {
    mp3_decoder *self = (mp3_decoder *)decoder;
    mpg123_delete(self->handle);
    wb_free(self);
}

/* Without a LAME header the length is a guess from the first frame, and promises nothing. */
static off_t promised_frames(mpg123_handle *handle) {
    long delay = -1;
    int status = mpg123_getstate(handle, MPG123_ENC_DELAY, &delay, NULL);
    bool has_lame_header = status == MPG123_OK && delay >= 0;
    return has_lame_header ? mpg123_length(handle) : 0;
}

wb_decoder *wb_open_mp3(const wb_container *container, wb_error *error) {
    mp3_decoder *self = WB_NEW(mp3_decoder, 1);
    self->decoder =
        (wb_decoder){.read = read_block, .has_sound_after = has_sound_after, .close = close_decoder};
    self->slice = container->slice;
    self->handle = wb_must(mpg123_new(NULL, NULL));
    mpg123_param(self->handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT, 0);
    mpg123_param(self->handle, MPG123_RESYNC_LIMIT, NO_RESYNC_LIMIT, 0);
    mpg123_replace_reader_handle(self->handle, read_slice, seek_slice, NULL);
    if (mpg123_open_handle(self->handle, &self->slice) != MPG123_OK || !update_layout(self)) {
        wb_error_set(error, WB_ERROR_INPUT, "is MP3 that cannot be decoded (%s); export it again",
                     mpg123_strerror(self->handle));
        close_decoder(&self->decoder);
        return NULL;
    }
    self->promised_frames = promised_frames(self->handle);
    wb_offer_parsed_id3v2(&self->decoder.tags, self->handle);
    return &self->decoder;
}
