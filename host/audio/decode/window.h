/* A stretch of an open file that a decoder sees as the whole file, so that tags around it do no harm. */
#ifndef WB_HOST_AUDIO_DECODE_WINDOW_H
#define WB_HOST_AUDIO_DECODE_WINDOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int descriptor;
    int64_t start, length, position;
    /* If not 0, the four bytes here read as `patch`, little-endian: it mends a header's size field. */
    int64_t patch_at;
    uint32_t patch;
} wb_window;

/* Reads up to `count` bytes at an offset within the window, and returns how many there were. */
size_t wb_window_read_at(const wb_window *window, int64_t offset, void *bytes, size_t count);
size_t wb_window_read(wb_window *window, void *bytes, size_t count);
/* As lseek. */
int64_t wb_window_seek(wb_window *window, int64_t offset, int whence);
/* Whether these bytes are at the offset. */
bool wb_window_has(const wb_window *window, int64_t offset, const char *bytes, size_t count);
/* Drops the first `count` bytes from the window. */
void wb_window_skip(wb_window *window, int64_t count);

static inline uint32_t wb_little_32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8U | (uint32_t)bytes[2] << 16U | (uint32_t)bytes[3] << 24U;
}

static inline uint32_t wb_big_32(const uint8_t *bytes) {
    return __builtin_bswap32(wb_little_32(bytes));
}

#endif
