/* A window of slices slides along z. A vertex's normal is the density's gradient, and its openness is the
 * share of six short rays that get clear of the rock and end under the sky. Both are worked out from the
 * vertex's own edge of the grid, so two chunks give the same bits for a vertex on their seam. */
#include "viewer/simulation/terrain_voxels.h"

#include <assert.h>
#include <string.h>

enum {
    AXES = 3,
    RAYS = 2 * AXES,
    RAY_PROBES = 3,       /* each twice as far out as the last */
    MOST_RAY_SLICES = 12, /* bounds the window, and so the samples that a seek spends outside the view */
};

/* A ray's length, as a share of the terrain's height: enough to get out from under an arch. */
#define RAY_HEIGHT_SHARE 0.2
/* How far a ray leans from the normal toward an axis. Under 1, so that it never has no direction. */
#define RAY_LEAN 0.9F
/* A ray is wholly stopped this share of its length inside rock. With less, each ray's shade has an edge. */
#define OPAQUE_DEPTH_SHARE 0.35F
/* The square of a gradient between such densities still fits in a float. */
#define MOST_DENSITY 1e12F
/* A vertex keeps this share of its edge from either end, so that no triangle is without area. */
#define END_MARGIN 0.002F

typedef struct {
    float *density;
    float *overhead; /* the greatest density at or above each point */
} voxel_slice;

typedef enum { FIELD_DENSITY, FIELD_OVERHEAD } voxel_field;

struct wb_voxels {
    wb_terrain_shape shape;
    int columns, rows;
    float spacing[AXES];
    float ray_length;
    int margin; /* the window's slices on each side of the layer's own two */
    int slice_count;
    voxel_slice *window;
    bool is_sampled;
    long near_slice; /* the number of window[margin] */
};

wb_voxels *wb_voxels_create(const wb_terrain_shape *shape, int columns, int rows) {
    assert(shape->density && columns >= 2 && rows >= 2);
    wb_voxels *voxels = WB_NEW(wb_voxels, 1);
    double height = shape->up.high - shape->up.low;
    voxels->shape = *shape;
    voxels->columns = columns;
    voxels->rows = rows;
    voxels->spacing[0] = (float)((shape->across.high - shape->across.low) / (columns - 1));
    voxels->spacing[1] = (float)(height / (rows - 1));
    voxels->spacing[2] = (float)shape->cell;

    double ray_slices = wb_clamp(RAY_HEIGHT_SHARE * height / shape->cell, 1, MOST_RAY_SLICES);
    voxels->ray_length = (float)(ray_slices * shape->cell);
    voxels->margin = (int)ceil(ray_slices) + 1;
    voxels->slice_count = 2 * voxels->margin + 2;
    voxels->window = WB_NEW(voxel_slice, voxels->slice_count);
    for (int i = 0; i < voxels->slice_count; i++) {
        voxels->window[i].density = WB_NEW(float, (size_t)columns *rows);
        voxels->window[i].overhead = WB_NEW(float, (size_t)columns *rows);
    }
    return voxels;
}

void wb_voxels_destroy(wb_voxels *voxels) {
    if (!voxels)
        return;
    for (int i = 0; i < voxels->slice_count; i++) {
        wb_free(voxels->window[i].density);
        wb_free(voxels->window[i].overhead);
    }
    wb_free(voxels->window);
    wb_free(voxels);
}

static float clamp_float(float value, float low, float high) {
    return WB_MIN(WB_MAX(value, low), high);
}

static float mix_float(float from, float to, float share) {
    return from + (to - from) * share;
}

