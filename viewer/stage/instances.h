/* Turns an animation's particles and solids into what is drawn: sprites, solids and lamps. */
#ifndef WB_VIEWER_STAGE_INSTANCES_H
#define WB_VIEWER_STAGE_INSTANCES_H

#include "viewer/simulation/debris.h"
#include "viewer/stage/meshes.h"
#include "viewer/stage/shot.h"

/* Each adds to its list. The index is of the look's emitters, or of its scenery. */
void wb_list_sprites(const wb_animation *animation, size_t emitter_index, wb_sprites *sprites);
void wb_list_debris(const wb_animation *animation, size_t emitter_index, wb_debris *debris,
                    wb_solid_instances *pieces);
void wb_list_solids(const wb_animation *animation, size_t scenery_index, wb_solid_instances *solids);
/* Of all that gives light. */
void wb_list_lamps(const wb_animation *animation, wb_lamps *lamps);

#endif
