/* A recipe's "carried": how an older mix was heard and cut into phrases, at the times of the present mix.
 *
 * No two analyses of the same music agree to the last digit, and the generator ranks sounds that are often
 * all but equal. So the only way to keep a level through a new mix is to keep what it was composed to. */
#ifndef WB_GENERATOR_RECIPE_CARRIED_H
#define WB_GENERATOR_RECIPE_CARRIED_H

#include "analyzer/analysis.h"
#include "base/arena.h"
#include "generator/recipe/form.h"

/* Seconds in which the music is the same. The lists are in order of time. */
typedef struct {
    double start, end;
    wb_onset_list onsets;
    wb_melody melody;
    wb_peak_list peaks;
    wb_doubles intensity; /* at WB_INTENSITY_RATE, from wb_first_carried_sample() */
} wb_carried_passage;

/* Carried intensity lies on the present mix's own samples, so that it is interpolated only once. */
static inline size_t wb_first_carried_sample(const wb_carried_passage *passage) {
    return (size_t)(passage->start * WB_INTENSITY_RATE);
}

typedef struct {
    bool is_given;
    const char *track; /* the id of the present mix */
    wb_character character;
    /* In order, and apart. A phrase has its times in seconds, its model's beats counted from its own first,
     * and no `first_beat`, `end_beat` or `original`. */
    WB_LIST(wb_phrase) phrases;
    WB_LIST(wb_carried_passage) passages;
    double peaks_per_second; /* what the peaks were found with */
    const char *eq;
} wb_carried;

/* Its lists live in the arena. Mistakes go to the JSON's reader. */
wb_carried wb_read_carried(const wb_json *json, wb_arena *arena);
/* The caller releases the result. */
json_t *wb_carried_to_json(const wb_carried *carried);

#endif
