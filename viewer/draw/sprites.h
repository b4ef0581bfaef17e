/* Soft things in the scene: glows, shots, shadows, rings and particles. */
#ifndef WB_VIEWER_DRAW_SPRITES_H
#define WB_VIEWER_DRAW_SPRITES_H

#include "level/warpbeat-level.h"
#include "viewer/draw/gl.h"

/* As shaders/sprite.glsl numbers them. The first two face the camera, and the others lie on the field. */
typedef enum { WB_SPRITE_GLOW, WB_SPRITE_SHOT, WB_SPRITE_SHADOW, WB_SPRITE_RING } wb_sprite_kind;

/* The instance attributes of that shader. Places are in the field's x, drawn depth and height. */
typedef struct {
    float x, y;
    float height;
    float size;
    float tail_x, tail_y; /* a glow or a shot stretches to its tail */
    float tail_height;
    float kind;
    wb_colour colour;
} wb_sprite;

typedef WB_LIST(wb_sprite) wb_sprites;

static inline void wb_add_stretched_sprite(wb_sprites *sprites, wb_sprite_kind kind, wb_point head,
                                           wb_point tail, double height, double size, wb_colour colour) {
    wb_sprite sprite = {
        .x = (float)head.x,
        .y = (float)head.y,
        .height = (float)height,
        .size = (float)size,
        .tail_x = (float)tail.x,
        .tail_y = (float)tail.y,
        .tail_height = (float)height,
        .kind = (float)kind,
        .colour = colour,
    };
    WB_PUSH(sprites, sprite);
}

static inline void wb_add_sprite(wb_sprites *sprites, wb_sprite_kind kind, wb_point position, double height,
                                 double size, wb_colour colour) {
    wb_add_stretched_sprite(sprites, kind, position, position, height, size, colour);
}

typedef struct {
    GLuint program;
    wb_gl_batch batch;
} wb_sprite_drawer;

/* Close it even if this fails. A zeroed one can be closed too. */
bool wb_sprite_drawer_open(wb_sprite_drawer *drawer, wb_error *error);
void wb_sprite_drawer_close(wb_sprite_drawer *drawer);
/* In one draw call. */
void wb_draw_sprites(const wb_sprite_drawer *drawer, const wb_sprites *sprites);

/* The sprites that are drawn before the solids, and after them. */
typedef struct {
    wb_sprites below;
    wb_sprites above;
} wb_sprite_layers;

/* A solid's lowest place is this far over the field, in widths, so that it floats above its shadow. */
#define WB_HOVER_HEIGHT 0.012
/* Missiles and particles fly this high, at about the height of the solids' centres. */
#define WB_EFFECT_HEIGHT 0.035

#endif
