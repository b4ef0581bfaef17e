#include "viewer/library/song_details.h"

#include <stdio.h>

#include "base/numbers.h"
#include "base/text.h"

enum { SAMPLES_PER_COLUMN = 8 }; /* about two a second in a usual song, so that one beat does not decide it */

void wb_song_details_free(wb_song_details *details) {
    free(details->title);
    free(details->artist);
    free(details->problem);
    *details = (wb_song_details){0};
}

void wb_mark_song_bad(wb_song_details *details, const char *source, const char *message) {
    size_t length = strlen(source);
    bool names_source = strncmp(message, source, length) == 0 && strncmp(message + length, ": ", 2) == 0;
    const char *reason = names_source ? message + length + 2 : message;
    bool lacks_subject = strncmp(reason, "is ", strlen("is ")) == 0;
    char *sentence = wb_format("%s%s", lacks_subject ? "it " : "", reason);
    free(details->problem);
    details->problem = wb_clean_copy(sentence);
    free(sentence);
    details->stage = WB_SONG_BAD;
}

wb_song_summary wb_summarise_level(const wb_level *level) {
    const wb_level_info *info = wb_level_about(level);
    wb_song_summary summary = {.duration = info->duration, .bpm = info->bpm};
    snprintf(summary.id, sizeof summary.id, "%s", info->track_id);
    double column_seconds = info->duration / WB_SHAPE_COLUMNS;
    for (int column = 0; column < WB_SHAPE_COLUMNS; column++) {
        double sum = 0;
        for (int i = 0; i < SAMPLES_PER_COLUMN; i++) {
            double time = (column + (i + 0.5) / SAMPLES_PER_COLUMN) * column_seconds;
            sum += wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time);
        }
        const wb_level_section *section = wb_level_section_at(level, (column + 0.5) * column_seconds);
        summary.shape.intensities[column] =
            (uint8_t)lround(UINT8_MAX * wb_clamp(sum / SAMPLES_PER_COLUMN, 0, 1));
        summary.shape.labels[column] = (char)(section ? section->label[0] : 'A');
    }
    return summary;
}
