/* Every other container, through the ffmpeg program, which answers with a float WAV on a pipe. A
 * run of its own lists the tags, since a WAV has room for few of them. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/decode/decoder.h"
#include "host/audio/decode/ffmpeg_process.h"
#include "host/audio/decode/riff.h"
#include "host/audio/decode/tags/ffmetadata.h"

/* The length is unknown, so the progress creeps toward 1 with this time constant. It is half way after two
 * minutes of sound. */
#define PROGRESS_SECONDS 173.0

enum {
    LARGEST_CHUNK = 1 << 24, /* bytes, of a chunk before the sound; it bounds what a file's tags can cost */
    /* In the body of the "fmt " chunk. */
    CHANNELS_OFFSET = 2,
    RATE_OFFSET = 4,
    LAYOUT_SIZE = 8,
};

typedef struct {
    wb_decoder decoder;
    wb_container container;
    pid_t child; /* 0 once it has been waited for */
    FILE *pipe;
    int error_log; /* a file in memory, with what ffmpeg wrote to its standard error */
} ffmpeg_decoder;

static void read_layout(wb_decoder *decoder, const uint8_t *body) {
    decoder->channels = body[CHANNELS_OFFSET] + 256 * body[CHANNELS_OFFSET + 1];
    decoder->rate = wb_little_32(body + RATE_OFFSET);
}

static bool read_exactly(FILE *pipe, uint8_t *bytes, size_t count) {
    return fread(bytes, 1, count, pipe) == count;
}

static bool read_chunk_body(ffmpeg_decoder *self, const uint8_t *header) {
    size_t size = wb_little_32(header + WB_RIFF_NAME_SIZE);
    if (size > LARGEST_CHUNK)
        return false;
    /* The extra zeros take the padding, and let even an empty chunk be read as a layout. */
    uint8_t *body = WB_NEW(uint8_t, size + LAYOUT_SIZE);
    bool whole = read_exactly(self->pipe, body, size + size % 2);
    if (wb_riff_chunk_is(header, "fmt "))
        read_layout(&self->decoder, body);
    wb_free(body);
    return whole;
}

/* Reads up to the first sample. */
static bool read_wav_header(ffmpeg_decoder *self) {
    uint8_t header[WB_RIFF_FILE_HEADER_SIZE];
    if (!read_exactly(self->pipe, header, WB_RIFF_FILE_HEADER_SIZE))
        return false;
    while (read_exactly(self->pipe, header, WB_RIFF_CHUNK_HEADER_SIZE)) {
        if (wb_riff_chunk_is(header, "data"))
            return self->decoder.channels > 0;
        if (!read_chunk_body(self, header))
            return false;
    }
    return false;
}

/* ffmpeg passes over damage, and tells of it only on its standard error. */
static void finish_child(ffmpeg_decoder *self) {
    int status = wb_wait_process(self->child);
    off_t logged_bytes = lseek(self->error_log, 0, SEEK_END);
    self->decoder.damaged = status != 0 || logged_bytes > 0;
    self->child = 0;
}

static size_t read_block(wb_decoder *decoder, float *frames) {
    ffmpeg_decoder *self = (ffmpeg_decoder *)decoder;
    if (!self->child || decoder->channels > WB_MOST_CHANNELS)
        return 0;
    size_t frame_size = sizeof(float) * (size_t)decoder->channels;
    size_t count = fread(frames, frame_size, WB_DECODER_BLOCK_FRAMES, self->pipe);
    double progress_frames = (double)decoder->rate * PROGRESS_SECONDS + WB_DECODER_BLOCK_FRAMES;
    decoder->progress += (1 - decoder->progress) * (double)count / progress_frames;
    if (count == 0)
        finish_child(self);
    return count;
}

static void close_decoder(wb_decoder *decoder) {
    ffmpeg_decoder *self = (ffmpeg_decoder *)decoder;
    if (self->child) {
        kill(self->child, SIGKILL);
        wb_wait_process(self->child);
    }
    if (self->pipe)
        fclose(self->pipe);
    if (self->error_log >= 0)
        close(self->error_log);
    wb_free(self);
}

