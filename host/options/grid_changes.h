/* The --change flag, which corrects the grid of one passage and may be given many times. */
#ifndef WB_HOST_OPTIONS_GRID_CHANGES_H
#define WB_HOST_OPTIONS_GRID_CHANGES_H

#include "host/options/arguments.h"

/* Sets all of `corrections`, so it comes before the other flags that correct the grid. */
void wb_read_change_flags(wb_arguments *arguments, wb_corrections *corrections);

#endif
