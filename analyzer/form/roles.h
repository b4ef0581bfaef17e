/* What each section does in its track, where the intensity makes that clear. */
#ifndef WB_ANALYZER_FORM_ROLES_H
#define WB_ANALYZER_FORM_ROLES_H

#include "analyzer/analysis.h"

void wb_name_roles(wb_analysis *analysis);

#endif
