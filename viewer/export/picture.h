/* A drawn picture, on its way from the framebuffer to a file. */
#ifndef WB_VIEWER_EXPORT_PICTURE_H
#define WB_VIEWER_EXPORT_PICTURE_H

#include "base/error.h"
#include "base/memory.h"

/* Rows of red, green, blue and perhaps alpha bytes, from the top. */
typedef struct {
    uint8_t *pixels;
    int width, height;
    bool has_alpha;
} wb_picture;

/* The caller frees its pixels. */
wb_picture wb_picture_create(int width, int height, bool has_alpha);
size_t wb_picture_bytes(const wb_picture *picture);

/* From the bound framebuffer. The colours are then premultiplied by the alpha. */
void wb_picture_capture(wb_picture *picture);
/* Moves it by a share, from 0 to 1, toward another of its size. Both are premultiplied. */
void wb_picture_mix(wb_picture *picture, const wb_picture *other, double share);
/* Files and editors want straight alpha, so this comes last. */
void wb_picture_unpremultiply(wb_picture *picture);

bool wb_picture_write_png(const wb_picture *picture, const char *path, wb_error *error);

/* What its alpha leaves: whether any of the picture shows, and whether any of what is under it does. */
typedef struct {
    bool shows_itself;
    bool shows_beneath;
} wb_coverage;

/* Adds a picture that has been unpremultiplied. One with no alpha adds nothing. */
void wb_add_coverage(wb_coverage *coverage, const wb_picture *picture);

#endif
