#include "viewer/stage/plain_shader.h"

#include <assert.h>
#include <stdio.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "viewer/stage/plain_shader_audio.h"
#include "viewer/stage/plain_shader_program.h"

/* iDate is the first of January of this year, so that a picture is the same on any day. */
#define DATE_YEAR 2000.0F

enum { AUDIO_CHANNEL, COVER_CHANNEL, CHANNELS = 4, FIRST_UNIT = 12 };
enum { PIXEL_BYTES = 4, FINGERPRINT_BYTES = 1021 /* a prime, so that they fall on all of r, g, b and a */ };

static const GLenum unwanted_switches[] = {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE};

/* A uniform that a value can set. */
typedef struct {
    wb_uniform_name name;
    GLint location;
    GLenum type;
} settable_uniform;

/* Enough to tell one cover from the next, which may be at the same address, without reading all of it. */
typedef struct {
    int width, height;
    uint8_t bytes[FINGERPRINT_BYTES];
} fingerprint;

struct wb_plain_shader {
    GLuint program;
    GLuint vertex_array;
    GLuint textures[CHANNELS];
    GLfloat resolutions[CHANNELS][3];
    GLint signal_locations[WB_SIGNAL_COUNT];
    WB_LIST(settable_uniform) uniforms;
    wb_shader_audio *audio;
    fingerprint cover; /* of the one in its texture */
};

static bool is_settable(GLenum type) {
    return type == GL_FLOAT || type == GL_INT || type == GL_BOOL || type == GL_FLOAT_VEC2 ||
           type == GL_FLOAT_VEC3 || type == GL_FLOAT_VEC4;
}

static bool find_uniforms(wb_plain_shader *shader, const char *name, const json_t *values, wb_error *error) {
    for (size_t i = 0; i < WB_SIGNAL_COUNT; i++)
        shader->signal_locations[i] =
            glGetUniformLocation(shader->program, wb_signal_uniform_name(wb_signal_names[i]).text);

    GLint count;
    glGetProgramiv(shader->program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        settable_uniform uniform;
        GLint size;
        glGetActiveUniform(shader->program, (GLuint)i, sizeof uniform.name.text, NULL, &size, &uniform.type,
                           uniform.name.text);
        uniform.location = glGetUniformLocation(shader->program, uniform.name.text);
        if (is_settable(uniform.type))
            WB_PUSH(&shader->uniforms, uniform);
        else if (json_object_get(values, uniform.name.text))
            return wb_fail(error, "%s: a value can set \"%s\" only if it is a float, an int, a bool or a vec",
                           name, uniform.name.text);
    }
    return true;
}

static void bind_channel(const wb_plain_shader *shader, int channel) {
    glActiveTexture(GL_TEXTURE0 + FIRST_UNIT + (GLenum)channel);
    glBindTexture(GL_TEXTURE_2D, shader->textures[channel]);
}

/* Gives a channel a new picture. `pixels` may be NULL, for one that is filled in later. */
static void size_channel(wb_plain_shader *shader, int channel, GLenum format, int width, int height,
                         const void *pixels) {
    bind_channel(shader, channel);
    glTexImage2D(GL_TEXTURE_2D, 0, format == GL_RED ? GL_R8 : GL_RGBA8, width, height, 0, format,
                 GL_UNSIGNED_BYTE, pixels);
    shader->resolutions[channel][0] = (GLfloat)width;
    shader->resolutions[channel][1] = (GLfloat)height;
    shader->resolutions[channel][2] = 1;
}

static void empty_channel(wb_plain_shader *shader, int channel) {
    const uint8_t nothing[PIXEL_BYTES] = {0};
    size_channel(shader, channel, GL_RGBA, 1, 1, nothing);
}

