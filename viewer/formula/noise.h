/* The machine's arithmetic, written without calls or branches so that the compiler can run lanes side by
 * side. shaders/formula.glsl has the same hash and noise. */
#ifndef WB_VIEWER_FORMULA_NOISE_H
#define WB_VIEWER_FORMULA_NOISE_H

#include <math.h>
#include <stdint.h>

/* Beyond this a float has no fraction to speak of. */
#define WB_LARGEST_FRACTIONAL 0x1p22F
/* Large odd numbers with well-mixed bits, one for each axis. */
#define WB_HASH_X 0x8da6b343U
#define WB_HASH_Y 0xd8163841U
#define WB_HASH_Z 0xcb1ab31fU

/* Adding a large number and taking it away again rounds. */
static inline float wb_lane_floor(float x) {
    float nearest = (x + 3 * WB_LARGEST_FRACTIONAL) - 3 * WB_LARGEST_FRACTIONAL;
    float below = nearest > x ? nearest - 1 : nearest;
    return fabsf(x) < WB_LARGEST_FRACTIONAL ? below : x;
}

/* Taylor's series on the quarter turn about 0, which is right to 4e-6. */
static inline float wb_lane_sin(float angle) {
    float turns = angle * (float)(0.5 / M_PI);
    turns -= wb_lane_floor(turns + 0.5F);
    float mirrored = copysignf(0.5F, turns) - turns;
    float x = (fabsf(turns) > 0.25F ? mirrored : turns) * (float)(2 * M_PI);
    float square = x * x;
    float tail = 1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880));
    return x * (1 + square * (-1.0F / 6 + square * tail));
}

/* Of a whole number. One that is out of range, or no number, counts as 0. */
static inline uint32_t wb_lane_bits(float whole) {
    return (uint32_t)(int32_t)(fabsf(whole) < 0x1p30F ? whole : 0);
}

/* From 0 up to 1. */
static inline float wb_lane_scramble(uint32_t bits) {
    bits = (bits ^ (bits >> 15U)) * 0x2c1b3c6dU;
    bits = (bits ^ (bits >> 13U)) * 0x297a2d39U;
    return (float)(int32_t)(bits >> 8U) * 0x1p-24F;
}

static inline uint32_t wb_lane_cell(float x, float y, float z) {
    return wb_lane_bits(wb_lane_floor(x)) * WB_HASH_X + wb_lane_bits(wb_lane_floor(y)) * WB_HASH_Y +
           wb_lane_bits(wb_lane_floor(z)) * WB_HASH_Z;
}

static inline float wb_lane_hash(float x, float y, float z) {
    return wb_lane_scramble(wb_lane_cell(x, y, z) + 1);
}

static inline float wb_lane_ease(float x) {
    float share = x - wb_lane_floor(x);
    return share * share * (3 - 2 * share);
}

static inline float wb_lane_mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float wb_lane_edge(uint32_t cell, float x_share) {
    return wb_lane_mix(wb_lane_scramble(cell), wb_lane_scramble(cell + WB_HASH_X), x_share);
}

static inline float wb_lane_face(uint32_t cell, float x_share, float y_share) {
    return wb_lane_mix(wb_lane_edge(cell, x_share), wb_lane_edge(cell + WB_HASH_Y, x_share), y_share);
}

/* Value noise: the hashes of a cube's corners, blended. */
static inline float wb_lane_noise(float x, float y, float z) {
    uint32_t cell = wb_lane_cell(x, y, z) + 1;
    float x_share = wb_lane_ease(x);
    float y_share = wb_lane_ease(y);
    float near = wb_lane_face(cell, x_share, y_share);
    float far = wb_lane_face(cell + WB_HASH_Z, x_share, y_share);
    return wb_lane_mix(near, far, wb_lane_ease(z));
}

#endif
