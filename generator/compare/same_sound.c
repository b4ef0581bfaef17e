#include "generator/compare/same_sound.h"

#include <stdio.h>

#include "generator/edit/actions.h"
#include "generator/recipe/deletion.h"

/* Far more spawns than anyone edits on one sound. It bounds the work. */
enum { MOST_IN_A_SLOT = 32, SLOT_NAME_SIZE = 32 };

static json_t *deletion_of(const json_t *group) {
    return json_array_get(json_object_get(group, "deleted"), 0);
}

static double time_of(const json_t *mark) {
    const json_t *at = json_object_get(mark, "at");
    return json_is_number(at) ? json_number_value(at) : NAN;
}

static bool agree_on(const json_t *a, const json_t *b, const char *key) {
    const json_t *first = json_object_get(a, key);
    const json_t *second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

static bool spares(const json_t *deletion, const json_t *other) {
    size_t index;
    json_t *neighbour;
    json_array_foreach (json_object_get(deletion, "except"), index, neighbour)
        if (index < WB_MOST_NEIGHBOURS && agree_on(neighbour, other, "x") && agree_on(neighbour, other, "at"))
            return true;
    return false;
}

/* Two spawns of one level spare each other. Two plain deletions need no choice between them. */
static bool may_be_of_one_spawn(const json_t *my_group, const json_t *their_group) {
    const json_t *mine = deletion_of(my_group);
    const json_t *theirs = deletion_of(their_group);
    if (!json_object_get(my_group, "spawns") && !json_object_get(their_group, "spawns"))
        return false;
    bool is_one_sound = fabs(time_of(mine) - time_of(theirs)) <= wb_deletion_reach(true);
    bool is_one_game = !json_object_get(mine, "lane") == !json_object_get(theirs, "lane");
    bool is_alike = agree_on(mine, theirs, "role") && agree_on(mine, theirs, "placed") &&
                    agree_on(mine, theirs, "crosses");
    return is_one_sound && is_one_game && is_alike && !(spares(mine, theirs) && spares(theirs, mine));
}

/* A slot is as long as a sound's reach, so a match lies in the same one or the next to either side. */
static void name_slot(const json_t *group, int offset, char name[SLOT_NAME_SIZE]) {
    double slot = floor(time_of(deletion_of(group)) / wb_deletion_reach(true)) + offset;
    snprintf(name, SLOT_NAME_SIZE, "%.15g", slot + 0.0);
}

static bool is_new_to_both(const char *key, const json_t *group, const json_t *base, const json_t *others) {
    return !isnan(time_of(deletion_of(group))) && !json_object_get(base, key) &&
           !json_object_get(others, key);
}

/* For each slot of time, the keys of their new groups in it. */
static json_t *index_by_slot(const json_t *base, const json_t *mine, json_t *theirs) {
    json_t *slots = wb_must(json_object());
    const char *key;
    json_t *group;
    json_object_foreach (theirs, key, group) {
        if (!is_new_to_both(key, group, base, mine))
            continue;
        char slot[SLOT_NAME_SIZE];
        name_slot(group, 0, slot);
        json_t *keys = wb_list_member(slots, slot);
        if (json_array_size(keys) < MOST_IN_A_SLOT)
            json_array_append_new(keys, json_string(key));
    }
    return slots;
}

/* NULL if there is none that is still free. */
static const char *find_match(const json_t *group, const json_t *slots, const json_t *mine,
                              const json_t *theirs) {
    for (int offset = -1; offset <= 1; offset++) {
        char slot[SLOT_NAME_SIZE];
        name_slot(group, offset, slot);
        size_t index;
        json_t *item;
        json_array_foreach (json_object_get(slots, slot), index, item) {
            const char *key = json_string_value(item);
            if (!json_object_get(mine, key) && may_be_of_one_spawn(group, json_object_get(theirs, key)))
                return key;
        }
    }
    return NULL;
}

void wb_match_groups_by_sound(const json_t *base, json_t *mine, json_t *theirs) {
    json_t *slots = index_by_slot(base, mine, theirs);
    json_t *my_groups = wb_must(json_copy(mine));
    const char *key;
    json_t *group;
    json_object_foreach (my_groups, key, group) {
        const char *match =
            is_new_to_both(key, group, base, theirs) ? find_match(group, slots, mine, theirs) : NULL;
        if (!match)
            continue;
        json_object_set(mine, match, group);
        json_object_del(mine, key);
    }
    json_decref(my_groups);
    json_decref(slots);
}
