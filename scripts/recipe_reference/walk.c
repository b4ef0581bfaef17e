/* Finds the fields and the objects in the tables. */
#include <assert.h>

#include "scripts/recipe_reference/reference.h"

static void add_field(wb_field_list *fields, const wb_field *field, size_t game) {
    WB_EACH (known, fields)
        if (!strcmp(known->field->key, field->key)) {
            assert(known->field->type->kind == field->type->kind); /* games that share a key share its kind */
            known->games |= 1U << game;
            return;
        }
    WB_PUSH(fields, (wb_game_field){field, 1U << game});
}

bool wb_is_in_every_game(const wb_game_field *field) {
    for (size_t game = 0; wb_games[game]; game++)
        if (!(field->games & 1U << game))
            return false;
    return true;
}

char *wb_meaning_of(const wb_game_field *field) {
    wb_buffer text = {0};
    for (size_t game = 0; wb_games[game] && !wb_is_in_every_game(field); game++)
        if (field->games & 1U << game)
            wb_append_format(&text, "%s`%s`", text.count ? " and " : "In ", wb_games[game]->dialect->game);
    wb_append_format(&text, "%s%s", text.count ? ": " : "", field->field->meaning);
    return text.items;
}

wb_field_list wb_fields_in_any_game(const wb_value_type *object) {
    wb_field_list fields = {0};
    for (size_t game = 0; wb_games[game]; game++) {
        const wb_field *groups[WB_MOST_GROUPS];
        size_t count = wb_list_groups(object, &wb_games[game]->dialect->fields, groups);
        for (size_t i = 0; i < count; i++)
            for (const wb_field *field = groups[i]; field->key; field++)
                add_field(&fields, field, game);
    }
    return fields;
}

static void add_objects_in(wb_type_list *objects, const wb_value_type *type) {
    if (!type)
        return;
    add_objects_in(objects, type->item);
    for (size_t i = 0; i < WB_MOST_TYPE_PARTS; i++)
        add_objects_in(objects, type->parts[i]);
    if (type->kind != WB_KIND_OBJECT)
        return;
    WB_EACH (known, objects)
        if (*known == type)
            return;
    WB_PUSH(objects, type);
}

/* Breadth first, so that the main objects come before their details. */
wb_type_list wb_recipe_objects(void) {
    wb_type_list objects = {0};
    WB_PUSH(&objects, &wb_recipe_type);
    for (size_t i = 0; i < objects.count; i++) {
        wb_field_list fields = wb_fields_in_any_game(objects.items[i]);
        WB_EACH (field, &fields)
            add_objects_in(&objects, field->field->type);
        WB_CLEAR(&fields);
    }
    return objects;
}
