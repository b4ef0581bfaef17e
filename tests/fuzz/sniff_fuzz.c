#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/decode/sniff.h"
#include "host/system/file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_form form;
    int descriptor = memfd_create("audio", 0);
    wb_write_all(descriptor, bytes, size);
    if (wb_sniff((wb_window){.descriptor = descriptor, .length = (int64_t)size}, &form, &(wb_error){0}) &&
        form.is_ogg)
        wb_ogg_link_length(&form.window);
    close(descriptor);
    return 0;
}
