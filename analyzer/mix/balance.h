/* How a mix is shared out among its bands. */
#ifndef WB_ANALYZER_BALANCE_H
#define WB_ANALYZER_BALANCE_H

#include "analyzer/analysis.h"
#include "analyzer/spectrum.h"

/* Fills the analysis's balance, from its peaks and from the spectrum as its EQ changes it. */
void wb_measure_balance(const wb_spectrum *spectrum, wb_analysis *analysis);

#endif
