/* Recursive descent, with precedence climbing for the operators. After a mistake the parser stands at the end
 * of the text, so every rule runs out without checks of its own. */
#include "viewer/formula/syntax.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "viewer/formula/habits.h"

enum {
    DEEPEST_NESTING = 48, /* far more than anyone can read, and little of the stack */
    MOST_REPEATS = 64,
    LONGEST_QUOTE = 40,
};

typedef struct {
    wb_token token;
    wb_arena *arena;
    wb_syntax_problem *problem;
    int depth;
    int open_brackets; /* inside which a new line is only a space */
} parser;

/* The operators of each row bind more tightly than those of the row before. */
static const char *const operator_rows[][5] = {
    {"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"},
};

static void WB_PRINTF(2) fail(parser *reader, const char *format, ...) {
    wb_syntax_problem *problem = reader->problem;
    if (!problem->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(problem->error.message, sizeof problem->error.message, format, arguments);
        va_end(arguments);
        problem->place = reader->token.place;
        problem->failed = true;
    }
    reader->token = wb_first_token("");
}

static int quoted_length(wb_token token) {
    return token.length < LONGEST_QUOTE ? token.length : LONGEST_QUOTE;
}

static void fail_expecting(parser *reader, const char *wanted) {
    wb_token token = reader->token;
    const char *advice = wb_advice_on(token.start, (size_t)token.length);
    if (token.kind == WB_TOKEN_END || token.start[0] == '\n')
        fail(reader, "%s is missing at the end", wanted);
    else if (advice)
        fail(reader, "there is \"%.*s\" where %s should be; %s", token.length, token.start, wanted, advice);
    else
        fail(reader, "there is \"%.*s\" where %s should be", quoted_length(token), token.start, wanted);
}

static void advance(parser *reader) {
    do
        reader->token = wb_next_token(reader->token);
    while (reader->open_brackets > 0 && reader->token.start[0] == '\n');
}

static bool accept(parser *reader, const char *text) {
    if (!wb_token_is(reader->token, text))
        return false;
    advance(reader);
    return true;
}

static void expect(parser *reader, const char *symbol) {
    char quoted[8];
    snprintf(quoted, sizeof quoted, "\"%s\"", symbol);
    if (!accept(reader, symbol))
        fail_expecting(reader, quoted);
}

static void go_deeper(parser *reader) {
    reader->depth++;
    if (reader->depth > DEEPEST_NESTING)
        fail(reader, "this is nested more than %d deep; give some of it a name", DEEPEST_NESTING);
}

static wb_syntax *new_node(parser *reader, wb_syntax_kind kind) {
    wb_syntax *node = WB_TAKE(reader->arena, wb_syntax, 1);
    node->kind = kind;
    node->place = reader->token.place;
    node->part = WB_WHOLE_VALUE;
    return node;
}

static void add_operand(parser *reader, wb_syntax *node, const wb_syntax *operand) {
    if (node->operand_count == WB_MOST_OPERANDS) {
        fail(reader, "there are too many values in these brackets");
        return;
    }
    node->operands[node->operand_count] = operand;
    node->operand_count++;
}

/* A copy of the token's text. */
static char *take_text(parser *reader) {
    char *text = WB_TAKE(reader->arena, char, (size_t)reader->token.length + 1);
    memcpy(text, reader->token.start, (size_t)reader->token.length);
    advance(reader);
    return text;
}

static const char *take_name(parser *reader) {
    if (reader->token.kind != WB_TOKEN_NAME)
        fail_expecting(reader, "a name");
    return take_text(reader);
}

/* After the dot. */
static int take_part(parser *reader) {
    static const char *const names[] = {"x", "y", "z", "r", "g", "b"};
    for (size_t i = 0; i < WB_COUNT(names); i++)
        if (accept(reader, names[i]))
            return (int)(i % 3);
    fail_expecting(reader, "x, y or z");
    return 0;
}

static wb_syntax *parse_number(parser *reader) {
    wb_syntax *node = new_node(reader, WB_SYNTAX_NUMBER);
    parser ahead = *reader;
    node->number = strtof(take_text(&ahead), NULL);
    if (!isfinite(node->number))
        fail(reader, "this number is too large");
    advance(reader);
    return node;
}

/* A colour is a vector of linear light. Squaring undoes the square root with which a picture is finished. */
static wb_syntax *parse_colour(parser *reader) {
    wb_syntax *node = new_node(reader, WB_SYNTAX_VECTOR);
    const char *digits = reader->token.start + 1;
    int length = reader->token.length - 1;
    if ((length != 3 && length != 6) || strspn(digits, "0123456789abcdefABCDEF") != (size_t)length) {
        fail(reader, "a colour is written like #ff8040");
        return node;
    }
    int width = length / 3;
    for (int channel = 0; channel < 3; channel++) {
        const char pair[] = {digits[channel * width], digits[channel * width + width - 1], '\0'};
        float shown = (float)strtol(pair, NULL, 16) / UINT8_MAX;
        wb_syntax *part = new_node(reader, WB_SYNTAX_NUMBER);
        part->number = shown * shown;
        add_operand(reader, node, part);
    }
    advance(reader);
    return node;
}

