/* A pass over the whole picture is dear, so effects share passes where they can. Bloom and shafts only add to
 * a small texture of glow, and the effects that need nothing but their own pixel only add a line to a shader.
 * Such work is pending until an effect must read the scene as it stands, or the picture ends. One pass then
 * does it. */
#include "viewer/stage/post.h"

#include <assert.h>

#include "viewer/stage/post_pass.h"

/* After a longer gap, such as a seek, the last picture is forgotten. */
#define LONGEST_FEEDBACK_GAP 0.5
#define FEEDBACK_HALF_LIVES 5.0 /* after which it has all but gone */

/* How far apart the taps of a blur are, in texels. The second just evens out the pattern of the shafts' pass.
 */
#define BLOOM_REACH 1.3F
#define SHAFTS_REACH 0.5F

typedef enum { GATHER, SHRINK, GROW, SHAFTS, MEASURE_BLUR, BLUR, FOCUS, FEEDBACK, PASSES } post_pass;

static const struct {
    const char *name;
    unsigned users; /* a bit for each kind of effect */
} passes[PASSES] = {
    {"GATHER", 1U << WB_EFFECT_BLOOM | 1U << WB_EFFECT_SHAFTS},
    {"SHRINK", 1U << WB_EFFECT_BLOOM},
    {"GROW", 1U << WB_EFFECT_BLOOM | 1U << WB_EFFECT_SHAFTS},
    {"SHAFTS", 1U << WB_EFFECT_SHAFTS},
    {"MEASURE_BLUR", 1U << WB_EFFECT_FOCUS},
    {"BLUR", 1U << WB_EFFECT_FOCUS},
    {"FOCUS", 1U << WB_EFFECT_FOCUS},
    {"FEEDBACK", 1U << WB_EFFECT_FEEDBACK},
};

/* The places of the settings that are read here, among their effect's. */
enum {
    BLOOM_STRENGTH = 0,
    BLOOM_THRESHOLD = 1,
    BLOOM_SPREAD = 2,
    SHAFTS_THRESHOLD = 4,
    FEEDBACK_HALF_LIFE = 0
};

typedef struct {
    const wb_effect *effect; /* NULL for the pass that does what is pending */
    bool starts_glow;
    char *lines; /* of that pass */
    GLuint program;
} post_step;

struct wb_post {
    const wb_look *look;
    WB_LIST(post_step) steps; /* the last finishes the picture */
    size_t scenery_steps;
    unsigned kinds; /* a bit for each kind of effect in them */
    GLuint programs[PASSES];

    wb_render_target last_picture; /* for feedback */
    double last_clock;
};

/* What is pending while the steps are planned. */
typedef struct {
    wb_buffer lines;
    bool has_glow;
    bool has_pixel_effect;
} pending_work;

static void plan_pending(wb_post *post, pending_work *pending) {
    if (pending->lines.count > 0)
        WB_PUSH(&post->steps, (post_step){.lines = pending->lines.items});
    *pending = (pending_work){0};
}

static void plan_effect(wb_post *post, size_t index, pending_work *pending) {
    static const char *const pixel_functions[WB_EFFECT_KINDS] = {[WB_EFFECT_SPLIT_TONE] = "split_tone",
                                                                 [WB_EFFECT_VIGNETTE] = "vignette",
                                                                 [WB_EFFECT_GRADE] = "grade"};
    const wb_effect *effect = &post->look->effects.items[index];
    post->kinds |= 1U << effect->kind;
    if (pixel_functions[effect->kind]) {
        wb_append_format(&pending->lines, "light.rgb = bounded(%s(light.rgb, values[%zu], values[%zu])); ",
                         pixel_functions[effect->kind], WB_EFFECT_VEC4S * index, WB_EFFECT_VEC4S * index + 1);
        pending->has_pixel_effect = true;
        return;
    }

    bool is_glow = effect->kind == WB_EFFECT_BLOOM || effect->kind == WB_EFFECT_SHAFTS;
    if (pending->has_pixel_effect || !is_glow)
        plan_pending(post, pending);
    WB_PUSH(&post->steps, (post_step){.effect = effect, .starts_glow = is_glow && !pending->has_glow});
    if (!is_glow)
        post->scenery_steps = post->steps.count;
    else if (!pending->has_glow)
        wb_append_text(&pending->lines, "light.rgb += texture(second, spot).rgb; ");
    pending->has_glow = is_glow;
}

