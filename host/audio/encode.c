#include "host/audio/encode.h"

#include <assert.h>
#include <stdio.h>
#include <vorbis/vorbisenc.h>

#include "host/system/errors.h"

#define QUALITY 0.5F /* about 160 kbit/s */

enum {
    BLOCK_FRAMES = 2048,
    CHANNELS = 2,
    STREAM_SERIAL = 0x77617270, /* "warp"; it is fixed, so that the same samples give the same bytes */
};

typedef struct {
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state state;
    vorbis_block block;
    ogg_stream_state stream;
    FILE *file; /* a failure to write shows in ferror */
} ogg_encoder;

/* `next_page` is ogg_stream_pageout for full pages only, or ogg_stream_flush for all that is waiting. */
static void write_pages(ogg_encoder *encoder, int (*next_page)(ogg_stream_state *, ogg_page *)) {
    ogg_page page;
    while (next_page(&encoder->stream, &page)) {
        fwrite(page.header, 1, (size_t)page.header_len, encoder->file);
        fwrite(page.body, 1, (size_t)page.body_len, encoder->file);
    }
}

static void begin_stream(ogg_encoder *encoder, const char *title) {
    vorbis_info_init(&encoder->info);
    int status = vorbis_encode_init_vbr(&encoder->info, CHANNELS, WB_SAMPLE_RATE, QUALITY);
    if (status != 0)
        wb_host_out_of_memory(); /* these settings are always valid */
    vorbis_comment_init(&encoder->comment);
    vorbis_comment_add_tag(&encoder->comment, "TITLE", title);
    vorbis_analysis_init(&encoder->state, &encoder->info);
    vorbis_block_init(&encoder->state, &encoder->block);
    ogg_stream_init(&encoder->stream, STREAM_SERIAL);

    ogg_packet headers[3];
    vorbis_analysis_headerout(&encoder->state, &encoder->comment, &headers[0], &headers[1], &headers[2]);
    for (size_t i = 0; i < WB_COUNT(headers); i++)
        ogg_stream_packetin(&encoder->stream, &headers[i]);
    write_pages(encoder, ogg_stream_flush);
}

/* No frames ends the stream. */
static void add_frames(ogg_encoder *encoder, const float *frames, size_t count) {
    assert(count <= BLOCK_FRAMES);
    float **planes = vorbis_analysis_buffer(&encoder->state, BLOCK_FRAMES);
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < CHANNELS; channel++)
            planes[channel][i] = frames[i * CHANNELS + channel];
    vorbis_analysis_wrote(&encoder->state, (int)count);
    while (vorbis_analysis_blockout(&encoder->state, &encoder->block) == 1) {
        vorbis_analysis(&encoder->block, NULL);
        vorbis_bitrate_addblock(&encoder->block);
        ogg_packet packet;
        while (vorbis_bitrate_flushpacket(&encoder->state, &packet))
            ogg_stream_packetin(&encoder->stream, &packet);
        write_pages(encoder, ogg_stream_pageout);
    }
}

static void end_stream(ogg_encoder *encoder) {
    add_frames(encoder, NULL, 0);
    write_pages(encoder, ogg_stream_flush);
    ogg_stream_clear(&encoder->stream);
    vorbis_block_clear(&encoder->block);
    vorbis_dsp_clear(&encoder->state);
    vorbis_comment_clear(&encoder->comment);
    vorbis_info_clear(&encoder->info);
}

/* Fails only if the audio cannot be read. It stops early if the file cannot be written. */
static bool add_audio(ogg_encoder *encoder, wb_audio *audio, const wb_listen_options *options,
                      wb_error *error) {
    float frames[BLOCK_FRAMES * CHANNELS];
    while (!ferror(encoder->file)) {
        size_t count;
        if (!wb_audio_read(audio, frames, BLOCK_FRAMES, &count, error))
            return false;
        if (count == 0)
            break;
        add_frames(encoder, frames, count);
        if (options->progress)
            options->progress(options->progress_context, wb_audio_progress(audio));
    }
    return true;
}

static bool write_ogg(wb_audio *audio, const wb_listen_options *options, const char *target,
                      wb_error *error) {
    ogg_encoder encoder = {.file = fopen(target, "wbe")};
    if (!encoder.file)
        return wb_fail_system(error, "%s: cannot write it", target);
    begin_stream(&encoder, wb_audio_title(audio));
    bool decoded = add_audio(&encoder, audio, options, error);
    end_stream(&encoder);
    bool written = !ferror(encoder.file);
    bool closed = fclose(encoder.file) == 0;
    if (!decoded)
        return false;
    if (!written || !closed)
        return wb_fail_system(error, "%s: cannot write it", target);
    return true;
}

bool wb_encode_ogg(const char *source, const wb_listen_options *options, const char *target,
                   wb_error *error) {
    wb_audio_options stereo = options->audio;
    stereo.channels = CHANNELS;
    wb_audio *audio = wb_audio_open(source, &stereo, error);
    if (!audio)
        return false;
    bool encoded = write_ogg(audio, options, target, error);
    wb_audio_close(audio);
    return encoded;
}
