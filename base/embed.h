/* Builds a file of the project into the program. The Makefile finds these lines, so that an object is
 * rebuilt when its file changes. */
#ifndef WB_BASE_EMBED_H
#define WB_BASE_EMBED_H

/* Declares `name`, the file's bytes followed by a NUL, and `name##_end`, the address of that NUL. */
#define WB_EMBED(name, path) \
    __asm__(".pushsection .rodata\n.balign 32\n" #name ":\n.incbin \"" path "\"\n" #name \
            "_end:\n.byte 0\n.popsection"); \
    extern const char name[] __attribute__((visibility("hidden"))), \
        name##_end[] __attribute__((visibility("hidden")))

#endif