/* The filters and wraps are those that Shadertoy starts a sound and a picture with. */
static void create_channels(wb_plain_shader *shader) {
    glGenTextures(CHANNELS, shader->textures);
    glUseProgram(shader->program);
    for (int channel = 0; channel < CHANNELS; channel++) {
        empty_channel(shader, channel);
        bool is_picture = channel == COVER_CHANNEL;
        GLint wrap = is_picture ? GL_REPEAT : GL_CLAMP_TO_EDGE;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                        is_picture ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);

        wb_uniform_name name;
        snprintf(name.text, sizeof name.text, "iChannel%d", channel);
        glUniform1i(glGetUniformLocation(shader->program, name.text), FIRST_UNIT + channel);
    }
}

static GLenum active_unit(void) {
    GLint unit;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &unit);
    return (GLenum)unit;
}

wb_plain_shader *wb_plain_shader_create(const char *name, const char *text, const json_t *values,
                                        wb_error *error) {
    wb_plain_shader *shader = WB_NEW(wb_plain_shader, 1);
    shader->program = wb_create_plain_program(name, text, error);
    if (!shader->program || !find_uniforms(shader, name, values, error)) {
        wb_plain_shader_destroy(shader);
        return NULL;
    }
    GLenum unit = active_unit();
    create_channels(shader);
    glActiveTexture(unit);
    glGenVertexArrays(1, &shader->vertex_array);
    shader->audio = wb_shader_audio_create();
    return shader;
}

void wb_plain_shader_destroy(wb_plain_shader *shader) {
    if (!shader)
        return;
    glDeleteProgram(shader->program);
    glDeleteVertexArrays(1, &shader->vertex_array);
    glDeleteTextures(CHANNELS, shader->textures);
    wb_shader_audio_destroy(shader->audio);
    WB_CLEAR(&shader->uniforms);
    wb_free(shader);
}

static fingerprint fingerprint_of(const wb_image *image) {
    if (!image->pixels)
        return (fingerprint){0};
    fingerprint print = {.width = image->width, .height = image->height};
    size_t size = (size_t)image->width * (size_t)image->height * PIXEL_BYTES;
    for (size_t i = 0; i < FINGERPRINT_BYTES; i++)
        print.bytes[i] = image->pixels[i * size / FINGERPRINT_BYTES];
    return print;
}

static void update_cover(wb_plain_shader *shader, const wb_image *cover) {
    fingerprint print = fingerprint_of(cover);
    if (print.width == shader->cover.width && print.height == shader->cover.height &&
        memcmp(print.bytes, shader->cover.bytes, sizeof print.bytes) == 0)
        return;
    shader->cover = print;
    if (!cover->pixels) {
        empty_channel(shader, COVER_CHANNEL);
        return;
    }
    /* A texture's first row is its lowest. */
    size_channel(shader, COVER_CHANNEL, GL_RGBA, cover->width, cover->height, NULL);
    for (int row = 0; row < cover->height; row++)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, cover->height - 1 - row, cover->width, 1, GL_RGBA,
                        GL_UNSIGNED_BYTE, cover->pixels + (size_t)row * (size_t)cover->width * PIXEL_BYTES);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void update_channels(wb_plain_shader *shader, const wb_music_source *music, double clock) {
    GLenum unit = active_unit();
    wb_shader_audio_rows rows;
    wb_shader_audio_read(shader->audio, music, clock, &rows);
    size_channel(shader, AUDIO_CHANNEL, GL_RED, WB_SHADER_AUDIO_WIDTH, 2, &rows);
    update_cover(shader, &music->cover);
    for (int channel = 0; channel < CHANNELS; channel++)
        bind_channel(shader, channel);
    glActiveTexture(unit);
}

