/* Which of the sound inputs a user means. */
#ifndef WB_VIEWER_LIVE_DEVICE_CHOICE_H
#define WB_VIEWER_LIVE_DEVICE_CHOICE_H

#include "base/text.h"

/* `wanted` is a number from 1, a name, or a part of one name, in either case of letters. Returns the name. On
 * failure it returns NULL, and lists the names on stderr. */
const char *wb_choose_device(const char *wanted, const wb_texts *names, wb_error *error);

#endif
