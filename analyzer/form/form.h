/* A track's musical form while it is being found, in bars. */
#ifndef WB_ANALYZER_FORM_FORM_H
#define WB_ANALYZER_FORM_FORM_H

#include "analyzer/form/bar_profile.h"

enum { WB_SHORTEST_PHRASE_BARS = 4 };

typedef struct {
    wb_bar_profiles profiles;
    wb_bar *bars;  /* one for each profile, with only what it repeats */
    double spread; /* the mean variance of a bar's sound about its neighbours' */
} wb_form;

/* A section or a phrase, in indexes of bars. */
typedef struct {
    size_t first_bar;
    size_t end_bar;
    int label;
    float sound[WB_PROFILE_SOUND_SIZE]; /* the mean of its bars' */
} wb_form_part;

typedef WB_LIST(wb_form_part) wb_form_parts;

#endif
