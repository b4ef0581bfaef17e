/* Chooses the passage for a short seamless loop: whole bars that last from 3 to 8 s, as Spotify's Canvas
 * asks. */
#ifndef WB_VIEWER_EXPORT_LOOP_PASSAGE_H
#define WB_VIEWER_EXPORT_LOOP_PASSAGE_H

#include "base/numbers.h"
#include "viewer/content/content.h"

/* It starts on the bar line nearest to `from`, or if that is NAN, in the song's most intense section.
 * `latest` is where the music ends. Its length is in range once it is rounded to whole frames. */
bool wb_choose_loop_passage(const wb_content *content, double from, double latest, double fps,
                            wb_interval *passage, wb_error *error);

#endif
