/* Every other container, through the ffmpeg program, which answers with a float WAV on a pipe. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "host/audio/decode/decoder.h"
#include "host/audio/decode/riff.h"
#include "host/system/process.h"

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

/* The body of a "LIST" chunk is the list's name, and then more chunks. */
static void read_title(wb_decoder *decoder, const uint8_t *body, size_t size) {
    size_t offset = WB_RIFF_NAME_SIZE;
    while (offset + WB_RIFF_CHUNK_HEADER_SIZE <= size) {
        const uint8_t *header = body + offset;
        size_t length = wb_little_32(header + WB_RIFF_NAME_SIZE);
        offset += WB_RIFF_CHUNK_HEADER_SIZE;
        if (wb_riff_chunk_is(header, "INAM") && length <= size - offset)
            wb_clean_text(decoder->title, WB_TITLE_SIZE, (const char *)body + offset, length);
        offset += length + length % 2;
    }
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
    else if (wb_riff_chunk_is(header, "LIST"))
        read_title(&self->decoder, body, size);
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

/* ffmpeg gets one named demuxer, so that no playlist is followed. The file is its standard input, but is
 * opened by name because some containers need seeking. */
static bool spawn_ffmpeg(ffmpeg_decoder *self, double from_seconds, int output, wb_error *error) {
    char from[32];
    snprintf(from, sizeof from, "%.3f", from_seconds);
    /* Even a seek to 0 would change how the encoder's delay is trimmed, so another option takes its place. */
    bool seeks = from_seconds > 0;
    const char *option = seeks ? "-ss" : "-threads";
    const char *value = seeks ? from : "1";
    // clang-format off
    const char *arguments[] = {
        "ffmpeg", "-nostdin", "-v", "error", option, value,
        "-protocol_whitelist", "file", "-f", self->container.demuxer, "-i", "file:/dev/stdin",
        "-map", "0:a:0", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1", NULL,
    };
    // clang-format on
    wb_streams streams = {
        .input = self->container.slice.descriptor, .output = output, .errors = self->error_log};
    pid_t child;
    if (!wb_spawn_process(arguments, streams, &child, error))
        return false;
    self->child = child;
    return true;
}

/* The caller closes the decoder, whatever the result. */
static bool start_ffmpeg(ffmpeg_decoder *self, double from_seconds, wb_error *error) {
    self->error_log = memfd_create("ffmpeg errors", MFD_CLOEXEC);
    int pipe_ends[2];
    if (self->error_log < 0 || pipe2(pipe_ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start ffmpeg");
    self->pipe = wb_must(fdopen(pipe_ends[0], "r"));
    bool spawned = spawn_ffmpeg(self, from_seconds, pipe_ends[1], error);
    close(pipe_ends[1]);
    if (!spawned && error->kind == WB_ERROR_NOT_FOUND)
        return wb_fail(error,
                       "is %s, which needs ffmpeg; install it (apt install ffmpeg) or export WAV or FLAC",
                       self->container.name);
    return spawned;
}

static bool start_decoding(ffmpeg_decoder *self, double from_seconds, wb_error *error) {
    if (!start_ffmpeg(self, from_seconds, error))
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

wb_decoder *wb_open_ffmpeg(const wb_container *container, wb_error *error) {
    ffmpeg_decoder *self = WB_NEW(ffmpeg_decoder, 1);
    self->decoder =
        (wb_decoder){.read = read_block, .has_sound_after = has_sound_after, .close = close_decoder};
    self->container = *container;
    if (!start_decoding(self, 0, error)) {
        close_decoder(&self->decoder);
        return NULL;
    }
    return &self->decoder;
}
