#include "host/audio/decode/audio.h"
#include "host/system/errors.h"

#include <fcntl.h>
#include <soxr.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "host/audio/decode/downmix.h"

#define PADDING_SECONDS 0.1 /* that a container may count and a decoder trims */

enum { LOWEST_RATE = 8000, HIGHEST_RATE = 384000, RESAMPLED_BLOCK = 8192 };

struct wb_audio {
    wb_audio_options options;
    char *name;
    int descriptor;
    wb_form form;
    wb_source *source;
    wb_downmix downmix;
    long rate;        /* of the blocks now coming */
    soxr_t resampler; /* NULL if that is our own rate */
    WB_LIST(float) ready;
    size_t taken, frames_given;
    bool ended;
    float decoded[WB_SOURCE_BLOCK * WB_MOST_CHANNELS], mixed[WB_SOURCE_BLOCK * 2];
};

wb_audio_options wb_audio_defaults(void) {
    return (wb_audio_options){1, WB_DEFAULT_MOST_BYTES, WB_DEFAULT_MOST_SECONDS, NULL};
}

static bool check_layout(const wb_source *source, wb_error *error) {
    if (source->rate < LOWEST_RATE || source->rate > HIGHEST_RATE)
        return wb_fail_as(error, WB_ERROR_LIMIT,
                          "has a sample rate of %ld Hz, outside the limit of 8 to 384 kHz; "
                          "resample it",
                          source->rate);
    if (source->channels < 1 || source->channels > WB_MOST_CHANNELS)
        return wb_fail_as(error, WB_ERROR_LIMIT, "has %d channels, over the limit of %d; mix it down",
                          source->channels, WB_MOST_CHANNELS);
    return true;
}

static bool open_source(wb_audio *audio, const char *path, wb_error *error) {
    struct stat status;
    audio->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (audio->descriptor < 0 || fstat(audio->descriptor, &status) != 0)
        return wb_fail_system(error, "cannot open it");
    if (S_ISDIR(status.st_mode))
        return wb_fail(error, "is a folder; name an audio file in it");
    if (!S_ISREG(status.st_mode))
        return wb_fail(error, "is a pipe or a device; save the audio to a file first");
    if (!status.st_size)
        return wb_fail(error, "is empty; export or copy it again");
    if (status.st_size > audio->options.most_bytes)
        return wb_fail_as(error, WB_ERROR_LIMIT,
                          "is larger than the limit of %lld MiB for an audio file; "
                          "save it as FLAC or Ogg",
                          (long long)audio->options.most_bytes / (1 << 20));
    if (!wb_sniff((wb_window){.descriptor = audio->descriptor, .length = status.st_size}, &audio->form,
                  error))
        return false;
    wb_source *(*const openers[])(const wb_form *, wb_error *) = {wb_open_sndfile, wb_open_vorbis,
                                                                  wb_open_mp3, wb_open_ffmpeg};
    audio->source = openers[audio->form.decoder](&audio->form, error);
    wb_error second_opinion; /* a known container may hold a codec that only ffmpeg has */
    if (!audio->source && audio->form.decoder == WB_DECODER_SNDFILE)
        audio->source = wb_open_ffmpeg(&audio->form, &second_opinion);
    return audio->source && check_layout(audio->source, error);
}

wb_audio *wb_audio_open(const char *path, const wb_audio_options *options, wb_error *error) {
    wb_audio *audio = WB_NEW(wb_audio, 1);
    audio->options = *options;
    audio->name = wb_copy_text(options->name ? options->name : path);
    if (!open_source(audio, path, error)) {
        wb_error_add_context(error, "%s", audio->name);
        wb_audio_close(audio);
        return NULL;
    }
    if (!audio->source->title[0]) {
        const char *slash = strrchr(audio->name, '/'), *stem = slash ? slash + 1 : audio->name;
        const char *dot = strrchr(stem, '.');
        wb_clean_text(audio->source->title, WB_TITLE_SIZE, stem,
                      dot && dot > stem ? (size_t)(dot - stem) : SIZE_MAX);
    }
    return audio;
}

void wb_audio_close(wb_audio *audio) {
    if (!audio)
        return;
    if (audio->source)
        audio->source->close(audio->source);
    if (audio->descriptor >= 0)
        close(audio->descriptor);
    soxr_delete(audio->resampler);
    WB_CLEAR(&audio->ready);
    free(audio->name);
    free(audio);
}

