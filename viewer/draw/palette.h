/* The colours of the music's sections. None is ever a threat's or a pickup's. */
#ifndef WB_VIEWER_DRAW_PALETTE_H
#define WB_VIEWER_DRAW_PALETTE_H

#include "level/warpbeat-level.h"
#include "viewer/draw/colour.h"

typedef struct {
    wb_colour tint;   /* of broad surfaces */
    wb_colour accent; /* of lines and highlights */
} wb_palette;

/* 0 for A, 1 for B, and so on. */
static inline size_t wb_label_number(const char *label) {
    return (unsigned char)(label[0] - 'A');
}

wb_palette wb_label_palette(const char *label);
/* Sections with one label share a palette. `section` may be NULL. */
wb_palette wb_section_palette(const wb_level_section *section);
/* The palette at a time, faded across the start of each section. */
wb_palette wb_palette_at(const wb_level *level, double time);

#endif
