/* The seam of a looping video. Its last frames fade into the lead-in, which is the frames that came before
 * its first. Frames must be drawn in order of time, so the lead-in is drawn first and kept until then. */
#ifndef WB_VIEWER_EXPORT_SEAM_H
#define WB_VIEWER_EXPORT_SEAM_H

#include <stdio.h>

#include "viewer/export/picture.h"

/* Zeroed, it is the seam of a video that does not loop, and changes no frame. */
typedef struct {
    long lead_in_frames;
    long first_faded_frame;
    FILE *lead_in; /* a file with no name, since at a large size the frames are gigabytes */
    wb_picture kept;
} wb_seam;

/* The most that a lead-in lasts. It is long enough to read as a dissolve, and most of a loop stays sharp. */
#define WB_LONGEST_LEAD_IN_SECONDS 0.75

/* For a video of so many frames like this picture. Close it even if this fails. */
bool wb_seam_open(wb_seam *seam, const wb_picture *picture, long frame_count, double fps, wb_error *error);
void wb_seam_close(wb_seam *seam);

/* Takes each frame in turn, from minus `lead_in_frames`. It keeps those before 0, and fades the last ones. */
bool wb_seam_take_frame(wb_seam *seam, long frame, wb_picture *picture, wb_error *error);

#endif
