/* Ogg Vorbis through libvorbisfile, which follows chains and passes over cover pictures. */
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <stdint.h>
#include <vorbis/vorbisfile.h>

#include "host/audio/decode/decoder.h"

enum {
    MOST_HOLES_IN_A_ROW = 1000, /* a hole is a gap in the data; this bounds the work on a ruined file */
    CURRENT_LINK = -1,
    ALL_LINKS = -1,
};

typedef struct {
    wb_decoder decoder;
    wb_file_slice slice;
    OggVorbis_File file;
} vorbis_decoder;

static size_t read_slice(void *bytes, size_t size, size_t count, void *slice) {
    return wb_slice_read(slice, bytes, size * count) / size;
}

static int seek_slice(void *slice, ogg_int64_t offset, int whence) {
    int64_t position = wb_slice_seek(slice, offset, whence);
    return position < 0 ? -1 : 0;
}

static long tell_slice(void *slice) {
    return (long)((wb_file_slice *)slice)->position;
}

static void update_layout(vorbis_decoder *self) {
    const vorbis_info *info = ov_info(&self->file, CURRENT_LINK);
    self->decoder.rate = info->rate;
    self->decoder.channels = info->channels;
}

/* Points `planes` at each channel's samples, and returns their number: 0 at the end or at an error. */
static size_t read_past_holes(vorbis_decoder *self, float ***planes) {
    for (int holes = 0; holes < MOST_HOLES_IN_A_ROW; holes++) {
        int link;
        long result = ov_read_float(&self->file, planes, WB_DECODER_BLOCK_FRAMES, &link);
        if (result >= 0)
            return (size_t)result;
        self->decoder.damaged = true;
        if (result != OV_HOLE)
            break;
    }
    return 0;
}

static size_t read_block(wb_decoder *decoder, float *frames) {
    vorbis_decoder *self = (vorbis_decoder *)decoder;
    float **planes = NULL;
    size_t count = read_past_holes(self, &planes);
    if (count == 0)
        return 0;
    update_layout(self);
    if (decoder->channels > WB_MOST_CHANNELS)
        return 0;
    size_t channels = (size_t)decoder->channels;
    for (size_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < count; i++)
            frames[i * channels + channel] = planes[channel][i];
    decoder->progress = (double)self->slice.position / (double)self->slice.length;
    return count;
}

static bool has_sound_after(wb_decoder *decoder, double seconds) {
    vorbis_decoder *self = (vorbis_decoder *)decoder;
    return ov_time_total(&self->file, ALL_LINKS) > seconds;
}

static void close_decoder(wb_decoder *decoder) {
    vorbis_decoder *self = (vorbis_decoder *)decoder;
    ov_clear(&self->file);
    wb_free(self);
}

wb_decoder *wb_open_vorbis(const wb_container *container, wb_error *error) {
    vorbis_decoder *self = WB_NEW(vorbis_decoder, 1);
    self->decoder = (wb_decoder){
        .read = read_block,
        .has_sound_after = has_sound_after,
        .close = close_decoder,
        .vorbis_order = true,
    };
    self->slice = container->slice;
    ov_callbacks callbacks = {.read_func = read_slice, .seek_func = seek_slice, .tell_func = tell_slice};
    if (ov_open_callbacks(&self->slice, &self->file, NULL, 0, callbacks) != 0) {
        wb_error_set(error, WB_ERROR_INPUT, "is Ogg Vorbis with damaged headers; export it again");
        wb_free(self);
        return NULL;
    }
    update_layout(self);
    const vorbis_comment *comments = ov_comment(&self->file, CURRENT_LINK);
    for (int i = 0; i < comments->comments; i++) {
        wb_bytes comment = {comments->user_comments[i], (size_t)comments->comment_lengths[i]};
        wb_offer_comment(&self->decoder.tags, comment);
    }
    return &self->decoder;
}
