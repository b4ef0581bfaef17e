/* Chunks live in a ring, by their number. One at a time is under construction, a layer of cells after
 * another, and each begins where the last ended, so flying ahead samples no point twice. */
#include "viewer/simulation/terrain.h"

#include <assert.h>

#include "viewer/simulation/marching_cubes.h"
#include "viewer/simulation/terrain_voxels.h"

enum {
    /* A typical view is then 8 to 15 draw calls, and little is built beyond its ends. */
    CHUNK_LAYERS = 16,
    /* Of the next chunk, in one call. It keeps up with 19 widths a second, at 30 frames and cells of 0.08. */
    MOST_EARLY_LAYERS = CHUNK_LAYERS / 2,
};

/* These bound the memory and the time of a seek. A typical view at its finest has 1.2 million cells. */
#define MOST_CELLS_IN_VIEW 4e6
#define MOST_CELLS_ALONG_A_SIDE 512.0
/* In widths of the field. */
#define LEAST_LENGTH 1e-3
#define MOST_LENGTH 1e4
/* A slice's number fits in 32 bits. */
#define MOST_TRAVEL_CELLS 1e9

typedef struct {
    wb_terrain_chunk chunk;
    bool is_built;
} chunk_slot;

struct wb_terrain {
    wb_terrain_shape shape;
    double chunk_length;
    wb_voxels *voxels;
    wb_marcher *marcher;
    chunk_slot *slots;
    long slot_count;
    chunk_slot *unfinished; /* whose mesh is in the marcher, or NULL */
    double travel;
    long first_in_view;
    size_t count_in_view;
};

static double bounded(double value, double low, double high) {
    return wb_clamp(isnan(value) ? 0 : value, low, high);
}

static wb_interval bounded_side(wb_interval side) {
    double low = bounded(side.low, -MOST_LENGTH, MOST_LENGTH);
    return (wb_interval){low, bounded(side.high, low + LEAST_LENGTH, low + MOST_LENGTH)};
}

static wb_terrain_shape bounded_shape(wb_terrain_shape shape) {
    shape.across = bounded_side(shape.across);
    shape.up = bounded_side(shape.up);
    shape.behind = bounded(shape.behind, 0, MOST_LENGTH);
    shape.ahead = bounded(shape.ahead, 0, MOST_LENGTH);

    double width = shape.across.high - shape.across.low;
    double height = shape.up.high - shape.up.low;
    double depth = shape.behind + shape.ahead;
    double least_by_side = fmax(fmax(width, height), depth) / MOST_CELLS_ALONG_A_SIDE;
    double least_by_volume = cbrt(width * height * depth / MOST_CELLS_IN_VIEW);
    shape.cell = bounded(shape.cell, fmax(fmax(least_by_side, least_by_volume), LEAST_LENGTH), MOST_LENGTH);
    return shape;
}

static int points_along(wb_interval side, double cell) {
    return (int)fmax(round((side.high - side.low) / cell), 1) + 1;
}

wb_terrain *wb_terrain_create(const wb_terrain_shape *shape) {
    wb_terrain *terrain = WB_NEW(wb_terrain, 1);
    terrain->shape = bounded_shape(*shape);
    terrain->chunk_length = CHUNK_LAYERS * terrain->shape.cell;

    int columns = points_along(terrain->shape.across, terrain->shape.cell);
    int rows = points_along(terrain->shape.up, terrain->shape.cell);
    terrain->voxels = wb_voxels_create(&terrain->shape, columns, rows);
    terrain->marcher = wb_marcher_create(columns, rows);

    /* One more for a view that straddles, one for the next chunk ahead, and one against rounding. */
    double spanned = ceil((terrain->shape.behind + terrain->shape.ahead) / terrain->chunk_length);
    terrain->slot_count = (long)spanned + 3;
    terrain->slots = WB_NEW(chunk_slot, terrain->slot_count);
    return terrain;
}

void wb_terrain_destroy(wb_terrain *terrain) {
    if (!terrain)
        return;
    for (long i = 0; i < terrain->slot_count; i++) {
        WB_CLEAR(&terrain->slots[i].chunk.vertices);
        WB_CLEAR(&terrain->slots[i].chunk.indices);
    }
    wb_free(terrain->slots);
    wb_marcher_destroy(terrain->marcher);
    wb_voxels_destroy(terrain->voxels);
    wb_free(terrain);
}

