#include "viewer/export/seam.h"

#include <assert.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/file.h"

#define MOST_FADED_SHARE 0.25 /* of a short loop */

bool wb_seam_open(wb_seam *seam, const wb_picture *picture, long frame_count, double fps, wb_error *error) {
    double frames = fmin(WB_LONGEST_LEAD_IN_SECONDS * fps, MOST_FADED_SHARE * (double)frame_count);
    *seam = (wb_seam){.lead_in_frames = (long)frames, .first_faded_frame = frame_count - (long)frames};
    char *path;
    int file = wb_create_temporary_file(&path, error);
    if (file < 0)
        return false;
    unlink(path);
    free(path);
    seam->lead_in = wb_must(fdopen(file, "w+"));
    seam->kept = wb_picture_create(picture->width, picture->height, picture->has_alpha);
    return true;
}

void wb_seam_close(wb_seam *seam) {
    if (seam->lead_in)
        fclose(seam->lead_in);
    free(seam->kept.pixels);
}

static bool fail_to_keep(wb_error *error) {
    return wb_fail_system(error, "cannot keep the frames for the loop's seam; set TMPDIR");
}

bool wb_seam_take_frame(wb_seam *seam, long frame, wb_picture *picture, wb_error *error) {
    assert(frame >= -seam->lead_in_frames);
    size_t size = wb_picture_bytes(picture);
    if (frame < 0)
        return fwrite(picture->pixels, 1, size, seam->lead_in) == size || fail_to_keep(error);
    long faded = frame - seam->first_faded_frame;
    if (seam->lead_in_frames == 0 || faded < 0)
        return true;

    if (faded == 0 && fseek(seam->lead_in, 0, SEEK_SET) != 0)
        return fail_to_keep(error);
    if (fread(seam->kept.pixels, 1, size, seam->lead_in) != size)
        return fail_to_keep(error);
    wb_picture_mix(picture, &seam->kept, wb_smoothstep((double)(faded + 1) / (double)seam->lead_in_frames));
    return true;
}
