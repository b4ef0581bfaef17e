/* Bursts of rigid bodies. */
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "tests/unit.h"
#include "viewer/simulation/debris.h"

enum { PIECES = 12, FRAME_RATE = 60, FRAMES = 90 };

static const wb_burst_shape typical = {
    .key = 7,
    .pieces = PIECES,
    .origin = {0.3F, 0.2F, 2},
    .size = 0.05F,
    .force = 0.8F,
    .gravity = 2.5F,
    .bounce = 0.5F,
    .life = 1.5F,
};

typedef struct {
    wb_debris_piece frames[FRAMES][PIECES];
} film;

static film *shoot(const wb_burst_shape *shape) {
    film *shot = WB_NEW(film, 1);
    wb_debris *debris = wb_debris_create();
    for (int frame = 0; frame < FRAMES; frame++)
        wb_debris_pose(debris, shape, (double)frame / FRAME_RATE, shot->frames[frame]);
    wb_debris_destroy(debris);
    return shot;
}

/* Turns a vector by a quaternion, or by its inverse for a `sign` of -1. */
static void rotate(const float turn[4], double sign, double vector[3]) {
    double cross[3];
    for (int i = 0; i < 3; i++)
        cross[i] = 2 * (turn[(i + 1) % 3] * vector[(i + 2) % 3] - turn[(i + 2) % 3] * vector[(i + 1) % 3]);
    for (int i = 0; i < 3; i++)
        vector[i] += sign * turn[3] * cross[i] + turn[(i + 1) % 3] * cross[(i + 2) % 3] -
                     turn[(i + 2) % 3] * cross[(i + 1) % 3];
}

static void find_corner(const wb_debris_piece *piece, int corner, double at[3]) {
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (corner >> axis) & 1 ? piece->half_size[axis] : -piece->half_size[axis];
    rotate(piece->turn, 1, at);
    for (int axis = 0; axis < 3; axis++)
        at[axis] += piece->position[axis];
}

static double lowest_corner(const wb_debris_piece *piece) {
    double lowest = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        find_corner(piece, corner, at);
        lowest = fmin(lowest, at[1]);
    }
    return lowest;
}

static bool holds(const wb_debris_piece *piece, const float point[3]) {
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = point[axis] - piece->position[axis];
    rotate(piece->turn, -1, at);
    return fabs(at[0]) < piece->half_size[0] && fabs(at[1]) < piece->half_size[1] &&
           fabs(at[2]) < piece->half_size[2];
}

static double angle_between(const wb_debris_piece *one, const wb_debris_piece *other) {
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += one->turn[i] * other->turn[i];
    return 2 * acos(fmin(fabs(dot), 1));
}

TEST(uneven_pieces_start_packed_in_the_whole_and_fly_apart) {
    film *shot = shoot(&typical);
    double least = INFINITY;
    double most = 0;
    double total = 0;
    double spread = 0;
    for (int i = 0; i < PIECES; i++) {
        const wb_debris_piece *piece = &shot->frames[0][i];
        double volume = 8.0 * piece->half_size[0] * piece->half_size[1] * piece->half_size[2];
        least = fmin(least, volume);
        most = fmax(most, volume);
        total += volume;
        for (int corner = 0; corner < 8; corner++) {
            double at[3];
            find_corner(piece, corner, at);
            assert_true(hypot(hypot(at[0] - 0.3, at[1] - 0.2), at[2] - 2) <= typical.size);
        }
        const float *later = shot->frames[FRAME_RATE / 2][i].position;
        spread += hypot(later[0] - 0.3, later[2] - 2) / PIECES;
    }
    assert_true(most > 1.5 * least);
    assert_true(total > pow(typical.size, 3));
    assert_near(spread, 0.3, 0.12);
    wb_free(shot);
}

TEST(pieces_tumble_and_bounce_and_stay_above_the_floor) {
    film *shot = shoot(&typical);
    int bounced = 0;
    for (int i = 0; i < PIECES; i++) {
        bool has_landed = false;
        double rebound = 0;
        double turned = 0;
        for (int frame = 1; frame < FRAMES; frame++) {
            const wb_debris_piece *piece = &shot->frames[frame][i];
            double height = lowest_corner(piece);
            assert_true(height > -1e-6);
            has_landed |= height < 0.01;
            rebound = has_landed ? fmax(rebound, height) : 0;
            turned += angle_between(piece, &shot->frames[frame - 1][i]);
        }
        assert_true(has_landed);
        assert_true(turned > M_PI);
        bounced += rebound > 0.02;
    }
    assert_in_range(bounced, PIECES * 3 / 4, PIECES);
    wb_free(shot);
}

TEST(pieces_that_are_thrown_together_do_not_pass_through_each_other) {
    wb_burst_shape shape = typical;
    shape.force = -0.2F;
    film *shot = shoot(&shape);
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < PIECES; i++)
            for (int other = 0; other < i; other++)
                assert_false(holds(&shot->frames[frame][i], shot->frames[frame][other].position));
    wb_free(shot);
}

