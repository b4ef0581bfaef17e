/* One pass over the tokens, which leaves out the lines that only a browser wants, and writes down a rule of
 * WebGL that many short shaders rely on: a variable starts at zero. On the desktop it starts at anything.
 * Macros are not expanded, so a variable whose type is a macro is missed. */
#include "viewer/look/shader_file_dialect.h"

#include <ctype.h>

enum { LONGEST_WORD = 63 };

static const char *const dropped_directives[] = {"version", "extension", "line", NULL};
static const char *const precisions[] = {"lowp", "mediump", "highp", NULL};
static const char *const plain_types[] = {
    "float", "int",   "uint",  "bool",  "vec2",  "vec3",  "vec4", "ivec2", "ivec3", "ivec4",
    "uvec2", "uvec3", "uvec4", "bvec2", "bvec3", "bvec4", "mat2", "mat3",  "mat4",  NULL,
};
static const char *const shadertoy_uniforms[] = {
    "iResolution", "iTime",       "iTimeDelta", "iFrame",       "iFrameRate",         "iMouse",
    "iDate",       "iSampleRate", "iChannel0",  "iChannelTime", "iChannelResolution", "iChannel1",
    "iChannel2",   "iChannel3",   NULL,
};

/* A word, a number or one other character. Past the end of the code its text is empty. */
typedef struct {
    const char *start, *end;
    char text[LONGEST_WORD + 1];
} token;

typedef struct {
    const char *copied_to; /* the code before this is in the result */
    const json_t *inputs;
    wb_buffer *result;
} translator;

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static token token_from(const char *code) {
    token found = {.start = code + strspn(code, " \n")};
    found.end = found.start;
    while (is_word_letter(*found.end))
        found.end++;
    if (found.end == found.start && *found.end)
        found.end++;
    size_t length = (size_t)(found.end - found.start);
    memcpy(found.text, found.start, length < LONGEST_WORD ? length : LONGEST_WORD);
    return found;
}

static token token_after(const token *before) {
    return token_from(before->end);
}

static bool is(const token *word, const char *text) {
    return strcmp(word->text, text) == 0;
}

static bool is_one_of(const token *word, const char *const *texts) {
    return wb_word_index(word->text, texts) >= 0;
}

static void copy_up_to(translator *state, const char *end) {
    wb_append(state->result, state->copied_to, (size_t)(end - state->copied_to));
    state->copied_to = end;
}

/* Leaves out all but the line ends. Returns `end`. */
static const char *drop(translator *state, const char *start, const char *end) {
    copy_up_to(state, start);
    for (const char *letter = start; letter < end; letter++)
        if (*letter == '\n')
            wb_append_text(state->result, "\n");
    state->copied_to = end;
    return end;
}

static const char *after_next(const char *code, char letter) {
    const char *found = strchrnul(code, letter);
    return *found ? found + 1 : found;
}

static bool is_dropped_statement(const translator *state, const token *first) {
    token type = token_after(first);
    if (is(first, "precision"))
        return is_one_of(&type, precisions);
    if (!is(first, "uniform"))
        return false;
    if (is_one_of(&type, precisions))
        type = token_after(&type);
    token name = token_after(&type);
    return is_one_of(&name, shadertoy_uniforms) || json_object_get(state->inputs, name.text);
}

/* The comma or semicolon that ends one variable of a declaration. Its text is empty if something else comes
 * first, as it may between the branches of an #if. */
static token end_of_variable(token next) {
    int depth = 0;
    for (; next.text[0] && !strchr("{}#", next.text[0]) && depth >= 0; next = token_after(&next)) {
        if (is(&next, ";") || (depth == 0 && is(&next, ",")))
            return next;
        if (is(&next, "(") || is(&next, "["))
            depth++;
        if (is(&next, ")") || is(&next, "]"))
            depth--;
    }
    return (token){0};
}

/* Turns "float a, b = 1.;" into "float a = float(0), b = 1.;". Returns how far it read. */
static const char *zero_variables(translator *state, const token *type) {
    token before = *type;
    do {
        token name = token_after(&before);
        token next = token_after(&name);
        if (!is_word_letter(name.text[0]) || is(&next, "("))
            return before.end;
        if (is(&next, ",") || is(&next, ";")) {
            copy_up_to(state, name.end);
            wb_append_format(state->result, " = %s(0)", type->text);
        }
        before = end_of_variable(next);
        if (!before.text[0])
            return name.end;
    } while (is(&before, ","));
    return before.start;
}

/* The colour starts as black, for a shader that only adds to it. Returns how far it read. */
static const char *pass_colour_in(translator *state, const token *function) {
    token bracket = token_after(function);
    token qualifier = token_after(&bracket);
    if (!is(&bracket, "(") || !is(&qualifier, "out"))
        return function->end;
    copy_up_to(state, qualifier.start);
    wb_append_text(state->result, "in");
    return qualifier.end;
}

static const char *read_directive(translator *state, const token *hash) {
    const char *end = strchrnul(hash->start, '\n');
    token name = token_after(hash);
    if (name.start < end && is_one_of(&name, dropped_directives))
        drop(state, hash->start, end);
    return end;
}

/* Returns how far it read, which is at least the token. */
static const char *read_token(translator *state, const token *word, bool starts_statement) {
    token next = token_after(word);
    if (is(word, "#"))
        return read_directive(state, word);
    if (is(word, "mainImage"))
        return pass_colour_in(state, word);
    if (is(word, "struct")) /* its members take no values */
        return after_next(word->end, '}');
    if (is(word, "for") && is(&next, "("))
        return next.end;
    if (starts_statement && is_dropped_statement(state, word))
        return drop(state, word->start, after_next(word->end, ';'));
    if (starts_statement && is_one_of(word, plain_types))
        return zero_variables(state, word);
    return word->end;
}

void wb_translate_webgl(const char *code, const json_t *inputs, wb_buffer *result) {
    translator state = {.copied_to = code, .inputs = inputs, .result = result};
    bool starts_statement = true;
    token word = token_from(code);
    while (word.text[0]) {
        const char *end = read_token(&state, &word, starts_statement);
        if (!is(&word, "#") && !is_one_of(&word, precisions))
            starts_statement = is(&word, "for") || strchr(";{}", end[-1]);
        word = token_from(end);
    }
    copy_up_to(&state, word.end);
}
