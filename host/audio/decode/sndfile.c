/* WAV, AIFF, FLAC and Opus through libsndfile. */
#include <pthread.h>
#include <sndfile.h>
#include <stdint.h>

#include "base/text.h"
#include "host/audio/decode/source.h"

typedef struct {
    wb_source source;
    wb_form form;
    wb_window link; /* libsndfile stops after one link of an Ogg, so it gets them one by one */
    SNDFILE *file;
    SF_INFO info;
    sf_count_t frames_read;
} sndfile_source;

static sf_count_t link_length(void *link) {
    return ((wb_window *)link)->length;
}

static sf_count_t link_seek(sf_count_t offset, int whence, void *link) {
    return wb_window_seek(link, offset, whence);
}

static sf_count_t link_read(void *bytes, sf_count_t count, void *link) {
    return (sf_count_t)wb_window_read(link, bytes, (size_t)count);
}

static sf_count_t link_tell(void *link) {
    return ((wb_window *)link)->position;
}

static bool open_link(sndfile_source *self, int64_t offset, wb_error *error) {
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER; /* the error of a failed open is global */
    SF_VIRTUAL_IO io = {link_length, link_seek, link_read, NULL, link_tell};
    self->link = self->form.window;
    wb_window_skip(&self->link, offset);
    if (self->form.is_ogg)
        self->link.length = wb_ogg_link_length(&self->link);
    self->info = (SF_INFO){0};
    self->frames_read = 0;
    pthread_mutex_lock(&opening);
    self->file = sf_open_virtual(&io, SFM_READ, &self->info, &self->link);
    bool ok = self->file || wb_fail(error, "is %s that cannot be decoded (%s); export it again",
                                    self->form.name, sf_strerror(NULL));
    pthread_mutex_unlock(&opening);
    if (ok)
        self->source.rate = self->info.samplerate, self->source.channels = self->info.channels;
    return ok;
}

static size_t read_block(wb_source *source, float *frames) {
    sndfile_source *self = (sndfile_source *)source;
    while (self->file && source->channels <= WB_MOST_CHANNELS) {
        sf_count_t count = sf_readf_float(self->file, frames, WB_SOURCE_BLOCK);
        int64_t offset = self->link.start - self->form.window.start;
        source->progress = (double)(offset + self->link.position) / (double)self->form.window.length;
        if (count > 0) {
            self->frames_read += count;
            return (size_t)count;
        }
        bool length_known = self->info.frames < INT32_MAX * 256LL;
        source->cut_short |= length_known && self->frames_read + WB_SOURCE_BLOCK < self->info.frames;
        sf_close(self->file);
        self->file = NULL;
        wb_error ignored;
        if (offset + self->link.length < self->form.window.length)
            source->damaged |= !open_link(self, offset + self->link.length, &ignored);
    }
    return 0;
}

static bool outlasts(wb_source *source, double seconds) {
    sndfile_source *self = (sndfile_source *)source;
    float frame[WB_MOST_CHANNELS];
    sf_count_t place = (sf_count_t)(seconds * (double)source->rate);
    return place < self->info.frames && sf_seek(self->file, place, SEEK_SET) == place &&
           sf_readf_float(self->file, frame, 1) == 1;
}

static void close_source(wb_source *source) {
    sndfile_source *self = (sndfile_source *)source;
    if (self->file)
        sf_close(self->file);
    free(self);
}

wb_source *wb_open_sndfile(const wb_form *form, wb_error *error) {
    sndfile_source *self = WB_NEW(sndfile_source, 1);
    self->source = (wb_source){
        .read = read_block, .close = close_source, .outlasts = outlasts, .vorbis_order = form->is_ogg};
    self->form = *form;
    if (!open_link(self, 0, error)) {
        free(self);
        return NULL;
    }
    const char *title = sf_get_string(self->file, SF_STR_TITLE);
    if (title)
        wb_clean_text(self->source.title, WB_TITLE_SIZE, title, SIZE_MAX);
    return &self->source;
}
