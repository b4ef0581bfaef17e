/* The tables of fields as a page of the manual. */
#include <ctype.h>

#include "scripts/recipe_reference/reference.h"

static const char introduction[] =
    "<!-- Written by `make recipe-reference` from the tables of fields. Change those, not this page. -->\n"
    "# Recipe keys\n"
    "\n"
    "This page lists every key that a recipe can have. [Recipes](recipes.md) explains the ideas behind them, "
    "and\n"
    "[the glossary](glossary.md) the terms.\n"
    "\n"
    "A key in bold must be given, or inherited from the recipe that is extended. Any other key may be "
    "`null`, which\n"
    "is the same as leaving it out and removes an inherited value. The exception is the one key that names "
    "a\n"
    "rule's source. An object that has a table here may also have a `note` for your own remarks, unless its "
    "table\n"
    "gives `note` a meaning. A key whose meaning starts with a game's name is for that game alone.\n"
    "\n"
    "| Kind of value | Written as |\n"
    "|---|---|\n"
    "| A time | `12.5` is seconds, `\"1m30s\"` is minutes and seconds, `\"1/2\"` is beats, and `\"33:1\"` is "
    "bar and beat |\n"
    "| A length | Seconds or beats, written like a time |\n"
    "| A curve | A number, or [one that changes](recipes.md#values) with time or with the music's intensity "
    "|\n"
    "| A choice | `\"gem\"`, `[\"gem\", \"shard\"]`, or with weights `{\"gem\": 1, \"shard\": 5}` |\n"
    "| A range | `[low, high]` |\n";

static void append_type(const wb_value_type *type, wb_buffer *text);

static void append_words(const char *const *words, wb_buffer *text) {
    for (size_t i = 0; words[i]; i++) {
        if (i)
            wb_append_text(text, words[i + 1] ? ", " : " or ");
        wb_append_format(text, "`%s`", words[i]);
    }
}

static void append_bounded(const char *kind, const wb_value_type *type, wb_buffer *text) {
    if (type->low == type->high)
        wb_append_format(text, "%.15g", type->low);
    else
        wb_append_format(text, "%s from %.15g to %.15g", kind, type->low, type->high);
}

static void append_link(const wb_value_type *object, wb_buffer *text) {
    wb_append_format(text, "[%s](#", object->name);
    for (const char *at = object->name; *at; at++)
        wb_append_format(text, "%c", *at == ' ' ? '-' : tolower((unsigned char)*at));
    wb_append_text(text, ")");
}

static void append_parts(const wb_value_type *type, const char *separator, wb_buffer *text) {
    for (size_t i = 0; i < WB_MOST_TYPE_PARTS && type->parts[i]; i++) {
        if (i)
            wb_append_text(text, separator);
        append_type(type->parts[i], text);
    }
}

static void append_games(wb_buffer *text) {
    for (size_t i = 0; wb_games[i]; i++)
        wb_append_format(text, "%s`%s`", i ? " or " : "", wb_games[i]->dialect->game);
}

static void append_type(const wb_value_type *type, wb_buffer *text) {
    switch (type->kind) {
    case WB_KIND_ANY:
        wb_append_text(text, "anything");
        break;
    case WB_KIND_FLAG:
        wb_append_text(text, "`true` or `false`");
        break;
    case WB_KIND_TRUE:
        wb_append_text(text, "`true`");
        break;
    case WB_KIND_NUMBER:
        append_bounded("number", type, text);
        break;
    case WB_KIND_WHOLE:
        append_bounded("whole number", type, text);
        break;
    case WB_KIND_TEXT:
        wb_append_text(text, "text");
        if (type->most)
            wb_append_format(text, " of up to %zu bytes", type->most);
        if (type->forbidden)
            wb_append_format(text, ", with none of `%s`", type->forbidden);
        break;
    case WB_KIND_WORD:
        append_words(type->words, text);
        break;
    case WB_KIND_GAME:
        append_games(text);
        break;
    case WB_KIND_TIME:
        wb_append_text(text, "time");
        break;
    case WB_KIND_LENGTH:
        wb_append_text(text, "length");
        break;
    case WB_KIND_BEATS:
        wb_append_text(text, "beats");
        break;
    case WB_KIND_CURVE:
        append_bounded("curve", type, text);
        break;
    case WB_KIND_CHOICE:
        wb_append_format(text, "choice of %ss", type->noun);
        break;
    case WB_KIND_RANGE:
        append_bounded("range", type, text);
        break;
    case WB_KIND_PAIR:
        wb_append_text(text, "pair (");
        append_parts(type, ", ", text);
        wb_append_text(text, ")");
        break;
    case WB_KIND_LIST:
        wb_append_format(text, "list of up to %zu, each: ", type->most);
        append_type(type->item, text);
        break;
    case WB_KIND_ONE_OR_LIST:
        wb_append_format(text, "one, or a list of up to %zu: ", type->most);
        append_type(type->item, text);
        break;
    case WB_KIND_OBJECT:
        append_link(type, text);
        break;
    case WB_KIND_NAME_MAP:
        wb_append_text(text, "for each name: ");
        append_type(type->item, text);
        break;
    case WB_KIND_NOTE_MAP:
        wb_append_text(text, "for each note's number: ");
        append_type(type->item, text);
        break;
    case WB_KIND_PROPERTIES:
        wb_append_text(text, "object");
        break;
    case WB_KIND_EITHER:
        append_parts(type, "; or ", text);
        break;
    }
}

static void append_default(const wb_field *field, wb_buffer *text) {
    if (!field->has_default)
        return;
    if (field->type->kind == WB_KIND_FLAG)
        wb_append_text(text, field->default_value != 0 ? "`true`" : "`false`");
    else if (field->type->kind == WB_KIND_WORD)
        wb_append_format(text, "`%s`", field->type->words[(int)field->default_value]);
    else
        wb_append_format(text, "%.15g", field->default_value);
}

static void append_row(const wb_game_field *game_field, wb_buffer *text) {
    const wb_field *field = game_field->field;
    char *meaning = wb_meaning_of(game_field);
    const char *emphasis = field->need == WB_OPTIONAL ? "" : "**";
    wb_append_format(text, "| %s`%s`%s | %s | ", emphasis, field->key, emphasis, meaning);
    wb_free(meaning);
    append_type(field->type, text);
    wb_append_text(text, " | ");
    append_default(field, text);
    wb_append_text(text, " |\n");
}

/* A layer's fields are the recipe's own, and have been described there. */
static void append_keys_alone(const wb_field_list *fields, wb_buffer *text) {
    wb_append_text(text, "It may have these of the recipe's keys:");
    for (size_t i = 0; i < fields->count; i++)
        wb_append_format(text, " `%s`%s", fields->items[i].field->key, i + 1 < fields->count ? "," : ".\n");
}

static void append_object(const wb_value_type *object, wb_buffer *text) {
    wb_append_format(text, "\n## %c%s\n\n%s\n\n", toupper((unsigned char)object->name[0]), object->name + 1,
                     object->about);
    wb_field_list fields = wb_fields_in_any_game(object);
    if (object->checked_merged) {
        append_keys_alone(&fields, text);
    } else {
        wb_append_text(text, "| Key | Meaning | Value | Default |\n|---|---|---|---|\n");
        WB_EACH (field, &fields)
            append_row(field, text);
    }
    WB_CLEAR(&fields);
}

void wb_write_recipe_page(wb_buffer *text) {
    wb_append_text(text, introduction);
    wb_type_list objects = wb_recipe_objects();
    WB_EACH (object, &objects)
        append_object(*object, text);
    WB_CLEAR(&objects);
}
