/* The handlers, by the file that holds them. schemas/openapi.json describes each. */
#ifndef WB_HTTP_API_API_H
#define WB_HTTP_API_API_H

#include "http/respond.h"

/* tracks.c */
wb_handler wb_post_track;
wb_handler wb_get_tracks;
wb_handler wb_get_search;
wb_handler wb_get_track;
wb_handler wb_patch_track;
wb_handler wb_delete_track;
wb_handler wb_get_track_part;
wb_handler wb_get_track_excerpt;

/* mixes.c */
wb_handler wb_get_meters;
wb_handler wb_get_mix;
wb_handler wb_get_comparison;
wb_handler wb_get_midi;

/* levels.c */
wb_handler wb_get_levels;
wb_handler wb_get_level;
wb_handler wb_patch_level;
wb_handler wb_delete_level;
wb_handler wb_get_activity;
wb_handler wb_post_publish;
wb_handler wb_post_unpublish;

/* revisions.c */
wb_handler wb_get_history;
wb_handler wb_get_revision;
wb_handler wb_get_revision_design;

/* drafts.c */
wb_handler wb_get_drafts;
wb_handler wb_delete_draft;

/* designs.c */
wb_handler wb_put_level;
wb_handler wb_post_remix;
wb_handler wb_post_preview;
wb_handler wb_post_edit;
wb_handler wb_post_lock;
wb_handler wb_post_check;
wb_handler wb_post_carry;
wb_handler wb_post_merge;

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
wb_handler wb_get_files;
wb_handler wb_delete_file;

/* site.c */
wb_handler wb_get_health;
wb_handler wb_get_account;
wb_handler wb_get_asset;

/* No store has this part: it is cut from "audio" when it is asked for. */
#define WB_EXCERPT_PART "excerpt"

/* excerpts.c: answers with the part of a track's Ogg that the query asks for, as WAV. */
bool wb_respond_excerpt(wb_exchange *exchange, const char *audio_blob);

/* The media type of a part of a track or a revision. */
const char *wb_part_type(const char *part);

#endif
