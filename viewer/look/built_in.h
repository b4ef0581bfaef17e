/* The looks that come with Warpbeat. They are the files of viewer/looks/, and have no powers that others
 * lack. */
#ifndef WB_VIEWER_LOOK_BUILT_IN_H
#define WB_VIEWER_LOOK_BUILT_IN_H

#include "level/model.h"

#define WB_USUAL_LOOK "tunnel"
/* Every look extends this one, which has the game's effects and no scenery. It is not in
 * wb_built_in_look_names. */
#define WB_BASE_LOOK "base"

/* The field view is this one, whichever is chosen. Nor is it in that list. */
#define WB_FIELD_LOOK "field"

/* The JSON of the look with that name, in any case of letters; or NULL. */
const char *wb_built_in_look_text(const char *name);

#endif