/* iMouse stays at 0, as it is before the first click. */
static void set_shadertoy_uniforms(const wb_plain_shader *shader, double clock,
                                   const wb_render_target *target) {
    GLuint program = shader->program;
    GLfloat time = (GLfloat)clock;
    const GLfloat channel_times[CHANNELS] = {[AUDIO_CHANNEL] = time};
    glUniform3f(glGetUniformLocation(program, "iResolution"), (GLfloat)target->width, (GLfloat)target->height,
                1);
    glUniform1f(glGetUniformLocation(program, "iTime"), time);
    glUniform1f(glGetUniformLocation(program, "iTimeDelta"), 1.0F / WB_SHADER_FRAME_RATE);
    glUniform1i(glGetUniformLocation(program, "iFrame"), (GLint)WB_MAX(wb_shader_frame_at(clock), 0));
    glUniform1f(glGetUniformLocation(program, "iFrameRate"), WB_SHADER_FRAME_RATE);
    glUniform4f(glGetUniformLocation(program, "iDate"), DATE_YEAR, 0, 1, time);
    glUniform1f(glGetUniformLocation(program, "iSampleRate"), WB_SAMPLE_RATE);
    glUniform1fv(glGetUniformLocation(program, "iChannelTime"), CHANNELS, channel_times);
    glUniform3fv(glGetUniformLocation(program, "iChannelResolution"), CHANNELS,
                 (const GLfloat *)shader->resolutions);
}

static void set_signals(const wb_plain_shader *shader, const wb_signals *signals) {
    float numbers[WB_SIGNAL_COUNT];
    memcpy(numbers, signals, sizeof numbers);
    for (size_t i = 0; i < WB_SIGNAL_COUNT; i++)
        glUniform1f(shader->signal_locations[i], numbers[i]);
}

/* One number fills every part of a vector. A vec4 keeps the fourth part that it was declared with. */
static void set_value(GLuint program, const settable_uniform *uniform, const wb_shader_value *value) {
    assert(value->width == 1 || value->width == 3);
    GLfloat parts[4] = {0};
    if (uniform->type == GL_FLOAT_VEC4)
        glGetUniformfv(program, uniform->location, parts);
    for (int i = 0; i < 3; i++)
        parts[i] = value->value[value->width == 1 ? 0 : i];

    if (uniform->type == GL_INT)
        glUniform1i(uniform->location, (GLint)lrintf(parts[0]));
    else if (uniform->type == GL_BOOL)
        glUniform1i(uniform->location, parts[0] >= 0.5F);
    else if (uniform->type == GL_FLOAT)
        glUniform1fv(uniform->location, 1, parts);
    else if (uniform->type == GL_FLOAT_VEC2)
        glUniform2fv(uniform->location, 1, parts);
    else if (uniform->type == GL_FLOAT_VEC3)
        glUniform3fv(uniform->location, 1, parts);
    else
        glUniform4fv(uniform->location, 1, parts);
}

static void fill_target(const wb_plain_shader *shader, bool is_transparent, const wb_render_target *target) {
    GLboolean was_on[WB_COUNT(unwanted_switches)];
    for (size_t i = 0; i < WB_COUNT(unwanted_switches); i++) {
        was_on[i] = glIsEnabled(unwanted_switches[i]);
        glDisable(unwanted_switches[i]);
    }
    wb_gl_bind_target(target);
    /* A shader may discard pixels. */
    const GLfloat background[] = {0, 0, 0, is_transparent ? 0 : 1};
    glClearBufferfv(GL_COLOR, 0, background);
    glBindVertexArray(shader->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (size_t i = 0; i < WB_COUNT(unwanted_switches); i++)
        if (was_on[i])
            glEnable(unwanted_switches[i]);
}

void wb_plain_shader_draw(wb_plain_shader *shader, const wb_music_source *music, double clock,
                          const wb_signals *signals, const wb_shader_value *values, size_t value_count,
                          bool is_transparent, const wb_render_target *target) {
    update_channels(shader, music, clock);
    glUseProgram(shader->program);
    set_shadertoy_uniforms(shader, clock, target);
    set_signals(shader, signals);
    glUniform1i(glGetUniformLocation(shader->program, "wbIsTransparent"), is_transparent);
    WB_EACH (uniform, &shader->uniforms)
        for (size_t i = 0; i < value_count; i++)
            if (strcmp(values[i].name, uniform->name.text) == 0)
                set_value(shader->program, uniform, &values[i]);
    fill_target(shader, is_transparent, target);
}
