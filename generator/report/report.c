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

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_patterns(const void *a, const void *b) {
    const wb_report_pattern *first = a;
    const wb_report_pattern *second = b;
    if (first->moments != second->moments)
        return WB_COMPARE(second->moments, first->moments);
    return strcmp(first->name, second->name);
}

void wb_report_patterns(const char **names, size_t count, wb_report *report) {
    wb_sort((void *)names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            WB_PUSH(&report->patterns, (wb_report_pattern){.name = names[i]});
        WB_LAST(&report->patterns)->moments++;
    }
    WB_SORT(&report->patterns, compare_patterns);
}

static void free_findings(wb_findings *findings) {
    WB_EACH (finding, findings)
        wb_free(finding->message);
    WB_CLEAR(findings);
}

void wb_report_free(wb_report *report) {
    free_findings(&report->faults);
    free_findings(&report->warnings);
    WB_CLEAR(&report->counts);
    WB_CLEAR(&report->summary);
    WB_CLEAR(&report->patterns);
    WB_CLEAR(&report->windows);
    WB_CLEAR(&report->rests);
}
