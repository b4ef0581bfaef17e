/* The weights file: a header, then each layer's floats in the order that the trainer declares them. */
#include <stdint.h>
#include <string.h>

#include "analyzer/model/network.h"
#include "base/embed.h"

WB_EMBED(wb_model_weights, "analyzer/model/weights.bin");

enum { FORMAT_VERSION = 1, HEADER_SIZE = 16, WIDTH = WB_MODEL_WIDTH };

typedef struct {
    const float *values;
    size_t used, count;
} weight_cursor;

static wb_layer take_layer(weight_cursor *cursor, size_t taps, size_t depth, size_t columns) {
    wb_layer layer = {cursor->used < cursor->count ? cursor->values + cursor->used : NULL, taps, depth,
                      columns};
    cursor->used += (taps * depth + 1) * columns;
    return layer;
}

static wb_block take_block(weight_cursor *cursor, size_t taps, size_t dilation) {
    wb_block block = {.dilation = dilation};
    block.wide = take_layer(cursor, taps, WIDTH, WIDTH);
    block.mix = take_layer(cursor, 1, WIDTH, WIDTH);
    return block;
}

bool wb_network_load(const void *bytes, size_t size, wb_network *network, wb_error *error) {
    static const size_t front_dilations[WB_FRONT_BLOCKS] = {1, 3, 7};
    static const size_t back_dilations[WB_BACK_BLOCKS] = {1, 2, 4, 8, 16, 32, 64, 3, 24};
    uint32_t header[HEADER_SIZE / 4] = {0};
    memcpy(header, bytes, size < HEADER_SIZE ? size : HEADER_SIZE);
    if (size < HEADER_SIZE || memcmp(header, "WBMODEL", 8) != 0 || header[2] != FORMAT_VERSION)
        return wb_fail(error, "the model's weights are not in format %d", FORMAT_VERSION);
    weight_cursor cursor = {(const float *)bytes + HEADER_SIZE / 4, 0, (size - HEADER_SIZE) / sizeof(float)};
    network->kernel = wb_dense_best();
    network->first = take_layer(&cursor, 3, 8, 16);
    network->second = take_layer(&cursor, 3, 48, 16);
    network->gather = take_layer(&cursor, 1, 192, WIDTH);
    for (size_t i = 0; i < WB_FRONT_BLOCKS; i++)
        network->front[i] = take_block(&cursor, 3, front_dilations[i]);
    network->events = take_layer(&cursor, 1, WIDTH, WB_DENSE_COLUMNS);
    network->slow = take_layer(&cursor, 1, WIDTH, WIDTH);
    for (size_t i = 0; i < WB_BACK_BLOCKS; i++)
        network->back[i] = take_block(&cursor, 5, back_dilations[i]);
    network->pulse = take_layer(&cursor, 1, WIDTH, WB_DENSE_COLUMNS);
    if (cursor.used != cursor.count || cursor.count != header[3])
        return wb_fail(error, "the model has %zu weights where %zu are needed", cursor.count, cursor.used);
    return true;
}

static size_t built_in_size(void) {
    return (uintptr_t)wb_model_weights_end - (uintptr_t)wb_model_weights;
}

bool wb_network_built_in(wb_network *network, wb_error *error) {
    return wb_network_load(wb_model_weights, built_in_size(), network, error);
}

void wb_network_built_in_digest(char digest[WB_HASH_SIZE]) {
    wb_hash_bytes(wb_model_weights, built_in_size(), digest);
}
