/* A finding is a fault of a mix, in a musician's words, with a place where it can be heard. */
#ifndef WB_ANALYZER_MIX_FINDINGS_H
#define WB_ANALYZER_MIX_FINDINGS_H

#include "analyzer/mix/meters.h"

typedef enum {
    WB_FINDING_CLIPPING,
    WB_FINDING_TRUE_PEAK,
    WB_FINDING_PHASE,
    WB_FINDING_LOPSIDED,
    WB_FINDING_CROWDING
} wb_finding_kind;

/* By wb_finding_kind, and then NULL. */
extern const char *const wb_finding_kind_names[];

/* Playing from this long before a finding lets the ear settle first. */
#define WB_FINDING_LEAD_SECONDS 1.0

typedef struct {
    wb_finding_kind kind;
    double time;
    char message[120];
} wb_mix_finding;

typedef WB_LIST(wb_mix_finding) wb_mix_findings;

/* Each adds a few, the gravest first. */
void wb_find_meter_faults(const wb_meters *meters, wb_mix_findings *findings);
void wb_find_balance_faults(const wb_analysis *analysis, wb_mix_findings *findings);

/* The caller releases it. */
json_t *wb_findings_to_json(const wb_mix_findings *findings);

#endif