static const wb_syntax *parse_expression(parser *reader);

/* From the opening bracket to the closing one. */
static void parse_list(parser *reader, wb_syntax *node, const char *closing) {
    reader->open_brackets++;
    advance(reader);
    if (!wb_token_is(reader->token, closing)) {
        do
            add_operand(reader, node, parse_expression(reader));
        while (accept(reader, ","));
    }
    reader->open_brackets--;
    expect(reader, closing);
}

static const wb_syntax *parse_brackets(parser *reader) {
    reader->open_brackets++;
    advance(reader);
    const wb_syntax *inner = parse_expression(reader);
    reader->open_brackets--;
    expect(reader, ")");
    return inner;
}

static const wb_syntax *parse_primary(parser *reader) {
    if (reader->token.kind == WB_TOKEN_NUMBER)
        return parse_number(reader);
    if (reader->token.kind == WB_TOKEN_COLOUR)
        return parse_colour(reader);
    if (wb_token_is(reader->token, "("))
        return parse_brackets(reader);

    wb_syntax *node = new_node(reader, WB_SYNTAX_NAME);
    if (wb_token_is(reader->token, "[")) {
        node->kind = WB_SYNTAX_VECTOR;
        parse_list(reader, node, "]");
    } else if (reader->token.kind == WB_TOKEN_NAME) {
        node->name = take_text(reader);
        if (wb_token_is(reader->token, "(")) {
            node->kind = WB_SYNTAX_CALL;
            parse_list(reader, node, ")");
        }
    } else {
        fail_expecting(reader, "a number or a name");
    }
    return node;
}

/* Takes the operator's token. `left` may be NULL. */
static wb_syntax *start_operation(parser *reader, const wb_syntax *left) {
    wb_syntax *node = new_node(reader, WB_SYNTAX_CALL);
    node->name = take_text(reader);
    if (left)
        add_operand(reader, node, left);
    return node;
}

static const wb_syntax *parse_unary(parser *reader);

/* A power binds more tightly than a minus before it, so -x^2 is never positive. */
static const wb_syntax *parse_power(parser *reader) {
    const wb_syntax *base = parse_primary(reader);
    if (wb_token_is(reader->token, ".")) {
        wb_syntax *part = new_node(reader, WB_SYNTAX_PART);
        advance(reader);
        add_operand(reader, part, base);
        part->part = take_part(reader);
        base = part;
    }
    if (!wb_token_is(reader->token, "^"))
        return base;
    wb_syntax *power = start_operation(reader, base);
    add_operand(reader, power, parse_unary(reader));
    return power;
}

static const wb_syntax *parse_unary(parser *reader) {
    go_deeper(reader);
    const wb_syntax *result;
    if (wb_token_is(reader->token, "-") || wb_token_is(reader->token, "!")) {
        wb_syntax *node = start_operation(reader, NULL);
        if (node->name[0] == '-')
            node->name = "unary -";
        add_operand(reader, node, parse_unary(reader));
        result = node;
    } else {
        accept(reader, "+");
        result = parse_power(reader);
    }
    reader->depth--;
    return result;
}

static bool is_at_operator(const parser *reader, size_t row) {
    for (const char *const *symbol = operator_rows[row]; *symbol; symbol++)
        if (wb_token_is(reader->token, *symbol))
            return true;
    return false;
}

static const wb_syntax *parse_binary(parser *reader, size_t row) {
    if (row == WB_COUNT(operator_rows))
        return parse_unary(reader);
    const wb_syntax *left = parse_binary(reader, row + 1);
    while (is_at_operator(reader, row)) {
        wb_syntax *node = start_operation(reader, left);
        add_operand(reader, node, parse_binary(reader, row + 1));
        left = node;
    }
    return left;
}

static const wb_syntax *parse_expression(parser *reader) {
    const wb_syntax *condition = parse_binary(reader, 0);
    if (!wb_token_is(reader->token, "?"))
        return condition;
    go_deeper(reader);
    wb_syntax *choice = start_operation(reader, condition);
    add_operand(reader, choice, parse_expression(reader));
    expect(reader, ":");
    add_operand(reader, choice, parse_expression(reader));
    reader->depth--;
    return choice;
}

static const wb_syntax *parse_statement_list(parser *reader);

