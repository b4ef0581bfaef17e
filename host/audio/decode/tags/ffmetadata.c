/* Each line is "name=value". A backslash takes the next character as it is, even the end of a line. */
#include "host/audio/decode/tags/ffmetadata.h"

enum { LINE_SIZE = 1024 }; /* more than a name and as much of a value as is kept */

void wb_offer_ffmetadata(wb_file_tags *tags, FILE *listing) {
    char line[LINE_SIZE];
    size_t length = 0;
    bool escaped = false;
    for (int letter = fgetc(listing); letter != EOF; letter = fgetc(listing)) {
        if (letter == '\n' && !escaped) {
            wb_offer_comment(tags, (wb_bytes){line, length});
            length = 0;
            continue;
        }
        escaped = letter == '\\' && !escaped;
        if (!escaped && length < sizeof line) {
            line[length] = (char)letter;
            length++;
        }
    }
}
