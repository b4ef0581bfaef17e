/* Marching cubes, and the chunks of terrain. */
#include "base/random.h"
#include "tests/unit.h"
#include "viewer/simulation/terrain.h"

/* A power of two, so that a vertex on a seam is at exactly the same z in both chunks. */
#define CELL 0.0625
#define SPHERE_RADIUS 0.7
#define RING_RADIUS 0.6
#define TUBE_RADIUS 0.25

typedef struct {
    double (*density)(double x, double y, double z);
    size_t samples;
    size_t slices;
    float last_z;
    bool went_back;
} probe;

static void fill_densities(void *context, const float *x, const float *y, const float *z, size_t count,
                           float *density) {
    probe *field = context;
    assert_in_range(count, 1, WB_TERRAIN_BATCH);
    for (size_t i = 0; i < count; i++) {
        density[i] = (float)field->density(x[i], y[i], z[i]);
        field->went_back |= field->samples > 0 && z[i] < field->last_z;
        field->slices += field->samples == 0 || z[i] != field->last_z;
        field->last_z = z[i];
        field->samples++;
    }
}

static wb_terrain_shape shape_of(probe *field) {
    return (wb_terrain_shape){{-1, 1}, {-1, 1}, 1.5, 1.5, CELL, fill_densities, field};
}

static wb_terrain *build(probe *field, double travel) {
    wb_terrain_shape shape = shape_of(field);
    wb_terrain *terrain = wb_terrain_create(&shape);
    wb_terrain_advance(terrain, travel);
    return terrain;
}

static double sphere(double x, double y, double z) {
    return SPHERE_RADIUS - sqrt(x * x + y * y + z * z);
}

static double torus(double x, double y, double z) {
    return TUBE_RADIUS - hypot(hypot(x, z) - RING_RADIUS, y);
}

static double white_noise(double x, double y, double z) {
    uint64_t key = wb_key(wb_key(1, (uint64_t)lround(x / CELL)), (uint64_t)lround(y / CELL));
    return 2 * wb_random(key, (uint64_t)lround(z / CELL)) - 1;
}

/* Large enough to hold each of the 256 cases many times over. */
static double noise_in_a_box(double x, double y, double z) {
    return fabs(x) < 0.5 && fabs(y) < 0.5 && fabs(z) < 1.2 ? white_noise(x, y, z) : -1;
}

static double awkward_numbers_in_a_box(double x, double y, double z) {
    const double numbers[] = {NAN, INFINITY, -INFINITY, 0, 1e-44, -1e-44, 3e38, -3e38, 1, 1};
    double pick = (noise_in_a_box(x, y, z) + 1) / 2;
    return numbers[(size_t)(pick * 10)];
}

static double hills(double x, double y, double z) {
    return 0.3 * sin(3 * x + z) * cos(2.3 * z) - y;
}

/* Flat ground at y = 0.5, and a tunnel under it. */
static double ground_over_a_cave(double x, double y, double z) {
    (void)z;
    return fmin(0.51 - y, hypot(x, y + 0.4) - 0.3);
}

typedef struct {
    double ends[2][3];
    wb_terrain_vertex first; /* with a z of 0 */
} half_edge;

typedef struct {
    WB_LIST(half_edge) edges;
    double area;
    double volume; /* positive if the triangles face outward, once z is negated */
} survey;

static int compare_edges(const void *one, const void *other) {
    const half_edge *a = one;
    const half_edge *b = other;
    for (int i = 0; i < 6; i++)
        if (a->ends[i / 3][i % 3] != b->ends[i / 3][i % 3])
            return WB_COMPARE(a->ends[i / 3][i % 3], b->ends[i / 3][i % 3]);
    return 0;
}

static void survey_triangle(survey *found, const wb_terrain_chunk *chunk, const uint32_t *indices) {
    double at[3][3];
    for (int i = 0; i < 3; i++) {
        assert_true(indices[i] < chunk->vertices.count);
        const float *position = chunk->vertices.items[indices[i]].position;
        at[i][0] = position[0];
        at[i][1] = position[1];
        at[i][2] = -(chunk->start + position[2]);
    }
    double squares = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int last = (i + 2) % 3;
        double cross = (at[1][next] - at[0][next]) * (at[2][last] - at[0][last]) -
                       (at[1][last] - at[0][last]) * (at[2][next] - at[0][next]);
        squares += cross * cross;
        found->volume += at[0][i] * cross / 6;

        half_edge edge = {.first = chunk->vertices.items[indices[i]]};
        edge.first.position[2] = 0;
        memcpy(edge.ends[0], at[i], sizeof at[i]);
        memcpy(edge.ends[1], at[next], sizeof at[i]);
        WB_PUSH(&found->edges, edge);
    }
    found->area += sqrt(squares) / 2;
}

