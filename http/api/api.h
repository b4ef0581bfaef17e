/* The handlers, by the file that holds them. schemas/openapi.json describes each. */
#ifndef WB_HTTP_API_API_H
#define WB_HTTP_API_API_H

#include "http/exchange.h"

wb_handler wb_post_track, wb_get_tracks, wb_get_track, wb_patch_track, wb_delete_track, wb_get_track_part;

wb_handler wb_put_level, wb_get_levels, wb_get_level, wb_patch_level, wb_delete_level, wb_get_history,
    wb_get_revision, wb_post_publish, wb_post_unpublish, wb_post_remix, wb_post_preview, wb_post_lock;

wb_handler wb_get_level_part;

wb_handler wb_get_recipes, wb_get_recipe, wb_put_recipe, wb_delete_recipe, wb_post_file, wb_get_file;

wb_handler wb_get_health, wb_get_asset;

/* The media type of a part of a track or a revision. */
const char *wb_part_type(const char *part);

#endif
