#include "viewer/formula/tokens.h"

#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static const char *const long_symbols[] = {"<=", ">=", "==", "!=", "&&", "||",
                                           "+=", "-=", "*=", "/=", "**", NULL};

static bool is_one_of(char character, const char *characters) {
    return character != '\0' && strchr(characters, character) != NULL;
}

static size_t number_length(const char *text) {
    size_t length = strspn(text, DIGITS);
    if (text[length] == '.')
        length += 1 + strspn(text + length + 1, DIGITS);
    if (!is_one_of(text[length], "eE"))
        return length;
    size_t sign = is_one_of(text[length + 1], "+-") ? 1 : 0;
    size_t exponent = strspn(text + length + 1 + sign, DIGITS);
    return exponent > 0 ? length + 1 + sign + exponent : length;
}

/* A character that is not ASCII is kept whole, so that a message can quote it. */
static size_t symbol_length(const char *text) {
    for (const char *const *symbol = long_symbols; *symbol; symbol++)
        if (strncmp(text, *symbol, 2) == 0)
            return 2;
    size_t length = 1;
    while (((unsigned char)text[length] & 0xc0U) == 0x80U)
        length++;
    return length;
}

static wb_token read_token(const char *text, wb_text_place place) {
    size_t skipped = strspn(text, " \t\r");
    if (strncmp(text + skipped, "//", 2) == 0)
        skipped += strcspn(text + skipped, "\n");
    text += skipped;
    place.column += (int)skipped;

    wb_token token = {.start = text, .place = place};
    bool starts_number = is_one_of(text[0], DIGITS) || (text[0] == '.' && is_one_of(text[1], DIGITS));
    if (text[0] == '\0') {
        token.kind = WB_TOKEN_END;
    } else if (is_one_of(text[0], "\n;")) {
        token.kind = WB_TOKEN_BREAK;
        token.length = 1;
    } else if (starts_number) {
        token.kind = WB_TOKEN_NUMBER;
        token.length = (int)number_length(text);
    } else if (text[0] == '#' || is_one_of(text[0], LETTERS)) {
        token.kind = text[0] == '#' ? WB_TOKEN_COLOUR : WB_TOKEN_NAME;
        token.length = 1 + (int)strspn(text + 1, LETTERS DIGITS);
    } else {
        token.kind = WB_TOKEN_SYMBOL;
        token.length = (int)symbol_length(text);
    }
    return token;
}

wb_token wb_first_token(const char *text) {
    return read_token(text, (wb_text_place){1, 1});
}

wb_token wb_next_token(wb_token token) {
    wb_text_place place = {token.place.line, token.place.column + token.length};
    if (token.start[0] == '\n')
        place = (wb_text_place){token.place.line + 1, 1};
    return read_token(token.start + token.length, place);
}

bool wb_token_is(wb_token token, const char *text) {
    return (size_t)token.length == strlen(text) && strncmp(token.start, text, (size_t)token.length) == 0;
}

bool wb_is_formula_name(const char *text) {
    return is_one_of(text[0], LETTERS) && text[strspn(text, LETTERS DIGITS)] == '\0';
}
