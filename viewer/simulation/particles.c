#include "viewer/simulation/particles.h"

#include <assert.h>

#include "base/random.h"

#define FIRST_PARTICLE_SIZE 0.02F
#define FIRST_SOLID_SIZE 0.5F

enum { EARLIER_COLUMNS = 3, SEED_BITS = 21 }; /* a seed must be a whole number that a float holds exactly */

wb_particles wb_particles_create(size_t capacity, int column_count) {
    assert(capacity > 0 && column_count >= WB_FIRST_OWN_COLUMN && column_count <= WB_MOST_COLUMNS);
    wb_particles particles = {.capacity = capacity, .column_count = column_count};
    float *numbers = WB_NEW(float, capacity *(size_t)(column_count + EARLIER_COLUMNS));
    for (int column = 0; column < column_count; column++)
        particles.columns[column] = numbers + capacity * (size_t)column;
    for (int part = 0; part < EARLIER_COLUMNS; part++)
        particles.earlier[part] = numbers + capacity * (size_t)(column_count + part);
    return particles;
}

void wb_particles_free(wb_particles *particles) {
    free(particles->columns[0]);
    *particles = (wb_particles){0};
}

void wb_age_particles(wb_particles *particles) {
    float *steps = particles->columns[WB_COLUMN_STEP];
    float *ages = particles->columns[WB_COLUMN_AGE];
    const float *lives = particles->columns[WB_COLUMN_LIFE];
    for (size_t i = 0; i < particles->count; i++) {
        ages[i] = steps[i] / WB_STEPS_A_SECOND;
        steps[i] += 1;
    }
    /* The last takes the place of one that has died. */
    for (size_t remaining = particles->count; remaining > 0; remaining--) {
        if (ages[remaining - 1] < lives[remaining - 1])
            continue;
        particles->count--;
        for (int column = 0; column < particles->column_count; column++)
            particles->columns[column][remaining - 1] = particles->columns[column][particles->count];
    }
    particles->started = particles->count;
}

static void write_vector(wb_particles *particles, int first_column, size_t index, const float vector[3]) {
    for (int part = 0; part < 3; part++)
        particles->columns[first_column + part][index] = vector[part];
}

static void add_one(wb_particles *particles, const wb_birthplace *origin, size_t number, uint64_t key) {
    assert(particles->count < particles->capacity);
    size_t index = particles->count;
    particles->count++;
    float **columns = particles->columns;
    for (int column = 0; column < particles->column_count; column++)
        columns[column][index] = 0;
    write_vector(particles, WB_COLUMN_POSITION, index, origin->position);
    write_vector(particles, WB_COLUMN_COLOUR, index, origin->colour);
    write_vector(particles, WB_COLUMN_ORIGIN, index, origin->position);
    write_vector(particles, WB_COLUMN_ORIGIN_VELOCITY, index, origin->velocity);
    write_vector(particles, WB_COLUMN_ORIGIN_COLOUR, index, origin->colour);
    columns[WB_COLUMN_ORIGIN_SIZE][index] = origin->size;
    columns[WB_COLUMN_INDEX][index] = (float)number;
    columns[WB_COLUMN_SEED][index] = (float)(wb_key(key, number) >> (64U - SEED_BITS));
}

void wb_add_particles(wb_particles *particles, const wb_emitter *emitter, const wb_birthplace *origin,
                      size_t count, uint64_t key) {
    for (size_t number = 0; number < count && particles->count < particles->capacity; number++) {
        size_t index = particles->count;
        add_one(particles, origin, number, key);
        particles->columns[WB_COLUMN_SIZE][index] = FIRST_PARTICLE_SIZE;
        particles->columns[WB_COLUMN_LIFE][index] = (float)emitter->life;
        particles->columns[WB_COLUMN_STEP][index] = 1;
    }
}

static void run_program(wb_particles *particles, size_t first, const wb_program_code *program,
                        wb_machine *machine, const wb_shared *shared) {
    const float *inputs[WB_MOST_COLUMNS];
    float *outputs[WB_MOST_COLUMNS];
    for (int column = 0; column < particles->column_count; column++)
        inputs[column] = particles->columns[column] + first;
    for (size_t i = 0; i < program->columns.count; i++)
        outputs[i] = particles->columns[program->columns.items[i]] + first;
    wb_run_code(machine, &program->code, wb_shared_slots(shared), inputs, outputs, particles->count - first);
}

static void remember_positions(wb_particles *particles, size_t first) {
    for (int part = 0; part < EARLIER_COLUMNS; part++)
        memcpy(particles->earlier[part] + first, particles->columns[WB_COLUMN_POSITION + part] + first,
               (particles->count - first) * sizeof(float));
}

void wb_step_particles(wb_particles *particles, const wb_emitter *emitter, wb_machine *machine,
                       const wb_shared *shared) {
    run_program(particles, particles->started, &emitter->start, machine, shared);
    remember_positions(particles, 0);
    run_program(particles, 0, &emitter->step, machine, shared);
    /* A first step may put a particle anywhere, and that is no motion. */
    remember_positions(particles, particles->started);

    /* No program can outlast the emitter's life, since a picture goes back only that far to catch up. */
    float *lives = particles->columns[WB_COLUMN_LIFE];
    for (size_t i = 0; i < particles->count; i++)
        lives[i] = WB_MIN(lives[i], (float)emitter->life);
}

void wb_place_solids(wb_particles *solids, const wb_scenery *scenery, wb_machine *machine,
                     const wb_shared *shared) {
    const float size[3] = {FIRST_SOLID_SIZE, FIRST_SOLID_SIZE, FIRST_SOLID_SIZE};
    wb_birthplace origin = {0};
    memcpy(origin.colour, shared->accent, sizeof origin.colour);
    solids->count = 0;
    for (size_t index = 0; index < (size_t)scenery->count; index++) {
        add_one(solids, &origin, index, 0);
        write_vector(solids, WB_COLUMN_SIZE, index, size);
    }
    run_program(solids, 0, &scenery->place, machine, shared);
}
