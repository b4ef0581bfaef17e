/* What a file's tags say, whatever their format. Each format's reader offers its tags by name. The first
 * value that makes sense is kept, so the most trusted format is read first. */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_TAGS_H
#define WB_HOST_AUDIO_DECODE_TAGS_TAGS_H

#include "analyzer/analysis.h"

enum { WB_TAG_TEXT_SIZE = 256 };

typedef enum { WB_NOT_TAGGED, WB_UNREADABLE, WB_IN_FRAMES, WB_IN_SECONDS } wb_tag_unit;

typedef struct {
    wb_tag_unit unit;
    double value;
} wb_tag_time;

/* Zeroed, it says nothing. */
typedef struct {
    char title[WB_TAG_TEXT_SIZE];
    char artist[WB_TAG_TEXT_SIZE];
    bool has_picture;
    double bpm;
    wb_tag_time loop_start;
    wb_tag_time loop_end;
    wb_tag_time loop_length;
    long frame_rate; /* at which the times in frames are counted */
} wb_file_tags;

/* Passes over unknown names and senseless values. A value ends at its first NUL, if it has one. */
void wb_offer_tag(wb_file_tags *tags, wb_bytes name, wb_bytes value);
/* The same for a C string, which may be NULL. */
void wb_offer_text(wb_file_tags *tags, const char *name, const char *value);
/* The same for "NAME=value". */
void wb_offer_comment(wb_file_tags *tags, wb_bytes comment);
void wb_offer_bpm(wb_file_tags *tags, double bpm);

/* The tags as an analysis holds them. Loop points are kept only if they lie within `duration` seconds. */
wb_tags wb_settle_tags(const wb_file_tags *tags, double duration);

#endif
