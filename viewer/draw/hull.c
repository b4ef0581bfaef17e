/* The hull is found by brute force, since a part has few points: three of them make a face if no other lies
 * in front of their plane. */
#include "viewer/draw/hull.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <string.h>

#include "base/random.h"
#include "viewer/draw/data.h"

/* Both are in radii. Points move by up to the first, so that no four are quite in a plane and a flat face is
 * cut into triangles in just one way. The second is well above that, and says what still counts as flat. */
#define JITTER 2e-4
#define FLAT_TOLERANCE 5e-3F

enum { MOST_POINTS = 40 };

typedef struct {
    vec3 points[MOST_POINTS];
    size_t count;
    float glow;
} hull_part;

/* `x_sign` is -1 for the point's mirror image. */
static void add_point(hull_part *part, const json_t *point, double x_sign) {
    assert(part->count < MOST_POINTS);
    const double exact[3] = {wb_data_item(point, 0) * x_sign, wb_data_item(point, 1), wb_data_item(point, 2)};
    for (size_t axis = 0; axis < 3; axis++)
        part->points[part->count][axis] = (float)(exact[axis] + JITTER * wb_random(part->count, axis));
    part->count++;
}

static float height_over_plane(vec3 point, vec3 origin, vec3 normal) {
    vec3 offset;
    glm_vec3_sub(point, origin, offset);
    return glm_vec3_dot(offset, normal);
}

/* Whether the edge opposite a triangle's corner lies inside a flat face, and so should not be drawn. If it
 * does, a point of that face lies beyond it. */
static bool is_inner_edge(hull_part *part, const size_t corners[3], size_t opposite, vec3 normal) {
    float *from = part->points[corners[(opposite + 1) % 3]];
    float *to = part->points[corners[(opposite + 2) % 3]];
    vec3 along;
    vec3 outward;
    glm_vec3_sub(to, from, along);
    glm_vec3_crossn(along, normal, outward);
    if (height_over_plane(part->points[corners[opposite]], from, outward) > 0)
        glm_vec3_negate(outward);

    for (size_t i = 0; i < part->count; i++) {
        bool is_in_plane = fabsf(height_over_plane(part->points[i], from, normal)) < FLAT_TOLERANCE;
        bool is_beyond = height_over_plane(part->points[i], from, outward) > FLAT_TOLERANCE;
        if (is_in_plane && is_beyond)
            return true;
    }
    return false;
}

static bool is_face(hull_part *part, const size_t corners[3], vec3 normal) {
    for (size_t i = 0; i < part->count; i++) {
        bool is_corner = i == corners[0] || i == corners[1] || i == corners[2];
        if (!is_corner && height_over_plane(part->points[i], part->points[corners[0]], normal) > 0)
            return false;
    }
    return true;
}

static void add_if_face(hull_part *part, const size_t corners[3], wb_shape_vertices *vertices) {
    vec3 first_side;
    vec3 second_side;
    vec3 normal;
    glm_vec3_sub(part->points[corners[1]], part->points[corners[0]], first_side);
    glm_vec3_sub(part->points[corners[2]], part->points[corners[0]], second_side);
    glm_vec3_crossn(first_side, second_side, normal);
    if (!is_face(part, corners, normal))
        return;

    wb_shape_vertex shared = {.glow = part->glow};
    glm_vec3_copy(normal, shared.normal);
    for (size_t edge = 0; edge < 3; edge++)
        shared.edges[edge] = is_inner_edge(part, corners, edge, normal) ? 1 : 0;
    for (size_t corner = 0; corner < 3; corner++) {
        wb_shape_vertex vertex = shared;
        glm_vec3_copy(part->points[corners[corner]], vertex.position);
        vertex.edges[corner] = 1;
        WB_PUSH(vertices, vertex);
    }
}

static void add_hull(const json_t *json, double x_sign, bool is_symmetric, wb_shape_vertices *vertices) {
    hull_part part = {.glow = (float)wb_data_number(json, "glow")};
    const json_t *point;
    size_t index;
    json_array_foreach (json_object_get(json, "points"), index, point) {
        add_point(&part, point, x_sign);
        if (is_symmetric && wb_data_item(point, 0) != 0)
            add_point(&part, point, -x_sign);
    }
    /* Every triangle, once in each winding. */
    for (size_t a = 0; a < part.count; a++)
        for (size_t b = a + 1; b < part.count; b++)
            for (size_t c = a + 1; c < part.count; c++)
                if (c != b)
                    add_if_face(&part, (size_t[]){a, b, c}, vertices);
}

void wb_triangulate_shape(const json_t *shape, wb_shape_vertices *vertices) {
    const json_t *part;
    size_t index;
    json_array_foreach (json_object_get(shape, "parts"), index, part) {
        /* "across" adds each point's mirror image to the same hull, and "pair" makes a second hull of them.
         */
        const char *mirror = json_string_value(json_object_get(part, "mirror"));
        bool is_symmetric = mirror && strcmp(mirror, "across") == 0;
        bool is_pair = mirror && strcmp(mirror, "pair") == 0;
        add_hull(part, 1, is_symmetric, vertices);
        if (is_pair)
            add_hull(part, -1, false, vertices);
    }
}
