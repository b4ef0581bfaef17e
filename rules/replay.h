/* What the replays of every game share: the format's name and versions, and how a level is told from others.
 */
#ifndef WB_RULES_REPLAY_H
#define WB_RULES_REPLAY_H

#include <stdint.h>

#include "base/json_read.h"

#define WB_REPLAY_FORMAT "warpbeat.replay"
/* A replay has the oldest version whose readers can play it. The first knows only the ship, and names no
 * game. */
enum { WB_SHIP_REPLAY_VERSION = 1, WB_REPLAY_VERSION = 2 };

/* Checks the format and the version, and that it is a replay of this game. */
bool wb_check_replay_format(const wb_json *root, const char *game);
/* Checks that it was recorded on the level that has this fingerprint. */
void wb_check_replay_level(const wb_json *root, uint64_t fingerprint);

/* A hash is hexadecimal text, because a JSON number cannot hold 64 bits. */
void wb_set_hash(json_t *object, const char *key, uint64_t hash);
uint64_t wb_read_hash(const wb_json *object, const char *key);
void wb_set_integer(json_t *object, const char *key, json_int_t value);

#endif
