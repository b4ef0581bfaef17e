#include "viewer/stage/meshes.h"

#include <assert.h>

#define RING_THICKNESS 0.06 /* the radius of its tube; it is thin, so that it can frame something */

enum {
    FIRST_INSTANCE_ATTRIBUTE = 2, /* after those of a vertex */
    FINE_SEGMENTS = 64,           /* round a sphere or a ring */
    COARSE_SEGMENTS = 20,
    BOX_FACES = 6,
};

typedef struct {
    float position[4];
    float normal[4];
} solid_vertex;

static_assert(sizeof(solid_vertex) == sizeof(wb_terrain_vertex), "both are two vec4s");

typedef WB_LIST(uint32_t) index_list;
typedef WB_LIST(solid_vertex) vertex_list;

/* With its columns along x and its rows along z, it faces up. */
static void add_grid(index_list *indices, size_t first_vertex, int columns, int rows) {
    uint32_t stride = (uint32_t)columns + 1;
    const uint32_t cell_corners[] = {0, 1, stride, 1, stride + 1, stride};
    for (uint32_t row = 0; row < (uint32_t)rows; row++)
        for (uint32_t column = 0; column < (uint32_t)columns; column++)
            for (size_t i = 0; i < WB_COUNT(cell_corners); i++)
                WB_PUSH(indices, (uint32_t)first_vertex + row * stride + column + cell_corners[i]);
}

static wb_mesh upload(const void *vertices, size_t vertex_count, const uint32_t *indices, size_t index_count,
                      size_t instance_size) {
    wb_mesh mesh = {.batch = wb_gl_create_batch(FIRST_INSTANCE_ATTRIBUTE, instance_size),
                    .index_count = (GLsizei)index_count};
    glGenBuffers(1, &mesh.index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    if (vertex_count == 0)
        return mesh;
    glGenBuffers(1, &mesh.vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mesh.vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof(solid_vertex)), vertices,
                 GL_STATIC_DRAW);
    wb_gl_set_vertex_attributes(sizeof(solid_vertex));
    return mesh;
}

wb_mesh wb_grid_mesh(int columns, int rows) {
    index_list indices = {0};
    add_grid(&indices, 0, columns, rows);
    wb_mesh mesh = upload(NULL, 0, indices.items, indices.count, 0);
    WB_CLEAR(&indices);
    return mesh;
}

wb_mesh wb_terrain_mesh(const wb_terrain_chunk *chunk) {
    return upload(chunk->vertices.items, chunk->vertices.count, chunk->indices.items, chunk->indices.count,
                  0);
}

static void add_box_face(vertex_list *vertices, index_list *indices, int axis, float side) {
    add_grid(indices, vertices->count, 1, 1);
    for (int corner = 0; corner < 4; corner++) {
        solid_vertex vertex = {0};
        vertex.normal[axis] = side;
        vertex.position[axis] = side;
        vertex.position[(axis + 2) % 3] = corner % 2 == 0 ? -side : side;
        vertex.position[(axis + 1) % 3] = corner < 2 ? -1 : 1;
        WB_PUSH(vertices, vertex);
    }
}

/* `round` goes round the z axis, and `over` from the front to the back, both in radians. */
static solid_vertex round_vertex(wb_solid_kind shape, double round, double over) {
    double ring = shape == WB_SOLID_RING ? 1 - RING_THICKNESS : 0;
    double radius = ring + (1 - ring) * sin(over);
    return (solid_vertex){
        .position = {(float)(radius * sin(round)), (float)(radius * cos(round)),
                     (float)((ring - 1) * cos(over))},
        .normal = {(float)(sin(over) * sin(round)), (float)(sin(over) * cos(round)), (float)-cos(over)},
    };
}

static void add_round_shape(vertex_list *vertices, index_list *indices, wb_solid_kind shape, int segments) {
    bool is_ring = shape == WB_SOLID_RING;
    int columns = is_ring ? 2 * segments : segments;
    int rows = is_ring ? segments / 4 : segments / 2;
    add_grid(indices, 0, columns, rows);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            WB_PUSH(vertices,
                    round_vertex(shape, 2 * M_PI * column / columns, (is_ring ? 2 : 1) * M_PI * row / rows));
}

wb_mesh wb_solid_mesh(wb_solid_kind shape, bool is_coarse) {
    vertex_list vertices = {0};
    index_list indices = {0};
    if (shape == WB_SOLID_BOX) {
        for (int face = 0; face < BOX_FACES; face++)
            add_box_face(&vertices, &indices, face / 2, face % 2 == 0 ? -1 : 1);
    } else {
        add_round_shape(&vertices, &indices, shape, is_coarse ? COARSE_SEGMENTS : FINE_SEGMENTS);
    }
    wb_mesh mesh =
        upload(vertices.items, vertices.count, indices.items, indices.count, sizeof(wb_solid_instance));
    WB_CLEAR(&vertices);
    WB_CLEAR(&indices);
    return mesh;
}

void wb_mesh_free(wb_mesh *mesh) {
    glDeleteBuffers(1, &mesh->vertex_buffer);
    glDeleteBuffers(1, &mesh->index_buffer);
    wb_gl_free_batch(&mesh->batch);
    *mesh = (wb_mesh){0};
}
