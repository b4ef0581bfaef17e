/* Each block from the decoder is mixed down, resampled if it is at another rate, and queued until
 * it is read. */
#include "host/audio/decode/audio.h"

#include <assert.h>
#include <fcntl.h>
#include <soxr.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "host/audio/decode/decoder.h"
#include "host/audio/decode/tags/other_tags.h"
#include "host/system/errors.h"

/* What a container may count and a decoder then trims, so that a file just at the limit is not refused. */
#define PADDING_SECONDS 0.1

enum {
    RESAMPLED_BLOCK_FRAMES = 8192, /* the room that the resampler gets at a time */
    MEBIBYTE = 1 << 20,
};

struct wb_audio {
    wb_audio_options options;
    char *name;
    int descriptor;
    wb_container container;
    wb_decoder *decoder;
    wb_tags tags; /* the decoder's, once the length is known */
    wb_downmix downmix;
    long rate;        /* of the blocks now coming */
    soxr_t resampler; /* NULL if that is our own rate */
    WB_LIST(float) queue;
    size_t queue_taken; /* samples of it that have been read */
    size_t frames_given;
    double decoded_seconds;
    bool ended; /* the decoder has; the queue may still hold samples */
    float decoded[WB_DECODER_BLOCK_FRAMES * WB_MOST_CHANNELS];
    float mixed[WB_DECODER_BLOCK_FRAMES * 2];
};

wb_audio_options wb_audio_defaults(void) {
    return (wb_audio_options){
        .channels = 1,
        .most_bytes = WB_DEFAULT_MOST_BYTES,
        .most_seconds = WB_DEFAULT_MOST_SECONDS,
    };
}

static wb_layout layout_of(const wb_decoder *decoder) {
    return (wb_layout){decoder->rate, decoder->channels, decoder->vorbis_order};
}

static bool open_file(wb_audio *audio, const char *path, wb_file_slice *file, wb_error *error) {
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    audio->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (audio->descriptor < 0 || fstat(audio->descriptor, &status) != 0)
        return wb_fail_system(error, "cannot open it");
    if (S_ISDIR(status.st_mode))
        return wb_fail(error, "is a folder; name an audio file in it");
    if (!S_ISREG(status.st_mode))
        return wb_fail(error, "is a pipe or a device; save the audio to a file first");
    if (status.st_size == 0)
        return wb_fail(error, "is empty; export or copy it again");
    if (status.st_size > audio->options.most_bytes)
        return wb_fail_as(error, WB_ERROR_LIMIT,
                          "is larger than the limit of %lld MiB for an audio file; "
                          "save it as FLAC or Ogg",
                          (long long)audio->options.most_bytes / MEBIBYTE);
    *file = (wb_file_slice){.descriptor = audio->descriptor, .length = status.st_size};
    return true;
}

/* A library may refuse a codec, or a damaged header, that ffmpeg can read. If both fail, the library's error
 * tells more. */
static wb_decoder *or_else_ffmpeg(wb_decoder *decoder, const wb_container *container) {
    if (decoder)
        return decoder;
    wb_error ignored;
    return wb_open_ffmpeg(container, &ignored);
}

static wb_decoder *open_decoder(const wb_container *container, wb_error *error) {
    switch (container->decoder) {
    case WB_DECODER_SNDFILE:
        return or_else_ffmpeg(wb_open_sndfile(container, error), container);
    case WB_DECODER_FLAC:
        return or_else_ffmpeg(wb_open_flac(container, error), container);
    case WB_DECODER_VORBIS:
        return wb_open_vorbis(container, error);
    case WB_DECODER_MP3:
        return wb_open_mp3(container, error);
    case WB_DECODER_FFMPEG:
        break;
    }
    return wb_open_ffmpeg(container, error);
}

static bool start_decoding(wb_audio *audio, const char *path, wb_error *error) {
    wb_file_slice file;
    if (!open_file(audio, path, &file, error) || !wb_identify_container(file, &audio->container, error))
        return false;
    audio->decoder = open_decoder(&audio->container, error);
    if (!audio->decoder)
        return false;
    audio->decoder->tags.frame_rate = audio->decoder->rate;
    wb_offer_other_tags(&audio->decoder->tags, file);
    return wb_check_layout(layout_of(audio->decoder), error);
}

