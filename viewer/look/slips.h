/* Finding misspelt names, which would otherwise be accepted and do nothing. */
#ifndef WB_VIEWER_LOOK_SLIPS_H
#define WB_VIEWER_LOOK_SLIPS_H

#include "viewer/look/shared.h"

/* The key of `object` that a key which it lacks may be a slip for, or NULL. `object` may be NULL. */
const char *wb_nearest_key(json_t *object, const char *lacking);

/* Reports a name that nothing uses if it is spelt nearly as one of the outputs. Any other may be work in
 * progress. */
void wb_refuse_misspelt_output(const wb_definition *definition, const wb_given_name *outputs,
                               const wb_json *place);

#endif
