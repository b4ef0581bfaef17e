/* A progress bar on standard error, if that is a terminal. */
#ifndef WB_HOST_OPTIONS_PROGRESS_H
#define WB_HOST_OPTIONS_PROGRESS_H

/* `label` is a text. A share of 1 erases the bar. */
void wb_show_progress(void *label, double share);

#endif
