/* Fuzzes the reader of shaders that were written for Shadertoy. */
#include "tests/fuzz/fuzz.h"
#include "viewer/look/shader_file.h"

static size_t count_line_ends(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *clean;
    json_t *values;
    wb_error error;
    if (!wb_read_shader_file((const char *)bytes, size, &clean, &values, &error))
        return 0;
    for (const char *letter = clean; *letter; letter++)
        if (*letter != '\n' && (*letter < ' ' || *letter > '~'))
            report_finding("the clean text is not plain ASCII");
    /* The last line is always ended. */
    if (count_line_ends(clean, strlen(clean)) != count_line_ends((const char *)bytes, size) + 1)
        report_finding("the lines have other numbers than in the file");
    free(clean);
    json_decref(values);
    return 0;
}
