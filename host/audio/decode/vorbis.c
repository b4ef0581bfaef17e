/* Ogg Vorbis through libvorbisfile, which follows chains and passes over cover pictures. */
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <stdint.h>
#include <vorbis/vorbisfile.h>

#include "base/text.h"
#include "host/audio/decode/source.h"

enum { MOST_HOLES_IN_A_ROW = 1000 };

typedef struct {
    wb_source source;
    wb_window window;
    OggVorbis_File file;
} vorbis_source;

static size_t window_read(void *bytes, size_t size, size_t count, void *window) {
    return wb_window_read(window, bytes, size * count) / size;
}

static int window_seek(void *window, ogg_int64_t offset, int whence) {
    return wb_window_seek(window, offset, whence) < 0 ? -1 : 0;
}

static long window_tell(void *window) {
    return (long)((wb_window *)window)->position;
}

static void note_layout(vorbis_source *self) {
    const vorbis_info *info = ov_info(&self->file, -1);
    self->source.rate = info->rate;
    self->source.channels = info->channels;
}

static size_t read_block(wb_source *source, float *frames) {
    vorbis_source *self = (vorbis_source *)source;
    float **planes = NULL;
    long count = OV_HOLE;
    for (int holes = 0, link; count == OV_HOLE && holes < MOST_HOLES_IN_A_ROW; holes++) {
        count = ov_read_float(&self->file, &planes, WB_SOURCE_BLOCK, &link);
        source->damaged |= count < 0;
    }
    if (count <= 0)
        return 0;
    note_layout(self);
    int channels = source->channels;
    if (channels > WB_MOST_CHANNELS)
        return 0;
    for (int channel = 0; channel < channels; channel++)
        for (long i = 0; i < count; i++)
            frames[i * channels + channel] = planes[channel][i];
    source->progress = (double)self->window.position / (double)self->window.length;
    return (size_t)count;
}

static bool outlasts(wb_source *source, double seconds) {
    return ov_time_total(&((vorbis_source *)source)->file, -1) > seconds;
}

static void close_source(wb_source *source) {
    ov_clear(&((vorbis_source *)source)->file);
    free(source);
}

wb_source *wb_open_vorbis(const wb_form *form, wb_error *error) {
    vorbis_source *self = WB_NEW(vorbis_source, 1);
    self->source =
        (wb_source){.read = read_block, .close = close_source, .outlasts = outlasts, .vorbis_order = true};
    self->window = form->window;
    ov_callbacks callbacks = {window_read, window_seek, NULL, window_tell};
    if (ov_open_callbacks(&self->window, &self->file, NULL, 0, callbacks) != 0) {
        wb_error_set(error, WB_ERROR_INPUT, "is Ogg Vorbis with damaged headers; export it again");
        free(self);
        return NULL;
    }
    note_layout(self);
    const char *title = vorbis_comment_query(ov_comment(&self->file, -1), "title", 0);
    if (title)
        wb_clean_text(self->source.title, WB_TITLE_SIZE, title, SIZE_MAX);
    return &self->source;
}
