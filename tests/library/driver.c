/* Calls libwarpbeat as a game would, on any system.
 *
 *   driver analyze FLOATS OUTPUT [KEY=VALUE]...
 *   driver generate ANALYSIS OUTPUT [KEY=VALUE]...
 *
 * The keys are those of the two structs, and `file`, `threads`, `most_bytes` and `locale`. It prints the most
 * bytes that the library held, and the seconds that it took. */
#include <locale.h>
#include <time.h>

#include "read_file.h"
#include "threads.h"

enum { MOST_FILES = 8, BLOCK_FRAMES = 1000, HEADER_BYTES = 16 };

static char **settings;
static size_t most_bytes_allowed;
static atomic_size_t bytes_held;
static atomic_size_t most_bytes_held;

static const char *setting(const char *key) {
    for (char **each = settings; *each; each++)
        if (strncmp(*each, key, strlen(key)) == 0 && (*each)[strlen(key)] == '=')
            return *each + strlen(key) + 1;
    return NULL;
}

static double number(const char *key, double fallback) {
    const char *text = setting(key);
    return text ? strtod(text, NULL) : fallback;
}

static void *allocate(void *context, size_t size) {
    (void)context;
    size_t *block = bytes_held + size <= most_bytes_allowed ? malloc(HEADER_BYTES + size) : NULL;
    if (!block)
        return NULL;
    *block = size;
    size_t held = atomic_fetch_add(&bytes_held, size) + size;
    if (held > most_bytes_held)
        most_bytes_held = held;
    return (char *)block + HEADER_BYTES;
}

static void release(void *context, void *memory) {
    (void)context;
    size_t *block = (size_t *)((char *)memory - HEADER_BYTES);
    bytes_held -= *block;
    free(block);
}

static warpbeat_options read_options(warpbeat_file files[MOST_FILES]) {
    warpbeat_options options = warpbeat_default_options();
    options.recipe = setting("recipe");
    options.difficulty = setting("difficulty");
    options.seed = (int64_t)number("seed", WARPBEAT_NOT_GIVEN);
    options.bpm = number("bpm", 0);
    options.offset = number("offset", WARPBEAT_NOT_GIVEN);
    options.meter = (int)number("meter", 0);
    options.loop = setting("loop") != NULL;
    options.files = files;
    for (char **each = settings; *each && options.file_count < MOST_FILES; each++)
        if (strncmp(*each, "file=", strlen("file=")) == 0) {
            warpbeat_file *file = &files[options.file_count++];
            file->name = *each + strlen("file=");
            file->bytes = read_file(file->name, &file->length);
        }
    return options;
}

static char *analyze(const float *frames, size_t bytes, const warpbeat_options *options,
                     const warpbeat_host *host, warpbeat_error *error) {
    warpbeat_track track = warpbeat_default_track((int)number("rate", 44100), (int)number("channels", 2));
    track.title = setting("title");
    track.id = setting("id");
    warpbeat_listener *listener = warpbeat_listen(&track, host, error);
    if (!listener)
        return NULL;
    size_t channels = (size_t)track.channels;
    size_t count = bytes / sizeof(float) / channels;
    /* A failure stays with the listener, so the last call reports it. */
    for (size_t first = 0; first < count; first += BLOCK_FRAMES)
        warpbeat_feed(listener, frames + first * channels,
                      count - first < BLOCK_FRAMES ? count - first : BLOCK_FRAMES, NULL);
    char *analysis = warpbeat_analyze(listener, options, error);
    warpbeat_listener_free(listener);
    return analysis;
}

static bool use_locale(const char *name) {
    return !name || (setlocale(LC_ALL, name) && strcmp(localeconv()->decimal_point, ",") == 0);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char **words) {
    if (count < 4)
        return 2;
    settings = words + 4;
    most_bytes_allowed = (size_t)number("most_bytes", 1e9);
    static warpbeat_file files[MOST_FILES];
    warpbeat_options options = read_options(files);
    warpbeat_host host = {.allocate = allocate, .release = release, .threads = (int)number("threads", 0)};
    host.parallel_for = host.threads ? run_on_threads : NULL;
    if (!use_locale(setting("locale")))
        return 2;

    size_t length;
    char *input = read_file(words[2], &length);
    warpbeat_error error;
    double began = now();
    char *result = strcmp(words[1], "analyze") == 0
                       ? analyze((float *)input, length, &options, &host, &error)
                       : warpbeat_generate(input, length, &options, &host, &error);
    double seconds = now() - began;
    free(input);
    if (!result) {
        fprintf(stderr, "%d %s\n", (int)error.status, error.message);
        return bytes_held == 0 ? 1 : 2;
    }
    FILE *output = fopen(words[3], "wb");
    if (!output)
        return 2;
    fputs(result, output);
    fclose(output);
    warpbeat_free(result);
    printf("%lu %f\n", (unsigned long)most_bytes_held, seconds);
    return bytes_held == 0 ? 0 : 2;
}
