#include "rules/keys/chart.h"

#include <assert.h>

static int compare_notes(const void *a, const void *b) {
    const wb_chart_note *first = a;
    const wb_chart_note *second = b;
    if (first->time != second->time)
        return WB_COMPARE(first->time, second->time);
    if (first->lane != second->lane)
        return WB_COMPARE(first->lane, second->lane);
    return WB_COMPARE(first->spawn->index, second->spawn->index);
}

wb_chart wb_chart_of(const wb_level *level) {
    assert(wb_level_is_for(level, WB_KEYS_GAME));
    wb_chart chart = {0};
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        WB_PUSH(&chart, (wb_chart_note){spawn->time, spawn->time + spawn->duration, spawn->lane, spawn});
    }
    WB_SORT(&chart, compare_notes);
    return chart;
}
