/* Writes the look's schema and its page of the manual, from the tables that its reader uses. */
#ifndef WB_SCRIPTS_LOOK_REFERENCE_REFERENCE_H
#define WB_SCRIPTS_LOOK_REFERENCE_REFERENCE_H

#include "viewer/look/fields.h"

void wb_write_look_schema(wb_buffer *text);
void wb_write_look_page(wb_buffer *text);

#endif