TEST(the_floor_drags_what_has_landed_until_it_rests) {
    wb_burst_shape shape = typical;
    shape.floor_speed = -1;
    shape.life = 5;
    wb_debris_piece poses[4][PIECES];
    const double ages[] = {0, 0.1, 4, 5};
    wb_debris *debris = wb_debris_create();
    for (size_t i = 0; i < WB_COUNT(ages); i++)
        wb_debris_pose(debris, &shape, ages[i], poses[i]);
    double drift_in_the_air = 0;
    for (int i = 0; i < PIECES; i++) {
        drift_in_the_air += (poses[1][i].position[2] - poses[0][i].position[2]) / PIECES;
        assert_near(poses[3][i].position[2] - poses[2][i].position[2], -1, 0.005);
        assert_near(lowest_corner(&poses[3][i]), 0, 0.001);
        assert_near(angle_between(&poses[2][i], &poses[3][i]), 0, 0.05);
    }
    assert_near(drift_in_the_air, 0, 0.03);
    wb_debris_destroy(debris);
}

TEST(a_pose_is_the_same_in_any_order_and_among_other_bursts) {
    film *shot = shoot(&typical);
    wb_debris *debris = wb_debris_create();
    wb_debris_piece pieces[PIECES];
    for (int ask = 0; ask < 2 * FRAMES; ask++) {
        wb_burst_shape other = typical;
        other.bounce = 0.9F;
        wb_debris_pose(debris, &other, (double)ask / FRAME_RATE, pieces);
        /* In order at first, so that the two worlds' steps alternate. */
        int frame = ask < FRAMES / 2 ? ask : (int)(wb_random(1, (uint64_t)ask) * FRAMES);
        wb_debris_pose(debris, &typical, (double)frame / FRAME_RATE, pieces);
        assert_memory_equal(pieces, shot->frames[frame], sizeof pieces);
    }
    for (int i = 0; i < WB_MOST_CACHED_BURSTS + 1; i++) {
        wb_burst_shape other = typical;
        other.key += 1 + (uint64_t)i;
        wb_debris_pose(debris, &other, 0, pieces);
        assert_memory_not_equal(pieces, shot->frames[0], sizeof pieces);
    }
    wb_free(shoot(&typical)); /* another user of ODE comes and goes */
    wb_debris_pose(debris, &typical, 1, pieces);
    assert_memory_equal(pieces, shot->frames[FRAME_RATE], sizeof pieces);
    wb_debris_destroy(debris);
    wb_free(shot);
}

TEST(poses_move_between_steps_and_hold_outside_the_life) {
    const double ages[] = {0.1, 0.1005, -1, 0, 1.5, 99};
    wb_debris_piece poses[WB_COUNT(ages)][PIECES];
    wb_debris *debris = wb_debris_create();
    for (size_t i = 0; i < WB_COUNT(ages); i++)
        wb_debris_pose(debris, &typical, ages[i], poses[i]);
    assert_near(fabsf(poses[1][0].position[0] - poses[0][0].position[0]), 0.0004, 0.00039);
    assert_memory_equal(poses[2], poses[3], sizeof poses[0]);
    assert_memory_equal(poses[4], poses[5], sizeof poses[0]);
    wb_debris_destroy(debris);
}

static wb_burst_shape extreme_shape(uint64_t key) {
    const float numbers[] = {NAN, INFINITY, -INFINITY, 0, 1e-40F, -1, 1, 50, 3e38F, -3e38F};
    const int counts[] = {-1, 0, 1, 2, 5, 9, WB_MOST_PIECES, 1000};
    wb_burst_shape shape = typical;
    float *places[] = {&shape.origin[0],   &shape.origin[1],   &shape.origin[2],   &shape.velocity[0],
                       &shape.velocity[1], &shape.velocity[2], &shape.size,        &shape.force,
                       &shape.gravity,     &shape.bounce,      &shape.floor_speed, &shape.life};
    shape.key = key;
    shape.pieces = counts[key % WB_COUNT(counts)];
    for (size_t i = 0; i < WB_COUNT(places); i++)
        if (wb_random(key, i) < 0.5)
            *places[i] = numbers[wb_key(key, i) % WB_COUNT(numbers)];
    return shape;
}

static bool is_sound(const wb_debris_piece *piece) {
    double length = hypotf(hypotf(piece->turn[0], piece->turn[1]), hypotf(piece->turn[2], piece->turn[3]));
    bool is_finite = isfinite(piece->position[0] + piece->position[1] + piece->position[2]);
    return is_finite && fabs(length - 1) < 1e-4 && piece->position[1] > 0 && piece->half_size[0] > 0;
}

TEST(extreme_values_give_finite_poses_in_silence) {
    FILE *printed = tmpfile();
    int real_stderr = dup(STDERR_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
    int unsound = 0;
    wb_debris *debris = wb_debris_create();
    for (uint64_t key = 0; key < 120; key++) {
        wb_burst_shape shape = extreme_shape(key);
        wb_debris_piece pieces[WB_MOST_PIECES];
        wb_debris_pose(debris, &shape, key % 7 ? 0.7 : NAN, pieces);
        for (int i = 0; i < shape.pieces && i < WB_MOST_PIECES; i++)
            unsound += !is_sound(&pieces[i]);
    }
    wb_debris_destroy(debris);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    assert_int_equal(unsound, 0);
    assert_int_equal(lseek(fileno(printed), 0, SEEK_END), 0);
    fclose(printed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_pieces_start_packed_in_the_whole_and_fly_apart),
        cmocka_unit_test(pieces_tumble_and_bounce_and_stay_above_the_floor),
        cmocka_unit_test(pieces_that_are_thrown_together_do_not_pass_through_each_other),
        cmocka_unit_test(the_floor_drags_what_has_landed_until_it_rests),
        cmocka_unit_test(a_pose_is_the_same_in_any_order_and_among_other_bursts),
        cmocka_unit_test(poses_move_between_steps_and_hold_outside_the_life),
        cmocka_unit_test(extreme_values_give_finite_poses_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
