/* Randomness that is a pure function of a key, so a choice depends on its own place and nothing else. */
#ifndef WB_BASE_RANDOM_H
#define WB_BASE_RANDOM_H

#include <stdint.h>

/* Folds a value into a key with SplitMix64's finaliser. */
static inline uint64_t wb_key(uint64_t key, uint64_t value) {
    uint64_t bits = (key ^ value) + 0x9e3779b97f4a7c15U + (key << 6U);
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

static inline uint64_t wb_key_text(uint64_t key, const char *text) {
    for (; *text; text++)
        key = wb_key(key, (unsigned char)*text);
    return key;
}

/* From 0 up to but not including 1. Each `draw` of a key is independent. */
static inline double wb_random(uint64_t key, uint64_t draw) {
    return (double)(wb_key(key, draw) >> 11U) * 0x1p-53;
}

#endif