/* Passes frames through the resampler. With none, drains what it holds back. */
static void resample(wb_audio *audio, const float *frames, size_t count) {
    size_t channels = (size_t)audio->options.channels, made = 1;
    while (frames ? count : made) {
        size_t used = 0;
        WB_RESERVE(&audio->ready, audio->ready.count + RESAMPLED_BLOCK * channels);
        if (soxr_process(audio->resampler, frames, count, &used, audio->ready.items + audio->ready.count,
                         RESAMPLED_BLOCK, &made))
            wb_must(NULL); /* it fails only for want of memory */
        audio->ready.count += made * channels;
        if (frames)
            frames += used * channels, count -= used;
    }
}

/* A chained file may change its rate at any link. A rate of 0 is the end. */
static void change_rate(wb_audio *audio, long rate) {
    if (audio->resampler)
        resample(audio, NULL, 0);
    soxr_delete(audio->resampler);
    audio->resampler = NULL;
    audio->rate = rate;
    soxr_quality_spec_t quality = soxr_quality_spec(SOXR_MQ, 0);
    if (rate && rate != WB_SAMPLE_RATE)
        audio->resampler = wb_must(soxr_create(
            (double)rate, WB_SAMPLE_RATE, (unsigned)audio->options.channels, NULL, NULL, &quality, NULL));
}

static bool decode_block(wb_audio *audio, wb_error *error) {
    audio->ready.count = audio->taken = 0;
    size_t count = audio->source->read(audio->source, audio->decoded);
    if (!check_layout(audio->source, error))
        return false;
    audio->ended = !count;
    if (audio->ended || audio->source->rate != audio->rate)
        change_rate(audio, audio->ended ? 0 : audio->source->rate);
    int channels = audio->options.channels;
    WB_RESERVE(&audio->ready, audio->ready.count + count * (size_t)channels);
    float *target = audio->resampler ? audio->mixed : audio->ready.items + audio->ready.count;
    wb_downmix_block(&audio->downmix, audio->source, audio->decoded, count, channels, target);
    if (audio->resampler)
        resample(audio, audio->mixed, count);
    else
        audio->ready.count += count * (size_t)channels;
    return true;
}

static bool refuse_length(const wb_audio *audio, wb_error *error) {
    return wb_fail_as(error, WB_ERROR_LIMIT, "%s: is longer than the limit of %g minutes; split it",
                      audio->name, audio->options.most_seconds / 60);
}

bool wb_audio_read(wb_audio *audio, float *frames, size_t wanted, size_t *count, wb_error *error) {
    size_t channels = (size_t)audio->options.channels;
    for (*count = 0; *count < wanted;) {
        size_t part = WB_MIN((audio->ready.count - audio->taken) / channels, wanted - *count);
        if (part)
            memcpy(frames + *count * channels, audio->ready.items + audio->taken,
                   part * channels * sizeof *frames);
        else if (audio->ended)
            break;
        else if (!decode_block(audio, error))
            return wb_fail_within(error, "%s", audio->name);
        audio->taken += part * channels;
        *count += part;
    }
    audio->frames_given += *count;
    if (wanted && !audio->frames_given)
        return wb_fail(error, "%s: is %s with no sound in it; export it again", audio->name,
                       audio->form.name);
    if ((double)audio->frames_given > audio->options.most_seconds * WB_SAMPLE_RATE)
        return refuse_length(audio, error);
    return true;
}

bool wb_audio_check_limits(const char *path, const wb_audio_options *options, wb_error *error) {
    wb_audio *audio = wb_audio_open(path, options, error);
    bool ok = audio && (!audio->source->outlasts(audio->source, options->most_seconds + PADDING_SECONDS) ||
                        refuse_length(audio, error));
    wb_audio_close(audio);
    return ok;
}

const char *wb_audio_title(const wb_audio *audio) {
    return audio->source->title;
}

double wb_audio_progress(const wb_audio *audio) {
    return audio->ended ? 1 : wb_clamp(audio->source->progress, 0, 1);
}

void wb_audio_warnings(const wb_audio *audio, wb_texts *warnings) {
    double seconds = (double)audio->frames_given / WB_SAMPLE_RATE;
    if (audio->form.cut_short || audio->source->cut_short)
        WB_PUSH(warnings, wb_format("The file is cut short; the %.1f s that it holds were used.", seconds));
    else if (audio->source->damaged)
        WB_PUSH(warnings,
                wb_format("Part of the file is damaged; the %.1f s that decode were used.", seconds));
    if (audio->downmix.flipped_frames > (size_t)audio->source->rate / 2)
        WB_PUSH(warnings, wb_copy_text("The two channels are in opposite phase and cancel on a mono speaker; "
                                       "one was inverted for the analysis."));
}
