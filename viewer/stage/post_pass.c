#include "viewer/stage/post_pass.h"

#include <assert.h>

void wb_run_post_pass(GLuint program, const wb_buffers *buffers, const wb_pass_inputs *inputs,
                      const wb_render_target *target) {
    assert(program && inputs->source != target->texture);
    wb_gl_bind_target(target);
    wb_gl_bind_texture(WB_UNIT_SOURCE, inputs->source);
    wb_gl_bind_texture(WB_UNIT_SECOND, inputs->second);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "texel"), 1.0F / (float)target->width,
                1.0F / (float)target->height);
    glUniform4fv(glGetUniformLocation(program, "extra"), 1, inputs->extra);
    if (inputs->settings)
        glUniform4fv(glGetUniformLocation(program, "values"), inputs->setting_vec4s, inputs->settings);
    wb_gl_draw_quads(buffers->quad, NULL, 1);
}
