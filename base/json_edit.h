/* Changing one member of a JSON text, and leaving every other byte as its author wrote it. */
#ifndef WB_BASE_JSON_EDIT_H
#define WB_BASE_JSON_EDIT_H

#include <jansson.h>

#include "base/text.h"

/* `text` is an object that wb_json_parse accepts. `keys` lead from there to the member, and end with NULL. A
 * member on the way that is missing, or is no object, becomes one. */
void wb_json_set_in_text(wb_buffer *text, const char *const *keys, const json_t *value);

#endif