/* The name without its folder and its extension. */
static void title_from_name(const char *name, char title[WB_TAG_TEXT_SIZE]) {
    const char *slash = strrchr(name, '/');
    const char *stem = slash ? slash + 1 : name;
    const char *dot = strrchr(stem, '.');
    size_t length = dot && dot > stem ? (size_t)(dot - stem) : SIZE_MAX;
    wb_clean_text(title, WB_TAG_TEXT_SIZE, stem, length);
}

wb_audio *wb_audio_open(const char *path, const wb_audio_options *options, wb_error *error) {
    assert(options->channels == 1 || options->channels == 2);
    wb_audio *audio = WB_NEW(wb_audio, 1);
    audio->options = *options;
    audio->name = wb_copy_text(options->name ? options->name : path);
    if (!start_decoding(audio, path, error)) {
        wb_error_add_context(error, "%s", audio->name);
        wb_audio_close(audio);
        return NULL;
    }
    if (!audio->decoder->tags.title[0])
        title_from_name(audio->name, audio->decoder->tags.title);
    return audio;
}

void wb_audio_close(wb_audio *audio) {
    if (!audio)
        return;
    if (audio->decoder)
        audio->decoder->close(audio->decoder);
    if (audio->descriptor >= 0)
        close(audio->descriptor);
    soxr_delete(audio->resampler);
    WB_CLEAR(&audio->queue);
    wb_free(audio->name);
    wb_free(audio);
}

/* Room for this many more frames at the queue's end. */
static float *reserve_frames(wb_audio *audio, size_t count) {
    WB_RESERVE(&audio->queue, audio->queue.count + count * (size_t)audio->options.channels);
    return audio->queue.items + audio->queue.count;
}

/* Runs the resampler once. Returns how many frames it queued, and sets how many it used. */
static size_t run_resampler(wb_audio *audio, const float *frames, size_t count, size_t *used) {
    float *room = reserve_frames(audio, RESAMPLED_BLOCK_FRAMES);
    size_t made = 0;
    soxr_error_t problem =
        soxr_process(audio->resampler, frames, count, used, room, RESAMPLED_BLOCK_FRAMES, &made);
    if (problem)
        wb_host_out_of_memory(); /* it fails for no other reason */
    audio->queue.count += made * (size_t)audio->options.channels;
    return made;
}

static void resample(wb_audio *audio, const float *frames, size_t count) {
    size_t done = 0;
    while (done < count) {
        size_t used = 0;
        run_resampler(audio, frames + done * (size_t)audio->options.channels, count - done, &used);
        done += used;
    }
}

/* Queues what the resampler still holds back, and deletes it. */
static void finish_resampling(wb_audio *audio) {
    if (!audio->resampler)
        return;
    size_t made;
    do {
        size_t used = 0;
        made = run_resampler(audio, NULL, 0, &used);
    } while (made > 0);
    soxr_delete(audio->resampler);
    audio->resampler = NULL;
}

/* A chained file may change its rate at any link. */
static void change_rate(wb_audio *audio, long rate) {
    finish_resampling(audio);
    audio->rate = rate;
    if (rate == WB_SAMPLE_RATE)
        return;
    soxr_quality_spec_t quality = soxr_quality_spec(SOXR_MQ, 0);
    unsigned channels = (unsigned)audio->options.channels;
    audio->resampler =
        wb_must(soxr_create((double)rate, WB_SAMPLE_RATE, channels, NULL, NULL, &quality, NULL));
}

/* Call it after the downmix, which has made any wild samples 0. */
static void show_to_tap(wb_audio *audio, size_t count) {
    const wb_decoder *decoder = audio->decoder;
    const wb_source_block block = {
        .frames = audio->decoded,
        .count = count,
        .channels = decoder->channels,
        .vorbis_order = decoder->vorbis_order,
        .rate = decoder->rate,
        .start = audio->decoded_seconds,
    };
    if (audio->options.tap)
        audio->options.tap(audio->options.tap_context, &block);
    audio->decoded_seconds += (double)count / (double)decoder->rate;
}

