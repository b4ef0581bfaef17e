#include "host/net/fetch.h"

#include "host/net/web.h"

#define MOST_JSON_BYTES ((size_t)512 << 20U)
#define MOST_PART_BYTES ((size_t)2 << 30U)

enum { PATIENCE_SECONDS = 20 };

bool wb_is_url(const char *text) {
    return !strncasecmp(text, "http://", 7) || !strncasecmp(text, "https://", 8);
}

/* Frees the URL. The caller clears the body. */
static bool get(char *url, bool private, int descriptor, wb_web_answer *answer, wb_error *error) {
    const char *token = getenv("WARPBEAT_TOKEN");
    wb_web_request request = {.url = url,
                              .bearer = private && token && *token ? token : NULL,
                              .download = descriptor,
                              .most_bytes = descriptor > 0 ? MOST_PART_BYTES : MOST_JSON_BYTES,
                              .connect_seconds = PATIENCE_SECONDS,
                              .stall_seconds = PATIENCE_SECONDS,
                              .follow_redirects = true};
    bool ok = wb_web_ask(&request, answer, error);
    if (!ok) {
        wb_error cause = *error;
        wb_error_set(error, WB_ERROR_INPUT, "%s: %s%s", url, cause.message,
                     cause.kind == WB_ERROR_AWAY ? "; is the service running?" : "");
    } else if (answer->status != 200) {
        json_t *problem = json_loads(answer->body.items, 0, NULL), *text = json_object_get(problem, "detail");
        char detail[200] = "";
        if (json_is_string(text))
            wb_clean_text(detail, sizeof detail, json_string_value(text), json_string_length(text));
        json_decref(problem);
        ok = wb_fail(error, "%s: the service answered %ld%s%s%s", url, answer->status, *detail ? ": " : "",
                     detail, answer->status == 401 ? "; set WARPBEAT_TOKEN to one that it accepts" : "");
    }
    free(url);
    return ok;
}

/* With no query and no slash at the end. The caller frees it. */
static char *bare(const char *url) {
    size_t length = strcspn(url, "?#");
    return wb_format("%.*s", (int)(length - (url[length - 1] == '/')), url);
}

bool wb_fetch_timeline(const char *url, const char *difficulty, wb_buffer *timeline, char **revision,
                       wb_error *error) {
    char *base = bare(url);
    if (wb_has_suffix(base, "/timeline"))
        *strrchr(base, '/') = '\0';
    bool pinned = strstr(base, "/revisions/");
    wb_web_answer answer;
    bool ok = get(wb_format("%s/timeline%s%s", base, difficulty ? "?difficulty=" : url + strcspn(url, "?"),
                            difficulty ? difficulty : ""),
                  pinned, -1, &answer, error);
    /* Only the number is taken from the link, so that a token goes to no other host. */
    const char *linked = pinned ? NULL : strstr(answer.link, "/revisions/");
    if (ok) {
        *timeline = answer.body;
        *revision =
            linked ? wb_format("%s/revisions/%lld", base, strtoll(linked + strlen("/revisions/"), NULL, 10))
                   : wb_copy_text(base);
    } else {
        free(answer.body.items);
    }
    free(base);
    return ok;
}

bool wb_fetch_part(const char *revision, const char *part, int descriptor, wb_error *error) {
    wb_web_answer answer;
    bool ok = get(wb_format("%s/%s", revision, part), true, descriptor, &answer, error);
    free(answer.body.items);
    return ok;
}

bool wb_fetch_published(const char *url, wb_texts *levels, wb_error *error) {
    char *base = bare(url), *after = wb_copy_text("");
    if (wb_has_suffix(base, "/v1/levels"))
        *strrchr(base, '/') = '\0';
    if (wb_has_suffix(base, "/v1"))
        *strrchr(base, '/') = '\0';
    bool ok = true;
    while (ok && after) {
        wb_web_answer answer;
        ok = get(wb_format("%s/v1/levels?limit=1000&after=%s", base, after), true, -1, &answer, error);
        json_t *page = ok ? json_loads(answer.body.items, 0, NULL) : NULL, *level;
        ok = ok && (json_is_array(json_object_get(page, "levels")) ||
                    wb_fail(error, "%s: is not a Warpbeat service", url));
        size_t index;
        json_array_foreach (json_object_get(page, "levels"), index, level)
            if (json_is_integer(json_object_get(level, "published")) &&
                json_is_string(json_object_get(level, "name")))
                WB_PUSH(levels, wb_format("%s/v1/levels/%s", base,
                                          json_string_value(json_object_get(level, "name"))));
        const char *next = json_string_value(json_object_get(page, "next"));
        bool more = next && strcmp(next, after) > 0;
        free(after);
        after = more ? wb_copy_text(next) : NULL;
        json_decref(page);
        free(answer.body.items);
    }
    free(after);
    free(base);
    return ok;
}
