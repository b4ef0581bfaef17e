/* What the fuzzers of looks and of particle programs share. */
#ifndef WB_TESTS_FUZZ_LOOK_H
#define WB_TESTS_FUZZ_LOOK_H

#include "tests/fuzz/fuzz.h"
#include "viewer/look/compile.h"
#include "viewer/simulation/particles.h"

static inline float steady_music(void *context, wb_music_channel channel, float band, float distance) {
    (void)context;
    if (channel >= WB_MUSIC_CHANNELS || !(band >= 0 && band <= 1) || !isfinite(distance))
        report_finding("the machine asked for music that cannot be");
    return band;
}

static inline void require_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            report_finding("the machine gave a number that is not finite");
}

static inline void run_emitter(const wb_emitter *emitter, wb_machine *machine, const wb_shared *shared) {
    enum { STEPS = 3, BORN_IN_EACH = 30 }; /* so that they come to more than the machine's lanes */
    wb_particles particles = wb_particles_create(STEPS * BORN_IN_EACH, emitter->column_count);
    for (uint64_t step = 0; step < STEPS; step++) {
        wb_age_particles(&particles);
        wb_add_particles(&particles, emitter, &(wb_birthplace){.size = 1}, BORN_IN_EACH, step);
        wb_step_particles(&particles, emitter, machine, shared);
        for (int column = 0; column < particles.column_count; column++)
            require_finite(particles.columns[column], particles.count);
    }
    wb_particles_free(&particles);
}

static inline void run_scenery(const wb_scenery *scenery, wb_machine *machine, const wb_shared *shared) {
    if (scenery->kind == WB_SCENERY_SOLIDS) {
        wb_particles solids = wb_particles_create((size_t)scenery->count, WB_FIRST_OWN_COLUMN);
        wb_place_solids(&solids, scenery, machine, shared);
        wb_particles_free(&solids);
    } else if (scenery->kind == WB_SCENERY_TERRAIN) {
        const float places[] = {-3, 0, 1e6F};
        float densities[WB_COUNT(places)];
        wb_run_code(machine, &scenery->density, NULL, (const float *[]){places, places, places},
                    (float *[]){densities}, WB_COUNT(places));
        require_finite(densities, WB_COUNT(places));
    }
}

/* Takes the JSON. Whatever compiles must run. */
static inline void compile_and_run(json_t *json) {
    wb_look *look = WB_NEW(wb_look, 1);
    look->flat_json = json;
    wb_error error = {0};
    if (wb_compile_look(look, &error)) {
        const wb_shared shared = {.music = {.time = 3, .kick = 1}, .aspect = 1};
        wb_machine machine = {.read_music = steady_music};
        float *settings = WB_NEW(float, look->bindings.outputs.count);
        wb_evaluate_code(&machine, &look->bindings, wb_shared_slots(&shared), settings);
        require_finite(settings, look->bindings.outputs.count);
        WB_EACH (emitter, &look->emitters)
            run_emitter(emitter, &machine, &shared);
        WB_EACH (scenery, &look->scenery)
            run_scenery(scenery, &machine, &shared);
        free(settings);
        wb_machine_free(&machine);
    } else if (!error.message[0]) {
        report_finding("a look was refused with no reason");
    }
    wb_look_free(look);
}

#endif
