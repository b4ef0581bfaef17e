/* FLAC, bare or in an Ogg, through libFLAC. Each of its blocks has a rate, channels and a depth of its own,
 * where libsndfile knows only the first header's, and no depth over 24 bits. Whole files may be joined end to
 * end, and each is then called a link, as in an Ogg. */
#include <FLAC/stream_decoder.h>
#include <assert.h>
#include <stdio.h>

#include "base/numbers.h"
#include "host/audio/decode/decoder.h"
#include "host/audio/decode/ogg_pages.h"
#include "host/audio/decode/tags/id3.h"

_Static_assert(FLAC__MAX_CHANNELS <= WB_MOST_CHANNELS, "any block fits");

typedef struct {
    wb_decoder decoder;
    wb_container container;
    wb_file_slice link;
    FLAC__StreamDecoder *stream;
    uint64_t promised_frames; /* by this link's header; 0 if it does not know */
    uint64_t frames_decoded;  /* of this link */
    WB_LIST(float) queue;     /* interleaved, in the layout that `decoder` has */
    size_t queue_taken;
    bool lost_sync; /* it is damage if sound follows, and otherwise junk at the end */
    bool ended;
} flac_decoder;

static FLAC__StreamDecoderReadStatus read_link(const FLAC__StreamDecoder *stream, FLAC__byte *bytes,
                                               size_t *count, void *self) {
    (void)stream;
    *count = wb_slice_read(&((flac_decoder *)self)->link, bytes, *count);
    return *count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderSeekStatus seek_link(const FLAC__StreamDecoder *stream, FLAC__uint64 offset,
                                               void *self) {
    (void)stream;
    int64_t position = wb_slice_seek(&((flac_decoder *)self)->link, (int64_t)offset, SEEK_SET);
    return position < 0 ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR : FLAC__STREAM_DECODER_SEEK_STATUS_OK;
}

static FLAC__StreamDecoderTellStatus tell_link(const FLAC__StreamDecoder *stream, FLAC__uint64 *offset,
                                               void *self) {
    (void)stream;
    *offset = (FLAC__uint64)((flac_decoder *)self)->link.position;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderLengthStatus measure_link(const FLAC__StreamDecoder *stream, FLAC__uint64 *length,
                                                    void *self) {
    (void)stream;
    *length = (FLAC__uint64)((flac_decoder *)self)->link.length;
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
}

static FLAC__bool is_link_read(const FLAC__StreamDecoder *stream, void *self) {
    (void)stream;
    const wb_file_slice *link = &((flac_decoder *)self)->link;
    return link->position >= link->length;
}

/* Several blocks come at once only where libFLAC puts silence in the place of damaged ones. */
static FLAC__StreamDecoderWriteStatus take_block(const FLAC__StreamDecoder *stream, const FLAC__Frame *block,
                                                 const FLAC__int32 *const *planes, void *context) {
    (void)stream;
    flac_decoder *self = context;
    const FLAC__FrameHeader *header = &block->header;
    if (self->decoder.channels != (int)header->channels)
        self->queue.count = 0;
    self->decoder.channels = (int)header->channels;
    self->decoder.rate = header->sample_rate;
    if (self->lost_sync)
        self->decoder.damaged = true;

    size_t channels = header->channels;
    size_t count = header->blocksize * channels;
    WB_RESERVE(&self->queue, self->queue.count + count);
    float *frames = self->queue.items + self->queue.count;
    float scale = ldexpf(1, 1 - (int)header->bits_per_sample);
    for (size_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < header->blocksize; i++)
            frames[i * channels + channel] = (float)planes[channel][i] * scale;
    self->queue.count += count;
    self->frames_decoded += header->blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static int64_t link_offset(const flac_decoder *self) {
    return self->link.start - self->container.slice.start;
}

static void take_comments(flac_decoder *self, const FLAC__StreamMetadata_VorbisComment *comments) {
    for (uint32_t i = 0; i < comments->num_comments; i++) {
        wb_bytes comment = {(const char *)comments->comments[i].entry, comments->comments[i].length};
        wb_offer_comment(&self->decoder.tags, comment);
    }
}

/* Only the first link's tags speak of the track. */
static void take_metadata(const FLAC__StreamDecoder *stream, const FLAC__StreamMetadata *metadata,
                          void *context) {
    (void)stream;
    flac_decoder *self = context;
    bool is_first_link = link_offset(self) == 0;
    if (metadata->type == FLAC__METADATA_TYPE_VORBIS_COMMENT && is_first_link)
        take_comments(self, &metadata->data.vorbis_comment);
    if (metadata->type != FLAC__METADATA_TYPE_STREAMINFO)
        return;
    self->promised_frames = metadata->data.stream_info.total_samples;
    if (is_first_link) {
        self->decoder.rate = metadata->data.stream_info.sample_rate;
        self->decoder.channels = (int)metadata->data.stream_info.channels;
    }
}

static void note_error(const FLAC__StreamDecoder *stream, FLAC__StreamDecoderErrorStatus status,
                       void *context) {
    (void)stream;
    flac_decoder *self = context;
    if (status == FLAC__STREAM_DECODER_ERROR_STATUS_LOST_SYNC)
        self->lost_sync = true;
    else
        self->decoder.damaged = true;
}

static bool open_link(flac_decoder *self, int64_t offset) {
    FLAC__stream_decoder_finish(self->stream);
    self->link = self->container.slice;
    wb_slice_skip(&self->link, offset);
    if (self->container.is_ogg)
        self->link.length = wb_ogg_link_length(&self->link);
    self->promised_frames = 0;
    self->frames_decoded = 0;
    FLAC__stream_decoder_set_metadata_respond(self->stream, FLAC__METADATA_TYPE_VORBIS_COMMENT);
    FLAC__StreamDecoderInitStatus status;
    if (self->container.is_ogg)
        status =
            FLAC__stream_decoder_init_ogg_stream(self->stream, read_link, seek_link, tell_link, measure_link,
                                                 is_link_read, take_block, take_metadata, note_error, self);
    else
        status = FLAC__stream_decoder_init_stream(self->stream, read_link, seek_link, tell_link, measure_link,
                                                  is_link_read, take_block, take_metadata, note_error, self);
    return status == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
           FLAC__stream_decoder_process_until_end_of_metadata(self->stream);
}

/* If another bare file starts after the last block, with perhaps tags between, its offset; or else 0. */
static int64_t find_joined_file(const flac_decoder *self) {
    FLAC__uint64 position;
    if (!FLAC__stream_decoder_get_decode_position(self->stream, &position))
        return 0;
    wb_file_slice rest = self->link;
    wb_slice_skip(&rest, (int64_t)position);
    wb_slice_skip(&rest, wb_id3v1_size_at(&rest, 0));
    wb_skip_id3v2_tags(&rest);
    if (rest.start == self->link.start || !wb_slice_has(&rest, 0, WB_LITERAL_BYTES("fLaC")))
        return 0;
    return rest.start - self->container.slice.start;
}

/* Closes a link that has ended, and opens the one at this offset if there is any. */
static void move_to_link(flac_decoder *self, int64_t offset) {
    assert(offset > link_offset(self));
    if (self->frames_decoded + WB_DECODER_BLOCK_FRAMES < self->promised_frames)
        self->decoder.cut_short = true;
    if (offset >= self->container.slice.length) {
        self->ended = true;
    } else if (!open_link(self, offset)) {
        self->decoder.damaged = true;
        self->ended = true;
    }
}

/* Fills the queue afresh, but leaves it empty between links. */
static void decode_block(flac_decoder *self) {
    self->queue.count = 0;
    self->queue_taken = 0;
    int64_t joined_offset = find_joined_file(self);
    if (joined_offset) {
        move_to_link(self, joined_offset);
        return;
    }
    bool goes_on = FLAC__stream_decoder_process_single(self->stream);
    bool at_end = FLAC__stream_decoder_get_state(self->stream) == FLAC__STREAM_DECODER_END_OF_STREAM;
    if (!goes_on && !at_end)
        self->decoder.damaged = true;
    if (!goes_on || at_end)
        move_to_link(self, link_offset(self) + self->link.length);
}

static size_t read_block(wb_decoder *decoder, float *frames) {
    flac_decoder *self = (flac_decoder *)decoder;
    while (self->queue_taken == self->queue.count) {
        if (self->ended)
            return 0;
        decode_block(self);
    }
    size_t channels = (size_t)decoder->channels;
    size_t queued = (self->queue.count - self->queue_taken) / channels;
    size_t count = WB_MIN(queued, (size_t)WB_DECODER_BLOCK_FRAMES);
    memcpy(frames, self->queue.items + self->queue_taken, count * channels * sizeof *frames);
    self->queue_taken += count * channels;
    int64_t position = link_offset(self) + self->link.position;
    decoder->progress = (double)position / (double)self->container.slice.length;
    return count;
}

static bool has_sound_after(wb_decoder *decoder, double seconds) {
    flac_decoder *self = (flac_decoder *)decoder;
    uint64_t wanted = (uint64_t)(seconds * (double)decoder->rate);
    return wanted < self->promised_frames && FLAC__stream_decoder_seek_absolute(self->stream, wanted);
}

static void close_decoder(wb_decoder *decoder) {
    flac_decoder *self = (flac_decoder *)decoder;
    FLAC__stream_decoder_delete(self->stream);
    WB_CLEAR(&self->queue);
    wb_free(self);
}

wb_decoder *wb_open_flac(const wb_container *container, wb_error *error) {
    flac_decoder *self = WB_NEW(flac_decoder, 1);
    self->decoder =
        (wb_decoder){.read = read_block, .has_sound_after = has_sound_after, .close = close_decoder};
    self->container = *container;
    self->stream = wb_must(FLAC__stream_decoder_new());
    if (!open_link(self, 0) || self->decoder.channels == 0) {
        wb_error_set(error, WB_ERROR_INPUT, "is %s with damaged headers; export it again", container->name);
        close_decoder(&self->decoder);
        return NULL;
    }
    return &self->decoder;
}
