#include <stdio.h>

#include "scripts/look_reference/reference.h"

int main(int count, char **words) {
    const char *what = count == 2 ? words[1] : "";
    bool is_schema = strcmp(what, "schema") == 0;
    if (!is_schema && strcmp(what, "page") != 0) {
        fputs("usage: look-reference schema|page\n", stderr);
        return 2;
    }
    wb_buffer text = {0};
    (is_schema ? wb_write_look_schema : wb_write_look_page)(&text);
    int status = fputs(text.items, stdout);
    WB_CLEAR(&text);
    return status < 0;
}
