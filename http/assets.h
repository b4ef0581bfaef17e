/* The studio, the sample and the schemas, which the build embeds with scripts/embed-assets. */
#ifndef WB_HTTP_ASSETS_H
#define WB_HTTP_ASSETS_H

typedef struct {
    const char *path;
    const char *bytes;
    const char *end;
} wb_asset;

/* Ends with a NULL path. */
extern const wb_asset wb_assets[];

#endif
