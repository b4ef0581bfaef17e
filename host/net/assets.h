/* The files that a program serves. The build embeds each program's own with scripts/embed-assets. */
#ifndef WB_HOST_NET_ASSETS_H
#define WB_HOST_NET_ASSETS_H

typedef struct {
    const char *path;
    const char *bytes;
    const char *end;
} wb_asset;

/* Ends with a NULL path. */
extern const wb_asset wb_assets[];

/* `page` is the path of the one that is served as "/". Returns NULL if there is none. */
const wb_asset *wb_find_asset(const char *request_path, const char *page);
/* Its Content-Type. */
const char *wb_asset_type(const wb_asset *asset);

#endif
