#include "viewer/look/shader_file_inputs.h"

#include <ctype.h>

#include "base/json_read.h"
#include "base/numbers.h"

/* Fits an int uniform. */
#define LARGEST_NUMBER 1e9

enum { MOST_INPUTS = 64, LONGEST_NAME = 40, MOST_PARTS = 4, VALUE_PARTS = 3, MOST_CHOICES = 1000 };

typedef enum { TYPE_FLOAT, TYPE_LONG, TYPE_BOOL, TYPE_EVENT, TYPE_POINT, TYPE_COLOUR } input_type;

static const char *const type_names[] = {"float", "long", "bool", "event", "point2D", "color", NULL};
static const char *const channel_type_names[] = {"image", "audio", "audioFFT", NULL};

static const struct {
    const char *glsl_type;
    size_t parts;
    bool has_unit_range; /* its parts go from 0 to 1, whatever the file says */
} types[] = {
    [TYPE_FLOAT] = {"float", 1, false}, [TYPE_LONG] = {"int", 1, false},   [TYPE_BOOL] = {"bool", 1, true},
    [TYPE_EVENT] = {"bool", 1, true},   [TYPE_POINT] = {"vec2", 2, false}, [TYPE_COLOUR] = {"vec4", 4, true},
};

static const wb_interval no_range = {.low = INFINITY, .high = -INFINITY};

bool wb_lists_shader_inputs(wb_bytes comment) {
    const char *key = "\"INPUTS\"";
    size_t first = 0;
    while (first < comment.count && isspace((unsigned char)comment.items[first]))
        first++;
    bool is_object = first < comment.count && comment.items[first] == '{';
    return is_object && memmem(comment.items, comment.count, key, strlen(key));
}

static bool is_name(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)name[i]) && name[i] != '_')
            return false;
    return length > 0 && length <= LONGEST_NAME && !isdigit((unsigned char)name[0]);
}

static const char *read_name(const wb_json *input, const json_t *values) {
    wb_json place = wb_json_member(input, "NAME");
    const char *name = wb_json_text(&place, NULL);
    if (!is_name(name))
        wb_json_fail(&place, "must be a name in GLSL, of up to %d letters, digits and underscores",
                     LONGEST_NAME);
    else if (json_object_get(values, name))
        wb_json_fail(&place, "there is already an input called \"%s\"", name);
    return name;
}

static input_type read_type(const wb_json *input) {
    wb_json place = wb_json_member(input, "TYPE");
    if (wb_name_index(wb_json_text(&place, NULL), channel_type_names) >= 0)
        wb_json_fail(&place, "cannot be an input; the sound is in iChannel0, and the cover art in iChannel1");
    int type = wb_json_choice(&place, NULL, type_names);
    return (input_type)WB_MAX(type, 0);
}

static double read_number(const wb_json *place) {
    if (json_is_boolean(place->value))
        return json_is_true(place->value);
    return wb_json_number(place, NULL, -LARGEST_NUMBER, LARGEST_NUMBER);
}

/* Reads a number, or a list of at most `most`. Returns how many there were. */
static size_t read_numbers(const wb_json *input, const char *key, double *numbers, size_t most) {
    wb_json place = wb_json_member(input, key);
    if (!place.value)
        return 0;
    if (!json_is_array(place.value)) {
        numbers[0] = read_number(&place);
        return 1;
    }
    size_t count = wb_json_length(&place, most);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&place, i);
        numbers[i] = read_number(&item);
    }
    return count;
}

/* The least and the greatest of the numbers under a key. */
static wb_interval read_extent(const wb_json *input, const char *key) {
    double numbers[MOST_CHOICES];
    size_t count = read_numbers(input, key, numbers, MOST_CHOICES);
    wb_interval extent = no_range;
    for (size_t i = 0; i < count; i++) {
        extent.low = fmin(extent.low, numbers[i]);
        extent.high = fmax(extent.high, numbers[i]);
    }
    return extent;
}

/* An end that the file leaves open is not finite. */
static wb_interval read_range(const wb_json *input, input_type type) {
    if (types[type].has_unit_range)
        return (wb_interval){.low = 0, .high = 1};
    wb_interval choices = read_extent(input, "VALUES");
    return (wb_interval){.low = fmin(choices.low, read_extent(input, "MIN").low),
                         .high = fmax(choices.high, read_extent(input, "MAX").high)};
}

static json_t *make_value(const double parts[MOST_PARTS], size_t count, wb_interval range,
                          const char *label) {
    json_t *value = wb_must(json_object());
    json_object_set_new(value, "value",
                        count == 1 ? json_real(parts[0]) : json_pack("[fff]", parts[0], parts[1], parts[2]));
    if (isfinite(range.low) && isfinite(range.high) && range.low < range.high) {
        /* A file's default is sometimes outside its own range. */
        for (size_t i = 0; i < (count == 1 ? 1 : VALUE_PARTS); i++) {
            range.low = fmin(range.low, parts[i]);
            range.high = fmax(range.high, parts[i]);
        }
        json_object_set_new(value, "min", json_real(range.low));
        json_object_set_new(value, "max", json_real(range.high));
    }
    if (label)
        json_object_set_new(value, "about", json_string(label));
    return value;
}

/* A look's value has no fourth part, so a colour's alpha stays as it is declared here. */
static void declare(const char *name, input_type type, const double parts[MOST_PARTS], wb_buffer *text) {
    wb_append_format(text, "uniform %s %s", types[type].glsl_type, name);
    if (type == TYPE_COLOUR)
        wb_append_format(text, " = vec4(%g)", parts[MOST_PARTS - 1]);
    wb_append_text(text, "; ");
}

static void read_input(const wb_json *input, json_t *values, wb_buffer *declarations) {
    const char *name = read_name(input, values);
    input_type type = read_type(input);
    wb_interval range = read_range(input, type);
    double parts[MOST_PARTS] = {0, 0, 0, 1};
    if (isfinite(range.low) && range.low > 0)
        parts[0] = range.low;
    read_numbers(input, "DEFAULT", parts, types[type].parts);
    const char *label = wb_json_text_or(input, "LABEL", NULL);
    if (input->reader->failed)
        return;
    json_object_set_new(values, name, make_value(parts, types[type].parts, range, label));
    declare(name, type, parts, declarations);
}

/* Blank lines go before it, so that the parser counts the file's lines. */
static json_t *parse_comment(wb_bytes comment, int first_line, wb_error *error) {
    wb_buffer text = {0};
    for (int line = 1; line < first_line; line++)
        wb_append_text(&text, "\n");
    wb_append(&text, comment.items, comment.count);
    json_t *json = wb_json_parse(text.items, text.count, error);
    WB_CLEAR(&text);
    return json;
}

bool wb_read_shader_inputs(wb_bytes comment, int first_line, json_t *values, wb_buffer *declarations,
                           wb_error *error) {
    json_t *json = parse_comment(comment, first_line, error);
    if (!json)
        return false;
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    wb_json inputs = wb_json_member(&root, "INPUTS");
    size_t count = wb_json_length(&inputs, MOST_INPUTS);
    for (size_t i = 0; i < count && !reader.failed; i++) {
        wb_json input = wb_json_item(&inputs, i);
        read_input(&input, values, declarations);
    }
    json_decref(json);
    if (reader.failed)
        return wb_fail_within(error, "the comment on line %d", first_line);
    return true;
}