/* Fills the queue afresh. A resampler may hold a whole block back, and so leave it empty. */
static bool decode_block(wb_audio *audio, wb_error *error) {
    wb_decoder *decoder = audio->decoder;
    audio->queue.count = 0;
    audio->queue_taken = 0;
    size_t count = decoder->read(decoder, audio->decoded);
    if (!wb_check_layout(layout_of(decoder), error))
        return false;
    if (count == 0) {
        audio->ended = true;
        finish_resampling(audio);
        return true;
    }
    if (decoder->rate != audio->rate)
        change_rate(audio, decoder->rate);
    int channels = audio->options.channels;
    if (audio->resampler) {
        wb_downmix_block(&audio->downmix, layout_of(decoder), audio->decoded, count, channels, audio->mixed);
        resample(audio, audio->mixed, count);
    } else {
        float *room = reserve_frames(audio, count);
        wb_downmix_block(&audio->downmix, layout_of(decoder), audio->decoded, count, channels, room);
        audio->queue.count += count * (size_t)channels;
    }
    show_to_tap(audio, count);
    return true;
}

static bool refuse_length(const wb_audio *audio, wb_error *error) {
    return wb_fail_as(error, WB_ERROR_LIMIT, "%s: is longer than the limit of %g minutes; split it",
                      audio->name, audio->options.most_seconds / 60);
}

static bool refuse_emptiness(const wb_audio *audio, wb_error *error) {
    const char *fault = audio->decoder->damaged ? "whose sound cannot be decoded" : "with no sound in it";
    return wb_fail(error, "%s: is %s %s; export it again", audio->name, audio->container.name, fault);
}

/* Moves up to `wanted` frames out of the queue, and returns how many. */
static size_t take_frames(wb_audio *audio, float *frames, size_t wanted) {
    size_t channels = (size_t)audio->options.channels;
    size_t queued = (audio->queue.count - audio->queue_taken) / channels;
    size_t count = WB_MIN(queued, wanted);
    if (count > 0)
        memcpy(frames, audio->queue.items + audio->queue_taken, count * channels * sizeof *frames);
    audio->queue_taken += count * channels;
    return count;
}

bool wb_audio_read(wb_audio *audio, float *frames, size_t wanted, size_t *count, wb_error *error) {
    *count = take_frames(audio, frames, wanted);
    while (*count < wanted && !audio->ended) {
        if (!decode_block(audio, error))
            return wb_fail_within(error, "%s", audio->name);
        *count += take_frames(audio, frames + *count * (size_t)audio->options.channels, wanted - *count);
    }
    audio->frames_given += *count;
    if (wanted > 0 && audio->frames_given == 0)
        return refuse_emptiness(audio, error);
    if (audio->ended)
        audio->tags = wb_settle_tags(&audio->decoder->tags, (double)audio->frames_given / WB_SAMPLE_RATE);
    if ((double)audio->frames_given > audio->options.most_seconds * WB_SAMPLE_RATE)
        return refuse_length(audio, error);
    return true;
}

static bool check_length(wb_audio *audio, wb_error *error) {
    if (audio->decoder->has_sound_after(audio->decoder, audio->options.most_seconds + PADDING_SECONDS))
        return refuse_length(audio, error);
    return true;
}

bool wb_audio_check_limits(const char *path, const wb_audio_options *options, wb_error *error) {
    wb_audio *audio = wb_audio_open(path, options, error);
    if (!audio)
        return false;
    bool within_limit = check_length(audio, error);
    wb_audio_close(audio);
    return within_limit;
}

const char *wb_audio_title(const wb_audio *audio) {
    return audio->decoder->tags.title;
}

const char *wb_audio_artist(const wb_audio *audio) {
    return audio->decoder->tags.artist;
}

const wb_tags *wb_audio_tags(const wb_audio *audio) {
    return &audio->tags;
}

double wb_audio_progress(const wb_audio *audio) {
    return audio->ended ? 1 : wb_clamp(audio->decoder->progress, 0, 1);
}

void wb_audio_warnings(const wb_audio *audio, wb_texts *warnings) {
    const wb_decoder *decoder = audio->decoder;
    double seconds = (double)audio->frames_given / WB_SAMPLE_RATE;
    if (audio->container.cut_short || decoder->cut_short)
        WB_PUSH(warnings, wb_format("The file is cut short; the %.1f s that it holds were used.", seconds));
    else if (decoder->damaged)
        WB_PUSH(warnings,
                wb_format("Part of the file is damaged; the %.1f s that decode were used.", seconds));
    wb_downmix_warnings(&audio->downmix, layout_of(decoder), warnings);
}