wb_post *wb_post_create(const wb_look *look, bool low_quality) {
    wb_post *post = WB_NEW(wb_post, 1);
    post->look = look;
    pending_work pending = {0};
    for (size_t i = 0; i < look->effects.count; i++)
        if (wb_is_shown(look->effects.items[i].quality, low_quality))
            plan_effect(post, i, &pending);
    wb_append_text(&pending.lines, "light = finish(light);");
    plan_pending(post, &pending);
    return post;
}

void wb_post_destroy(wb_post *post) {
    if (!post)
        return;
    WB_EACH (step, &post->steps)
        free(step->lines);
    WB_CLEAR(&post->steps);
    wb_gl_free_target(&post->last_picture);
    free(post);
}

bool wb_post_find_shaders(wb_post *post, wb_shaders *shaders, wb_error *error) {
    for (int pass = 0; pass < PASSES; pass++) {
        if (!(passes[pass].users & post->kinds))
            continue;
        post->programs[pass] = wb_post_shader(shaders, passes[pass].name, "", error);
        if (!post->programs[pass])
            return false;
    }
    WB_EACH (step, &post->steps) {
        if (step->effect)
            continue;
        step->program = wb_post_shader(shaders, "COMBINE", step->lines, error);
        if (!step->program)
            return false;
    }
    return true;
}

double wb_feedback_seconds(const wb_post *post, const float *settings) {
    WB_EACH (step, &post->steps)
        if (step->effect && step->effect->kind == WB_EFFECT_FEEDBACK)
            return FEEDBACK_HALF_LIVES * settings[step->effect->first + FEEDBACK_HALF_LIFE];
    return 0;
}

static GLuint scene_of(const wb_post_job *job) {
    return job->buffers->light[job->light].texture;
}

/* The light buffer that is to have the scene next. */
static const wb_render_target *swap_light(wb_post_job *job) {
    job->light = 1 - job->light;
    return &job->buffers->light[job->light];
}

static void run(const wb_post *post, post_pass pass, const wb_post_job *job, wb_pass_inputs inputs,
                const wb_render_target *target) {
    inputs.setting_vec4s = WB_EFFECT_VEC4S;
    wb_run_post_pass(post->programs[pass], job->buffers, &inputs, target);
}

/* It gathers the bright parts, shrinks them through levels that each halve the size, and then adds each level
 * into the one above. */
static void add_bloom(const wb_post *post, const wb_post_job *job, const float *settings) {
    const wb_render_target *levels = job->buffers->bloom_levels;
    int count = job->buffers->bloom_level_count;
    run(post, GATHER, job, (wb_pass_inputs){scene_of(job), .extra = {settings[BLOOM_THRESHOLD]}}, &levels[0]);
    for (int level = 1; level < count; level++)
        run(post, SHRINK, job, (wb_pass_inputs){.source = levels[level - 1].texture}, &levels[level]);

    glEnable(GL_BLEND);
    for (int level = count - 1; level > 0; level--)
        run(post, GROW, job,
            (wb_pass_inputs){levels[level].texture, .extra = {settings[BLOOM_SPREAD], BLOOM_REACH}},
            &levels[level - 1]);
    /* Fewer levels add up to less light. */
    float strength = settings[BLOOM_STRENGTH] * sqrtf((float)WB_BLOOM_LEVELS / (float)count);
    run(post, GROW, job, (wb_pass_inputs){levels[0].texture, .extra = {strength, BLOOM_REACH}},
        &job->buffers->glow);
    glDisable(GL_BLEND);
}

static void add_shafts(const wb_post *post, const wb_post_job *job, const float *settings) {
    const wb_render_target *shafts = &job->buffers->bloom_levels[0];
    const wb_render_target *bright = &job->buffers->bloom_levels[1];
    wb_pass_inputs inputs = {.source = bright->texture, .settings = settings};
    inputs.extra[2] = wb_locate_direction(job->frame, settings, inputs.extra);
    if (inputs.extra[2] <= 0 || (job->shot->cast && job->shot->cast->covers_middle))
        return;
    run(post, GATHER, job, (wb_pass_inputs){scene_of(job), .extra = {settings[SHAFTS_THRESHOLD]}}, bright);
    run(post, SHAFTS, job, inputs, shafts);
    glEnable(GL_BLEND);
    run(post, GROW, job, (wb_pass_inputs){shafts->texture, .extra = {1, SHAFTS_REACH}}, &job->buffers->glow);
    glDisable(GL_BLEND);
}

