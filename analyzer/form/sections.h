/* This folder finds a track's musical form: its sections, such as verse and chorus, and what repeats what. */
#ifndef WB_ANALYZER_FORM_SECTIONS_H
#define WB_ANALYZER_FORM_SECTIONS_H

#include "analyzer/features.h"

/* Fills the analysis's sections and phrases, and what each of its bars repeats. Its grid and intensity must
 * be there. */
void wb_find_sections(const wb_features *features, int threads, wb_analysis *analysis);

#endif
