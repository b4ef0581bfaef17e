/* A game loop that spawns a Warpbeat level. It prints where your game would create and draw objects.
 * A chart's notes are objects too, and a level of events has only cues.
 *
 *   cc game.c -o game $(pkg-config --cflags --libs warpbeat-level libcurl)
 *   ./game level.cache http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   ./game bundle/slipstream/normal.json
 *
 * With a URL, the file is a cache: it is used if the level has not changed or the service is away. It holds
 * the ETag on a line and then the level, so that one rename replaces both. */
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpbeat-level.h>

enum { FRAME_RATE = 60, MOST_OBJECTS = 1024 };
enum { LAPS = 2 }; /* of a loop; a game would go on until the player stops */
enum { MOST_LEVEL_BYTES = 64 << 20, ETAG_SIZE = 100, TIMEOUT_SECONDS = 10 };
enum { HTTP_OK = 200, HTTP_NOT_MODIFIED = 304, HTTP_FIRST_ERROR = 400 };

typedef struct {
    const wb_spawn *spawn;
    double lap_start; /* 0 unless the level loops */
} live_object;

typedef struct {
    live_object items[MOST_OBJECTS];
    size_t count;
} live_objects;

/* Reads a cache or a plain level file. Returns NULL, with an empty ETag, on failure. */
static wb_level *load_file(const char *path, char etag[ETAG_SIZE]) {
    etag[0] = '\0';
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *text = calloc(MOST_LEVEL_BYTES + 1, 1);
    size_t length = 0;
    if (text)
        length = fread(text, 1, MOST_LEVEL_BYTES, file);
    fclose(file);

    char message[256] = "it cannot be read";
    wb_level *level = NULL;
    size_t etag_length = 0;
    if (length > 0) {
        if (text[0] != '{')
            etag_length = strcspn(text, "\n");
        level = wb_level_load(text + etag_length, length - etag_length, message, sizeof message);
    }
    if (level)
        snprintf(etag, ETAG_SIZE, "%.*s", (int)etag_length, text);
    else
        fprintf(stderr, "%s: %s\n", path, message);
    free(text);
    return level;
}

/* libcurl calls this with each header, before it writes the body to the same file. */
static size_t write_etag(char *header, size_t size, size_t count, void *file) {
    const char *prefix = "ETag: ";
    if (curl_strnequal(header, prefix, strlen(prefix))) {
        const char *etag = header + strlen(prefix);
        fprintf(file, "%.*s\n", (int)strcspn(etag, "\r\n"), etag);
    }
    return size * count;
}

/* Returns the HTTP status, or 0 if the service cannot be reached or the file cannot be written. */
static long download(const char *url, const char *etag, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return 0;
    char condition[ETAG_SIZE + sizeof "If-None-Match: "];
    snprintf(condition, sizeof condition, "If-None-Match: %s", etag);
    struct curl_slist *headers = curl_slist_append(NULL, condition);

    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, write_etag);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, file);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, file);
    long status = 0;
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);

    if (fclose(file) != 0)
        return 0;
    return status;
}

/* Returns the service's level if it is newer and loads, and then replaces the cache with it. */
static wb_level *fetch_newer(const char *url, const char *cache_path, char etag[ETAG_SIZE], long *status) {
    char new_path[4096];
    snprintf(new_path, sizeof new_path, "%s.new", cache_path);
    *status = download(url, etag, new_path);
    wb_level *level = NULL;
    if (*status == HTTP_OK)
        level = load_file(new_path, etag);
    if (!level || rename(new_path, cache_path) != 0)
        remove(new_path);
    return level;
}

/* `url` may be NULL. */
static wb_level *get_level(const char *path, const char *url) {
    char etag[ETAG_SIZE];
    wb_level *on_disk = load_file(path, etag);
    wb_level *fetched = NULL;
    long status = 0;
    if (url)
        fetched = fetch_newer(url, path, etag, &status);
    if (fetched) {
        fputs("fetched\n", stderr);
        wb_level_free(on_disk);
        return fetched;
    }

    if (status == HTTP_NOT_MODIFIED)
        fputs("unchanged\n", stderr);
    else if (on_disk)
        fputs("from disk\n", stderr);
    else
        fputs("no level\n", stderr);
    if (status >= HTTP_FIRST_ERROR)
        fprintf(stderr, "the service answered %ld\n", status);
    return on_disk;
}

static void create_due_objects(const wb_level_info *info, wb_cursor *cursor, double now,
                               live_objects *objects) {
    wb_due due;
    while (wb_cursor_next(cursor, now, &due)) {
        if (!due.spawn) {
            printf("cue %s for %.3f s with %s\n", due.cue->name, due.cue->duration, due.cue->properties);
            continue;
        }
        printf("spawn %s\n", due.spawn->id);
        if (strcmp(info->game, "keys") == 0)
            printf("press lane %d at %.3f for %.3f s\n", due.spawn->lane, due.spawn->time,
                   due.spawn->duration);
        if (objects->count < MOST_OBJECTS) {
            objects->items[objects->count] = (live_object){due.spawn, wb_cursor_lap_start(cursor, &due)};
            objects->count++;
        }
    }
}

/* It goes backward, so that an object that has left can be replaced by the last. */
static void update_objects(live_objects *objects, double now, bool should_print) {
    for (size_t remaining = objects->count; remaining > 0; remaining--) {
        size_t index = remaining - 1;
        const wb_spawn *spawn = objects->items[index].spawn;
        double time = now - objects->items[index].lap_start;
        if (time > spawn->leave) {
            objects->count--;
            objects->items[index] = objects->items[objects->count];
        } else if (should_print) {
            wb_point position = wb_spawn_position(spawn, time);
            printf("draw %s at %.3f %.3f\n", spawn->prototype->name, position.x, position.y);
        }
    }
}

static void play(const wb_level *level) {
    live_objects objects = {0};
    wb_cursor cursor = wb_cursor_at(level, 0);
    const wb_level_info *info = wb_level_about(level);
    double seconds = info->loops ? LAPS * info->duration : info->duration;
    for (int frame = 0; frame < seconds * FRAME_RATE; frame++) {
        /* In a game, how much audio has played. It runs on from lap to lap. */
        double now = (double)frame / FRAME_RATE;
        bool is_whole_second = frame % FRAME_RATE == 0;
        create_due_objects(info, &cursor, now, &objects);
        update_objects(&objects, now, is_whole_second);
    }
}

int main(int count, char **words) {
    wb_level *level = NULL;
    if (count > 1)
        level = get_level(words[1], count > 2 ? words[2] : NULL);
    if (!level) {
        fputs("usage: game FILE [TIMELINE-URL]\n", stderr);
        return 1;
    }
    play(level);
    wb_level_free(level);
    return 0;
}
