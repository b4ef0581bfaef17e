/* A graphics card is timed by queries, which are read only once they are ready, so that nothing waits for it.
 * A software renderer answers them too, but it draws tile by tile and long after the calls, and its answers
 * do not add up to the frame. There each pass is finished before the next begins, and timed by the clock. */
#include "viewer/inspect/pass_timer.h"

#include "base/json_write.h"
#include "host/system/process.h"
#include "viewer/draw/gl.h"

typedef struct {
    const char *name;
    GLuint query; /* 0 on a software renderer */
    double cpu_seconds;
    double gpu_seconds;
} timed_pass;

typedef WB_LIST(timed_pass) timed_passes;

struct wb_pass_timer {
    bool is_software;
    bool is_timing;
    bool is_in_pass;
    double pass_began;
    timed_passes pending; /* of the frame that is being timed, or whose queries are not ready */
    timed_passes known;   /* with one entry for each name */
};

wb_pass_timer *wb_pass_timer_create(bool is_software) {
    wb_pass_timer *timer = WB_NEW(wb_pass_timer, 1);
    timer->is_software = is_software;
    return timer;
}

static void drop_pending(wb_pass_timer *timer) {
    WB_EACH (pass, &timer->pending)
        glDeleteQueries(1, &pass->query);
    timer->pending.count = 0;
}

void wb_pass_timer_destroy(wb_pass_timer *timer) {
    drop_pending(timer);
    WB_CLEAR(&timer->pending);
    WB_CLEAR(&timer->known);
    free(timer);
}

void wb_pass_timer_start(wb_pass_timer *timer) {
    timer->is_timing = timer->pending.count == 0;
    if (timer->is_timing && timer->is_software)
        glFinish(); /* what is left of the last frame is not the first pass's */
}

static void end_pass(wb_pass_timer *timer) {
    if (!timer->is_in_pass)
        return;
    if (timer->is_software)
        glFinish();
    else
        glEndQuery(GL_TIME_ELAPSED);
    WB_LAST(&timer->pending)->cpu_seconds = wb_now() - timer->pass_began;
    timer->is_in_pass = false;
}

void wb_pass_timer_begin_pass(wb_pass_timer *timer, const char *name) {
    end_pass(timer);
    if (!timer->is_timing || !name)
        return;
    timed_pass pass = {.name = name};
    if (!timer->is_software) {
        glGenQueries(1, &pass.query);
        glBeginQuery(GL_TIME_ELAPSED, pass.query);
    }
    WB_PUSH(&timer->pending, pass);
    timer->is_in_pass = true;
    timer->pass_began = wb_now();
}

/* Queries become ready in order. */
static bool is_pending_ready(const wb_pass_timer *timer) {
    GLint is_ready = GL_TRUE;
    if (!timer->is_software)
        glGetQueryObjectiv(WB_LAST(&timer->pending)->query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
    return is_ready;
}

static timed_pass *find_or_add(timed_passes *passes, const char *name) {
    WB_EACH (pass, passes)
        if (strcmp(pass->name, name) == 0)
            return pass;
    WB_PUSH(passes, (timed_pass){.name = name});
    return WB_LAST(passes);
}

void wb_pass_timer_stop(wb_pass_timer *timer) {
    end_pass(timer);
    if (timer->is_timing && timer->pending.count == 0)
        timer->known.count = 0; /* the frame had no passes */
    timer->is_timing = false;
    if (timer->pending.count == 0 || !is_pending_ready(timer))
        return;

    timer->known.count = 0;
    WB_EACH (pass, &timer->pending) {
        GLuint64 nanoseconds = 0;
        if (pass->query)
            glGetQueryObjectui64v(pass->query, GL_QUERY_RESULT, &nanoseconds);
        timed_pass *total = find_or_add(&timer->known, pass->name);
        total->cpu_seconds += pass->cpu_seconds;
        total->gpu_seconds += (double)nanoseconds / 1e9;
    }
    drop_pending(timer);
}

json_t *wb_pass_timer_json(const wb_pass_timer *timer) {
    json_t *passes = wb_must(json_array());
    WB_EACH (pass, &timer->known) {
        json_t *gpu_ms = timer->is_software ? NULL : json_real(pass->gpu_seconds * 1e3);
        json_array_append_new(passes, wb_json_pack("{ss sf so*}", "name", pass->name, "cpu_ms",
                                                   pass->cpu_seconds * 1e3, "gpu_ms", gpu_ms));
    }
    return passes;
}
