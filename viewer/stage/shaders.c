#include "viewer/stage/shaders.h"

#include "base/embed.h"

WB_EMBED(formula_glsl, "viewer/shaders/formula.glsl");
WB_EMBED(shading_glsl, "viewer/shaders/shading.glsl");
WB_EMBED(material_glsl, "viewer/shaders/material.glsl");
WB_EMBED(lighting_glsl, "viewer/shaders/lighting.glsl");
WB_EMBED(post_glsl, "viewer/shaders/post.glsl");

static void delete_shader(wb_cached_shader *shader) {
    glDeleteProgram(shader->program);
    free(shader->text);
}

void wb_shaders_free(wb_shaders *shaders) {
    WB_EACH (shader, &shaders->cached)
        delete_shader(shader);
    WB_CLEAR(&shaders->cached);
}

/* Takes the text. Its first line names the pass, so that no two passes have the same text. */
static GLuint find_shader(wb_shaders *shaders, char *text, const char *pass, wb_error *error) {
    WB_EACH (shader, &shaders->cached) {
        if (strcmp(shader->text, text) == 0) {
            free(text);
            shader->is_used = true;
            return shader->program;
        }
    }
    GLuint program = wb_gl_create_program(text, pass, error);
    if (program)
        WB_PUSH(&shaders->cached, (wb_cached_shader){text, program, true});
    else
        free(text);
    return program;
}

GLuint wb_material_shader(wb_shaders *shaders, const wb_material *material, const char *mesh,
                          const char *pass, wb_error *error) {
    char *text = wb_format("// %s\n#define %s\n%s%s%s%s%s", pass, mesh,
                           shaders->low_quality ? "#define LOW_QUALITY\n" : "", formula_glsl, material->glsl,
                           shading_glsl, material_glsl);
    return find_shader(shaders, text, pass, error);
}

GLuint wb_lighting_shader(wb_shaders *shaders, const char *pass, bool has_shadows, wb_error *error) {
    char *text =
        wb_format("// %s\n%s%s%s", pass, has_shadows ? "#define SHADOWS\n" : "", shading_glsl, lighting_glsl);
    return find_shader(shaders, text, pass, error);
}

GLuint wb_whole_shader(wb_shaders *shaders, const char *source, const char *pass, wb_error *error) {
    return find_shader(shaders, wb_format("// %s\n%s", pass, source), pass, error);
}

GLuint wb_post_shader(wb_shaders *shaders, const char *pass, const char *steps, wb_error *error) {
    return find_shader(shaders, wb_format("// %s\n#define STEPS %s\n%s", pass, steps, post_glsl), pass,
                       error);
}

void wb_shaders_begin_sweep(wb_shaders *shaders) {
    WB_EACH (shader, &shaders->cached)
        shader->is_used = false;
}

void wb_shaders_end_sweep(wb_shaders *shaders) {
    size_t kept = 0;
    WB_EACH (shader, &shaders->cached) {
        if (shader->is_used) {
            shaders->cached.items[kept] = *shader;
            kept++;
        } else {
            delete_shader(shader);
        }
    }
    shaders->cached.count = kept;
}

void wb_use_material(GLuint program, const wb_material *material, const float *settings) {
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "values"), material->value_vec4s,
                 settings + material->first_value);
}
