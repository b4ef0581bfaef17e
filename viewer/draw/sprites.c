#include "viewer/draw/sprites.h"

#include "base/embed.h"

WB_EMBED(sprite_glsl, "viewer/shaders/sprite.glsl");

bool wb_sprite_drawer_open(wb_sprite_drawer *drawer, wb_error *error) {
    drawer->batch = wb_gl_create_batch(0, sizeof(wb_sprite));
    drawer->program = wb_gl_create_program(sprite_glsl, "SPRITE", error);
    return drawer->program != 0;
}

void wb_sprite_drawer_close(wb_sprite_drawer *drawer) {
    glDeleteProgram(drawer->program);
    wb_gl_free_batch(&drawer->batch);
}

void wb_draw_sprites(const wb_sprite_drawer *drawer, const wb_sprites *sprites) {
    glUseProgram(drawer->program);
    glEnable(GL_BLEND);
    wb_gl_draw_quads(drawer->batch, sprites->items, sprites->count);
    glDisable(GL_BLEND);
}
