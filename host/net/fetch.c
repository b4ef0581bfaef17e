#include "host/net/fetch.h"

#include "host/net/web.h"

/* Bounds the memory that a server can make this program take. */
#define MOST_JSON_BYTES ((size_t)512 << 20U)
#define MOST_PART_BYTES ((size_t)2 << 30U) /* as the default of --max-bytes */
#define REVISIONS_PATH "/revisions/"

enum {
    TIMEOUT_SECONDS = 20, /* to connect, and then for a stall */
    /* A server may have to encode the audio first, which takes under a minute for each hour of it. */
    PART_STALL_SECONDS = 300,
    LEVELS_PER_PAGE = 1000,
    NO_DESCRIPTOR = -1,
};

/* A published timeline is public, so the token stays out of the request for it. */
typedef enum { WITHOUT_TOKEN, WITH_TOKEN } fetch_credentials;

static bool has_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool wb_is_url(const char *text) {
    return has_prefix(text, "http://") || has_prefix(text, "https://");
}

/* The service explains a refusal in the "detail" of a JSON body. */
static void describe_refusal(const char *url, const wb_web_response *answer, wb_error *error) {
    json_t *problem = json_loads(answer->body.items, 0, NULL);
    json_t *text = json_object_get(problem, "detail");
    char detail[200] = "";
    if (json_is_string(text))
        wb_clean_text(detail, sizeof detail, json_string_value(text), json_string_length(text));
    json_decref(problem);
    const char *separator = detail[0] ? ": " : "";
    const char *advice =
        answer->status == WB_WEB_UNAUTHORIZED ? "; set WARPBEAT_TOKEN to one that it accepts" : "";
    wb_error_set(error, WB_ERROR_INPUT, "%s: the service answered %ld%s%s%s", url, answer->status, separator,
                 detail, advice);
}

/* The body goes to the descriptor, or with NO_DESCRIPTOR into the answer. The caller clears that
 * either way. */
static bool get(const char *url, fetch_credentials credentials, const atomic_bool *is_cancelled,
                int descriptor, wb_web_response *answer, wb_error *error) {
    wb_web_request request = {.url = url,
                              .download = descriptor,
                              .most_bytes = descriptor > 0 ? MOST_PART_BYTES : MOST_JSON_BYTES,
                              .connect_seconds = TIMEOUT_SECONDS,
                              .stall_seconds = descriptor > 0 ? PART_STALL_SECONDS : TIMEOUT_SECONDS,
                              .follow_redirects = true,
                              .is_cancelled = is_cancelled};
    const char *token = getenv("WARPBEAT_TOKEN");
    if (credentials == WITH_TOKEN && token && *token)
        request.bearer = token;
    wb_error cause;
    if (!wb_web_send(&request, answer, &cause)) {
        const char *advice = cause.kind == WB_ERROR_AWAY ? "; is the service running?" : "";
        return wb_fail(error, "%s: %s%s", url, cause.message, advice);
    }
    if (answer->status != WB_WEB_OK) {
        describe_refusal(url, answer, error);
        return false;
    }
    return true;
}

/* With no query, no fragment and no slash at the end. The caller frees it. */
static char *bare_url(const char *url) {
    size_t length = strcspn(url, "?#");
    if (length > 0 && url[length - 1] == '/')
        length--;
    return wb_format("%.*s", (int)length, url);
}

static void remove_suffix(char *text, const char *suffix) {
    if (wb_has_suffix(text, suffix))
        text[strlen(text) - strlen(suffix)] = '\0';
}

static char *timeline_url(const char *base, const char *given_url, const char *difficulty) {
    if (difficulty)
        return wb_format("%s/timeline?difficulty=%s", base, difficulty);
    const char *given_query = given_url + strcspn(given_url, "?");
    return wb_format("%s/timeline%s", base, given_query);
}

/* Only the number is taken from the link, so that a token goes to no other host. */
static char *linked_revision_url(const char *level_url, const char *link) {
    const char *path = strstr(link, REVISIONS_PATH);
    if (!path)
        return wb_copy_text(level_url);
    long long number = strtoll(path + strlen(REVISIONS_PATH), NULL, 10);
    return wb_format("%s" REVISIONS_PATH "%lld", level_url, number);
}

bool wb_fetch_timeline(const char *url, const char *difficulty, const atomic_bool *is_cancelled,
                       wb_buffer *timeline, char **revision, wb_error *error) {
    char *base = bare_url(url);
    remove_suffix(base, "/timeline");
    bool names_revision = strstr(base, REVISIONS_PATH) != NULL;
    char *request_url = timeline_url(base, url, difficulty);
    wb_web_response answer;
    bool ok = get(request_url, names_revision ? WITH_TOKEN : WITHOUT_TOKEN, is_cancelled, NO_DESCRIPTOR,
                  &answer, error);
    if (ok) {
        *timeline = answer.body;
        *revision = names_revision ? wb_copy_text(base) : linked_revision_url(base, answer.link);
    } else {
        WB_CLEAR(&answer.body);
    }
    free(request_url);
    free(base);
    return ok;
}

bool wb_fetch_part(const char *revision, const char *part, const atomic_bool *is_cancelled, int descriptor,
                   wb_error *error) {
    char *url = wb_format("%s/%s", revision, part);
    wb_web_response answer;
    bool ok = get(url, WITH_TOKEN, is_cancelled, descriptor, &answer, error);
    WB_CLEAR(&answer.body);
    free(url);
    return ok;
}

/* The page of levels whose names come after `cursor`. The caller releases it. */
static json_t *fetch_level_page(const char *given_url, const char *base, const char *cursor,
                                wb_error *error) {
    char *url = wb_format("%s/v1/levels?limit=%d&after=%s", base, LEVELS_PER_PAGE, cursor);
    wb_web_response answer;
    bool answered = get(url, WITH_TOKEN, NULL, NO_DESCRIPTOR, &answer, error);
    json_t *page = answered ? json_loads(answer.body.items, 0, NULL) : NULL;
    WB_CLEAR(&answer.body);
    free(url);
    if (answered && !json_is_array(json_object_get(page, "levels"))) {
        wb_error_set(error, WB_ERROR_INPUT, "%s: is not a Warpbeat service", given_url);
        json_decref(page);
        return NULL;
    }
    return page;
}

static void add_published_urls(const json_t *page, const char *base, wb_texts *urls) {
    const json_t *levels = json_object_get(page, "levels");
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const json_t *level = json_array_get(levels, i);
        const char *name = json_string_value(json_object_get(level, "name"));
        if (name && json_is_integer(json_object_get(level, "published")))
            WB_PUSH(urls, wb_format("%s/v1/levels/%s", base, name));
    }
}

bool wb_fetch_published(const char *url, wb_texts *levels, wb_error *error) {
    char *base = bare_url(url);
    remove_suffix(base, wb_has_suffix(base, "/v1/levels") ? "/v1/levels" : "/v1");
    bool ok = true;
    char *cursor = wb_copy_text("");
    while (cursor) {
        json_t *page = fetch_level_page(url, base, cursor, error);
        ok = page != NULL;
        add_published_urls(page, base, levels);
        /* A cursor that does not advance would never end. */
        const char *next = json_string_value(json_object_get(page, "next"));
        bool has_more = next && strcmp(next, cursor) > 0;
        free(cursor);
        cursor = has_more ? wb_copy_text(next) : NULL;
        json_decref(page);
    }
    free(base);
    return ok;
}
