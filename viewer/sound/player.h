/* The audio device, and the clock that it drives. With no device the wall drives the clock. */
#ifndef WB_VIEWER_SOUND_PLAYER_H
#define WB_VIEWER_SOUND_PLAYER_H

#include "analyzer/eq.h"
#include "viewer/sound/tape.h"
#include "viewer/sound/voices.h"

typedef struct wb_player wb_player;

wb_player *wb_player_open(void);
void wb_player_close(wb_player *player);
bool wb_player_is_silent(const wb_player *player);

/* A NULL tape plays silence. It must last until the next is set. */
void wb_player_set_tape(wb_player *player, const wb_tape *tape, double gain);
/* NULL plays the track as it is. */
void wb_player_set_eq(wb_player *player, const wb_eq *eq);
/* Sorted times, which it takes and frees. They sound on their exact sample. */
void wb_player_set_clicks(wb_player *player, wb_doubles times);

void wb_player_seek(wb_player *player, double time, bool playing);
/* `latency` is what the listener's equipment adds. */
double wb_player_time(wb_player *player, double latency);

void wb_player_sound(wb_player *player, wb_sound_kind kind, double pan);

#endif
