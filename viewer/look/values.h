/* Reads a look's named values, and the entries of "sections" that change them. */
#ifndef WB_VIEWER_LOOK_VALUES_H
#define WB_VIEWER_LOOK_VALUES_H

#include "viewer/look/reader.h"

/* Fills the reader's two scopes, and the look's values and variants. The variants' own looks are not loaded.
 */
void wb_read_values(wb_look_reader *reader, wb_look *look);
/* Call it once the rest of the look has been read, and so has used them. */
void wb_list_values(wb_look_reader *reader, wb_look *look);

#endif
