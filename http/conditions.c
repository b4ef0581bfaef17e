#include "http/conditions.h"

#include <limits.h>
#include <stdio.h>

#define WEAK_PREFIX "W/"
/* The store refuses a change that expects this, and says why. */
#define NO_SUCH_VERSION LLONG_MAX

/* A weak tag says only that the meaning is the same, as when a proxy has compressed the bytes. */
typedef enum { STRONG_TAGS_ONLY, WEAK_TAGS_TOO } comparison;

typedef struct {
    const char *header;
    const char *tag; /* may be NULL */
    comparison comparing;
    bool is_named;
} tag_search;

/* Moves `list` past one of its tags. One with no quotes, as people type it, is taken too. */
static bool next_tag_matches(const char **list, const tag_search *search) {
    const char *start = *list;
    bool is_weak = strncmp(start, WEAK_PREFIX, strlen(WEAK_PREFIX)) == 0;
    if (is_weak)
        start += strlen(WEAK_PREFIX);
    bool is_quoted = *start == '"';
    start += is_quoted;
    size_t length = strcspn(start, is_quoted ? "\"" : ", \t");
    *list = start + length + (start[length] != '\0');
    if (!is_quoted && length == 1 && *start == '*')
        return true;
    if (!search->tag || (is_weak && search->comparing == STRONG_TAGS_ONLY))
        return false;
    return strlen(search->tag) == length && memcmp(start, search->tag, length) == 0;
}

static enum MHD_Result search_line(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *list) {
    (void)kind;
    tag_search *search = context;
    if (strcasecmp(name, search->header) != 0 || !list)
        return MHD_YES;
    for (list += strspn(list, ", \t"); *list; list += strspn(list, ", \t"))
        if (next_tag_matches(&list, search))
            search->is_named = true;
    return MHD_YES;
}

/* A list may be spread over several lines of the header. A star names anything. */
static bool header_names(const wb_exchange *exchange, const char *header, const char *tag,
                         comparison comparing) {
    tag_search search = {.header = header, .tag = tag, .comparing = comparing};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, search_line, &search);
    return search.is_named;
}

bool wb_check_if_match(wb_exchange *exchange, const char *tag) {
    if (wb_header(exchange, "If-Match") && !header_names(exchange, "If-Match", tag, STRONG_TAGS_ONLY))
        return wb_fail_as(&exchange->error, WB_ERROR_STALE, "If-Match names no tag that this has now");
    return true;
}

bool wb_client_has(const wb_exchange *exchange, const char *tag) {
    return header_names(exchange, "If-None-Match", tag, WEAK_TAGS_TOO);
}

/* It takes one tag, or a date. Nothing here has a date, so that never matches. */
bool wb_range_applies(const wb_exchange *exchange, const char *tag) {
    const char *given = wb_header(exchange, "If-Range");
    if (!given)
        return true;
    return !strpbrk(given, "*,") && header_names(exchange, "If-Range", tag, STRONG_TAGS_ONLY);
}

/* `newest` is 0 if there is no such record. A version is the same whatever a proxy has done to its bytes, and
 * the first release took a weakened tag for one. So here alone If-Match takes weak tags. */
static long long expectation(const wb_exchange *exchange, long long newest) {
    char tag[sizeof "-9223372036854775808"];
    snprintf(tag, sizeof tag, "%lld", newest);
    const char *if_match = wb_header(exchange, "If-Match");
    if (if_match && (newest == 0 || !header_names(exchange, "If-Match", tag, WEAK_TAGS_TOO)))
        return NO_SUCH_VERSION;
    if (newest != 0 && wb_client_has(exchange, tag))
        return NO_SUCH_VERSION;
    return if_match && strcmp(if_match, "*") == 0 ? WB_EXPECT_SOMETHING : newest;
}

bool wb_read_expected_version(wb_exchange *exchange, wb_record_finder *find, const char *key,
                              long long *expected) {
    *expected = WB_EXPECT_ANYTHING;
    if (!wb_header(exchange, "If-Match") && !wb_header(exchange, "If-None-Match"))
        return true;
    json_t *record = find(exchange->service->store, exchange->path_values[0], &exchange->error);
    if (!record && exchange->error.kind != WB_ERROR_NOT_FOUND)
        return false;
    *expected = expectation(exchange, json_integer_value(json_object_get(record, key)));
    json_decref(record);
    return true;
}

bool wb_read_level_change(wb_exchange *exchange, wb_level_change *change) {
    *change = wb_level_change_defaults(exchange->path_values[0]);
    change->expected_identity = wb_query_value(exchange, "if_id");
    change->author = *exchange->user ? exchange->user : NULL;
    change->request = wb_query_value(exchange, "request");
    if (change->request && !wb_is_name(change->request))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "request: " WB_NAME_RULE);
    return wb_read_query_number(exchange, "if_published", WB_LARGEST_REVISION, &change->expected_published) &&
           wb_read_expected_version(exchange, wb_store_level, "revision", &change->expected);
}
