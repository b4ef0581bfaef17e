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

/* Eight floats at any address. Compilers map the type onto AVX, SSE or NEON registers. */
typedef float wb_lanes __attribute__((vector_size(32), aligned(4), may_alias));
#define WB_LANES_AT(address) (*(const wb_lanes *)(address))

/* Natural logarithm of a positive normal number, within 1e-5. Unlike libm's it vectorises. */
static inline float wb_fast_log(float value) {
    const int32_t bits_of_root_half = 0x3f3504f3;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits -= bits_of_root_half;
    float exponent = (float)(bits >> 23);
    bits = (bits & 0x007fffff) + bits_of_root_half;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    /* log m = 2 atanh((m - 1) / (m + 1)), and three terms suffice for m in [0.71, 1.42). */
    float s = (mantissa - 1.0F) / (mantissa + 1.0F);
    float s2 = s * s;
    return exponent * 0.69314718F + s * (2.0F + s2 * (0.6666667F + s2 * 0.4088F));
}

#endif
