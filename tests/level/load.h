/* The levels that the unit tests keep as files. */
#ifndef WB_TESTS_LEVEL_LOAD_H
#define WB_TESTS_LEVEL_LOAD_H

#include "host/system/file.h"
#include "level/warpbeat-level.h"

static inline wb_level *load_level(const char *path) {
    wb_buffer text = {0};
    wb_read_file(path, 1 << 20, &text, &(wb_error){0});
    wb_level *level = wb_must(wb_level_load(text.items, text.count, NULL, 0));
    free(text.items);
    return level;
}

#endif