/* The blur is worked out at half the size. */
static void focus(const wb_post *post, wb_post_job *job, const float *settings) {
    const wb_render_target *half = job->buffers->half;
    GLuint scene = scene_of(job);
    wb_gl_bind_texture(WB_UNIT_DEPTHS, job->buffers->depths);
    run(post, MEASURE_BLUR, job, (wb_pass_inputs){scene, .settings = settings}, &half[0]);
    run(post, BLUR, job, (wb_pass_inputs){half[0].texture, .settings = settings}, &half[1]);
    run(post, FOCUS, job, (wb_pass_inputs){scene, half[1].texture, .settings = settings}, swap_light(job));
}

static void feed_back(wb_post *post, wb_post_job *job, const float *settings) {
    wb_render_target *last = &post->last_picture;
    double seconds = job->shot->clock - post->last_clock;
    double kept = exp2(-fmax(seconds, 0) / fmax(settings[FEEDBACK_HALF_LIFE], 1e-6));
    post->last_clock = job->shot->clock;
    if (seconds < 0 || seconds > LONGEST_FEEDBACK_GAP)
        kept = 0;
    if (last->width != job->buffers->width || last->height != job->buffers->height) {
        wb_gl_free_target(last);
        *last = wb_gl_create_target(WB_LIGHT_FORMAT, job->buffers->width, job->buffers->height);
        wb_gl_clear((wb_colour){0}, GL_COLOR_BUFFER_BIT);
    }

    wb_pass_inputs inputs = {scene_of(job), last->texture, settings,
                             .extra = {kept > 0 ? (float)seconds : 0, (float)kept}};
    run(post, FEEDBACK, job, inputs, swap_light(job));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, last->framebuffer);
    glBlitFramebuffer(0, 0, last->width, last->height, 0, 0, last->width, last->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

static void run_effect(wb_post *post, wb_post_job *job, const post_step *step) {
    static const char *const names[WB_EFFECT_KINDS] = {"bloom", "shafts", "focus", "feedback"};
    const float *settings = job->settings + step->effect->first;
    wb_begin_pass(job->shot->observer, names[step->effect->kind]);
    if (step->starts_glow) {
        wb_gl_bind_target(&job->buffers->glow);
        wb_gl_clear((wb_colour){0}, GL_COLOR_BUFFER_BIT);
    }
    if (step->effect->kind == WB_EFFECT_BLOOM)
        add_bloom(post, job, settings);
    else if (step->effect->kind == WB_EFFECT_SHAFTS)
        add_shafts(post, job, settings);
    else if (step->effect->kind == WB_EFFECT_FOCUS)
        focus(post, job, settings);
    else
        feed_back(post, job, settings);
}

/* `target` is NULL for the other light buffer. */
static void run_step(wb_post *post, wb_post_job *job, const post_step *step, const wb_render_target *target) {
    if (step->effect) {
        run_effect(post, job, step);
        return;
    }
    wb_begin_pass(job->shot->observer, "grade");
    wb_pass_inputs inputs = {.source = scene_of(job), .second = job->buffers->glow.texture};
    if (post->look->effects.count > 0) {
        inputs.settings = job->settings + post->look->effects.items[0].first;
        inputs.setting_vec4s = WB_EFFECT_VEC4S * (int)post->look->effects.count;
    }
    wb_run_post_pass(step->program, job->buffers, &inputs, target ? target : swap_light(job));
}

void wb_post_scenery(wb_post *post, wb_post_job *job) {
    for (size_t i = 0; i < post->scenery_steps; i++)
        run_step(post, job, &post->steps.items[i], NULL);
}

void wb_post_finish(wb_post *post, wb_post_job *job, const wb_render_target *target) {
    assert(post->scenery_steps < post->steps.count);
    for (size_t i = post->scenery_steps; i + 1 < post->steps.count; i++)
        run_step(post, job, &post->steps.items[i], NULL);
    if (post->kinds & passes[GATHER].users)
        wb_show_buffer(job->shot->observer, "glow", job->buffers->glow.texture, WB_BUFFER_LIGHT);
    run_step(post, job, WB_LAST(&post->steps), target);
}