/* The caller closes the decoder, whatever the result. */
static bool start_ffmpeg(ffmpeg_decoder *self, const wb_ffmpeg_request *request, wb_error *error) {
    self->error_log = memfd_create("ffmpeg errors", MFD_CLOEXEC);
    int pipe_ends[2];
    if (self->error_log < 0 || pipe2(pipe_ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start ffmpeg");
    self->pipe = wb_must(fdopen(pipe_ends[0], "r"));
    wb_streams streams = {
        .input = self->container.slice.descriptor, .output = pipe_ends[1], .errors = self->error_log};
    pid_t child;
    bool spawned = wb_spawn_ffmpeg(self->container.demuxer, request, streams, &child, error);
    if (spawned)
        self->child = child;
    close(pipe_ends[1]);
    if (!spawned && error->kind == WB_ERROR_NOT_FOUND)
        return wb_fail(error,
                       "is %s, which needs ffmpeg; install it (apt install ffmpeg) or export WAV or FLAC",
                       self->container.name);
    return spawned;
}

static bool start_decoding(ffmpeg_decoder *self, double from_seconds, wb_error *error) {
    char from[32];
    snprintf(from, sizeof from, "%.3f", from_seconds);
    /* Even a seek to 0 would change how the encoder's delay is trimmed, so another option takes its place. */
    bool seeks = from_seconds > 0;
    wb_ffmpeg_request request = {
        .input_options = {seeks ? "-ss" : "-threads", seeks ? from : "1"},
        .output_options = {"-map", "0:a:0", "-c:a", "pcm_f32le", "-f", "wav"},
    };
    if (!start_ffmpeg(self, &request, error))
        return false;
    if (!read_wav_header(self))
        return wb_fail(error, "is %s, but ffmpeg finds no audio in it that it can decode; export it again",
                       self->container.name);
    return true;
}

/* A pipe cannot seek, so a second ffmpeg starts from that time. */
static bool has_sound_after(wb_decoder *decoder, double seconds) {
    ffmpeg_decoder *later = WB_NEW(ffmpeg_decoder, 1);
    later->container = ((ffmpeg_decoder *)decoder)->container;
    wb_error ignored;
    bool has_sound = false;
    if (start_decoding(later, seconds, &ignored))
        has_sound = fgetc(later->pipe) != EOF;
    close_decoder(&later->decoder);
    return has_sound;
}

static void read_tags(const wb_container *container, wb_file_tags *tags) {
    /* An Ogg's tags belong to its stream. Elsewhere a stream's title is such as "English" or "Stereo". */
    const char *owner = container->is_ogg ? "0:s:a:0" : "0";
    wb_ffmpeg_request request = {
        .output_options = {"-map_metadata", owner, "-map_chapters", "-1", "-f", "ffmetadata"},
    };
    /* Only so does the MP4 demuxer hand on "tmpo". The others refuse the option. */
    if (strcmp(container->demuxer, "mov") == 0) {
        request.input_options[0] = "-export_all";
        request.input_options[1] = "1";
    }
    ffmpeg_decoder *lister = WB_NEW(ffmpeg_decoder, 1);
    lister->container = *container;
    wb_error ignored;
    if (start_ffmpeg(lister, &request, &ignored))
        wb_offer_ffmetadata(tags, lister->pipe);
    close_decoder(&lister->decoder);
}

wb_decoder *wb_open_ffmpeg(const wb_container *container, wb_error *error) {
    ffmpeg_decoder *self = WB_NEW(ffmpeg_decoder, 1);
    self->decoder =
        (wb_decoder){.read = read_block, .has_sound_after = has_sound_after, .close = close_decoder};
    self->container = *container;
    if (!start_decoding(self, 0, error)) {
        close_decoder(&self->decoder);
        return NULL;
    }
    read_tags(container, &self->decoder.tags);
    return &self->decoder;
}
