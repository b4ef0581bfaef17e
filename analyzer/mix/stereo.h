/* Measures how alike the two channels are, band by band. */
#ifndef WB_ANALYZER_MIX_STEREO_H
#define WB_ANALYZER_MIX_STEREO_H

#include "analyzer/mix/long_frames.h"
#include "analyzer/mix/meters.h"
#include "base/numbers.h"

/* The side is half the difference of the channels. */
typedef struct {
    double left, right, side;
    double most_cancelled; /* of one frame: its side's power over that of what stays in mono */
    double worst_time;
} wb_stereo_powers;

/* Zeroed, it is at a track's start. */
typedef struct {
    wb_stereo_powers whole;
    wb_stereo_powers bands[WB_MIX_BANDS];
    wb_interval opposite; /* the frames up to now in which the channels cancel; empty if the last does not */
    wb_interval longest_opposite;
    size_t frame_count;
} wb_stereo_meter;

void wb_stereo_meter_add(wb_stereo_meter *meter, const wb_long_frame *frame);
/* Leaves the count of channels at 0. */
wb_stereo wb_stereo_meter_read(const wb_stereo_meter *meter);

#endif
