/* Reads the programs of a look: those of particles, of solids and of terrain. */
#ifndef WB_VIEWER_LOOK_PROGRAMS_H
#define WB_VIEWER_LOOK_PROGRAMS_H

#include "viewer/look/reader.h"

/* In instructions. The second is for all the particles that a look may have alive, in one step. */
enum { WB_MOST_PROGRAM_INSTRUCTIONS = 1000, WB_MOST_STEP_INSTRUCTIONS = 6000000 };

/* What a program sets, and what it is given. Each ends with a NULL name. */
extern const wb_given_name wb_program_outputs[];
extern const wb_given_name wb_program_inputs[];

/* Each takes the object that has the programs as its keys. */
void wb_read_particle_programs(wb_look_reader *reader, const wb_json *json, wb_emitter *emitter);
void wb_read_place_program(wb_look_reader *reader, const wb_json *json, wb_scenery *solids);
/* The code's inputs are x, y and z. */
void wb_read_density_program(wb_look_reader *reader, const wb_json *json, wb_scenery *terrain);

#endif