/* Each edge must be used once in each direction, and each vertex be shaded alike wherever it is used. */
static void check_closed(survey *found) {
    WB_SORT(&found->edges, compare_edges);
    assert_true(found->edges.count > 0);
    WB_EACH (edge, &found->edges) {
        half_edge twin;
        memcpy(twin.ends[0], edge->ends[1], sizeof twin.ends[0]);
        memcpy(twin.ends[1], edge->ends[0], sizeof twin.ends[0]);
        assert_non_null(bsearch(&twin, found->edges.items, found->edges.count, sizeof twin, compare_edges));
        if (edge == found->edges.items)
            continue;
        assert_int_not_equal(compare_edges(edge - 1, edge), 0);
        const double *before = edge[-1].ends[0];
        if (before[0] == edge->ends[0][0] && before[1] == edge->ends[0][1] && before[2] == edge->ends[0][2])
            assert_memory_equal(&edge[-1].first, &edge->first, sizeof edge->first);
    }
}

static void check_shading(const wb_terrain_chunk *chunk) {
    WB_EACH (vertex, &chunk->vertices) {
        assert_near(hypotf(hypotf(vertex->normal[0], vertex->normal[1]), vertex->normal[2]), 1, 1e-4);
        assert_near(vertex->openness, 0.5, 0.5);
    }
}

static survey survey_closed_surface(double (*density)(double, double, double)) {
    probe field = {.density = density};
    wb_terrain *terrain = build(&field, 0);
    survey found = {0};
    const wb_terrain_chunk *chunk;
    for (size_t i = 0; (chunk = wb_terrain_chunk_in_view(terrain, i)); i++) {
        check_shading(chunk);
        for (size_t first = 0; first < chunk->indices.count; first += 3)
            survey_triangle(&found, chunk, &chunk->indices.items[first]);
    }
    check_closed(&found);
    WB_CLEAR(&found.edges);
    wb_terrain_destroy(terrain);
    return found;
}

TEST(a_sphere_is_closed_and_faces_outward) {
    survey found = survey_closed_surface(sphere);
    assert_near(found.area / (4 * M_PI * pow(SPHERE_RADIUS, 2)), 1, 0.01);
    assert_near(found.volume / (4 * M_PI * pow(SPHERE_RADIUS, 3) / 3), 1, 0.01);
}

TEST(a_torus_is_closed_and_faces_outward) {
    survey found = survey_closed_surface(torus);
    assert_near(found.area / (4 * M_PI * M_PI * RING_RADIUS * TUBE_RADIUS), 1, 0.01);
    assert_near(found.volume / (2 * M_PI * M_PI * RING_RADIUS * pow(TUBE_RADIUS, 2)), 1, 0.02);
}

TEST(noise_is_watertight_across_chunks) {
    assert_true(survey_closed_surface(noise_in_a_box).volume > 0);
    assert_true(survey_closed_surface(awkward_numbers_in_a_box).volume > 0);
}

TEST(normals_are_smooth_and_point_outward) {
    probe field = {.density = sphere};
    wb_terrain *terrain = build(&field, 0);
    const wb_terrain_chunk *chunk = wb_terrain_chunk_in_view(terrain, 1);
    assert_true(chunk->vertices.count > 1000);
    assert_true(chunk->indices.count > 5 * chunk->vertices.count);
    WB_EACH (vertex, &chunk->vertices) {
        assert_near(vertex->normal[0], vertex->position[0] / SPHERE_RADIUS, 0.01);
        assert_near(vertex->normal[1], vertex->position[1] / SPHERE_RADIUS, 0.01);
        assert_near(vertex->normal[2], (chunk->start + vertex->position[2]) / SPHERE_RADIUS, 0.01);
    }
    wb_terrain_destroy(terrain);
}

