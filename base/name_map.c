/* Open addressing with linear probing, kept at most half full so that probes stay short. */
#include "base/name_map.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum { FIRST_CAPACITY = 256 };

/* The slot that holds the name, or the empty one where it belongs. */
static wb_name_entry *slot_for(const wb_name_map *map, const char *name) {
    size_t mask = map->capacity - 1;
    size_t index = (size_t)wb_key_text(0, name) & mask;
    while (map->slots[index].name && strcmp(map->slots[index].name, name) != 0)
        index = (index + 1) & mask;
    return &map->slots[index];
}

static void grow(wb_name_map *map) {
    wb_name_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = WB_NEW(wb_name_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *slot_for(map, old.slots[i].name) = old.slots[i];
    wb_free(old.slots);
}

long long *wb_name_map_find(const wb_name_map *map, const char *name) {
    if (!map->count)
        return NULL;
    wb_name_entry *slot = slot_for(map, name);
    return slot->name ? &slot->value : NULL;
}

void wb_name_map_set(wb_name_map *map, const char *name, long long value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    wb_name_entry *slot = slot_for(map, name);
    if (!slot->name)
        map->count++;
    *slot = (wb_name_entry){name, value};
}

void wb_name_map_free(wb_name_map *map) {
    wb_free(map->slots);
    *map = (wb_name_map){0};
}
