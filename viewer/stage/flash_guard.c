/* The picture is measured in a grid of cells. WCAG judges a flash within 10 degrees of sight, about a third
 * of the picture each way, so a window of that size is laid at every cell. For each cell and window, a
 * tracker counts the last second's swings, both of the picture and of what was shown.
 *
 * A window flashes if its mean is about to swing a seventh time, or if a quarter of its cells are. There,
 * only a share of the new picture, the gain, is mixed into the last one shown. Two rules set the gain. The
 * hard one allows no seventh swing. The soft one is a low-pass filter that lasts as long as the strobe does,
 * without which three full flashes would get through in every second.
 *
 * All the state is in small textures, so nothing is read back. */
#include "viewer/stage/flash_guard.h"

#include <assert.h>

#include "base/embed.h"
#include "base/numbers.h"

WB_EMBED(flash_guard_glsl, "viewer/shaders/flash_guard.glsl");

/* As in the shader. */
enum {
    CELLS = 24,
    WINDOWS = 17,
    REGION_ROWS = CELLS + WINDOWS,
    TRACKER_BANDS = 8,
};

enum { FIRST_UNIT = 12, MOST_INPUTS = 4 };

/* All is forgotten long before this. */
#define LONGEST_GAP_SECONDS 60.0
/* Multiples of the golden ratio spread evenly over 0 to 1, however few of them there are. */
#define DITHER_STEP 0.6180339887

/* In the order in which they are drawn, each by one pass. The picture is given. */
typedef enum {
    NO_BUFFER,
    BUFFER_CELLS,
    BUFFER_MEANS,
    BUFFER_TRACKERS,
    BUFFER_VERDICTS,
    BUFFER_WINDOWS,
    BUFFER_ALARM,
    BUFFER_DAMPING,
    BUFFER_GAINS,
    BUFFER_SHOWN,
    BUFFER_PICTURE,
} buffer_id;

typedef struct {
    const char *sampler;
    const char *variant; /* of the pass that draws it */
    int width, height;
    buffer_id inputs[MOST_INPUTS]; /* one that is not yet drawn holds what it did for the last picture */
} buffer_plan;

/* clang-format off */
static const buffer_plan plans[] = {
    [BUFFER_CELLS] = {"guard_cells", "MEASURE", CELLS, CELLS,
                      {BUFFER_PICTURE, BUFFER_CELLS, BUFFER_GAINS}},
    [BUFFER_MEANS] = {"guard_means", "AVERAGE", CELLS, REGION_ROWS,
                      {BUFFER_CELLS}},
    [BUFFER_TRACKERS] = {"guard_trackers", "TRACK", CELLS, REGION_ROWS * TRACKER_BANDS,
                         {BUFFER_MEANS, BUFFER_TRACKERS}},
    [BUFFER_VERDICTS] = {"guard_verdicts", "JUDGE_CELLS", CELLS, CELLS,
                         {BUFFER_MEANS, BUFFER_TRACKERS, BUFFER_VERDICTS}},
    [BUFFER_WINDOWS] = {"guard_windows", "JUDGE_WINDOWS", WINDOWS, WINDOWS,
                        {BUFFER_MEANS, BUFFER_TRACKERS, BUFFER_VERDICTS, BUFFER_WINDOWS}},
    [BUFFER_ALARM] = {"guard_alarm", "ALARM", 1, 1,
                      {BUFFER_WINDOWS, BUFFER_ALARM}},
    [BUFFER_DAMPING] = {"guard_damping", "DAMP", CELLS, CELLS,
                        {BUFFER_VERDICTS, BUFFER_WINDOWS, BUFFER_ALARM, BUFFER_DAMPING}},
    [BUFFER_GAINS] = {"guard_gains", "FEATHER", CELLS + 1, CELLS + 1,
                      {BUFFER_ALARM, BUFFER_DAMPING}},
    [BUFFER_SHOWN] = {"guard_last_shown", "BLEND", 0, 0,
                      {BUFFER_GAINS, BUFFER_PICTURE, BUFFER_SHOWN}},
    [BUFFER_PICTURE] = {.sampler = "guard_picture"},
};
/* clang-format on */

typedef struct {
    GLuint program;
    wb_render_target latest;
    wb_render_target spare; /* is drawn while the latest may be read, and then they change places */
} double_buffer;

struct wb_flash_guard {
    double_buffer buffers[BUFFER_PICTURE];
    wb_gl_batch quad;
    bool has_shown;
    /* Of the picture in hand. */
    GLuint picture;
    bool is_first;
    double seconds;
    double dither;
};

