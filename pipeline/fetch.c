#include "viewer/content/fetch.h"

#include <curl/curl.h>
#include <jansson.h>
#include <string.h>

#include "base/file.h"
#include "base/version.h"

#define MOST_TIMELINE_BYTES ((size_t)512 << 20U)
#define MOST_AUDIO_BYTES ((size_t)2 << 30U)

enum { PATIENCE_SECONDS = 20 };

typedef struct {
    wb_buffer *text; /* or else */
    int descriptor;
    size_t bytes;
    char *audio_link;
} download;

bool wb_is_url(const char *text) {
    return !strncasecmp(text, "http://", 7) || !strncasecmp(text, "https://", 8);
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context) {
    download *self = context;
    if ((self->bytes += count *= size) > (self->text ? MOST_TIMELINE_BYTES : MOST_AUDIO_BYTES))
        return 0;
    if (self->text)
        wb_append(self->text, bytes, count);
    return self->text || wb_write_all(self->descriptor, bytes, count) ? count : 0;
}

static size_t take_header(char *line, size_t size, size_t count, void *context) {
    static const char name[] = "Link: <";
    download *self = context;
    const char *end = (count *= size) > sizeof name && !strncasecmp(line, name, sizeof name - 1)
                          ? memchr(line, '>', count)
                          : NULL;
    /* Only a relative link is followed, so that a token goes to no other host. */
    if (end && !self->audio_link && !strncmp(line + sizeof name - 1, "../", 3))
        self->audio_link =
            wb_format("%.*s", (int)(end - line) - (int)sizeof name + 1, line + sizeof name - 1);
    return count;
}

static bool get(const char *url, download *self, wb_error *error) {
    CURL *curl = wb_must(curl_easy_init());
    const char *token = getenv("WARPBEAT_TOKEN");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "warpbeat/" WB_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 5L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, self);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, self);
    if (token && *token && strstr(url, "/revisions/")) { /* only a draft needs it */
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    CURLcode code = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    if (code)
        return wb_fail(error, "%s: %s; is the service running?", url, curl_easy_strerror(code));
    json_t *problem =
        status != 200 && self->text && self->text->count ? json_loads(self->text->items, 0, NULL) : NULL;
    char detail[200] = "";
    if (json_is_string(json_object_get(problem, "detail")))
        wb_clean_text(detail, sizeof detail, json_string_value(json_object_get(problem, "detail")),
                      json_string_length(json_object_get(problem, "detail")));
    json_decref(problem);
    return status == 200 ||
           wb_fail(error, "%s: the service answered %ld%s%s", url, status, *detail ? ": " : "", detail);
}

bool wb_fetch_level(const char *url, const char *difficulty, wb_buffer *timeline, int audio,
                    wb_error *error) {
    size_t length = strcspn(url, "?");
    const char *query = url + length;
    char *base = wb_format("%.*s", (int)(length - (url[length - 1] == '/')), url);
    if (wb_has_suffix(base, "/timeline"))
        *strrchr(base, '/') = '\0';
    char *address =
        wb_format("%s/timeline%s%s", base, difficulty ? "?difficulty=" : query, difficulty ? difficulty : "");
    download level = {.text = timeline}, sound = {.descriptor = audio};
    bool ok = get(address, &level, error);
    free(address);
    address = wb_format("%s/%s", base,
                        level.audio_link && !strstr(base, "/revisions/") ? level.audio_link : "audio");
    ok = ok && (audio < 0 || get(address, &sound, error));
    free(address);
    free(base);
    free(level.audio_link);
    free(sound.audio_link);
    return ok;
}