static const wb_syntax *parse_block(parser *reader) {
    expect(reader, "{");
    const wb_syntax *first = parse_statement_list(reader);
    expect(reader, "}");
    return first;
}

/* "else" may start the next line. */
static bool accept_else(parser *reader) {
    wb_token token = reader->token;
    while (token.start[0] == '\n')
        token = wb_next_token(token);
    if (wb_token_is(token, "else"))
        reader->token = token;
    return accept(reader, "else");
}

static wb_syntax *parse_statement(parser *reader);

static void parse_if(parser *reader, wb_syntax *node) {
    node->kind = WB_SYNTAX_IF;
    add_operand(reader, node, parse_expression(reader));
    add_operand(reader, node, parse_block(reader));
    if (accept_else(reader))
        add_operand(reader, node,
                    wb_token_is(reader->token, "if") ? parse_statement(reader) : parse_block(reader));
}

static void parse_repeat(parser *reader, wb_syntax *node) {
    node->kind = WB_SYNTAX_REPEAT;
    parser at_count = *reader;
    if (reader->token.kind == WB_TOKEN_NUMBER)
        node->number = parse_number(reader)->number;
    if (node->number < 1 || node->number > MOST_REPEATS || node->number != floorf(node->number)) {
        *reader = at_count;
        fail(reader, "\"repeat\" takes a plain whole number from 1 to %d", MOST_REPEATS);
    }
    if (accept(reader, "as"))
        node->name = take_name(reader);
    add_operand(reader, node, parse_block(reader));
}

/* What an assignment sets, as an expression. */
static const wb_syntax *assigned_value(parser *reader, const wb_syntax *assignment) {
    wb_syntax *name = new_node(reader, WB_SYNTAX_NAME);
    name->name = assignment->name;
    name->place = assignment->place;
    if (assignment->part == WB_WHOLE_VALUE)
        return name;
    wb_syntax *part = new_node(reader, WB_SYNTAX_PART);
    part->part = assignment->part;
    add_operand(reader, part, name);
    return part;
}

static void parse_assignment(parser *reader, wb_syntax *node) {
    static const char *const updates[][2] = {{"+=", "+"}, {"-=", "-"}, {"*=", "*"}, {"/=", "/"}};
    node->name = take_name(reader);
    if (accept(reader, "."))
        node->part = take_part(reader);
    for (size_t i = 0; i < WB_COUNT(updates); i++) {
        if (!wb_token_is(reader->token, updates[i][0]))
            continue;
        wb_syntax *update = start_operation(reader, assigned_value(reader, node));
        update->name = updates[i][1];
        add_operand(reader, update, parse_expression(reader));
        add_operand(reader, node, update);
        return;
    }
    expect(reader, "=");
    add_operand(reader, node, parse_expression(reader));
}

static wb_syntax *parse_statement(parser *reader) {
    go_deeper(reader);
    wb_syntax *node = new_node(reader, WB_SYNTAX_ASSIGN);
    if (accept(reader, "if"))
        parse_if(reader, node);
    else if (accept(reader, "repeat"))
        parse_repeat(reader, node);
    else
        parse_assignment(reader, node);
    reader->depth--;
    return node;
}

static bool is_at_end_of_block(const parser *reader) {
    return reader->token.kind == WB_TOKEN_END || wb_token_is(reader->token, "}");
}

static const wb_syntax *parse_statement_list(parser *reader) {
    const wb_syntax *first = NULL;
    const wb_syntax **link = &first;
    while (!is_at_end_of_block(reader)) {
        if (reader->token.kind == WB_TOKEN_BREAK) {
            advance(reader);
            continue;
        }
        wb_syntax *statement = parse_statement(reader);
        *link = statement;
        link = &statement->next;
        if (reader->token.kind != WB_TOKEN_BREAK && !is_at_end_of_block(reader))
            fail_expecting(reader, "an operator or the end of the line");
    }
    return first;
}

const wb_syntax *wb_parse_formula(const char *text, wb_arena *arena, wb_syntax_problem *problem) {
    *problem = (wb_syntax_problem){0};
    parser reader = {.token = wb_first_token(text), .arena = arena, .problem = problem, .open_brackets = 1};
    const wb_syntax *formula = parse_expression(&reader);
    if (reader.token.kind != WB_TOKEN_END)
        fail_expecting(&reader, "an operator");
    return formula;
}

const wb_syntax *wb_parse_statements(const char *text, wb_arena *arena, wb_syntax_problem *problem) {
    *problem = (wb_syntax_problem){0};
    parser reader = {.token = wb_first_token(text), .arena = arena, .problem = problem};
    const wb_syntax *first = parse_statement_list(&reader);
    if (reader.token.kind != WB_TOKEN_END)
        fail(&reader, "this \"}\" closes nothing");
    return first;
}
