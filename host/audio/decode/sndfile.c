/* WAV, AIFF and Opus through libsndfile. It stops after one link of a chained Ogg, so it gets the links
 * one by one. Any other file is a single link. */
#include <pthread.h>
#include <sndfile.h>
#include <stdint.h>

#include "host/audio/decode/decoder.h"
#include "host/audio/decode/ogg_pages.h"

/* libsndfile gives a huge count of frames where it does not know the length. No real file has this many. */
#define UNKNOWN_FRAME_COUNT (INT32_MAX * 256LL)

typedef struct {
    wb_decoder decoder;
    wb_container container;
    wb_file_slice link;
    SNDFILE *file; /* NULL after the last link */
    SF_INFO info;
    sf_count_t frames_read; /* of this link */
} sndfile_decoder;

/* libsndfile keeps the error of a failed open in a global. */
static pthread_mutex_t opening_lock = PTHREAD_MUTEX_INITIALIZER;

static sf_count_t link_length(void *link) {
    return ((wb_file_slice *)link)->length;
}

static sf_count_t link_seek(sf_count_t offset, int whence, void *link) {
    return wb_slice_seek(link, offset, whence);
}

static sf_count_t link_read(void *bytes, sf_count_t count, void *link) {
    return (sf_count_t)wb_slice_read(link, bytes, (size_t)count);
}

static sf_count_t link_tell(void *link) {
    return ((wb_file_slice *)link)->position;
}

static bool open_link(sndfile_decoder *self, int64_t offset, wb_error *error) {
    self->link = self->container.slice;
    wb_slice_skip(&self->link, offset);
    if (self->container.is_ogg)
        self->link.length = wb_ogg_link_length(&self->link);
    self->info = (SF_INFO){0};
    self->frames_read = 0;

    SF_VIRTUAL_IO callbacks = {
        .get_filelen = link_length, .seek = link_seek, .read = link_read, .tell = link_tell};
    pthread_mutex_lock(&opening_lock);
    self->file = sf_open_virtual(&callbacks, SFM_READ, &self->info, &self->link);
    if (!self->file)
        wb_error_set(error, WB_ERROR_INPUT, "is %s that cannot be decoded (%s); export it again",
                     self->container.name, sf_strerror(NULL));
    pthread_mutex_unlock(&opening_lock);
    if (!self->file)
        return false;
    self->decoder.rate = self->info.samplerate;
    self->decoder.channels = self->info.channels;
    return true;
}

static int64_t link_offset(const sndfile_decoder *self) {
    return self->link.start - self->container.slice.start;
}

/* Closes a link that has ended, and opens the next if there is one. */
static void move_to_next_link(sndfile_decoder *self) {
    bool length_known = self->info.frames < UNKNOWN_FRAME_COUNT;
    if (length_known && self->frames_read + WB_DECODER_BLOCK_FRAMES < self->info.frames)
        self->decoder.cut_short = true;
    sf_close(self->file);
    self->file = NULL;
    int64_t next_offset = link_offset(self) + self->link.length;
    if (next_offset >= self->container.slice.length)
        return;
    wb_error ignored;
    if (!open_link(self, next_offset, &ignored))
        self->decoder.damaged = true;
}

static size_t read_block(wb_decoder *decoder, float *frames) {
    sndfile_decoder *self = (sndfile_decoder *)decoder;
    while (self->file && decoder->channels <= WB_MOST_CHANNELS) {
        sf_count_t count = sf_readf_float(self->file, frames, WB_DECODER_BLOCK_FRAMES);
        int64_t position = link_offset(self) + self->link.position;
        decoder->progress = (double)position / (double)self->container.slice.length;
        if (count > 0) {
            self->frames_read += count;
            return (size_t)count;
        }
        move_to_next_link(self);
    }
    return 0;
}

static bool has_sound_after(wb_decoder *decoder, double seconds) {
    sndfile_decoder *self = (sndfile_decoder *)decoder;
    sf_count_t wanted = (sf_count_t)(seconds * (double)decoder->rate);
    if (wanted >= self->info.frames)
        return false;
    sf_count_t reached = sf_seek(self->file, wanted, SEEK_SET);
    if (reached != wanted)
        return false;
    float frame[WB_MOST_CHANNELS];
    return sf_readf_float(self->file, frame, 1) == 1;
}

static void close_decoder(wb_decoder *decoder) {
    sndfile_decoder *self = (sndfile_decoder *)decoder;
    if (self->file)
        sf_close(self->file);
    wb_free(self);
}

/* From a WAV's "acid" chunk, or an Apple Loop's "basc". A sound that is marked to play once has a tempo there
 * too, which is only its editor's default. */
static void read_tempo(SNDFILE *file, wb_file_tags *tags) {
    SF_LOOP_INFO loop = {0};
    if (sf_command(file, SFC_GET_LOOP_INFO, &loop, sizeof loop) == SF_TRUE && loop.loop_mode != SF_LOOP_NONE)
        wb_offer_bpm(tags, loop.bpm);
}

/* From a WAV's "smpl" chunk, or an AIFF's "INST" and "MARK". */
static void read_loop(SNDFILE *file, wb_file_tags *tags) {
    SF_INSTRUMENT instrument = {0};
    if (sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) != SF_TRUE)
        return;
    if (instrument.loop_count < 1 || instrument.loops[0].mode != SF_LOOP_FORWARD || !instrument.loops[0].end)
        return;
    tags->loop_start = (wb_tag_time){WB_IN_FRAMES, instrument.loops[0].start};
    tags->loop_end = (wb_tag_time){WB_IN_FRAMES, instrument.loops[0].end};
}

static void read_tags(SNDFILE *file, wb_file_tags *tags) {
    wb_offer_text(tags, "TITLE", sf_get_string(file, SF_STR_TITLE));
    wb_offer_text(tags, "ARTIST", sf_get_string(file, SF_STR_ARTIST));
    read_tempo(file, tags);
    read_loop(file, tags);
}

wb_decoder *wb_open_sndfile(const wb_container *container, wb_error *error) {
    sndfile_decoder *self = WB_NEW(sndfile_decoder, 1);
    self->decoder = (wb_decoder){
        .read = read_block,
        .has_sound_after = has_sound_after,
        .close = close_decoder,
        .vorbis_order = container->is_ogg,
    };
    self->container = *container;
    if (!open_link(self, 0, error)) {
        close_decoder(&self->decoder);
        return NULL;
    }
    read_tags(self->file, &self->decoder.tags);
    return &self->decoder;
}
