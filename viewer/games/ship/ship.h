/* How the ship looks: its hull, shadow, shield, engines, and its missiles. */
#ifndef WB_VIEWER_GAMES_SHIP_SHIP_H
#define WB_VIEWER_GAMES_SHIP_SHIP_H

#include "viewer/draw/shapes.h"
#include "viewer/games/ship/field.h"
#include "viewer/playthrough.h"

void wb_add_ship(const wb_playthrough *game, wb_solid_shape *shape, wb_sprite_layers *sprites);
/* Only its outline, so that it hides nothing. */
void wb_add_ghost_ship(const wb_playthrough *ghost, wb_solid_shape *shape);
void wb_add_missiles(const wb_playthrough *game, wb_sprite_layers *sprites);
/* The engines as they were at the later clock, moving as they did between the two. The look draws their
 * trails. */
void wb_list_engines(const wb_playthrough *game, const wb_solid_shape *shape, wb_interval clocks,
                     wb_birthplaces *events);
/* Of the ship and its missiles. */
void wb_list_ship_lamps(const wb_playthrough *game, const wb_solid_shape *shape, wb_lamps *lamps);

#endif
