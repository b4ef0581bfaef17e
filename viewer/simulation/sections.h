/* How a look changes from one section to the next. A transition ends on the bar line at which the next
 * starts. */
#ifndef WB_VIEWER_SIMULATION_SECTIONS_H
#define WB_VIEWER_SIMULATION_SECTIONS_H

#include "viewer/look/model.h"
#include "viewer/music/source.h"

typedef struct {
    wb_music_section from, to; /* the same outside a transition */
    double share;              /* from 0 to 1, eased */
} wb_section_blend;

wb_section_blend wb_blend_sections(const wb_look *look, const wb_music_source *music, double clock);

/* The index of the look's variant for a section, or -1. */
int wb_variant_for(const wb_look *look, const wb_music_section *section);
wb_look_palette wb_blend_palettes(const wb_look *look, const wb_section_blend *blend);

#endif
