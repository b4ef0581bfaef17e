/* A hash table from texts to numbers. */
#ifndef WB_BASE_NAME_MAP_H
#define WB_BASE_NAME_MAP_H

#include <stddef.h>

typedef struct {
    const char *name; /* NULL in an empty slot */
    long long value;
} wb_name_entry;

/* Zeroed, it is empty. It keeps the names' pointers, so they must outlive it. */
typedef struct {
    wb_name_entry *slots;
    size_t count;
    size_t capacity; /* a power of two */
} wb_name_map;

/* The name's value, which may be changed until the next name is added; or NULL. */
long long *wb_name_map_find(const wb_name_map *map, const char *name);
void wb_name_map_set(wb_name_map *map, const char *name, long long value);
void wb_name_map_free(wb_name_map *map);

#endif
