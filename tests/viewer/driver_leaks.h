/* For tests that draw. Graphics drivers unload before the leak checker can name their allocations. */
#ifndef WB_TESTS_VIEWER_DRIVER_LEAKS_H
#define WB_TESTS_VIEWER_DRIVER_LEAKS_H

const char *__lsan_default_options(void);  /* NOLINT: the sanitizer chose the name */
const char *__lsan_default_options(void) { /* NOLINT */
    return "detect_leaks=0";
}

#endif
