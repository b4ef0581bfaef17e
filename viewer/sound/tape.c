#include "viewer/sound/tape.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/file.h"

#define FULL_SCALE 32767.0

enum { BLOCK = 4096 };

struct wb_tape {
    wb_audio *audio;
    int16_t (*frames)[2];
    int64_t length;
    _Atomic int64_t decoded;
    atomic_bool closing;
    pthread_t thread;
};

static void *decode(void *context) {
    wb_tape *tape = context;
    float block[2 * BLOCK];
    for (size_t count; !tape->closing &&
                       wb_audio_read(tape->audio, block, (size_t)WB_MIN(BLOCK, tape->length - tape->decoded),
                                     &count, &(wb_error){0}) &&
                       count;) {
        int16_t *target = tape->frames[tape->decoded];
        for (size_t i = 0; i < 2 * count; i++)
            target[i] = (int16_t)lrint(wb_clamp(block[i], -1, 1) * FULL_SCALE);
        tape->decoded += (int64_t)count;
    }
    tape->decoded = tape->length;
    return NULL;
}

static bool map_file(wb_tape *tape, wb_error *error) {
    size_t size = (size_t)tape->length * sizeof *tape->frames;
    char *path = wb_temporary_name();
    int file = mkostemp(path, O_CLOEXEC);
    void *memory = file >= 0 && !unlink(path) && !(errno = posix_fallocate(file, 0, (off_t)size))
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    bool ok = memory != MAP_FAILED ||
              wb_fail_system(error, "%s: cannot keep the decoded audio there; set TMPDIR", path);
    tape->frames = memory;
    if (file >= 0)
        close(file);
    free(path);
    return ok;
}

wb_tape *wb_tape_open(const char *path, wb_audio_options options, double seconds, wb_error *error) {
    wb_tape *tape = WB_NEW(wb_tape, 1);
    options.channels = 2;
    tape->length = llround(seconds * WB_SAMPLE_RATE) + 1;
    if ((tape->audio = wb_audio_open(path, &options, error)) && map_file(tape, error)) {
        wb_must(pthread_create(&tape->thread, NULL, decode, tape) ? NULL : tape);
        return tape;
    }
    if (tape->audio)
        wb_audio_close(tape->audio);
    free(tape);
    return NULL;
}

void wb_tape_close(wb_tape *tape) {
    if (!tape)
        return;
    tape->closing = true;
    pthread_join(tape->thread, NULL);
    wb_audio_close(tape->audio);
    munmap(tape->frames, (size_t)tape->length * sizeof *tape->frames);
    free(tape);
}

bool wb_tape_read(const wb_tape *tape, int64_t first, size_t count, float *frames) {
    if (tape->decoded < WB_MIN(first + (int64_t)count, tape->length))
        return false;
    for (size_t i = 0; i < 2 * count; i++) {
        int64_t at = first + (int64_t)(i / 2);
        frames[i] = at >= 0 && at < tape->length ? (float)(tape->frames[at][i % 2] / FULL_SCALE) : 0;
    }
    return true;
}
