#include "store/parameters.h"

#include "host/system/fold.h"

/* Keys are printable ASCII, so DEL sorts after them all. */
#define AFTER_EVERY_KEY "\x7f"

json_t *wb_name_parameters(const char *name) {
    return wb_json_pack("{so}", "name", wb_json_clean_string(name));
}

json_t *wb_page_parameters(wb_page page) {
    json_t *after = wb_json_clean_string(page.after);
    char *search = wb_fold_text(page.search);
    json_t *parameters = wb_json_pack("{sO so ss ss si}", "first", after, "after", after, "last",
                                      AFTER_EVERY_KEY, "search", search, "limit", page.limit);
    free(search);
    return parameters;
}

json_t *wb_key_parameters(const char *key) {
    json_t *only = wb_must(json_string_nocheck(key));
    return wb_json_pack("{sO so ss ss si}", "first", only, "last", only, "after", "", "search", "", "limit",
                        1);
}

bool wb_check_expected(long long newest, long long expected, wb_error *error) {
    if (expected == WB_EXPECT_ANYTHING || expected == newest)
        return true;
    if (newest == 0)
        return wb_fail_as(error, WB_ERROR_STALE, "it does not exist, or no longer does");
    if (expected == WB_EXPECT_SOMETHING)
        return true;
    return wb_fail_as(error, WB_ERROR_STALE, "someone else has saved since; the newest is number %lld",
                      newest);
}
