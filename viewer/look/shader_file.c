/* Three steps: mend the line ends, take out the comments and what else is not ASCII, and translate WebGL's
 * dialect. Each keeps the lines' numbers, so that a driver's complaint points into the user's file. */
#include "viewer/look/shader_file.h"

#include "base/text.h"
#include "viewer/look/shader_file_dialect.h"
#include "viewer/look/shader_file_inputs.h"

/* What a web page puts between words, and a copy from it brings along: a space that does not break, one of no
 * width, and a byte order mark. The last is the first in Latin-1. */
static const char *const odd_spaces[] = {"\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf", "\xa0"};

typedef struct {
    const char *next;
    int line;
    int owed_line_ends; /* that were taken out of the current line, and are put back after it */
    bool is_in_directive;
    bool has_read_inputs;
    wb_buffer code;
    wb_buffer declarations; /* of the inputs */
    json_t *values;
    wb_error *error;
} cleaner;

/* Ends each line with a line feed alone. */
static bool copy_lines(const char *text, size_t length, wb_buffer *lines, wb_error *error) {
    if (wb_is_wide_text(text, length))
        return wb_fail(error, WB_NOT_UTF8);
    wb_append_text(lines, "");
    for (size_t i = wb_byte_order_mark_length(text, length); i < length; i++) {
        if (text[i] == '\0')
            return wb_fail(error, "is not text, so it cannot be a shader");
        bool is_second_of_pair = text[i] == '\n' && i > 0 && text[i - 1] == '\r';
        if (!is_second_of_pair)
            wb_append(lines, text[i] == '\r' ? "\n" : &text[i], 1);
    }
    return true;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void end_line(cleaner *state) {
    for (int i = 0; i <= state->owed_line_ends; i++)
        wb_append_text(&state->code, "\n");
    state->owed_line_ends = 0;
    state->is_in_directive = false;
    state->line++;
}

/* A backslash joins two lines in WebGL, but not in GLSL 3.30. */
static bool skip_continuation(cleaner *state) {
    if (!starts_with(state->next, "\\\n"))
        return false;
    state->next += 2;
    state->owed_line_ends++;
    state->line++;
    return true;
}

static void skip_line_comment(cleaner *state) {
    while (*state->next && *state->next != '\n')
        if (!skip_continuation(state))
            state->next++;
}

/* Whether nothing but a #version line has come yet. */
static bool is_at_top(const cleaner *state) {
    const char *rest = state->code.items + strspn(state->code.items, " \n");
    if (starts_with(rest, "#version"))
        rest += strcspn(rest, "\n");
    return rest[strspn(rest, " \n")] == '\0';
}

static bool read_block_comment(cleaner *state) {
    const char *body = state->next + 2;
    const char *end = strstr(body, "*/");
    if (!end)
        return wb_fail(state->error, "line %d: this comment is never closed", state->line);
    wb_bytes comment = {.items = body, .count = (size_t)(end - body)};
    if (!state->has_read_inputs && wb_lists_shader_inputs(comment) && is_at_top(state)) {
        state->has_read_inputs = true;
        if (!wb_read_shader_inputs(comment, state->line, state->values, &state->declarations, state->error))
            return false;
    }

    wb_append_text(&state->code, " ");
    for (const char *letter = body; letter < end; letter++) {
        if (*letter != '\n')
            continue;
        if (state->is_in_directive) {
            state->owed_line_ends++;
            state->line++;
        } else {
            end_line(state);
        }
    }
    state->next = end + 2;
    return true;
}

/* The bytes of the space that a text starts with, or 0. */
static size_t space_length(const char *text) {
    for (size_t i = 0; i < WB_COUNT(odd_spaces); i++)
        if (starts_with(text, odd_spaces[i]))
            return strlen(odd_spaces[i]);
    return strspn(text, " \t\v\f");
}

static bool copy_letter(cleaner *state) {
    size_t space = space_length(state->next);
    if (space > 0) {
        wb_append_text(&state->code, " ");
        state->next += space;
        return true;
    }
    unsigned char letter = (unsigned char)*state->next++;
    if (letter == '\n') {
        end_line(state);
        return true;
    }
    if (letter < ' ' || letter > '~')
        return wb_fail(state->error,
                       "line %d: a character that is not plain ASCII, such as a curly quote or a long dash, "
                       "can only be in a comment",
                       state->line);
    if (letter == '#')
        state->is_in_directive = true;
    wb_append(&state->code, &letter, 1);
    return true;
}

static bool copy_code(cleaner *state) {
    wb_append_text(&state->code, "");
    while (*state->next) {
        if (starts_with(state->next, "//")) {
            skip_line_comment(state);
        } else if (starts_with(state->next, "/*")) {
            if (!read_block_comment(state))
                return false;
        } else if (!skip_continuation(state) && !copy_letter(state)) {
            return false;
        }
    }
    end_line(state);
    return true;
}

static bool clean_up(const char *text, size_t length, json_t *values, wb_buffer *clean, wb_error *error) {
    wb_buffer lines = {0};
    cleaner state = {.line = 1, .values = values, .error = error};
    bool ok = copy_lines(text, length, &lines, error);
    state.next = lines.items;
    ok = ok && copy_code(&state);
    if (ok) {
        /* They fit on the first line, which held the comment or something above it. */
        wb_append(clean, state.declarations.items, state.declarations.count);
        wb_translate_webgl(state.code.items, values, clean);
    }
    WB_CLEAR(&lines);
    WB_CLEAR(&state.code);
    WB_CLEAR(&state.declarations);
    if (ok && !strstr(clean->items, "mainImage"))
        return wb_fail(error, "has no mainImage; a shader defines "
                              "\"void mainImage(out vec4 colour, in vec2 pixel)\", as on Shadertoy");
    return ok;
}

bool wb_read_shader_file(const char *text, size_t length, char **clean_text, json_t **values,
                         wb_error *error) {
    wb_buffer clean = {0};
    *values = wb_must(json_object());
    bool ok = clean_up(text, length, *values, &clean, error);
    if (!ok) {
        WB_CLEAR(&clean);
        json_decref(*values);
        *values = NULL;
    }
    *clean_text = clean.items;
    return ok;
}
