/* The effects of viewer/data/effects.json. A particle's place is a function of its age, so effects look
 * the same at any frame rate. */
#ifndef WB_VIEWER_GAMES_SHIP_PARTICLES_H
#define WB_VIEWER_GAMES_SHIP_PARTICLES_H

#include "viewer/draw/sprites.h"
#include "viewer/games/ship/flight.h"

typedef struct wb_effects wb_effects;

wb_effects *wb_effects_create(void);
void wb_effects_destroy(wb_effects *effects);

/* Adds the burst's living particles. `spawn_colour` is for emitters that have no colour of their own. */
void wb_add_particles(const wb_effects *effects, const wb_playthrough *game, const wb_burst *burst,
                      wb_colour spawn_colour, wb_sprites *sprites);

#endif
