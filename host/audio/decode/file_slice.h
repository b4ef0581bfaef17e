/* A stretch of an open file that a decoder sees as the whole file, so that tags around it do no harm. Offsets
 * count from the slice's start. */
#ifndef WB_HOST_AUDIO_DECODE_FILE_SLICE_H
#define WB_HOST_AUDIO_DECODE_FILE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int descriptor; /* borrowed; its own position is never used */
    int64_t start;  /* in the file */
    int64_t length;
    int64_t position;
    /* If not 0, the four bytes here read as `patch`, little-endian: it mends a header's size field. */
    int64_t patch_offset;
    uint32_t patch;
} wb_file_slice;

/* Reads up to `count` bytes, and returns how many there were. An error reads as the end. */
size_t wb_slice_read_at(const wb_file_slice *slice, int64_t offset, void *bytes, size_t count);
/* The same at the slice's position, which moves on. */
size_t wb_slice_read(wb_file_slice *slice, void *bytes, size_t count);
/* As lseek. */
int64_t wb_slice_seek(wb_file_slice *slice, int64_t offset, int whence);
/* Whether these bytes, 32 at most, are at the offset. */
bool wb_slice_has(const wb_file_slice *slice, int64_t offset, const char *bytes, size_t count);
/* Drops the first `count` bytes from the slice. */
void wb_slice_skip(wb_file_slice *slice, int64_t count);

/* A string literal as bytes and their count, without its final NUL. */
#define WB_LITERAL_BYTES(text) text, sizeof(text) - 1

static inline uint32_t wb_little_32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8U | (uint32_t)bytes[2] << 16U | (uint32_t)bytes[3] << 24U;
}

static inline uint32_t wb_big_32(const uint8_t *bytes) {
    return __builtin_bswap32(wb_little_32(bytes));
}

#endif
