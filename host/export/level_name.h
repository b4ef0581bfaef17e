/* The names of levels, which are the same on a server and in a bundle. */
#ifndef WB_HOST_EXPORT_LEVEL_NAME_H
#define WB_HOST_EXPORT_LEVEL_NAME_H

#include <stdbool.h>

enum { WB_NAME_SIZE = 80 };

/* Letters, digits, dots, dashes and underscores; at most 64, and a letter or digit first. */
bool wb_is_name(const char *text);
#define WB_NAME_RULE \
    "a name has 1 to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit"

/* For a track's file. "disco_01.wav" gives "disco_01", which is a name as it stands. "Été (live).mp3" gives
 * "ete-live". */
void wb_level_name_of_file(const char *path, char name[WB_NAME_SIZE]);
/* What the first release's server called it: "disco-01" and "t-live". `id` is the track's. */
void wb_first_level_name_of_file(const char *path, const char *id, char name[WB_NAME_SIZE]);
/* For a second track that would have the same name: adds a dash and the start of `hash`. */
void wb_set_name_apart(char name[WB_NAME_SIZE], const char *hash);

#endif
