/* What the spectrum view says of the mix: its balance, its meters and its findings. */
#ifndef WB_VIEWER_HUD_MIX_PANEL_H
#define WB_VIEWER_HUD_MIX_PANEL_H

#include "analyzer/mix/findings.h"
#include "viewer/hud/spectrum_layout.h"

enum { WB_SHOWN_FINDINGS = 4 };

void wb_draw_mix_panel(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                       const wb_overlay *overlay);

/* Gives the gravest of those that are known so far, and returns how many there are in all. */
size_t wb_list_shown_findings(const wb_content *content, wb_mix_finding shown[WB_SHOWN_FINDINGS]);
/* Where one of them is in the layout's frame. */
wb_rectangle wb_finding_area(const wb_spectrum_layout *layout, size_t index);

#endif
