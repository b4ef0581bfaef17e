/* The living particles of one emitter, or the solids of one piece of scenery. They are kept in columns, a
 * number for each of them to a column, as the machine takes them. */
#ifndef WB_VIEWER_SIMULATION_PARTICLES_H
#define WB_VIEWER_SIMULATION_PARTICLES_H

#include "viewer/formula/machine.h"
#include "viewer/look/model.h"

/* Something that particles are born from. */
typedef struct {
    wb_trigger trigger;
    float position[3];
    float velocity[3];
    float colour[3];
    float size;
} wb_birthplace;

typedef WB_LIST(wb_birthplace) wb_birthplaces;

typedef struct {
    size_t count;
    size_t capacity;
    int column_count;
    float *columns[WB_MOST_COLUMNS];
    float *earlier[3]; /* the position a step ago */
    size_t started;    /* how many have run `start`; the rest are newborn */
} wb_particles;

wb_particles wb_particles_create(size_t capacity, int column_count);
void wb_particles_free(wb_particles *particles);

/* A step is these three in turn. `key` decides the randomness of those that are born. */
void wb_age_particles(wb_particles *particles);
void wb_add_particles(wb_particles *particles, const wb_emitter *emitter, const wb_birthplace *origin,
                      size_t count, uint64_t key);
void wb_step_particles(wb_particles *particles, const wb_emitter *emitter, wb_machine *machine,
                       const wb_shared *shared);

/* Runs the solids' program on all of them, afresh. */
void wb_place_solids(wb_particles *solids, const wb_scenery *scenery, wb_machine *machine,
                     const wb_shared *shared);

static inline void wb_read_columns(const wb_particles *particles, int first_column, size_t index,
                                   float *vector) {
    for (int part = 0; part < 3; part++)
        vector[part] = particles->columns[first_column + part][index];
}

#endif
