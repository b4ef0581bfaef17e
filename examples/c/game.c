/* A game loop that spawns a Warpbeat level. It prints where your game would create and draw objects.
 *
 *   cc game.c -o game $(pkg-config --cflags --libs warpbeat-level libcurl)
 *   ./game level.cache http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   ./game bundle/slipstream/normal.json
 */
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpbeat-level.h>

enum { FRAME_RATE = 60, MOST_OBJECTS = 1024, MOST_BYTES = 64 << 20 };

/* A cached copy is its ETag on a line, and then the level; one rename replaces both. */
static wb_level *load(const char *path, char etag[100]) {
    FILE *file = fopen(path, "rb");
    char *text = file ? calloc(MOST_BYTES + 1, 1) : NULL, message[256] = "it cannot be read";
    size_t length = text ? fread(text, 1, MOST_BYTES, file) : 0;
    size_t skip = length && text[0] != '{' ? strcspn(text, "\n") : 0;
    wb_level *level = length ? wb_level_load(text + skip, length - skip, message, sizeof message) : NULL;
    snprintf(etag, 100, "%.*s", level ? (int)skip : 0, level ? text : "");
    if (file && !level)
        fprintf(stderr, "%s: %s\n", path, message);
    if (file)
        fclose(file);
    free(text);
    return level;
}

static size_t keep_etag(char *line, size_t size, size_t count, void *file) {
    if (curl_strnequal(line, "ETag: ", 6))
        fprintf(file, "%.*s\n", (int)strcspn(line + 6, "\r\n"), line + 6);
    return size * count;
}

/* Returns the HTTP status, or 0 if the service cannot be reached. */
static long download(const char *url, const char *etag, const char *path) {
    char condition[128];
    snprintf(condition, sizeof condition, "If-None-Match: %s", etag);
    struct curl_slist *headers = curl_slist_append(NULL, condition);
    CURL *curl = curl_easy_init();
    FILE *file = fopen(path, "wb");
    long status = 0;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 10L);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, keep_etag);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, file);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, file);
    if (file && curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return file && fclose(file) == 0 ? status : 0;
}

/* The copy on disk stands unless the service gives a newer level that loads. */
static wb_level *obtain(const char *path, const char *url) {
    char etag[100], fresh[4096];
    snprintf(fresh, sizeof fresh, "%s.new", path);
    wb_level *kept = load(path, etag);
    long status = url ? download(url, etag, fresh) : 0;
    wb_level *fetched = status == 200 ? load(fresh, etag) : NULL;
    if (url && (!fetched || rename(fresh, path) != 0))
        remove(fresh);
    fprintf(stderr, "%s\n",
            fetched         ? "fetched"
            : status == 304 ? "unchanged"
            : kept          ? "from disk"
                            : "no level");
    if (status >= 400)
        fprintf(stderr, "the service answered %ld\n", status);
    if (fetched)
        wb_level_free(kept);
    return fetched ? fetched : kept;
}

int main(int count, char **words) {
    wb_level *level = count > 1 ? obtain(words[1], words[2]) : NULL;
    if (!level)
        return fputs("usage: game FILE [TIMELINE-URL]\n", stderr), 1;
    const wb_spawn *objects[MOST_OBJECTS];
    size_t alive = 0;
    wb_cursor cursor = wb_cursor_at(level, 0);
    for (int frame = 0; frame < wb_level_about(level)->duration * FRAME_RATE; frame++) {
        double now = (double)frame / FRAME_RATE; /* in a game, the position of the playing audio */
        for (wb_due due; wb_cursor_next(&cursor, now, &due);) {
            printf("%s %s\n", due.spawn ? "spawn" : "cue", due.spawn ? due.spawn->id : due.cue->name);
            if (due.spawn && alive < MOST_OBJECTS)
                objects[alive++] = due.spawn;
        }
        for (size_t i = alive; i-- > 0;) {
            wb_point at = wb_spawn_position(objects[i], now);
            if (now > objects[i]->leave)
                objects[i] = objects[--alive];
            else if (frame % FRAME_RATE == 0)
                printf("draw %s at %.3f %.3f\n", objects[i]->prototype->name, at.x, at.y);
        }
    }
    wb_level_free(level);
    return 0;
}
