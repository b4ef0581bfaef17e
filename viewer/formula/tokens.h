/* Cuts the text of a formula, or of a particle program, into tokens. */
#ifndef WB_VIEWER_FORMULA_TOKENS_H
#define WB_VIEWER_FORMULA_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    WB_TOKEN_END,
    WB_TOKEN_BREAK, /* a new line or a semicolon */
    WB_TOKEN_NUMBER,
    WB_TOKEN_COLOUR, /* "#" and the letters and digits after it */
    WB_TOKEN_NAME,
    WB_TOKEN_SYMBOL, /* anything else, even if it means nothing */
} wb_token_kind;

/* Both count from 1. */
typedef struct {
    int line, column;
} wb_text_place;

typedef struct {
    wb_token_kind kind;
    const char *start; /* in the text */
    int length;
    wb_text_place place;
} wb_token;

/* The text ends with a NUL, and must outlive its tokens. */
wb_token wb_first_token(const char *text);
wb_token wb_next_token(wb_token token);

bool wb_token_is(wb_token token, const char *text);
/* Whether a formula could use the text as a name. */
bool wb_is_formula_name(const char *text);

#endif
