/* What a designer wants to know of a level, from the level alone. Its game fills it in. */
#ifndef WB_GENERATOR_REPORT_REPORT_H
#define WB_GENERATOR_REPORT_REPORT_H

#include "base/json_write.h"
#include "level/model.h"

#define WB_NO_WINDOW SIZE_MAX

typedef struct {
    double time; /* or WB_WHOLE_LEVEL */
    char *message;
} wb_finding;

typedef WB_LIST(wb_finding) wb_findings;

/* A few bars. Its figures are rounded to hundredths. */
typedef struct {
    double start, end;
    double rate;   /* moments a second */
    double strain; /* the game's measure of how hard they are */
    double intensity;
    double hits; /* that a model of a player takes, on average */
} wb_report_window;

/* One of the level's patterns, wherever it plays. */
typedef struct {
    const char *name; /* of its formation, or else of its rule */
    size_t moments;
    double hits;
} wb_report_pattern;

typedef struct {
    const wb_level *level;
    size_t fault_count; /* 0 if it is fair */
    wb_findings faults; /* the first of them */
    wb_findings warnings;
    size_t threats;
    size_t pickups;
    size_t pickups_met;
    double rate;                         /* moments a second */
    double hits;                         /* that a model of a player takes, on average */
    WB_LIST(wb_report_pattern) patterns; /* the costliest first */
    WB_LIST(wb_report_window) windows;
    size_t hardest;             /* of the windows, or WB_NO_WINDOW */
    WB_LIST(wb_interval) rests; /* times with no threat */
} wb_report;

void wb_report_warn(wb_report *report, double time, const char *format, ...) WB_PRINTF(3);
void wb_report_fault(wb_report *report, double time, const char *message);
void wb_report_free(wb_report *report);

/* As schemas/report.schema.json has it, under `key` if that is not NULL. */
void wb_write_report(const wb_report *report, wb_json_writer *writer, const char *key);
/* Appends it as a whole file. */
void wb_write_report_file(const wb_report *report, wb_buffer *text);
/* Appends it for a terminal. */
void wb_write_report_text(const wb_report *report, wb_buffer *text);

#endif
