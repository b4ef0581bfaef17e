#include "host/audio/decode/file_slice.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

enum { MOST_COMPARED_BYTES = 32 };

/* `bytes` were read at `offset`, and may hold any part of the patch. */
static void apply_patch(const wb_file_slice *slice, int64_t offset, uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < (int64_t)sizeof slice->patch; i++) {
        int64_t index = slice->patch_offset + i - offset;
        if (index >= 0 && index < count)
            bytes[index] = (uint8_t)(slice->patch >> (8 * i));
    }
}

size_t wb_slice_read_at(const wb_file_slice *slice, int64_t offset, void *bytes, size_t count) {
    if (offset < 0 || offset >= slice->length)
        return 0;
    size_t wanted = WB_MIN(count, (size_t)(slice->length - offset));
    ssize_t got = pread(slice->descriptor, bytes, wanted, slice->start + offset);
    if (got <= 0)
        return 0;
    if (slice->patch_offset)
        apply_patch(slice, offset, bytes, got);
    return (size_t)got;
}

size_t wb_slice_read(wb_file_slice *slice, void *bytes, size_t count) {
    size_t got = wb_slice_read_at(slice, slice->position, bytes, count);
    slice->position += (int64_t)got;
    return got;
}

int64_t wb_slice_seek(wb_file_slice *slice, int64_t offset, int whence) {
    int64_t origin = 0;
    if (whence == SEEK_CUR)
        origin = slice->position;
    else if (whence == SEEK_END)
        origin = slice->length;
    int64_t target;
    bool overflows = __builtin_add_overflow(origin, offset, &target);
    if (overflows || target < 0)
        return -1;
    slice->position = target;
    return target;
}

bool wb_slice_has(const wb_file_slice *slice, int64_t offset, const char *bytes, size_t count) {
    char found[MOST_COMPARED_BYTES];
    assert(count <= sizeof found);
    size_t got = wb_slice_read_at(slice, offset, found, count);
    return got == count && memcmp(found, bytes, count) == 0;
}

void wb_slice_skip(wb_file_slice *slice, int64_t count) {
    assert(count >= 0);
    int64_t skipped = WB_MIN(count, slice->length);
    slice->start += skipped;
    slice->length -= skipped;
    slice->position = 0;
}
