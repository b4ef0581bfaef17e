/* Every other form, through the ffmpeg program, which answers with a float WAV on a pipe. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "host/audio/decode/source.h"
#include "host/system/process.h"

enum { LARGEST_CHUNK = 1 << 24 };

typedef struct {
    wb_source source;
    wb_form form;
    pid_t child;
    FILE *pipe;
    int complaints; /* what ffmpeg wrote to its standard error */
} ffmpeg_source;

static void read_title(ffmpeg_source *self, const uint8_t *list, size_t size) {
    for (size_t at = 4; at + 8 <= size;) {
        size_t length = wb_little_32(list + at + 4);
        if (!memcmp(list + at, "INAM", 4) && length <= size - at - 8)
            wb_clean_text(self->source.title, WB_TITLE_SIZE, (const char *)list + at + 8, length);
        at += 8 + length + length % 2;
    }
}

/* Reads up to the first sample. */
static bool read_header(ffmpeg_source *self) {
    uint8_t header[12];
    bool ok = fread(header, 12, 1, self->pipe) == 1;
    while (ok && (ok = fread(header, 8, 1, self->pipe) == 1) && memcmp(header, "data", 4) != 0) {
        size_t size = wb_little_32(header + 4);
        if (size > LARGEST_CHUNK)
            return false;
        uint8_t *chunk = WB_NEW(uint8_t, size + 8);
        ok = fread(chunk, 1, size + size % 2, self->pipe) == size + size % 2;
        if (!memcmp(header, "fmt ", 4)) {
            self->source.channels = (int)(wb_little_32(chunk) >> 16U);
            self->source.rate = wb_little_32(chunk + 4);
        } else if (!memcmp(header, "LIST", 4)) {
            read_title(self, chunk, size);
        }
        free(chunk);
    }
    return ok && self->source.channels > 0;
}

static size_t read_block(wb_source *source, float *frames) {
    ffmpeg_source *self = (ffmpeg_source *)source;
    if (!self->child || source->channels > WB_MOST_CHANNELS)
        return 0;
    size_t count = fread(frames, sizeof(float) * (size_t)source->channels, WB_SOURCE_BLOCK, self->pipe);
    /* The length is unknown, so progress creeps toward the end and is half way after two minutes. */
    source->progress +=
        (1 - source->progress) * (double)count / ((double)source->rate * 173 + WB_SOURCE_BLOCK);
    if (!count) {
        source->damaged = wb_wait_process(self->child) != 0 || lseek(self->complaints, 0, SEEK_END) > 0;
        self->child = 0;
    }
    return count;
}

static void close_source(wb_source *source) {
    ffmpeg_source *self = (ffmpeg_source *)source;
    if (self->child) {
        kill(self->child, SIGKILL);
        wb_wait_process(self->child);
    }
    if (self->pipe)
        fclose(self->pipe);
    if (self->complaints >= 0)
        close(self->complaints);
    free(self);
}

static bool start(ffmpeg_source *self, const wb_form *form, double from_seconds, wb_error *error) {
    char from[32];
    snprintf(from, sizeof from, "%.3f", from_seconds);
    /* One named demuxer, so that no playlist is followed. The file itself is the standard input, opened
     * by name because some forms must seek. */
    const char *arguments[] = {"ffmpeg", "-nostdin", "-v", "error",
                               /* Even a seek to 0 would change how the encoder's delay is trimmed. */
                               from_seconds > 0 ? "-ss" : "-threads", from_seconds > 0 ? from : "1",
                               "-protocol_whitelist", "file", "-f", form->demuxer, "-i", "file:/dev/stdin",
                               "-map", "0:a:0", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1", NULL};
    int ends[2];
    self->complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (self->complaints < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start ffmpeg");
    self->pipe = wb_must(fdopen(ends[0], "r"));
    wb_streams streams = {form->window.descriptor, ends[1], self->complaints};
    bool ok = wb_spawn_process(arguments, streams, &self->child, error);
    close(ends[1]);
    if (!ok)
        self->child = 0;
    if (!ok && error->kind == WB_ERROR_NOT_FOUND)
        return wb_fail(error,
                       "is %s, which needs ffmpeg; install it (apt install ffmpeg) or export WAV or FLAC",
                       form->name);
    return ok;
}

static bool outlasts(wb_source *source, double seconds) {
    ffmpeg_source *later = WB_NEW(ffmpeg_source, 1);
    bool sounds = start(later, &((ffmpeg_source *)source)->form, seconds, &(wb_error){0}) &&
                  read_header(later) && fgetc(later->pipe) != EOF;
    close_source(&later->source);
    return sounds;
}

wb_source *wb_open_ffmpeg(const wb_form *form, wb_error *error) {
    ffmpeg_source *self = WB_NEW(ffmpeg_source, 1);
    self->source = (wb_source){.read = read_block, .close = close_source, .outlasts = outlasts};
    self->form = *form;
    if (start(self, form, 0, error)) {
        if (read_header(self))
            return &self->source;
        wb_error_set(error, WB_ERROR_INPUT,
                     "is %s, but ffmpeg finds no audio in it that it can decode; export it again",
                     form->name);
    }
    close_source(&self->source);
    return NULL;
}
