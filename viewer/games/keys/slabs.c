#include "viewer/games/keys/slabs.h"

#include "base/embed.h"
#include "base/memory.h"
#include "viewer/draw/gl.h"

WB_EMBED(slab_glsl, "viewer/shaders/slab.glsl");

/* The instance attributes of shaders/slab.glsl. */
typedef struct {
    float x, y;
    float half_width, half_length;
    float radius;
    float blur;
    float far_fade;
    float unused;
    wb_colour colour;
} slab_instance;

struct wb_slabs {
    GLuint program;
    wb_gl_batch batch;
    WB_LIST(slab_instance) instances;
};

wb_slabs *wb_slabs_create(wb_error *error) {
    GLuint program = wb_gl_create_program(slab_glsl, "SLAB", error);
    if (!program)
        return NULL;
    wb_slabs *slabs = WB_NEW(wb_slabs, 1);
    slabs->program = program;
    slabs->batch = wb_gl_create_batch(0, sizeof(slab_instance));
    return slabs;
}

void wb_slabs_destroy(wb_slabs *slabs) {
    WB_CLEAR(&slabs->instances);
    free(slabs);
}

void wb_add_slab(wb_slabs *slabs, wb_slab slab) {
    if (slab.width <= 0 || slab.far <= slab.near)
        return;
    slab_instance instance = {
        .x = (float)slab.x,
        .y = (float)((slab.near + slab.far) / 2),
        .half_width = (float)(slab.width / 2),
        .half_length = (float)((slab.far - slab.near) / 2),
        .radius = (float)slab.radius,
        .blur = (float)slab.blur,
        .far_fade = (float)slab.far_fade,
        .colour = slab.colour,
    };
    WB_PUSH(&slabs->instances, instance);
}

void wb_slabs_draw(wb_slabs *slabs, const wb_highway *highway) {
    GLuint program = slabs->program;
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "frame"), (float)highway->frame_width,
                (float)highway->frame_height);
    glUniform3f(glGetUniformLocation(program, "highway"), (float)highway->line, (float)highway->lean,
                (float)highway->far);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    wb_gl_draw_quads(slabs->batch, slabs->instances.items, slabs->instances.count);
    glDisable(GL_BLEND);
    slabs->instances.count = 0;
}
