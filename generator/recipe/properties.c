#include "generator/recipe/properties.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "level/model.h"

#define PROPERTY_STEPS 1e4 /* a curve's value is rounded to four decimals */

/* Moves the text into the arena. */
static const char *keep(wb_buffer *text, wb_arena *arena) {
    const char *kept = wb_must(wb_arena_text(arena, text->items));
    WB_CLEAR(text);
    return kept;
}

wb_properties wb_read_properties(const wb_json *owner, wb_arena *arena) {
    wb_json object = wb_json_member(owner, "properties");
    if (!json_object_get(owner->value, "properties"))
        return (wb_properties){0};
    wb_property *items = WB_TAKE(arena, wb_property, json_object_size(object.value));
    size_t count = 0;
    const char *key;
    json_t *value;
    json_object_foreach (object.value, key, value) {
        items[count].key = key;
        if (wb_is_curve_property(value)) {
            wb_json curve = wb_json_member(&object, key);
            items[count].curve = wb_read_curve(&curve, arena);
        } else {
            wb_buffer text = {0};
            wb_json_write_line(value, &text);
            items[count].json = keep(&text, arena);
        }
        count++;
    }
    return (wb_properties){items, count};
}

const char *wb_fixed_properties_text(const wb_properties *properties, wb_arena *arena) {
    if (!properties->items)
        return wb_no_properties;
    wb_buffer text = {0};
    wb_json_writer writer = wb_json_line_writer(&text);
    wb_json_open_object(&writer, NULL);
    WB_EACH (property, properties)
        if (property->json)
            wb_json_put_verbatim(&writer, property->key, property->json);
    wb_json_close_object(&writer);
    return keep(&text, arena);
}

static const wb_property *find(const wb_properties *properties, const char *key) {
    WB_EACH (property, properties)
        if (!strcmp(property->key, key))
            return property;
    return NULL;
}

static bool has_a_curve(const wb_properties *properties) {
    WB_EACH (property, properties)
        if (!property->json)
            return true;
    return false;
}

static void put(wb_json_writer *writer, const wb_property *property, wb_curve_input input) {
    if (property->json)
        wb_json_put_verbatim(writer, property->key, property->json);
    else
        wb_json_put_number(writer, property->key,
                           wb_round(wb_curve_at(&property->curve, input), PROPERTY_STEPS));
}

const char *wb_properties_text(const wb_properties *inherited, wb_curve_input inherited_input,
                               const wb_properties *own, wb_curve_input own_input, wb_arena *arena) {
    if (!own->count && !has_a_curve(inherited))
        return wb_no_properties;
    wb_buffer text = {0};
    wb_json_writer writer = wb_json_line_writer(&text);
    wb_json_open_object(&writer, NULL);
    WB_EACH (property, inherited) {
        if (property->json)
            continue;
        const wb_property *replacement = find(own, property->key);
        if (replacement)
            put(&writer, replacement, own_input);
        else
            put(&writer, property, inherited_input);
    }
    WB_EACH (property, own) {
        const wb_property *replaced = find(inherited, property->key);
        bool is_written = replaced && !replaced->json;
        if (!is_written)
            put(&writer, property, own_input);
    }
    wb_json_close_object(&writer);
    return keep(&text, arena);
}