static void sample_slice(const wb_voxels *voxels, long number, voxel_slice *slice) {
    const wb_terrain_shape *shape = &voxels->shape;
    int columns = voxels->columns;
    int point_count = columns * voxels->rows;
    for (int first = 0; first < point_count; first += WB_TERRAIN_BATCH) {
        float x[WB_TERRAIN_BATCH];
        float y[WB_TERRAIN_BATCH];
        float z[WB_TERRAIN_BATCH];
        int count = WB_MIN(WB_TERRAIN_BATCH, point_count - first);
        for (int i = 0; i < count; i++) {
            int row = (first + i) / columns;
            int column = (first + i) % columns;
            x[i] = (float)shape->across.low + (float)column * voxels->spacing[0];
            y[i] = (float)shape->up.low + (float)row * voxels->spacing[1];
            z[i] = (float)((double)number * shape->cell);
        }
        shape->density(shape->context, x, y, z, (size_t)count, &slice->density[first]);
    }

    for (int point = point_count - 1; point >= 0; point--) {
        float given = slice->density[point];
        float density = isfinite(given) ? clamp_float(given, -MOST_DENSITY, MOST_DENSITY) : -MOST_DENSITY;
        int above = point + columns;
        slice->density[point] = density;
        slice->overhead[point] = above < point_count ? WB_MAX(density, slice->overhead[above]) : density;
    }
}

static void step_ahead(wb_voxels *voxels) {
    int last = voxels->slice_count - 1;
    voxel_slice spare = voxels->window[0];
    memmove(voxels->window, voxels->window + 1, (size_t)last * sizeof spare);
    voxels->window[last] = spare;
    voxels->near_slice++;
    sample_slice(voxels, voxels->near_slice + 1 + voxels->margin, &voxels->window[last]);
}

void wb_voxels_move_to(wb_voxels *voxels, long slice) {
    long steps = slice - voxels->near_slice;
    if (!voxels->is_sampled || steps < 0 || steps > voxels->slice_count)
        voxels->near_slice = slice - voxels->slice_count; /* from where every slice is replaced */
    voxels->is_sampled = true;
    while (voxels->near_slice < slice)
        step_ahead(voxels);
}

const float *wb_voxels_slice(const wb_voxels *voxels, int side) {
    assert(voxels->is_sampled && (side == 0 || side == 1));
    return voxels->window[voxels->margin + side].density;
}

/* From here on, a point is a column, a row and a place in the window. */
static float density_at(const wb_voxels *voxels, const int point[AXES]) {
    return voxels->window[point[2]].density[point[1] * voxels->columns + point[0]];
}

/* A central difference, or a one-sided one at the grid's edge. */
static float slope_at(const wb_voxels *voxels, const int point[AXES], int axis) {
    const int counts[AXES] = {voxels->columns, voxels->rows, voxels->slice_count};
    int before[AXES] = {point[0], point[1], point[2]};
    int after[AXES] = {point[0], point[1], point[2]};
    before[axis] = WB_MAX(point[axis] - 1, 0);
    after[axis] = WB_MIN(point[axis] + 1, counts[axis] - 1);
    float distance = (float)(after[axis] - before[axis]) * voxels->spacing[axis];
    return (density_at(voxels, after) - density_at(voxels, before)) / distance;
}

/* Trilinear, at an offset in cells from a point. Beyond the grid's sides, the sides' values hold. */
static float field_near(const wb_voxels *voxels, voxel_field field, const int point[AXES],
                        const float offset[AXES]) {
    float x = clamp_float((float)point[0] + offset[0], 0, (float)(voxels->columns - 1));
    float y = clamp_float((float)point[1] + offset[1], 0, (float)(voxels->rows - 1));
    float z = offset[2] + (float)voxels->margin; /* positive, so that a cast rounds it down */
    int column = WB_MIN((int)x, voxels->columns - 2);
    int row = WB_MIN((int)y, voxels->rows - 2);
    int near = point[2] - voxels->margin + (int)z;
    assert(z >= 0 && near >= 0 && near + 1 < voxels->slice_count);

    float sides[2];
    for (int side = 0; side < 2; side++) {
        const voxel_slice *slice = &voxels->window[near + side];
        const float *values = field == FIELD_DENSITY ? slice->density : slice->overhead;
        const float *lower = &values[row * voxels->columns + column];
        const float *upper = lower + voxels->columns;
        float across = x - (float)column;
        sides[side] = mix_float(mix_float(lower[0], lower[1], across), mix_float(upper[0], upper[1], across),
                                y - (float)row);
    }
    return mix_float(sides[0], sides[1], z - (float)(int)z);
}

