/* The struct comes first, then the items of each of its lists, and then its warnings, each ending in a NUL.
 */
#include "pipeline/packed.h"

#include <assert.h>

/* Applies `ACTION` to each list of plain values. A list that is added to wb_analysis must be added here. */
#define EACH_LIST(analysis, ACTION) \
    ACTION(&(analysis)->tempo.stretches); \
    ACTION(&(analysis)->tempo.doubts); \
    ACTION(&(analysis)->beats); \
    ACTION(&(analysis)->bars); \
    ACTION(&(analysis)->onsets); \
    ACTION(&(analysis)->peaks); \
    ACTION(&(analysis)->melody); \
    ACTION(&(analysis)->sections); \
    ACTION(&(analysis)->phrases); \
    ACTION(&(analysis)->intensity); \
    ACTION(&(analysis)->envelopes[WB_BAND_LOW]); \
    ACTION(&(analysis)->envelopes[WB_BAND_MID]); \
    ACTION(&(analysis)->envelopes[WB_BAND_HIGH])

#define PACK_LIST(list) wb_append(bytes, (list)->items, (list)->count * sizeof *(list)->items)
#define UNPACK_LIST(list) \
    (list)->items = take_items(&rest, (list)->count, sizeof *(list)->items); \
    (list)->capacity = (list)->count

void wb_pack_analysis(const wb_analysis *analysis, wb_buffer *bytes) {
    wb_append(bytes, analysis, sizeof *analysis);
    EACH_LIST(analysis, PACK_LIST);
    WB_EACH (warning, &analysis->warnings)
        wb_append(bytes, *warning, strlen(*warning) + 1);
}

static const char *take(wb_bytes *rest, size_t count) {
    assert(count <= rest->count);
    const char *start = rest->items;
    rest->items += count;
    rest->count -= count;
    return start;
}

static void *take_items(wb_bytes *rest, size_t count, size_t size) {
    if (count == 0)
        return NULL;
    return memcpy(wb_allocate(count, size), take(rest, count * size), count * size);
}

void wb_unpack_analysis(const wb_buffer *bytes, wb_analysis *analysis) {
    wb_bytes rest = {bytes->items, bytes->count};
    memcpy(analysis, take(&rest, sizeof *analysis), sizeof *analysis);
    EACH_LIST(analysis, UNPACK_LIST);
    analysis->warnings = (wb_texts){0};
    while (rest.count > 0)
        WB_PUSH(&analysis->warnings, wb_copy_text(take(&rest, strlen(rest.items) + 1)));
}
