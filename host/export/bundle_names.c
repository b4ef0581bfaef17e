#include "host/export/bundle_names.h"

#include <assert.h>

#include "base/hash.h"
#include "base/name_map.h"
#include "host/export/level_name.h"
#include "host/net/fetch.h"
#include "host/system/file.h"
#include "host/system/fold.h"

/* A file is known by its path within the folder that was given, without the extension. */
typedef struct {
    wb_texts names;
    wb_texts files;      /* the one that each name belongs to */
    wb_texts folded;     /* each name, as a file system that ignores case sees it */
    wb_name_map by_file; /* these two give places in the lists */
    wb_name_map by_folded_name;
} name_register;

static void register_name(name_register *self, const char *name, const char *file) {
    long long place = (long long)self->names.count;
    WB_PUSH(&self->names, wb_copy_text(name));
    WB_PUSH(&self->files, wb_clean_copy(file));
    WB_PUSH(&self->folded, wb_fold_text(name));
    wb_name_map_set(&self->by_file, *WB_LAST(&self->files), place);
    wb_name_map_set(&self->by_folded_name, *WB_LAST(&self->folded), place);
}

static const char *text_at(const wb_texts *texts, const long long *place) {
    if (!place)
        return NULL;
    assert(texts->items && (size_t)*place < texts->count);
    return texts->items[*place];
}

/* NULL if the file has no level yet. */
static const char *name_of_file(const name_register *self, const char *file) {
    char *clean = wb_clean_copy(file);
    const long long *place = wb_name_map_find(&self->by_file, clean);
    free(clean);
    return text_at(&self->names, place);
}

/* NULL if the name is free. */
static const char *file_with_name(const name_register *self, const char *name) {
    char *folded = wb_fold_text(name);
    const long long *place = wb_name_map_find(&self->by_folded_name, folded);
    free(folded);
    return text_at(&self->files, place);
}

static void register_index(name_register *self, const wb_bundle_index *index) {
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(index->json, "levels"), i, entry) {
        const char *name = json_string_value(json_object_get(entry, "name"));
        const char *file = json_string_value(json_object_get(entry, "file_name"));
        register_name(self, name, file ? file : name);
    }
}

/* The name that a server would give the track, in the folder that its file has. `id` sets it apart from
 * another's, and may be NULL. The caller frees it. */
static char *name_as_on_server(const wb_batch_item *item, const char *id) {
    char name[WB_NAME_SIZE];
    wb_level_name_of_file(item->source, name);
    if (id)
        wb_set_name_apart(name, id);
    const char *slash = strrchr(item->name, '/');
    int folder_length = slash ? (int)(slash + 1 - item->name) : 0;
    return wb_format("%.*s%s", folder_length, item->name, name);
}

static void register_if_named_as_its_file(name_register *self, const wb_batch_item *item) {
    char *name = name_as_on_server(item, NULL);
    if (strcmp(name, item->name) == 0 && !name_of_file(self, name) && !file_with_name(self, name))
        register_name(self, name, name);
    free(name);
}

static void register_new_level(name_register *self, wb_batch_item *item) {
    char *name = name_as_on_server(item, NULL);
    const char *holder = file_with_name(self, name);
    if (holder) {
        char id[WB_HASH_SIZE];
        wb_error ignored; /* a file that cannot be read fails in its own turn */
        bool is_read = wb_hash_file(item->source, id, &ignored);
        char *other = name_as_on_server(item, is_read ? id : NULL);
        WB_PUSH(&item->warnings,
                wb_format("the name %s belongs to \"%s\", so this level is named %s", name, holder, other));
        free(name);
        name = other;
    }
    register_name(self, name, item->name);
    free(name);
}

/* Two files with the very same name get the same level, and so the batch refuses the second. They are most
 * likely one song in two formats. */
static void name_level(name_register *self, wb_batch_item *item) {
    if (!name_of_file(self, item->name))
        register_new_level(self, item);
    const char *name = name_of_file(self, item->name);
    assert(name);
    if (strcmp(name, item->name) == 0)
        return;
    item->file_name = item->name;
    item->name = wb_copy_text(name);
}

/* First come the levels that the bundle has, then those that need no new name, and then the rest. */
void wb_name_bundled_levels(wb_batch *batch, const wb_bundle_index *index) {
    name_register self = {0};
    register_index(&self, index);
    WB_EACH (item, &batch->items)
        if (!wb_is_url(item->source))
            register_if_named_as_its_file(&self, item);
    WB_EACH (item, &batch->items)
        if (!wb_is_url(item->source))
            name_level(&self, item);
    wb_name_map_free(&self.by_file);
    wb_name_map_free(&self.by_folded_name);
    wb_texts_free(&self.names);
    wb_texts_free(&self.files);
    wb_texts_free(&self.folded);
}
