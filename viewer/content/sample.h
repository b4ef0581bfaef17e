/* The sample song, which is built into the viewer. */
#ifndef WB_VIEWER_CONTENT_SAMPLE_H
#define WB_VIEWER_CONTENT_SAMPLE_H

#include <stdbool.h>

/* The path of a file in memory that holds it, for as long as the program runs. The first call must come
 * before any other thread starts. */
const char *wb_sample_path(void);
bool wb_is_sample(const char *source);

#endif
