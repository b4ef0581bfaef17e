/* The table of the 256 cases is derived here. On each face of the cube, a line cuts off each run of solid
 * corners. The lines join into loops, and each loop is filled with a fan of triangles. A face's lines depend
 * on its own four corners alone, so the two cells that share it agree, and the mesh has no holes.
 *
 * A corner's number has a bit for each axis. An edge's is its axis times 8, plus its lower corner's. */
#include "viewer/simulation/marching_cubes.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

enum {
    AXES = 3,
    CORNERS = 8,
    FACE_CORNERS = 4,
    CASES = 1 << CORNERS,
    EDGE_NUMBERS = AXES * CORNERS, /* of which half are in use */
    CUBE_EDGES = 12,
    MOST_CASE_INDICES = 15, /* no case needs more than five triangles */
    NO_EDGE = -1,
};

#define NO_VERTEX UINT32_MAX

typedef struct {
    uint8_t count;
    uint8_t edges[MOST_CASE_INDICES];
} cube_case;

typedef struct {
    int count;
    int edges[CUBE_EDGES];
} contour_loop;

struct wb_marcher {
    cube_case cases[CASES]; /* by the set of solid corners */
    int columns, rows;
    /* For the near and the far slice: the vertex, if any, on each edge that leaves each point. */
    uint32_t *vertices[2];
    wb_cube_mesh mesh;
};

static int bit_of(int bits, int index) {
    return (bits >> index) & 1;
}

static int edge_between(int corner, int neighbour) {
    int axis = (corner ^ neighbour) >> 1;
    return axis * CORNERS + (corner & neighbour);
}

/* The corners go the same way round every face, as seen from outside the cube. */
static int face_corner(int axis, int side, int turn) {
    int first = 1 << ((axis + 1) % AXES);
    int second = 1 << ((axis + 2) % AXES);
    const int around[FACE_CORNERS] = {0, first, first | second, second};
    int place = turn % FACE_CORNERS;
    return (side << axis) | around[side ? FACE_CORNERS - 1 - place : place];
}

/* Leads the contour from the edge where each run of solid corners begins to the edge where it ends. */
static void trace_face(int solid, int axis, int side, int next_edge[EDGE_NUMBERS]) {
    for (int turn = 0; turn < FACE_CORNERS; turn++) {
        int before = face_corner(axis, side, turn);
        int first = face_corner(axis, side, turn + 1);
        if (bit_of(solid, before) || !bit_of(solid, first))
            continue;
        int last = turn + 1;
        while (bit_of(solid, face_corner(axis, side, last + 1)))
            last++;
        next_edge[edge_between(before, first)] =
            edge_between(face_corner(axis, side, last), face_corner(axis, side, last + 1));
    }
}

static bool share_a_face(int edge, int other) {
    for (int axis = 0; axis < AXES; axis++) {
        bool both_lie_across = edge / CORNERS != axis && other / CORNERS != axis;
        if (both_lie_across && bit_of(edge, axis) == bit_of(other, axis))
            return true;
    }
    return false;
}

/* A spoke that lay in a face could coincide with one of the next cell's, and pinch the surface. */
static bool has_spoke_in_a_face(const contour_loop *loop, int hub) {
    for (int i = 2; i < loop->count - 1; i++)
        if (share_a_face(loop->edges[hub], loop->edges[(hub + i) % loop->count]))
            return true;
    return false;
}

static void fill_loop(const contour_loop *loop, cube_case *filled) {
    int hub = 0;
    while (hub < loop->count && has_spoke_in_a_face(loop, hub))
        hub++;
    assert(hub < loop->count);
    for (int i = 1; i < loop->count - 1; i++) {
        assert(filled->count + 3 <= MOST_CASE_INDICES);
        filled->edges[filled->count++] = (uint8_t)loop->edges[hub];
        filled->edges[filled->count++] = (uint8_t)loop->edges[(hub + i) % loop->count];
        filled->edges[filled->count++] = (uint8_t)loop->edges[(hub + i + 1) % loop->count];
    }
}

/* Removes the loop through this edge from `next_edge`. */
static contour_loop take_loop(int next_edge[EDGE_NUMBERS], int edge) {
    contour_loop loop = {0};
    while (next_edge[edge] != NO_EDGE) {
        int next = next_edge[edge];
        next_edge[edge] = NO_EDGE;
        loop.edges[loop.count++] = edge;
        edge = next;
    }
    assert(edge == loop.edges[0]);
    return loop;
}

