/* The keys game: taps, chords and holds in lanes. */
#ifndef WB_GENERATOR_GAMES_KEYS_KEYS_H
#define WB_GENERATOR_GAMES_KEYS_KEYS_H

#include "generator/games/game.h"

extern const wb_game wb_keys_game;

#endif
