/* Helpers for loops that the compiler should vectorise. */
#ifndef WB_ANALYZER_SIGNAL_VECTOR_H
#define WB_ANALYZER_SIGNAL_VECTOR_H

#include <stdint.h>
#include <string.h>

/* Builds a function for AVX2 as well, chosen at load time. Contraction is off, so both builds give
 * the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WB_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define WB_VECTORISED
#endif

enum { WB_VECTOR_LANES = 8 };

/* Eight floats at any address. Compilers map the type onto AVX, SSE or NEON registers. */
typedef float wb_lanes __attribute__((vector_size(WB_VECTOR_LANES * sizeof(float)), aligned(4), may_alias));
#define WB_LANES_AT(address) (*(const wb_lanes *)(address))
/* What comparing two of those gives: every bit of a lane is set where it holds. */
typedef int32_t wb_lane_masks __attribute__((vector_size(sizeof(wb_lanes))));

/* Picks eight of two vectors' sixteen lanes, by their numbers. GCC has Clang's way only from version 12. */
#ifdef __clang__
#define WB_SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
#else
typedef wb_lane_masks wb_lane_numbers;
#define WB_SHUFFLE(first, second, ...) __builtin_shuffle(first, second, (wb_lane_numbers){__VA_ARGS__})
#endif

/* Adds in one fixed order, so that every processor rounds alike. */
static inline float wb_sum_lanes(const wb_lanes *vector) {
    const float *lanes = (const float *)vector;
    float even = (lanes[0] + lanes[4]) + (lanes[2] + lanes[6]);
    float odd = (lanes[1] + lanes[5]) + (lanes[3] + lanes[7]);
    return even + odd;
}

/* Natural logarithm of a positive normal number, within 1e-5. Unlike libm's it vectorises.
 *
 * The float's bits give value = m * 2^exponent, with m from 0.71 to 1.42. Then log m = 2 atanh(s), where
 * s = (m - 1) / (m + 1) is so small that three terms of the series suffice. The last coefficient is a little
 * over the series's 2 / 5, which stands in for the terms that are left out. */
static inline float wb_fast_log(float value) {
    const int32_t bits_of_root_half = 0x3f3504f3;
    const int32_t mantissa_mask = 0x007fffff;
    const int mantissa_bits = 23;
    const float log_of_2 = 0.69314718F;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits -= bits_of_root_half;
    float exponent = (float)(bits >> mantissa_bits);
    bits = (bits & mantissa_mask) + bits_of_root_half;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    float s = (mantissa - 1.0F) / (mantissa + 1.0F);
    float s_squared = s * s;
    return exponent * log_of_2 + s * (2.0F + s_squared * (0.6666667F + s_squared * 0.4088F));
}

#endif