static cube_case derive_case(int solid) {
    int next_edge[EDGE_NUMBERS];
    for (int edge = 0; edge < EDGE_NUMBERS; edge++)
        next_edge[edge] = NO_EDGE;
    for (int axis = 0; axis < AXES; axis++) {
        trace_face(solid, axis, 0, next_edge);
        trace_face(solid, axis, 1, next_edge);
    }
    cube_case derived = {0};
    for (int edge = 0; edge < EDGE_NUMBERS; edge++) {
        if (next_edge[edge] != NO_EDGE) {
            contour_loop loop = take_loop(next_edge, edge);
            fill_loop(&loop, &derived);
        }
    }
    return derived;
}

static size_t edges_in_slice(const wb_marcher *marcher) {
    return (size_t)marcher->columns * (size_t)marcher->rows * AXES;
}

static void forget_vertices(wb_marcher *marcher, int side) {
    memset(marcher->vertices[side], 0xff, edges_in_slice(marcher) * sizeof(uint32_t)); /* all NO_VERTEX */
}

wb_marcher *wb_marcher_create(int columns, int rows) {
    assert(columns >= 2 && rows >= 2);
    wb_marcher *marcher = WB_NEW(wb_marcher, 1);
    marcher->columns = columns;
    marcher->rows = rows;
    for (int solid = 0; solid < CASES; solid++)
        marcher->cases[solid] = derive_case(solid);
    marcher->vertices[0] = WB_NEW(uint32_t, edges_in_slice(marcher));
    marcher->vertices[1] = WB_NEW(uint32_t, edges_in_slice(marcher));
    wb_marcher_restart(marcher);
    return marcher;
}

void wb_marcher_destroy(wb_marcher *marcher) {
    if (!marcher)
        return;
    wb_free(marcher->vertices[0]);
    wb_free(marcher->vertices[1]);
    WB_CLEAR(&marcher->mesh.crossings);
    WB_CLEAR(&marcher->mesh.indices);
    wb_free(marcher);
}

void wb_marcher_restart(wb_marcher *marcher) {
    marcher->mesh.crossings.count = 0;
    marcher->mesh.indices.count = 0;
    marcher->mesh.layer_count = 0;
    forget_vertices(marcher, 0);
}

/* Makes the vertex if no neighbouring cell has. */
static uint32_t vertex_on_edge(wb_marcher *marcher, int cell_column, int cell_row, int edge) {
    wb_cube_mesh *mesh = &marcher->mesh;
    int column = cell_column + bit_of(edge, 0);
    int row = cell_row + bit_of(edge, 1);
    int side = bit_of(edge, 2);
    int axis = edge / CORNERS;
    uint32_t *vertex = &marcher->vertices[side][(row * marcher->columns + column) * AXES + axis];
    if (*vertex == NO_VERTEX) {
        *vertex = (uint32_t)mesh->crossings.count;
        WB_PUSH(&mesh->crossings, (wb_crossing){{column, row, mesh->layer_count + side}, axis});
    }
    return *vertex;
}

/* Which are solid, of the four corners on the left of the cell at this point. */
static int solid_on_left(const float *near, const float *far, int point, int columns) {
    int solid = near[point] > 0;
    solid |= (near[point + columns] > 0) << 2;
    solid |= (far[point] > 0) << 4;
    solid |= (far[point + columns] > 0) << 6;
    return solid;
}

void wb_marcher_add_layer(wb_marcher *marcher, const float *near, const float *far) {
    int columns = marcher->columns;
    forget_vertices(marcher, 1);
    for (int row = 0; row < marcher->rows - 1; row++) {
        int left = solid_on_left(near, far, row * columns, columns);
        for (int column = 0; column < columns - 1; column++) {
            int right = solid_on_left(near, far, row * columns + column + 1, columns);
            const cube_case *cell = &marcher->cases[left | (right << 1)];
            for (int i = 0; i < cell->count; i++) {
                uint32_t vertex = vertex_on_edge(marcher, column, row, cell->edges[i]);
                WB_PUSH(&marcher->mesh.indices, vertex);
            }
            left = right;
        }
    }
    uint32_t *spare = marcher->vertices[0];
    marcher->vertices[0] = marcher->vertices[1];
    marcher->vertices[1] = spare;
    marcher->mesh.layer_count++;
}

const wb_cube_mesh *wb_marcher_mesh(const wb_marcher *marcher) {
    return &marcher->mesh;
}
