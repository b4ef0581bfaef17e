/* Fuzzes the reader of Amazon's files of credentials. */
#include "host/net/aws_profile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_buffer text = {0};
    wb_append(&text, bytes, size);
    char *value = wb_aws_profile_value(text.items, "default", "region");
    if (value && (!*value || strchr(value, '\n') || !strstr(text.items, value)))
        report_finding("the value is not a part of one line");
    free(value);
    WB_CLEAR(&text);
    return 0;
}
