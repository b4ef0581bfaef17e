#include "viewer/draw/shapes.h"

#include <string.h>

#include "base/embed.h"
#include "viewer/draw/data.h"
#include "viewer/draw/hull.h"

WB_EMBED(shapes_json, "viewer/data/shapes.json");
WB_EMBED(solid_glsl, "viewer/shaders/solid.glsl");

enum { FIRST_INSTANCE_ATTRIBUTE = 3 }; /* after those of wb_shape_vertex */

struct wb_shapes {
    json_t *json; /* owns the names */
    GLuint program;
    wb_gl_batch batch;
    WB_LIST(wb_solid_shape) list;
};

static wb_solid_shape read_shape(const char *name, const json_t *json, wb_shape_vertices *vertices) {
    size_t first_vertex = vertices->count;
    wb_triangulate_shape(json, vertices);
    const json_t *motion = json_object_get(json, "motion");
    return (wb_solid_shape){
        .name = name,
        .first_vertex = (GLint)first_vertex,
        .vertex_count = (GLsizei)(vertices->count - first_vertex),
        .tumble = wb_data_item(motion, 0),
        .spin = wb_data_item(motion, 1),
        .halo = wb_data_number(json, "halo"),
        .height = wb_data_number(json, "height"),
        .body = wb_data_colour(json, "body"),
        .edge = wb_data_colour(json, "edge"),
    };
}

static void upload_vertices(wb_shapes *shapes, const wb_shape_vertices *vertices) {
    shapes->batch = wb_gl_create_batch(FIRST_INSTANCE_ATTRIBUTE, sizeof(wb_solid));
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices->count * sizeof *vertices->items), vertices->items,
                 GL_STATIC_DRAW);
    wb_gl_set_vertex_attributes(sizeof *vertices->items);
}

wb_shapes *wb_shapes_create(wb_error *error) {
    GLuint program = wb_gl_create_program(solid_glsl, "SOLID", error);
    if (!program)
        return NULL;
    wb_shapes *shapes = WB_NEW(wb_shapes, 1);
    shapes->program = program;
    shapes->json = wb_must(json_loads(shapes_json, 0, NULL));

    wb_shape_vertices vertices = {0};
    const char *name;
    json_t *json;
    json_object_foreach (shapes->json, name, json) {
        if (!json_is_object(json)) /* the file's note */
            continue;
        wb_solid_shape shape = read_shape(name, json, &vertices);
        WB_PUSH(&shapes->list, shape);
    }
    upload_vertices(shapes, &vertices);
    WB_CLEAR(&vertices);
    return shapes;
}

void wb_shapes_destroy(wb_shapes *shapes) {
    if (!shapes)
        return;
    WB_EACH (shape, &shapes->list)
        WB_CLEAR(&shape->queue);
    WB_CLEAR(&shapes->list);
    json_decref(shapes->json);
    free(shapes);
}

wb_solid_shape *wb_shapes_find(wb_shapes *shapes, const char *name) {
    WB_EACH (shape, &shapes->list)
        if (strcmp(shape->name, name) == 0)
            return shape;
    return NULL;
}

void wb_shapes_draw(wb_shapes *shapes) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glUseProgram(shapes->program);
    WB_EACH (shape, &shapes->list) {
        wb_gl_draw_triangles(shapes->batch, shape->first_vertex, shape->vertex_count, shape->queue.items,
                             shape->queue.count);
        shape->queue.count = 0;
    }
    glDisable(GL_CULL_FACE);
}
