#include "base/loaded.h"

#include <dlfcn.h>
#include <string.h>

bool wb_load_library(const char *file, const char *const *names, void *functions, wb_error *error) {
    void *library = dlopen(file, RTLD_NOW), *function = library;
    for (size_t i = 0; function && names[i]; i++) {
        function = dlsym(library, names[i]);
        memcpy((char *)functions + i * sizeof function, (void *)&function, sizeof function);
    }
    return function || wb_fail_as(error, WB_ERROR_SYSTEM, "this needs %s; install it (%s)", file, dlerror());
}
