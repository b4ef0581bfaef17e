#include <stdio.h>

#include "scripts/recipe_reference/reference.h"

int main(int count, char **words) {
    wb_buffer text = {0};
    if (count == 2 && !strcmp(words[1], "schema")) {
        wb_write_recipe_schema(&text);
    } else if (count == 2 && !strcmp(words[1], "page")) {
        wb_write_recipe_page(&text);
    } else {
        fputs("usage: recipe-reference schema|page\n", stderr);
        return 2;
    }
    int status = fputs(text.items, stdout);
    WB_CLEAR(&text);
    return status < 0;
}
