/* Text as it is compared when case and accents do not count. */
#ifndef WB_HOST_SYSTEM_FOLD_H
#define WB_HOST_SYSTEM_FOLD_H

/* "Été" gives "ete", and "Łódź" "lodz". Bytes that are not UTF-8 are taken as Latin-1. The caller frees it.
 */
char *wb_fold_text(const char *text) __attribute__((returns_nonnull));

#endif
