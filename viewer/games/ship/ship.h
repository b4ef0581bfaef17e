/* How the ship looks: its hull, shadow, shield, engines and their trails, and its missiles. */
#ifndef WB_VIEWER_GAMES_SHIP_SHIP_H
#define WB_VIEWER_GAMES_SHIP_SHIP_H

#include "viewer/draw/shapes.h"
#include "viewer/draw/sprites.h"

void wb_add_ship(const wb_playthrough *game, wb_solid_shape *shape, wb_sprite_layers *sprites);
void wb_add_missiles(const wb_playthrough *game, wb_sprite_layers *sprites);

#endif
