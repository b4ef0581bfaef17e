/* Soft things in the scene: glows, shots, shadows, rings and particles, in one draw call for each layer. */
#ifndef WB_VIEWER_DRAW_SPRITES_H
#define WB_VIEWER_DRAW_SPRITES_H

#include "viewer/draw/frame.h"

typedef enum { WB_SPRITE_GLOW, WB_SPRITE_SHOT, WB_SPRITE_SHADOW, WB_SPRITE_RING } wb_sprite_kind;

/* Places are in the field's x, drawn depth and height. A glow or a shot stretches to its tail. */
typedef struct {
    float x, y, height, size;
    float tail_x, tail_y, tail_height, kind;
    wb_colour colour;
} wb_sprite;

typedef WB_LIST(wb_sprite) wb_sprites;

static inline void wb_add_sprite(wb_sprites *sprites, wb_sprite_kind kind, wb_point at, wb_point tail,
                                 double height, double size, wb_colour colour) {
    WB_PUSH(sprites, (wb_sprite){(float)at.x, (float)at.y, (float)height, (float)size, (float)tail.x,
                                 (float)tail.y, (float)height, (float)kind, colour});
}

static inline wb_point wb_drawn(const wb_level *level, wb_point at) {
    return (wb_point){at.x, at.y * WB_DRAWN_DEPTH / wb_level_about(level)->depth};
}

#endif
