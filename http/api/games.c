/* What games fetch: the published revision's parts, or those of one revision for ever. */
#include <stdio.h>
#include <string.h>

#include "http/api/api.h"
#include "level/model.h"

static bool accepts_gzip(const wb_exchange *exchange) {
    const char *header = wb_header(exchange, "Accept-Encoding"),
               *found = header ? strcasestr(header, "gzip") : NULL;
    if (!found)
        return false;
    found += 4 + strspn(found + 4, " ;");
    return strncasecmp(found, "q=", 2) != 0 || strtod(found + 2, NULL) > 0;
}

static void describe(const wb_exchange *exchange, const json_t *found, const char *difficulty, bool packed) {
    const char *name = exchange->values[0];
    long long number = json_integer_value(json_object_get(found, "revision"));
    bool public = json_is_true(json_object_get(found, "public")), pinned = *exchange->values[1];
    if (public && strcmp(exchange->detail, "report") != 0 && strcmp(exchange->detail, "recipe") != 0)
        wb_add_header(exchange, "Cache-Control",
                      pinned ? "public, max-age=31536000, immutable" : "public, no-cache");
    if (strcmp(exchange->detail, "level") != 0)
        return;
    wb_add_header(exchange, "Vary", "Accept-Encoding");
    if (packed)
        wb_add_header(exchange, "Content-Encoding", "gzip");
    /* Relative, so that they hold behind a proxy that adds a prefix. */
    char folder[40] = "";
    if (!pinned)
        snprintf(folder, sizeof folder, "revisions/%lld/", number);
    wb_add_header(exchange, "Content-Location", "%stimeline?difficulty=%s", folder, difficulty);
    wb_add_header(exchange, "Link", "<../%s%s/revisions/%lld/audio>; rel=\"enclosure\"; type=\"audio/ogg\"",
                  pinned ? "../../" : "", name, number);
}

bool wb_get_level_part(wb_exchange *exchange) {
    const char *difficulty = wb_query_value(exchange, "difficulty"), *detail = exchange->detail;
    difficulty = difficulty && *difficulty ? difficulty : "normal";
    if (wb_word_index(difficulty, wb_difficulty_names) < 0)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE,
                          "difficulty must be easy, normal, hard or expert");
    bool level = !strcmp(detail, "level"), tiered = level || !strcmp(detail, "report"),
         packed = level && accepts_gzip(exchange);
    char part[32];
    snprintf(part, sizeof part, "%s%s%s%s", tiered ? difficulty : "", tiered ? "." : "", detail,
             packed ? ".gz" : "");
    long long number = strtoll(exchange->values[1], NULL, 10);
    json_t *found =
        wb_store_revision_part(exchange->service->store, exchange->values[0], number, part, &exchange->error);
    const char *blob = json_string_value(json_object_get(found, "blob"));
    bool ok;
    /* A stranger cannot tell a draft from a revision that does not exist. */
    if (number && !exchange->authorized &&
        (found ? !json_is_true(json_object_get(found, "public"))
               : exchange->error.kind == WB_ERROR_NOT_FOUND))
        ok = wb_respond_problem(exchange, MHD_HTTP_UNAUTHORIZED,
                                "a revision that was never published needs a token");
    else if (found && !blob)
        ok =
            wb_fail_as(&exchange->error, WB_ERROR_SYSTEM, "level %s lacks its %s", exchange->values[0], part);
    else if ((ok = found && wb_respond_blob(exchange, blob, wb_part_type(detail))) && exchange->status < 400)
        describe(exchange, found, difficulty, packed);
    json_decref(found);
    return ok;
}
