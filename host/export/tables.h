/* A level as text for other tools. */
#ifndef WB_HOST_EXPORT_TABLES_H
#define WB_HOST_EXPORT_TABLES_H

#include "base/text.h"
#include "level/warpbeat-level.h"

/* A row for each spawn, or for each cue of an events level, in order of time. No cell can be taken for a
 * formula. */
void wb_write_table(const wb_level *level, wb_buffer *text);

/* Audacity's labels: a span for each section, and a point for each beat. An events level has its cues too. */
void wb_write_labels(const wb_level *level, wb_buffer *text);

enum { WB_SECTION_NAME_SIZE = 100 };
/* Its label, and its role if it has one, as in "B (drop)". */
void wb_name_section(const wb_level_section *section, char name[WB_SECTION_NAME_SIZE]);

#endif
