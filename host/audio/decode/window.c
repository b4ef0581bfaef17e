#include "host/audio/decode/window.h"

#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

size_t wb_window_read_at(const wb_window *window, int64_t offset, void *bytes, size_t count) {
    if (offset < 0 || offset >= window->length)
        return 0;
    ssize_t got = pread(window->descriptor, bytes, WB_MIN(count, (size_t)(window->length - offset)),
                        window->start + offset);
    for (int64_t i = 0; window->patch_at && i < 4; i++) {
        int64_t at = window->patch_at + i - offset;
        if (at >= 0 && at < got)
            ((uint8_t *)bytes)[at] = (uint8_t)(window->patch >> (8 * i));
    }
    return got > 0 ? (size_t)got : 0;
}

size_t wb_window_read(wb_window *window, void *bytes, size_t count) {
    size_t got = wb_window_read_at(window, window->position, bytes, count);
    window->position += (int64_t)got;
    return got;
}

int64_t wb_window_seek(wb_window *window, int64_t offset, int whence) {
    int64_t origin = whence == SEEK_CUR ? window->position : whence == SEEK_END ? window->length : 0, target;
    if (__builtin_add_overflow(origin, offset, &target) || target < 0)
        return -1;
    return window->position = target;
}

bool wb_window_has(const wb_window *window, int64_t offset, const char *bytes, size_t count) {
    char found[32];
    return count <= sizeof found && wb_window_read_at(window, offset, found, count) == count &&
           !memcmp(found, bytes, count);
}

void wb_window_skip(wb_window *window, int64_t count) {
    count = WB_MIN(count, window->length);
    window->start += count;
    window->length -= count;
    window->position = 0;
}
