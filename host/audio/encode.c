#include "host/audio/encode.h"
#include "host/system/errors.h"

#include <stdio.h>
#include <vorbis/vorbisenc.h>

#define QUALITY 0.5F /* about 160 kbit/s */

enum { BLOCK = 2048, CHANNELS = 2, STREAM_SERIAL = 0x77617270 };

typedef struct {
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state state;
    vorbis_block block;
    ogg_stream_state stream;
    FILE *file;
} encoder;

static void write_pages(encoder *self, int (*next_page)(ogg_stream_state *, ogg_page *)) {
    for (ogg_page page; next_page(&self->stream, &page);) {
        fwrite(page.header, 1, (size_t)page.header_len, self->file);
        fwrite(page.body, 1, (size_t)page.body_len, self->file);
    }
}

static void begin(encoder *self, const char *title) {
    ogg_packet headers[3];
    vorbis_info_init(&self->info);
    wb_must(vorbis_encode_init_vbr(&self->info, CHANNELS, WB_SAMPLE_RATE, QUALITY) ? NULL : self);
    vorbis_comment_init(&self->comment);
    vorbis_comment_add_tag(&self->comment, "TITLE", title);
    vorbis_analysis_init(&self->state, &self->info);
    vorbis_block_init(&self->state, &self->block);
    ogg_stream_init(&self->stream, STREAM_SERIAL);
    vorbis_analysis_headerout(&self->state, &self->comment, &headers[0], &headers[1], &headers[2]);
    for (size_t i = 0; i < WB_COUNT(headers); i++)
        ogg_stream_packetin(&self->stream, &headers[i]);
    write_pages(self, ogg_stream_flush);
}

/* No frames ends the stream. */
static void add_frames(encoder *self, const float *frames, size_t count) {
    float **planes = vorbis_analysis_buffer(&self->state, BLOCK);
    for (size_t i = 0; i < count * CHANNELS; i++)
        planes[i % CHANNELS][i / CHANNELS] = frames[i];
    vorbis_analysis_wrote(&self->state, (int)count);
    while (vorbis_analysis_blockout(&self->state, &self->block) == 1) {
        vorbis_analysis(&self->block, NULL);
        vorbis_bitrate_addblock(&self->block);
        for (ogg_packet packet; vorbis_bitrate_flushpacket(&self->state, &packet);)
            ogg_stream_packetin(&self->stream, &packet);
        write_pages(self, ogg_stream_pageout);
    }
}

static void end(encoder *self) {
    add_frames(self, NULL, 0);
    write_pages(self, ogg_stream_flush);
    ogg_stream_clear(&self->stream);
    vorbis_block_clear(&self->block);
    vorbis_dsp_clear(&self->state);
    vorbis_comment_clear(&self->comment);
    vorbis_info_clear(&self->info);
}

bool wb_encode_ogg(const char *source, const wb_listen_options *options, const char *target,
                   wb_error *error) {
    wb_audio_options stereo = options->audio;
    stereo.channels = CHANNELS;
    wb_audio *audio = wb_audio_open(source, &stereo, error);
    if (!audio)
        return false;
    encoder self = {.file = fopen(target, "wbe")};
    bool ok = self.file || wb_fail_system(error, "%s: cannot write it", target);
    if (self.file) {
        float frames[BLOCK * CHANNELS];
        begin(&self, wb_audio_title(audio));
        for (size_t count;
             !ferror(self.file) && (ok = wb_audio_read(audio, frames, BLOCK, &count, error)) && count;) {
            add_frames(&self, frames, count);
            if (options->progress)
                options->progress(options->progress_context, wb_audio_progress(audio));
        }
        end(&self);
        bool written = !ferror(self.file);
        written = !fclose(self.file) && written;
        ok = ok && (written || wb_fail_system(error, "%s: cannot write it", target));
    }
    wb_audio_close(audio);
    return ok;
}
