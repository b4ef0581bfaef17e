#include "viewer/stage/plain_shader_program.h"

#include <assert.h>
#include <ctype.h>

#include "base/embed.h"
#include "base/text.h"
#include "viewer/music/signals.h"

WB_EMBED(plain_shader_glsl, "viewer/shaders/plain_shader.glsl");

enum { LOG_SIZE = 4096 };

/* Where the user's file lies in what the driver is given. Drivers do not agree on what #line means, so the
 * lines are counted here. */
typedef struct {
    const char *name;
    long lines_before;
    long line_count;
} file_place;

wb_uniform_name wb_signal_uniform_name(const char *signal) {
    wb_uniform_name name = {"wb"};
    size_t length = strlen(name.text);
    assert(length + strlen(signal) < sizeof name.text);
    for (const char *letter = signal; *letter; letter++) {
        bool starts_word = letter == signal || letter[-1] == '_';
        if (*letter != '_')
            name.text[length++] = starts_word ? (char)toupper(*letter) : *letter;
    }
    return name;
}

static long count_lines(const char *text) {
    long count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void append_part(wb_buffer *source, const char *part) {
    wb_append_format(source, "#define %s\n%s#undef %s\n", part, plain_shader_glsl, part);
}

/* Mesa's complaints start "0:12(5): error: ", NVIDIA's "0(12) : error C1008: ", and AMD's and Apple's
 * "ERROR: 0:12: ". Returns the rest, and sets `line` to 0 if there is none. */
static const char *split_complaint(const char *complaint, long *line) {
    const char *place = complaint + strspn(complaint, "ERO: ");
    *line = 0;
    if (place[0] != '0' || (place[1] != ':' && place[1] != '('))
        return complaint;
    char *rest;
    *line = strtol(place + 2, &rest, 10);
    rest += strspn(rest, "()0123456789");
    rest += strspn(rest, ": ");
    const char *label = "error: ";
    return strncmp(rest, label, strlen(label)) == 0 ? rest + strlen(label) : rest;
}

/* Warnings may come before the first error, and later errors mostly follow from it. */
static bool fail_with_log(const file_place *file, char *log, wb_error *error) {
    char *complaint = strcasestr(log, "error");
    if (!complaint)
        complaint = log;
    while (complaint > log && complaint[-1] != '\n')
        complaint--;
    complaint[strcspn(complaint, "\n")] = '\0';

    long line;
    const char *message = split_complaint(complaint, &line);
    line -= file->lines_before;
    if (line < 1)
        return wb_fail(error, "%s: %s", file->name, message);
    if (line > file->line_count)
        return wb_fail(error, "%s:%ld: a bracket is not closed, or mainImage is not as on Shadertoy (%s)",
                       file->name, file->line_count, message);
    return wb_fail(error, "%s:%ld: %s", file->name, line, message);
}

static bool attach_stage(GLuint program, GLenum stage, const char *source, const file_place *file,
                         wb_error *error) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint is_compiled;
    char log[LOG_SIZE] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return is_compiled || fail_with_log(file, log, error);
}

static bool link_stages(GLuint program, const file_place *file, wb_error *error) {
    GLint is_linked;
    char log[LOG_SIZE] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return is_linked || fail_with_log(file, log, error);
}

GLuint wb_create_plain_program(const char *name, const char *text, wb_error *error) {
    const char *version = "#version 330 core\n";
    wb_buffer vertex = {0};
    wb_append_text(&vertex, version);
    append_part(&vertex, "WB_VERTEX");

    wb_buffer fragment = {0};
    wb_append_text(&fragment, version);
    append_part(&fragment, "WB_BEFORE_FILE");
    for (const char *const *signal = wb_signal_names; *signal; signal++)
        wb_append_format(&fragment, "uniform float %s;\n", wb_signal_uniform_name(*signal).text);
    file_place file = {
        .name = name, .lines_before = count_lines(fragment.items), .line_count = count_lines(text)};
    wb_append_format(&fragment, "%s\n", text);
    append_part(&fragment, "WB_AFTER_FILE");

    GLuint program = glCreateProgram();
    bool ok = attach_stage(program, GL_VERTEX_SHADER, vertex.items, &file, error) &&
              attach_stage(program, GL_FRAGMENT_SHADER, fragment.items, &file, error) &&
              link_stages(program, &file, error);
    WB_CLEAR(&vertex);
    WB_CLEAR(&fragment);
    if (ok)
        return program;
    glDeleteProgram(program);
    return 0;
}