static chunk_slot *slot_of(const wb_terrain *terrain, long number) {
    long index = number % terrain->slot_count;
    return &terrain->slots[index < 0 ? index + terrain->slot_count : index];
}

static int layers_left(const wb_terrain *terrain, long number) {
    const chunk_slot *slot = slot_of(terrain, number);
    if (slot->chunk.number != number)
        return CHUNK_LAYERS;
    if (slot == terrain->unfinished)
        return CHUNK_LAYERS - wb_marcher_mesh(terrain->marcher)->layer_count;
    return slot->is_built ? 0 : CHUNK_LAYERS;
}

/* Any other unfinished chunk is given up. */
static void begin_chunk(wb_terrain *terrain, long number) {
    chunk_slot *slot = slot_of(terrain, number);
    slot->is_built = false;
    slot->chunk.number = number;
    slot->chunk.start = (double)number * terrain->chunk_length;
    slot->chunk.vertices.count = 0;
    slot->chunk.indices.count = 0;
    terrain->unfinished = slot;
    wb_marcher_restart(terrain->marcher);
}

static void add_layer(wb_terrain *terrain) {
    wb_terrain_chunk *chunk = &terrain->unfinished->chunk;
    const wb_cube_mesh *mesh = wb_marcher_mesh(terrain->marcher);
    wb_voxels *voxels = terrain->voxels;
    long first_slice = chunk->number * CHUNK_LAYERS;
    wb_voxels_move_to(voxels, first_slice + mesh->layer_count);
    wb_marcher_add_layer(terrain->marcher, wb_voxels_slice(voxels, 0), wb_voxels_slice(voxels, 1));
    for (size_t i = chunk->vertices.count; i < mesh->crossings.count; i++)
        WB_PUSH(&chunk->vertices, wb_voxels_vertex(voxels, mesh->crossings.items[i], first_slice));
    for (size_t i = chunk->indices.count; i < mesh->indices.count; i++)
        WB_PUSH(&chunk->indices, mesh->indices.items[i]);

    if (mesh->layer_count == CHUNK_LAYERS) {
        terrain->unfinished->is_built = true;
        terrain->unfinished = NULL;
    }
}

static void work_on_chunk(wb_terrain *terrain, long number, int most_layers) {
    int left = layers_left(terrain, number);
    if (left == CHUNK_LAYERS)
        begin_chunk(terrain, number);
    for (int layer = 0; layer < WB_MIN(left, most_layers); layer++)
        add_layer(terrain);
}

void wb_terrain_advance(wb_terrain *terrain, double travel) {
    double most_travel = MOST_TRAVEL_CELLS * terrain->shape.cell;
    travel = bounded(travel, -most_travel, most_travel);
    double moved = travel - terrain->travel;
    double far_end = travel + terrain->shape.ahead;
    long first = (long)floor((travel - terrain->shape.behind) / terrain->chunk_length);
    long next = (long)floor(far_end / terrain->chunk_length) + 1;
    assert(next - first < terrain->slot_count);
    terrain->travel = travel;
    terrain->first_in_view = first;
    terrain->count_in_view = (size_t)(next - first);
    for (long number = first; number < next; number++)
        work_on_chunk(terrain, number, CHUNK_LAYERS);

    /* The next chunk's layers are spread over the calls that remain, at this speed, before it is in view. */
    double distance_left = (double)next * terrain->chunk_length - far_end;
    double due = ceil(layers_left(terrain, next) * moved / distance_left);
    work_on_chunk(terrain, next, (int)bounded(due, 1, MOST_EARLY_LAYERS));
}

const wb_terrain_chunk *wb_terrain_chunk_in_view(const wb_terrain *terrain, size_t index) {
    if (index >= terrain->count_in_view)
        return NULL;
    const chunk_slot *slot = slot_of(terrain, terrain->first_in_view + (long)index);
    assert(slot->is_built);
    return &slot->chunk;
}
