/* Builds a file of the project into the program. The Makefile finds these lines, so that an object is
 * rebuilt when its file changes. */
#ifndef WB_BASE_EMBED_H
#define WB_BASE_EMBED_H

/* Each kind of object file has its own words for a section of constants. WebAssembly also wants sizes. */
#if defined(__wasm__)
#define WB_EMBED_START(name) ".section .rodata." #name ",\"\",@\n"
#define WB_EMBED_END(name) ".size " #name ", " #name "_end - " #name "\n.size " #name "_end, 1"
#elif defined(_WIN32)
#define WB_EMBED_START(name) ".section .rdata,\"dr\"\n"
#define WB_EMBED_END(name) ".text"
#else
#define WB_EMBED_START(name) ".pushsection .rodata\n"
#define WB_EMBED_END(name) ".popsection"
#endif

#ifdef __ELF__
#define WB_HIDDEN __attribute__((visibility("hidden")))
#else
#define WB_HIDDEN
#endif

/* Declares `name`, the file's bytes followed by a NUL, and `name##_end`, the address of that NUL. */
#define WB_EMBED(name, path) \
    __asm__(WB_EMBED_START(name) ".balign 32\n" #name ":\n.incbin \"" path "\"\n" #name \
                                 "_end:\n.byte 0\n" WB_EMBED_END(name)); \
    extern const char name[] WB_HIDDEN; \
    extern const char name##_end[] WB_HIDDEN

#endif
