#include "viewer/draw/shapes.h"

#include <cglm/cglm.h>

#include "base/random.h"

#define JITTER 2e-4 /* so that no four points are quite in a plane */
#define FLAT 5e-3F

enum { MOST_POINTS = 40 };

typedef struct {
    vec3 points[MOST_POINTS];
    size_t count;
    float glow;
} part;

double wb_number_at(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index));
}

wb_colour wb_colour_of(const json_t *array) {
    return (wb_colour){(float)wb_number_at(array, 0), (float)wb_number_at(array, 1),
                       (float)wb_number_at(array, 2), 1};
}

static void add_point(part *self, const json_t *point, double side) {
    for (size_t axis = 0; axis < 3 && self->count < MOST_POINTS; axis++)
        self->points[self->count][axis] =
            (float)(wb_number_at(point, axis) * (axis ? 1 : side) + JITTER * wb_random(self->count, axis));
    self->count += self->count < MOST_POINTS;
}

static float height_over(part *self, size_t point, vec3 origin, vec3 normal) {
    vec3 away;
    glm_vec3_sub(self->points[point], origin, away);
    return glm_vec3_dot(away, normal);
}

/* An edge inside a flat face has a point of that face beyond it. */
static bool is_seam(part *self, size_t from, size_t to, size_t third, vec3 normal) {
    vec3 along, outward;
    glm_vec3_sub(self->points[to], self->points[from], along);
    glm_vec3_crossn(along, normal, outward);
    if (height_over(self, third, self->points[from], outward) > 0)
        glm_vec3_negate(outward);
    for (size_t i = 0; i < self->count; i++)
        if (fabsf(height_over(self, i, self->points[from], normal)) < FLAT &&
            height_over(self, i, self->points[from], outward) > FLAT)
            return true;
    return false;
}

static void add_if_face(part *self, const size_t corners[3], wb_shape_vertices *vertices) {
    vec3 first, second, normal;
    float *origin = self->points[corners[0]];
    glm_vec3_sub(self->points[corners[1]], origin, first);
    glm_vec3_sub(self->points[corners[2]], origin, second);
    glm_vec3_crossn(first, second, normal);
    for (size_t i = 0; i < self->count; i++)
        if (i != corners[0] && i != corners[1] && i != corners[2] && height_over(self, i, origin, normal) > 0)
            return;
    for (size_t corner = 0; corner < 3; corner++) {
        wb_shape_vertex vertex = {.glow = self->glow};
        glm_vec3_copy(self->points[corners[corner]], vertex.position);
        glm_vec3_copy(normal, vertex.normal);
        for (size_t edge = 0; edge < 3; edge++)
            vertex.edges[edge] = edge == corner || is_seam(self, corners[(edge + 1) % 3],
                                                           corners[(edge + 2) % 3], corners[edge], normal)
                                     ? 1
                                     : 0;
        WB_PUSH(vertices, vertex);
    }
}

/* "mirror": "across" adds each point's image to the same hull, and "pair" makes a second hull of them. */
static void add_part(const json_t *json, double side, bool across, wb_shape_vertices *vertices) {
    part self = {.glow = (float)json_number_value(json_object_get(json, "glow"))};
    const json_t *point;
    size_t index;
    json_array_foreach (json_object_get(json, "points"), index, point) {
        add_point(&self, point, side);
        if (across && wb_number_at(point, 0) != 0)
            add_point(&self, point, -side);
    }
    for (size_t a = 0; a < self.count; a++)
        for (size_t b = a + 1; b < self.count; b++)
            for (size_t c = a + 1; c < self.count; c++)
                if (c != b)
                    add_if_face(&self, (size_t[]){a, b, c}, vertices);
}

void wb_build_shape(const json_t *shape, wb_shape_vertices *vertices) {
    const json_t *json;
    size_t index;
    json_array_foreach (json_object_get(shape, "parts"), index, json) {
        const char *mirror = json_string_value(json_object_get(json, "mirror"));
        add_part(json, 1, mirror && *mirror == 'a', vertices);
        if (mirror && *mirror == 'p')
            add_part(json, -1, false, vertices);
    }
}
