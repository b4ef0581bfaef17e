#include "analyzer/features.h"
#include "host/system/errors.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

void wb_features_free(wb_features *features) {
    wb_texts_free(&features->warnings);
    WB_CLEAR(&features->events);
    WB_CLEAR(&features->energy);
    WB_CLEAR(&features->pulse);
    WB_CLEAR(&features->spectrum);
    WB_CLEAR(&features->partials);
    WB_CLEAR(&features->attacks);
}

enum { PARTS = 7 };

typedef struct {
    char magic[8];
    uint64_t item_sizes[PARTS], counts[PARTS];
    wb_track track;
} file_header;

/* The warnings travel as one run of texts, each with its NUL. */
#define EACH_PART(visit, features, notes) \
    visit(0, &(features)->events), visit(1, &(features)->energy), visit(2, &(features)->pulse), \
        visit(3, &(features)->spectrum), visit(4, &(features)->partials), visit(5, &(features)->attacks), \
        visit(6, notes)
#define DESCRIBE(index, list) \
    (header.item_sizes[index] = sizeof *(list)->items, header.counts[index] = (list)->count)
#define WRITE(index, list) \
    (ok = ok && (!(list)->count || \
                 fwrite((list)->items, sizeof *(list)->items, (list)->count, file) == (list)->count))
#define READ(index, list) \
    (ok = ok && header.item_sizes[index] == sizeof *(list)->items && \
          header.counts[index] <= (size_t)status.st_size / sizeof *(list)->items && \
          (WB_RESERVE(list, header.counts[index] + 1), \
           (list)->count = fread((list)->items, sizeof *(list)->items, header.counts[index], file)) == \
              header.counts[index])

bool wb_features_save(const wb_features *features, const char *path, wb_error *error) {
    file_header header;
    wb_buffer notes = {0};
    memset(&header, 0, sizeof header);
    memcpy(header.magic, WB_FEATURES_MAGIC, sizeof header.magic);
    header.track = features->track;
    WB_EACH (warning, &features->warnings)
        wb_append(&notes, *warning, strlen(*warning) + 1);
    EACH_PART(DESCRIBE, features, &notes);
    FILE *file = fopen(path, "wbe");
    bool ok = file && fwrite(&header, sizeof header, 1, file) == 1;
    EACH_PART(WRITE, features, &notes);
    ok = (!file || !fclose(file)) && ok;
    free(notes.items);
    return ok || wb_fail_system(error, "%s: cannot be written", path);
}

bool wb_features_load(const char *path, wb_features *features, wb_error *error) {
    file_header header;
    struct stat status;
    wb_buffer notes = {0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wb_fail_system(error, "%s: cannot be read", path);
    *features = (wb_features){0};
    bool ok = !fstat(fileno(file), &status) && fread(&header, sizeof header, 1, file) == 1 &&
              !memcmp(header.magic, WB_FEATURES_MAGIC, sizeof header.magic);
    EACH_PART(READ, features, &notes);
    fclose(file);
    for (size_t at = 0; ok && at < notes.count && !notes.items[notes.count - 1];
         at += strlen(notes.items + at) + 1)
        WB_PUSH(&features->warnings, wb_copy_text(notes.items + at));
    free(notes.items);
    if (ok)
        features->track = header.track;
    else
        wb_features_free(features);
    return ok || wb_fail(error, "%s: is not a feature cache of this version", path);
}
