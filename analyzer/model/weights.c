/* The weights file describes its own network. After a header it holds a record for each layer: its name and
 * shape, then its numbers. The file decides how many blocks each stack has, and their taps and dilations. The
 * other shapes are fixed by the features, and are checked. docs/model.md has the layout. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "analyzer/model/network.h"
#include "base/embed.h"

WB_EMBED(wb_model_weights, "analyzer/model/weights.bin");

#define FORMAT_NAME "WBMODEL"

enum {
    FORMAT_VERSION = 2,
    NAME_SIZE = 28,
    TYPE_FLOAT = 1,      /* little-endian, of 32 bits */
    LARGEST_SIDE = 1024, /* of a layer, and of a dilation; it keeps their products small */
    WIDTH = WB_MODEL_WIDTH,
    PLANES = WB_MODEL_PLANES,
    PLANE_TAPS = 3,             /* frames */
    FIRST_DEPTH = 4 * 2,        /* four bands of level and flux */
    SECOND_DEPTH = 3 * PLANES,  /* three bands */
    GATHER_DEPTH = 12 * PLANES, /* all the bands that pooling leaves */
    PLANES_REACH = 4,           /* frames, with the flux */
};

typedef struct {
    char name[sizeof FORMAT_NAME];
    uint32_t version;
    uint32_t record_count;
} file_header;

typedef struct {
    char name[NAME_SIZE];
    uint32_t type;
    uint32_t taps;
    uint32_t dilation;
    uint32_t depth;
    uint32_t columns;
} record_header;

typedef struct {
    const char *records;
    size_t size;
    size_t record_count;
} weights_file;

static size_t record_size(const record_header *record) {
    size_t weights = (size_t)record->taps * record->depth * record->columns;
    size_t biases = record->columns;
    return sizeof *record + (weights + biases) * sizeof(float);
}

static bool is_sound(const record_header *record) {
    const uint32_t sides[] = {record->taps, record->dilation, record->depth, record->columns};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        if (sides[i] < 1 || sides[i] > LARGEST_SIDE)
            return false;
    return record->type == TYPE_FLOAT && memchr(record->name, 0, NAME_SIZE);
}

static bool check_records(const weights_file *file, wb_error *error) {
    size_t at = 0;
    for (size_t i = 0; i < file->record_count; i++) {
        const record_header *record = (const record_header *)(file->records + at);
        size_t left = file->size - at;
        if (left < sizeof *record || !is_sound(record) || left < record_size(record))
            return wb_fail(error, "layer %zu of the model's weights is damaged or cut short", i + 1);
        at += record_size(record);
    }
    if (at != file->size)
        return wb_fail(error, "the model's weights go on after their last layer");
    return true;
}

static const record_header *find_record(const weights_file *file, const char *name) {
    size_t at = 0;
    for (size_t i = 0; i < file->record_count; i++) {
        const record_header *record = (const record_header *)(file->records + at);
        if (strcmp(record->name, name) == 0)
            return record;
        at += record_size(record);
    }
    return NULL;
}

/* `layer` comes with the shape that it must have. */
static bool take_layer(const weights_file *file, const char *name, wb_layer *layer, wb_error *error) {
    const record_header *record = find_record(file, name);
    if (!record)
        return wb_fail(error, "the model has no layer \"%s\"", name);
    if (record->taps != layer->taps || record->depth != layer->depth || record->columns != layer->columns)
        return wb_fail(error, "the model's layer \"%s\" is %u by %u by %u, where %zu by %zu by %zu is needed",
                       name, record->taps, record->depth, record->columns, layer->taps, layer->depth,
                       layer->columns);
    layer->weights = (const float *)(record + 1);
    return true;
}

/* The blocks are named "back.0", "back.1" and so on. */
static bool take_stack(const weights_file *file, const char *name, size_t most_reach, wb_block_stack *stack,
                       wb_error *error) {
    for (stack->count = 0;; stack->count++) {
        char wide_name[NAME_SIZE];
        char mix_name[NAME_SIZE];
        snprintf(wide_name, NAME_SIZE, "%s.%d.wide", name, (int)stack->count);
        snprintf(mix_name, NAME_SIZE, "%s.%d.mix", name, (int)stack->count);
        const record_header *wide = find_record(file, wide_name);
        if (!wide)
            break;
        if (stack->count == WB_MOST_BLOCKS)
            return wb_fail(error, "the model's \"%s\" has over %d blocks", name, WB_MOST_BLOCKS);
        wb_residual_block *block = &stack->items[stack->count];
        uint32_t odd_taps = wide->taps | 1U; /* so that the middle one is the row's own */
        block->wide = (wb_layer){.taps = odd_taps, .depth = WIDTH, .columns = WIDTH};
        block->mix = (wb_layer){.taps = 1, .depth = WIDTH, .columns = WIDTH};
        block->dilation = wide->dilation;
        if (!take_layer(file, wide_name, &block->wide, error) ||
            !take_layer(file, mix_name, &block->mix, error))
            return false;
    }
    if (stack->count == 0 || wb_stack_reach(stack) > most_reach)
        return wb_fail(error, "the model's \"%s\" needs blocks that reach at most %zu rows", name,
                       most_reach);
    return true;
}

/* Layers with few outputs are padded with zeros to the kernel's number of columns. */
static bool take_layers(const weights_file *file, wb_network *network, wb_error *error) {
    const struct {
        const char *name;
        wb_layer *layer;
        size_t taps, depth, columns;
    } fixed[] = {
        {"first", &network->first, PLANE_TAPS, FIRST_DEPTH, PLANES},
        {"second", &network->second, PLANE_TAPS, SECOND_DEPTH, PLANES},
        {"gather", &network->gather, 1, GATHER_DEPTH, WIDTH},
        {"events", &network->events, 1, WIDTH, WB_DENSE_COLUMNS},
        {"slow", &network->slow, 1, WIDTH, WIDTH},
        {"pulse", &network->pulse, 1, WIDTH, WB_DENSE_COLUMNS},
        {"counter_input", &network->counter_input, 1, WB_COUNTER_INPUTS, WIDTH},
        {"counter_output", &network->counter_output, 1, WIDTH, WB_COUNTER_OUTPUTS},
    };
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        *fixed[i].layer =
            (wb_layer){.taps = fixed[i].taps, .depth = fixed[i].depth, .columns = fixed[i].columns};
        if (!take_layer(file, fixed[i].name, fixed[i].layer, error))
            return false;
    }
    return take_stack(file, "front", WB_FRONT_REACH - PLANES_REACH, &network->front, error) &&
           take_stack(file, "back", WB_BACK_REACH, &network->back, error) &&
           take_stack(file, "counter", LARGEST_SIDE, &network->counter, error);
}

bool wb_network_load(const void *bytes, size_t size, wb_network *network, wb_error *error) {
    file_header header = {0};
    if (size >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    if (memcmp(header.name, FORMAT_NAME, sizeof header.name) != 0 || header.version != FORMAT_VERSION)
        return wb_fail(error, "the model's weights are not in format %d", FORMAT_VERSION);
    weights_file file = {
        .records = (const char *)bytes + sizeof header,
        .size = size - sizeof header,
        .record_count = header.record_count,
    };
    network->kernel = wb_dense_best();
    return check_records(&file, error) && take_layers(&file, network, error);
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
