/* The weights file: a header, then each layer's floats in the order that the trainer declares them. The file
 * does not describe the layers, so the shapes here must be those of analyzer/training/network.py. */
#include <stdint.h>
#include <string.h>

#include "analyzer/model/network.h"
#include "base/embed.h"

WB_EMBED(wb_model_weights, "analyzer/model/weights.bin");

#define FORMAT_NAME "WBMODEL"

enum {
    FORMAT_VERSION = 1,
    WIDTH = WB_MODEL_WIDTH,
    PLANES = WB_MODEL_PLANES,
    PLANE_TAPS = 3,             /* frames */
    FIRST_DEPTH = 4 * 2,        /* four bands of level and flux */
    SECOND_DEPTH = 3 * PLANES,  /* three bands */
    GATHER_DEPTH = 12 * PLANES, /* all the bands that pooling leaves */
    FRONT_TAPS = 3,
    BACK_TAPS = 5,
};

static const size_t front_dilations[WB_FRONT_BLOCKS] = {1, 3, 7};
static const size_t back_dilations[WB_BACK_BLOCKS] = {1, 2, 4, 8, 16, 32, 64, 3, 24};

typedef struct {
    char name[sizeof FORMAT_NAME];
    uint32_t version;
    uint32_t weight_count;
} weights_header;

/* `used` may pass `count`, so that a short file can be told how many weights it needs. */
typedef struct {
    const float *values;
    size_t count;
    size_t used;
} weight_cursor;

static wb_layer take_layer(weight_cursor *cursor, size_t taps, size_t depth, size_t columns) {
    wb_layer layer = {.taps = taps, .depth = depth, .columns = columns};
    if (cursor->used < cursor->count)
        layer.weights = cursor->values + cursor->used;
    size_t weights = taps * depth * columns;
    size_t biases = columns;
    cursor->used += weights + biases;
    return layer;
}

static wb_residual_block take_block(weight_cursor *cursor, size_t taps, size_t dilation) {
    wb_residual_block block = {.dilation = dilation};
    block.wide = take_layer(cursor, taps, WIDTH, WIDTH);
    block.mix = take_layer(cursor, 1, WIDTH, WIDTH);
    return block;
}

/* The two layers of activations are padded with zeros to the kernel's number of columns. */
static void take_layers(weight_cursor *cursor, wb_network *network) {
    network->first = take_layer(cursor, PLANE_TAPS, FIRST_DEPTH, PLANES);
    network->second = take_layer(cursor, PLANE_TAPS, SECOND_DEPTH, PLANES);
    network->gather = take_layer(cursor, 1, GATHER_DEPTH, WIDTH);
    for (size_t i = 0; i < WB_FRONT_BLOCKS; i++)
        network->front[i] = take_block(cursor, FRONT_TAPS, front_dilations[i]);
    network->events = take_layer(cursor, 1, WIDTH, WB_DENSE_COLUMNS);
    network->slow = take_layer(cursor, 1, WIDTH, WIDTH);
    for (size_t i = 0; i < WB_BACK_BLOCKS; i++)
        network->back[i] = take_block(cursor, BACK_TAPS, back_dilations[i]);
    network->pulse = take_layer(cursor, 1, WIDTH, WB_DENSE_COLUMNS);
}

bool wb_network_load(const void *bytes, size_t size, wb_network *network, wb_error *error) {
    weights_header header = {0};
    if (size >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    if (memcmp(header.name, FORMAT_NAME, sizeof header.name) != 0 || header.version != FORMAT_VERSION)
        return wb_fail(error, "the model's weights are not in format %d", FORMAT_VERSION);
    weight_cursor cursor = {
        .values = (const float *)bytes + sizeof header / sizeof(float),
        .count = (size - sizeof header) / sizeof(float),
    };
    network->kernel = wb_dense_best();
    take_layers(&cursor, network);
    if (cursor.used != cursor.count || cursor.count != header.weight_count)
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
