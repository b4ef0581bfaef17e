#include "generator/game_list.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_level *level = wb_level_load((const char *)bytes, size, NULL, 0);
    if (!level)
        return 0;
    wb_report report = wb_make_report(level);
    wb_buffer text = {0};
    wb_write_report_file(&report, &text);
    wb_write_report_text(&report, &text);
    WB_CLEAR(&text);
    wb_report_free(&report);
    wb_level_free(level);
    return 0;
}
