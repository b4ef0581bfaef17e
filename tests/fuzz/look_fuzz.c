/* Fuzzes the reader of looks, and the machine with whatever it accepts. */
#include "tests/fuzz/look.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_error error;
    json_t *json = wb_json_parse((const char *)bytes, size, &error);
    if (json)
        compile_and_run(json);
    return 0;
}
