#include "store/inside.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

int wb_lock_store(const wb_store *store, const char *name, int operation) {
    char *path = wb_format("%s/%s", store->folder, name);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    if (descriptor >= 0 && flock(descriptor, operation))
        close(descriptor), descriptor = -1;
    return descriptor;
}

bool wb_blob_is_used(wb_store *store, const char *blob, wb_error *error) {
    return wb_execute_one(store->reader, "blob_is_used", wb_json_pack("{ss}", "blob", blob), "", error);
}

void wb_random_name(char name[WB_HASH_SIZE]) {
    char noise[32];
    if (getrandom(noise, sizeof noise, 0) != sizeof noise)
        abort(); /* at this size it fails only on a kernel that has no such call */
    wb_hash_bytes(noise, sizeof noise, name);
}

/* Keys are printable ASCII, so DEL sorts after them all. */
json_t *wb_page_values(wb_page page) {
    json_t *after = wb_json_clean_string(page.after);
    return wb_json_pack("{sO so ss so si}", "first", after, "after", after, "last", "\x7f", "search",
                        wb_json_clean_string(page.search), "limit", page.limit);
}

json_t *wb_key_values(const char *key) {
    json_t *only = wb_must(json_string_nocheck(key));
    return wb_json_pack("{sO so ss ss si}", "first", only, "last", only, "after", "", "search", "", "limit",
                        1);
}

bool wb_check_expected(long long newest, long long expected, wb_error *error) {
    if (expected == WB_EXPECT_ANYTHING || (expected == WB_EXPECT_SOMETHING ? newest > 0 : newest == expected))
        return true;
    return newest ? wb_fail_as(error, WB_ERROR_STALE,
                               "someone else has saved since; the newest is number %lld", newest)
                  : wb_fail_as(error, WB_ERROR_STALE, "it does not exist, or no longer does");
}
