#include "generator/report/report.h"

/* A level may come from anywhere, so its texts lose their control characters. */
static void add_finding(wb_findings *findings, double time, const char *message) {
    WB_PUSH(findings, (wb_finding){time, wb_clean_copy(message)});
}

void wb_report_warn(wb_report *report, double time, const char *format, ...) {
    wb_buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    wb_append_arguments(&message, format, arguments);
    va_end(arguments);
    add_finding(&report->warnings, time, message.items);
    WB_CLEAR(&message);
}

void wb_report_fault(wb_report *report, double time, const char *message) {
    add_finding(&report->faults, time, message);
}

static void free_findings(wb_findings *findings) {
    WB_EACH (finding, findings)
        wb_free(finding->message);
    WB_CLEAR(findings);
}

void wb_report_free(wb_report *report) {
    free_findings(&report->faults);
    free_findings(&report->warnings);
    WB_CLEAR(&report->patterns);
    WB_CLEAR(&report->windows);
    WB_CLEAR(&report->rests);
}
