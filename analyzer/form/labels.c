#include "analyzer/form/labels.h"

enum { SOUND_SIZE = WB_PROFILE_SOUND_SIZE, NO_LABEL = -1 };

/* The number of the bar before the part that one of its bars repeats, or 0. A loop within the part
 * stands for whatever it began as. */
static size_t source_before(const wb_form *form, const wb_form_part *part, size_t bar) {
    size_t source = (size_t)form->bars[bar].repeats;
    while (source > part->first_bar)
        source = (size_t)form->bars[source - 1].repeats;
    return source;
}

/* The label of the earlier parts that most of this one's bars repeat, or NO_LABEL. */
static int label_by_repeats(const wb_form *form, const wb_form_parts *parts, size_t index, int label_count) {
    const wb_form_part *part = &parts->items[index];
    size_t *votes = WB_NEW(size_t, (size_t)label_count);
    for (size_t bar = part->first_bar; bar < part->end_bar; bar++) {
        size_t source = source_before(form, part, bar);
        for (size_t i = 0; i < index; i++) {
            const wb_form_part *earlier = &parts->items[i];
            if (source > earlier->first_bar && source <= earlier->end_bar)
                votes[earlier->label]++;
        }
    }
    int winner = NO_LABEL;
    for (int label = 0; label < label_count; label++)
        if (2 * votes[label] > part->end_bar - part->first_bar)
            winner = label;
    wb_free(votes);
    return winner;
}

/* The label of the earlier part that sounds most like this one, or NO_LABEL if none is close. */
static int label_by_sound(const wb_form *form, const wb_form_parts *parts, size_t index, double same_sound) {
    double nearest = same_sound * form->spread;
    int label = NO_LABEL;
    for (size_t i = 0; i < index; i++) {
        double distance = wb_profile_distance(parts->items[index].sound, parts->items[i].sound, SOUND_SIZE);
        if (distance < nearest) {
            nearest = distance;
            label = parts->items[i].label;
        }
    }
    return label;
}

static void measure_mean_sound(const wb_bar_profiles *profiles, wb_form_part *part) {
    float length = (float)(part->end_bar - part->first_bar);
    for (size_t bar = part->first_bar; bar < part->end_bar; bar++)
        for (size_t i = 0; i < SOUND_SIZE; i++)
            part->sound[i] += profiles->items[bar].sound[i] / length;
}

void wb_label_parts(const wb_form *form, double same_sound, wb_form_parts *parts) {
    int label_count = 0;
    for (size_t i = 0; i < parts->count; i++) {
        wb_form_part *part = &parts->items[i];
        measure_mean_sound(&form->profiles, part);
        part->label = label_by_repeats(form, parts, i, label_count);
        if (part->label == NO_LABEL)
            part->label = label_by_sound(form, parts, i, same_sound);
        if (part->label == NO_LABEL) {
            part->label = label_count;
            label_count++;
        }
    }
}