static wb_render_target create_target(GLenum format, int width, int height) {
    wb_render_target target = wb_gl_create_target(format, width, height);
    glActiveTexture(GL_TEXTURE0 + FIRST_UNIT);
    glBindTexture(GL_TEXTURE_2D, target.texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return target;
}

static bool create_buffer(double_buffer *buffer, const buffer_plan *plan, wb_error *error) {
    buffer->program = wb_gl_create_program(flash_guard_glsl, plan->variant, error);
    if (!buffer->program)
        return false;
    glUseProgram(buffer->program);
    for (int i = 0; i < MOST_INPUTS && plan->inputs[i]; i++)
        glUniform1i(glGetUniformLocation(buffer->program, plans[plan->inputs[i]].sampler), FIRST_UNIT + i);
    if (plan->width > 0) {
        buffer->latest = create_target(GL_RGBA32F, plan->width, plan->height);
        buffer->spare = create_target(GL_RGBA32F, plan->width, plan->height);
    }
    return true;
}

wb_flash_guard *wb_flash_guard_create(wb_error *error) {
    wb_flash_guard *guard = WB_NEW(wb_flash_guard, 1);
    guard->quad = wb_gl_create_batch(0, 0);
    for (buffer_id id = BUFFER_CELLS; id <= BUFFER_SHOWN; id++) {
        if (!create_buffer(&guard->buffers[id], &plans[id], error)) {
            wb_flash_guard_destroy(guard);
            return NULL;
        }
    }
    return guard;
}

void wb_flash_guard_destroy(wb_flash_guard *guard) {
    if (!guard)
        return;
    for (buffer_id id = BUFFER_CELLS; id <= BUFFER_SHOWN; id++) {
        glDeleteProgram(guard->buffers[id].program);
        wb_gl_free_target(&guard->buffers[id].latest);
        wb_gl_free_target(&guard->buffers[id].spare);
    }
    glDeleteVertexArrays(1, &guard->quad.vertex_array);
    glDeleteBuffers(1, &guard->quad.instance_buffer);
    wb_free(guard);
}

static void forget(wb_flash_guard *guard) {
    const float zeros[4] = {0};
    for (buffer_id id = BUFFER_CELLS; id < BUFFER_SHOWN; id++) {
        wb_gl_bind_target(&guard->buffers[id].latest);
        glClearBufferfv(GL_COLOR, 0, zeros);
    }
    guard->dither = 0;
}

static void run_pass(wb_flash_guard *guard, buffer_id id, size_t quad_count) {
    double_buffer *buffer = &guard->buffers[id];
    wb_gl_bind_target(&buffer->spare);
    glUseProgram(buffer->program);
    glUniform1f(glGetUniformLocation(buffer->program, "guard_seconds"), (float)guard->seconds);
    glUniform1i(glGetUniformLocation(buffer->program, "guard_is_first"), guard->is_first);
    glUniform1f(glGetUniformLocation(buffer->program, "guard_dither"), (float)guard->dither);
    for (int i = 0; i < MOST_INPUTS && plans[id].inputs[i]; i++) {
        buffer_id input = plans[id].inputs[i];
        GLuint texture = input == BUFFER_PICTURE ? guard->picture : guard->buffers[input].latest.texture;
        glActiveTexture(GL_TEXTURE0 + FIRST_UNIT + (GLenum)i);
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    wb_gl_draw_quads(guard->quad, NULL, quad_count);

    wb_render_target drawn = buffer->spare;
    buffer->spare = buffer->latest;
    buffer->latest = drawn;
}

static void copy_target(const wb_render_target *from, const wb_render_target *to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to->framebuffer);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, to->width, to->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

void wb_flash_guard_draw(wb_flash_guard *guard, const wb_render_target *picture, double seconds,
                         const wb_render_target *output) {
    assert(picture->texture && picture->width == output->width && picture->height == output->height);
    /* The last picture shown keeps its size, so that resizing a window lets no flash through. */
    double_buffer *shown = &guard->buffers[BUFFER_SHOWN];
    if (shown->spare.width != picture->width || shown->spare.height != picture->height) {
        wb_gl_free_target(&shown->spare);
        shown->spare = create_target(GL_RGBA8, picture->width, picture->height);
    }

    guard->picture = picture->texture;
    guard->is_first = !guard->has_shown || !(seconds >= 0);
    guard->seconds = guard->is_first ? 0 : fmin(seconds, LONGEST_GAP_SECONDS);
    guard->dither = fmod(guard->dither + DITHER_STEP, 1);
    guard->has_shown = true;
    if (guard->is_first)
        forget(guard);

    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    copy_target(picture, &shown->spare);
    for (buffer_id id = BUFFER_CELLS; id < BUFFER_SHOWN; id++)
        run_pass(guard, id, 1);
    run_pass(guard, BUFFER_SHOWN, CELLS * CELLS);
    copy_target(&shown->latest, output);
    wb_gl_bind_target(output);
    glActiveTexture(GL_TEXTURE0);
}
