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

/* How many of something a level has, such as "threats" or "holds". */
typedef struct {
    const char *name;
    size_t count;
} wb_report_count;

typedef struct {
    const wb_level *level;
    size_t fault_count; /* 0 if it is fair */
    wb_findings faults; /* the first of them */
    wb_findings warnings;
    WB_LIST(wb_report_count) counts;
    size_t lane_notes[WB_MOST_LANES];    /* in a level that has lanes */
    wb_buffer summary;                   /* the counts as a sentence */
    bool models_a_player;                /* otherwise no `hits` mean anything */
    double rate;                         /* moments a second */
    double hits;                         /* that a model of a player takes, on average */
    WB_LIST(wb_report_pattern) patterns; /* the costliest first, or else the commonest */
    WB_LIST(wb_report_window) windows;
    size_t hardest;             /* of the windows, or WB_NO_WINDOW */
    WB_LIST(wb_interval) rests; /* times with no threat, or no note */
} wb_report;

void wb_report_warn(wb_report *report, double time, const char *format, ...) WB_PRINTF(3);
void wb_report_fault(wb_report *report, double time, const char *message);
/* Counts the moments of each name, for a game that models no player. The names must outlast the report. */
void wb_report_patterns(const char **names, size_t count, wb_report *report);
void wb_report_free(wb_report *report);

/* As schemas/report.schema.json has it, under `key` if that is not NULL. */
void wb_write_report(const wb_report *report, wb_json_writer *writer, const char *key);
/* Appends it as a whole file. */
void wb_write_report_file(const wb_report *report, wb_buffer *text);
/* Appends it for a terminal. */
void wb_write_report_text(const wb_report *report, wb_buffer *text);

#endif
