#include <assert.h>

#include "tests/fuzz/fuzz.h"
#include "viewer/library/m3u.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_texts entries = {0};
    wb_parse_m3u((wb_bytes){(const char *)bytes, size}, &entries, &(wb_error){0});
    WB_EACH (entry, &entries)
        assert((*entry)[0] != '\0' && (*entry)[0] != '#');
    wb_texts_free(&entries);
    return 0;
}
