/* Keeps the DLLs' decimal point a point, whatever locale a game has set. Windows's oldest C library has no
 * locale for one thread. But numbers are written and read by code of mingw-w64's that is linked into each
 * DLL, and which asks this function. */
#define _CRTIMP /* NOLINT(bugprone-reserved-identifier): so that the header does not declare it as an import \
                 */
#include <locale.h>

struct lconv *localeconv(void) {
    static const struct lconv standard = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return (struct lconv *)&standard;
}
