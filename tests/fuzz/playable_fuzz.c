/* Fuzzes the walk through an Ogg that says whether it can be served as it is. */
#include <ogg/ogg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/playable.h"
#include "host/system/file.h"
#include "tests/fuzz/fuzz.h"

enum { FIXED_HEADER_SIZE = 27 };

/* A changed page would only fail its checksum, so each gets the right one. */
static void mend_checksums(uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + FIXED_HEADER_SIZE <= size;) {
        size_t header_size = FIXED_HEADER_SIZE + (size_t)bytes[at + FIXED_HEADER_SIZE - 1];
        size_t body_size = 0;
        for (size_t i = at + FIXED_HEADER_SIZE; i < at + header_size && i < size; i++)
            body_size += bytes[i];
        if (at + header_size + body_size > size)
            return;
        ogg_page_checksum_set(
            &(ogg_page){bytes + at, (long)header_size, bytes + at + header_size, (long)body_size});
        at += header_size + body_size;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_buffer file = {0};
    wb_append(&file, bytes, size);
    mend_checksums((uint8_t *)file.items, size);
    int descriptor = memfd_create("audio", 0);
    wb_write_all(descriptor, file.items, size);
    char *path = wb_format("/proc/self/fd/%d", descriptor);
    if (wb_playable_ogg_length(path) > (int64_t)size)
        report_finding("more would be served than the file holds");
    free(path);
    close(descriptor);
    WB_CLEAR(&file);
    return 0;
}
