/* The cache holds the ETag on a line, the level, a NUL and the audio, so that one rename replaces them all.
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for open_memstream */
#include "source.h"

#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESS_SIZE = 4096, PATIENCE_SECONDS = 30 };
enum { HTTP_OK = 200, HTTP_NOT_MODIFIED = 304, HTTP_FIRST_ERROR = 400 };

typedef struct {
    long status; /* 0 if the service cannot be reached */
    bytes body;
    char etag[sizeof((song *)NULL)->etag];
    char link[ADDRESS_SIZE];
} answer;

void free_song(song *self) {
    wb_level_free(self->level);
    free(self->ogg.items);
}

static wb_level *load_level(const char *name, const char *json, size_t length) {
    char message[256];
    wb_level *level = wb_level_load(json, length, message, sizeof message);
    if (!level)
        fprintf(stderr, "%s: %s\n", name, message);
    return level;
}

/* A NUL follows the bytes. They are NULL if the file cannot be read. */
static bytes read_file(const char *path) {
    bytes all = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return all;
    FILE *memory = open_memstream(&all.items, &all.count);
    char block[BUFSIZ];
    size_t count = sizeof block;
    while (memory && count == sizeof block) {
        count = fread(block, 1, sizeof block, file);
        fwrite(block, 1, count, memory);
    }
    if (memory)
        fclose(memory);
    fclose(file);
    return all;
}

static bytes read_audio_beside(const char *path) {
    const char *slash = strrchr(path, '/');
    char audio_path[ADDRESS_SIZE];
    snprintf(audio_path, sizeof audio_path, "%.*saudio.ogg", slash ? (int)(slash + 1 - path) : 0, path);
    return read_file(audio_path);
}

static song read_song(const char *path) {
    song found = {0};
    bytes file = read_file(path);
    if (!file.items)
        return found;
    bool is_cache = file.items[0] == '"' || file.items[0] == 'W'; /* as an ETag starts */
    size_t etag_length = is_cache ? strcspn(file.items, "\n") : 0;
    size_t text_length = strlen(file.items);
    found.level = load_level(path, file.items + etag_length, text_length - etag_length);
    if (found.level && is_cache && text_length < file.count) {
        snprintf(found.etag, sizeof found.etag, "%.*s", (int)etag_length, file.items);
        found.ogg = (bytes){file.items, file.count - text_length - 1};
        memmove(found.ogg.items, file.items + text_length + 1, found.ogg.count);
        return found;
    }
    if (found.level && !is_cache)
        found.ogg = read_audio_beside(path);
    free(file.items);
    return found;
}

static void write_cache(const char *path, const song *fetched, const char *json) {
    char new_path[ADDRESS_SIZE];
    snprintf(new_path, sizeof new_path, "%s.new", path);
    FILE *file = fopen(new_path, "wb");
    if (!file) {
        perror(new_path);
        return;
    }
    fprintf(file, "%s\n%s%c", fetched->etag, json, '\0');
    fwrite(fetched->ogg.items, 1, fetched->ogg.count, file);
    bool is_written = !ferror(file);
    if (fclose(file) != 0 || !is_written || rename(new_path, path) != 0) {
        perror(path);
        remove(new_path);
    }
}

/* Copies what follows `prefix`, if the header starts with that, up to any of `ends`. */
static void copy_value(const char *header, const char *prefix, const char *ends, char *value, size_t size) {
    if (!curl_strnequal(header, prefix, strlen(prefix)))
        return;
    const char *start = header + strlen(prefix);
    snprintf(value, size, "%.*s", (int)strcspn(start, ends), start);
}

static size_t note_header(char *header, size_t size, size_t count, void *context) {
    answer *got = context;
    copy_value(header, "ETag: ", "\r\n", got->etag, sizeof got->etag);
    copy_value(header, "Link: <", ">\r\n", got->link, sizeof got->link);
    return size * count;
}

/* The caller frees the body. */
static answer download(CURLU *address, const char *etag) {
    answer got = {0};
    FILE *body = open_memstream(&got.body.items, &got.body.count);
    if (!body)
        return got;
    char condition[sizeof got.etag + sizeof "If-None-Match: "];
    snprintf(condition, sizeof condition, "If-None-Match: %s", etag);
    struct curl_slist *headers = curl_slist_append(NULL, condition);

    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_CURLU, address);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    /* A long download is fine so long as it moves. */
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, note_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &got);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &got.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    fclose(body);
    if (got.status >= HTTP_FIRST_ERROR)
        fprintf(stderr, "the service answered %ld\n", got.status);
    return got;
}

/* Gives the service's song if it is newer and all of it comes, and then replaces the cache with it. */
static song fetch_newer(const char *url, const char *cache_path, const char *etag, long *status) {
    CURLU *address = curl_url();
    curl_url_set(address, CURLUPART_URL, url, CURLU_GUESS_SCHEME);
    answer timeline = download(address, etag);
    *status = timeline.status;
    song fetched = {0};
    if (timeline.status == HTTP_OK)
        fetched.level = load_level(url, timeline.body.items, timeline.body.count);

    /* The link is relative. It names this very revision's audio, whatever is published meanwhile. */
    answer audio = {0};
    if (fetched.level) {
        curl_url_set(address, CURLUPART_URL, timeline.link[0] ? timeline.link : "audio", 0);
        audio = download(address, "");
    }
    fetched.ogg = audio.body;
    if (audio.status == HTTP_OK) {
        memcpy(fetched.etag, timeline.etag, sizeof fetched.etag);
        write_cache(cache_path, &fetched, timeline.body.items);
    } else {
        free_song(&fetched);
        fetched = (song){0};
    }
    free(timeline.body.items);
    curl_url_cleanup(address);
    return fetched;
}

song get_song(const char *path, const char *url) {
    song on_disk = read_song(path);
    long status = 0;
    song fetched = url ? fetch_newer(url, path, on_disk.etag, &status) : (song){0};
    if (fetched.level) {
        fputs("fetched\n", stderr);
        free_song(&on_disk);
        return fetched;
    }
    if (status == HTTP_NOT_MODIFIED)
        fputs("unchanged\n", stderr);
    else
        fputs(on_disk.level ? "from disk\n" : "no level\n", stderr);
    return on_disk;
}
