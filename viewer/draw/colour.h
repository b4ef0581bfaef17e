/* A colour, laid out as a shader's vec4. In the scene it is linear light, and may be over 1. */
#ifndef WB_VIEWER_DRAW_COLOUR_H
#define WB_VIEWER_DRAW_COLOUR_H

typedef struct {
    float r, g, b, a;
} wb_colour;

/* The colour times `gain`, with a new alpha. */
static inline wb_colour wb_scale_colour(wb_colour colour, double gain, double alpha) {
    return (wb_colour){(float)(colour.r * gain), (float)(colour.g * gain), (float)(colour.b * gain),
                       (float)alpha};
}

#endif
