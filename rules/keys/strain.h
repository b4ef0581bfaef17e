/* How much work each note of a chart is for the hands. */
#ifndef WB_RULES_KEYS_STRAIN_H
#define WB_RULES_KEYS_STRAIN_H

#include "rules/keys/chart.h"

/* One for each note: 1 for a tap by a rested hand, and more for a harder one. The scale is the same at every
 * difficulty. The caller clears it. */
wb_doubles wb_note_strains(const wb_chart *chart, int lanes);

#endif
