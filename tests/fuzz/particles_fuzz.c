/* Fuzzes the parser of particle programs and of formulas, with no JSON in the way. */
#include "tests/fuzz/look.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    json_t *text = memchr(bytes, '\0', size) ? NULL : json_stringn((const char *)bytes, size);
    if (!text)
        return 0;
    compile_and_run(json_pack("{s:{s:{s:O, s:O}}}", "particles", "fuzzed", "start", text, "step", text));
    compile_and_run(json_pack("{s:O}", "sky", text));
    json_decref(text);
    return 0;
}
