/* Which sections or phrases are the same music. */
#ifndef WB_ANALYZER_FORM_LABELS_H
#define WB_ANALYZER_FORM_LABELS_H

#include "analyzer/form/form.h"

/* Labels count from 0, in the order that the music first has them. Two parts share one if the later repeats
 * the earlier's notes, or if their sounds are within `same_sound` of the form's spread. */
void wb_label_parts(const wb_form *form, double same_sound, wb_form_parts *parts);

#endif
