/* The parts of a report that every game measures alike: its windows and its rests. */
#ifndef WB_GENERATOR_REPORT_WINDOWS_H
#define WB_GENERATOR_REPORT_WINDOWS_H

#include "generator/report/report.h"

/* More warnings of one kind would only hide the other kinds. */
enum { WB_MOST_OF_A_KIND = 10 };

/* A game's strain from one time up to another. */
typedef double wb_strain_meter(const void *context, double start, double end);

/* Adds the level's rate and its windows, and warns of intense music with nothing to do. `moments` are sorted
 * times, each once. */
void wb_report_windows(const wb_doubles *moments, wb_strain_meter *strain_of, const void *context,
                       wb_report *report);

/* Adds a gap, if it is long enough to be a rest. */
void wb_report_rest(wb_interval gap, wb_report *report);
/* The same for each gap between sorted times. */
void wb_report_rests(const wb_doubles *times, wb_report *report);

/* A time that was rounded to just before a window's edge counts as on it. */
double wb_count_in_window(const wb_doubles *times, double start, double end);

#endif