TEST(the_ground_is_open_and_a_cave_is_not) {
    probe field = {.density = ground_over_a_cave};
    wb_terrain *terrain = build(&field, 0);
    const wb_terrain_chunk *chunk = wb_terrain_chunk_in_view(terrain, 0);
    size_t in_cave = 0;
    WB_EACH (vertex, &chunk->vertices) {
        in_cave += vertex->position[1] < 0;
        assert_near(vertex->openness, vertex->position[1] > 0, 0.01);
    }
    assert_in_range(in_cave, 1, chunk->vertices.count - 1);
    wb_terrain_destroy(terrain);
}

static void check_equals_a_seek(const wb_terrain *terrain, double travel) {
    probe field = {.density = hills};
    wb_terrain *sought = build(&field, travel);
    size_t count = 0;
    const wb_terrain_chunk *wanted;
    for (; (wanted = wb_terrain_chunk_in_view(sought, count)); count++) {
        const wb_terrain_chunk *chunk = wb_terrain_chunk_in_view(terrain, count);
        assert_int_equal(chunk->number, wanted->number);
        assert_int_equal(chunk->vertices.count, wanted->vertices.count);
        assert_int_equal(chunk->indices.count, wanted->indices.count);
        assert_memory_equal(chunk->vertices.items, wanted->vertices.items,
                            chunk->vertices.count * sizeof(wb_terrain_vertex));
        assert_memory_equal(chunk->indices.items, wanted->indices.items,
                            chunk->indices.count * sizeof(uint32_t));
    }
    assert_null(wb_terrain_chunk_in_view(terrain, count));
    double first = wb_terrain_chunk_in_view(terrain, 0)->start;
    double length = wb_terrain_chunk_in_view(terrain, 1)->start - first;
    assert_true(first <= travel - 1.5);
    assert_true(first + (double)count * length >= travel + 1.5);
    wb_terrain_destroy(sought);
}

TEST(steady_flight_samples_each_point_once_and_a_little_at_a_time) {
    probe field = {.density = hills};
    wb_terrain *terrain = build(&field, -3);
    double travel = -3;
    for (int frame = 0; frame < 70; frame++) {
        size_t slices_before = field.slices;
        travel += 1.4 * CELL;
        wb_terrain_advance(terrain, travel);
        bool is_catching_up = frame < 10; /* the seek ended halfway to the next chunk */
        assert_in_range(field.slices - slices_before, 0, is_catching_up ? 4 : 2);
    }
    assert_false(field.went_back);
    assert_int_equal(field.samples, field.slices * 33 * 33);
    check_equals_a_seek(terrain, travel);
    wb_terrain_destroy(terrain);
}

TEST(jumps_and_flying_backward_equal_a_seek) {
    const double travels[] = {0.1, -0.6, 0.6, 1.6, 1.6, -4.4, 7.6, 7.4, 6.4, 900, 0};
    probe field = {.density = hills};
    wb_terrain *terrain = build(&field, 0);
    for (size_t i = 0; i < WB_COUNT(travels); i++) {
        wb_terrain_advance(terrain, travels[i]);
        check_equals_a_seek(terrain, travels[i]);
    }
    wb_terrain_destroy(terrain);
}

TEST(any_numbers_give_a_terrain) {
    const double numbers[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e-300, 1e300};
    for (size_t i = 0; i < WB_COUNT(numbers); i++) {
        for (size_t place = 0; place < 8; place++) {
            probe field = {.density = hills};
            wb_terrain_shape shape = {{-0.02, 0.02}, {-0.3, 0.3}, 0, 0.01, 0.2, fill_densities, &field};
            double travel = 0;
            double *places[] = {&shape.across.low, &shape.across.high, &shape.up.low, &shape.up.high,
                                &shape.behind,     &shape.ahead,       &shape.cell,   &travel};
            *places[place] = numbers[i];
            wb_terrain *terrain = wb_terrain_create(&shape);
            assert_null(wb_terrain_chunk_in_view(terrain, 0));
            wb_terrain_advance(terrain, travel);
            check_shading(wb_terrain_chunk_in_view(terrain, 0));
            wb_terrain_destroy(terrain);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_is_closed_and_faces_outward),
        cmocka_unit_test(a_torus_is_closed_and_faces_outward),
        cmocka_unit_test(noise_is_watertight_across_chunks),
        cmocka_unit_test(normals_are_smooth_and_point_outward),
        cmocka_unit_test(the_ground_is_open_and_a_cave_is_not),
        cmocka_unit_test(steady_flight_samples_each_point_once_and_a_little_at_a_time),
        cmocka_unit_test(jumps_and_flying_backward_equal_a_seek),
        cmocka_unit_test(any_numbers_give_a_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
