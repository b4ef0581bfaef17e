/* The effects of viewer/data/effects.json. A particle's place is a function of its age, so effects look
 * the same at any frame rate. */
#ifndef WB_VIEWER_DRAW_PARTICLES_H
#define WB_VIEWER_DRAW_PARTICLES_H

#include "viewer/draw/sprites.h"

typedef struct wb_effects wb_effects;

wb_effects *wb_effects_create(void);
void wb_effects_destroy(wb_effects *effects);

/* `colour` is that of the object that it happened to. */
void wb_add_particles(const wb_effects *effects, const wb_game *game, const wb_burst *burst, wb_colour colour,
                      wb_sprites *sprites);

#endif
