/* The handlers, by the file that holds them. schemas/openapi.json describes each. */
#ifndef WB_HTTP_API_API_H
#define WB_HTTP_API_API_H

#include "http/respond.h"

/* tracks.c */
wb_handler wb_post_track;
wb_handler wb_get_tracks;
wb_handler wb_get_track;
wb_handler wb_patch_track;
wb_handler wb_delete_track;
wb_handler wb_get_track_part;

/* levels.c */
wb_handler wb_get_levels;
wb_handler wb_get_level;
wb_handler wb_patch_level;
wb_handler wb_delete_level;
wb_handler wb_get_history;
wb_handler wb_get_revision;
wb_handler wb_post_publish;
wb_handler wb_post_unpublish;

/* designs.c */
wb_handler wb_put_level;
wb_handler wb_post_remix;
wb_handler wb_post_preview;
wb_handler wb_post_edit;
wb_handler wb_post_lock;

/* level_parts.c */
wb_handler wb_get_level_part;

/* recipes.c */
wb_handler wb_get_recipes;
wb_handler wb_get_recipe;
wb_handler wb_put_recipe;
wb_handler wb_delete_recipe;

/* files.c */
wb_handler wb_post_file;
wb_handler wb_get_file;

/* site.c */
wb_handler wb_get_health;
wb_handler wb_get_asset;

/* The media type of a part of a track or a revision. */
const char *wb_part_type(const char *part);

#endif
