/* A game may have set a locale that writes 1,5 for 1.5, or another way of rounding. Either would change a
 * level, so the library puts them aside while it works. */
#ifndef WB_BINDINGS_LIBRARY_THREAD_SETTINGS_H
#define WB_BINDINGS_LIBRARY_THREAD_SETTINGS_H

#include <fenv.h>

typedef struct {
    fenv_t arithmetic;
    void *locale;
} wb_thread_settings;

/* These change only the calling thread. */
void wb_use_standard_settings(wb_thread_settings *saved);
void wb_restore_settings(const wb_thread_settings *saved);

#endif
