/* Fuzzes the code that tells an audio file's container from its bytes. */
#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/decode/container.h"
#include "host/audio/decode/ogg_pages.h"
#include "host/system/file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("audio", 0);
    wb_write_all(descriptor, bytes, size);
    wb_file_slice file = {.descriptor = descriptor, .length = (int64_t)size};
    wb_container container;
    wb_error error;
    if (wb_identify_container(file, &container, &error) && container.is_ogg)
        wb_ogg_link_length(&container.slice);
    close(descriptor);
    return 0;
}
