#include "generator/report.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_level *level = wb_level_load((const char *)bytes, size, NULL, 0);
    if (level)
        json_decref(wb_report(level));
    wb_level_free(level);
    return 0;
}