static float length_of(const float vector[AXES]) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/* A place on the surface. */
typedef struct {
    int point[AXES];
    float offset[AXES]; /* from the point, in cells */
    float normal[AXES];
    float opaque_density; /* less than this stops only a part of a ray */
} surface_spot;

static float light_along(const wb_voxels *voxels, const surface_spot *spot, const float direction[AXES]) {
    float scale = voxels->ray_length / length_of(direction);
    float reach[AXES];
    for (int axis = 0; axis < AXES; axis++)
        reach[axis] = direction[axis] * scale / voxels->spacing[axis];

    float light = 1;
    for (int probe = 0; probe < RAY_PROBES && light > 0; probe++) {
        float offset[AXES];
        for (int axis = 0; axis < AXES; axis++)
            offset[axis] = spot->offset[axis] + reach[axis] / (float)(1 << probe);
        float density = field_near(voxels, probe == 0 ? FIELD_OVERHEAD : FIELD_DENSITY, spot->point, offset);
        light *= 1 - clamp_float(density / spot->opaque_density, 0, 1);
    }
    return light;
}

static float openness_of(const wb_voxels *voxels, const surface_spot *spot) {
    float light = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        float direction[AXES] = {spot->normal[0], spot->normal[1], spot->normal[2]};
        direction[ray / 2] += ray % 2 ? RAY_LEAN : -RAY_LEAN;
        light += light_along(voxels, spot, direction);
    }
    return light / RAYS;
}

static surface_spot find_surface(const wb_voxels *voxels, const int point[AXES], int edge_axis) {
    surface_spot spot = {.point = {point[0], point[1], point[2]}};
    int end[AXES] = {point[0], point[1], point[2]};
    end[edge_axis]++;
    float from = density_at(voxels, point);
    float to = density_at(voxels, end);
    assert((from > 0) != (to > 0));
    float share = clamp_float(from / (from - to), END_MARGIN, 1 - END_MARGIN);
    spot.offset[edge_axis] = share;

    for (int axis = 0; axis < AXES; axis++)
        spot.normal[axis] = -mix_float(slope_at(voxels, point, axis), slope_at(voxels, end, axis), share);
    /* In a wall one point thick the two sides' slopes cancel, but the edge still shows the way out. */
    float outward = (from - to) / voxels->spacing[edge_axis];
    if (spot.normal[edge_axis] * outward <= 0)
        spot.normal[edge_axis] = outward;

    float steepness = length_of(spot.normal);
    if (steepness < 1 / MOST_DENSITY) {
        memset(spot.normal, 0, sizeof spot.normal);
        steepness = 1 / MOST_DENSITY;
        spot.normal[edge_axis] = from > 0 ? steepness : -steepness;
    }
    for (int axis = 0; axis < AXES; axis++)
        spot.normal[axis] /= steepness;
    spot.opaque_density = steepness * WB_MAX(voxels->spacing[2], OPAQUE_DEPTH_SHARE * voxels->ray_length);
    return spot;
}

wb_terrain_vertex wb_voxels_vertex(const wb_voxels *voxels, wb_crossing crossing, long first_slice) {
    long side = first_slice + crossing.point[2] - voxels->near_slice;
    assert(side == 0 || side == 1);
    const int point[AXES] = {crossing.point[0], crossing.point[1], voxels->margin + (int)side};
    surface_spot spot = find_surface(voxels, point, crossing.axis);

    const float origin[AXES] = {(float)voxels->shape.across.low, (float)voxels->shape.up.low, 0};
    wb_terrain_vertex vertex = {.openness = openness_of(voxels, &spot)};
    for (int axis = 0; axis < AXES; axis++) {
        float cells = (float)crossing.point[axis] + spot.offset[axis];
        vertex.position[axis] = origin[axis] + cells * voxels->spacing[axis];
        vertex.normal[axis] = spot.normal[axis];
    }
    return vertex;
}
