#include "bindings/library/thread_settings.h"

#include <locale.h>

#ifdef _WIN32

/* bindings/windows/decimal_point.c sees to this. */
static void *use_standard_locale(void) {
    return NULL;
}

static void restore_locale(void *saved) {
    (void)saved;
}

#else

/* The C locale is built in, so making it takes no memory. */
static void *use_standard_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

static void restore_locale(void *saved) {
    freelocale(uselocale(saved));
}

#endif

void wb_use_standard_settings(wb_thread_settings *saved) {
    fegetenv(&saved->arithmetic);
    fesetenv(FE_DFL_ENV);
    saved->locale = use_standard_locale();
}

void wb_restore_settings(const wb_thread_settings *saved) {
    restore_locale(saved->locale);
    fesetenv(&saved->arithmetic);
}
