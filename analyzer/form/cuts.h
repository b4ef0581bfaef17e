/* Cuts bars into sections or phrases. */
#ifndef WB_ANALYZER_FORM_CUTS_H
#define WB_ANALYZER_FORM_CUTS_H

#include "analyzer/form/form.h"

typedef struct {
    size_t first_bar, end_bar; /* of what is cut */
    size_t longest_bars;       /* of a part */
    double part_cost;          /* in units of the form's spread; more gives fewer parts */
} wb_cut_plan;

/* Adds the parts in order, with no labels. */
void wb_cut_into_parts(const wb_form *form, const wb_cut_plan *plan, wb_form_parts *parts);

#endif
