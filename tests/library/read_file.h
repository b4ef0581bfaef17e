/* For the test programs that are built against an installed library, and for Windows too. */
#ifndef WB_TESTS_LIBRARY_READ_FILE_H
#define WB_TESTS_LIBRARY_READ_FILE_H

#include <stdio.h>
#include <stdlib.h>

/* A NUL follows the bytes. The caller frees them. It ends the program on failure. */
static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        perror(path);
        exit(2);
    }
    *length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*length + 1, 1);
    if (!bytes || fread(bytes, 1, *length, file) != *length)
        exit(2);
    fclose(file);
    return bytes;
}

#endif
