/* Moments become spawns: each piece of a formation stands on the line or keeps its distance from it. */
#ifndef WB_GENERATOR_COMPOSE_PIECES_H
#define WB_GENERATOR_COMPOSE_PIECES_H

#include "generator/compose/moments.h"

/* `moments` are all that the rule plays, in order of time. */
void wb_place_pieces(const wb_voice *voice, const wb_moments *moments);

#endif
