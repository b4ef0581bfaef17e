#include "analyzer/corrections.h"

#include "base/numbers.h"

static bool check_bpm_and_meter(double bpm, int meter, wb_error *error) {
    bool bpm_in_range = bpm >= WB_LOWEST_BPM && bpm <= WB_HIGHEST_BPM;
    if (bpm != 0 && !bpm_in_range)
        return wb_fail(error, "the BPM must be from %g to %g", WB_LOWEST_BPM, WB_HIGHEST_BPM);
    bool meter_in_range = meter >= WB_SHORTEST_METER && meter <= WB_LONGEST_METER;
    if (meter != 0 && !meter_in_range)
        return wb_fail(error, "the meter must be from %d to %d beats", WB_SHORTEST_METER, WB_LONGEST_METER);
    return true;
}

static bool check_change(const wb_grid_change *change, double end, double duration, wb_error *error) {
    if (!(change->from >= 0 && change->from < duration))
        return wb_fail(error, "it is not within the track's %.2f s", duration);
    if (!(end > change->from))
        return wb_fail(error, "it ends at %g s, which is not after it starts", end);
    if (change->has_offset && !(change->offset >= change->from && change->offset < end))
        return wb_fail(error, "its offset must be the time of a downbeat from %g s up to %g s, and not %g s",
                       change->from, end, change->offset);
    return check_bpm_and_meter(change->bpm, change->meter, error);
}

bool wb_check_corrections(const wb_corrections *corrections, double duration, wb_error *error) {
    if (!check_bpm_and_meter(corrections->bpm, corrections->meter, error))
        return false;
    bool offset_in_track = corrections->offset >= 0 && corrections->offset < duration;
    if (corrections->has_offset && !offset_in_track)
        return wb_fail(error,
                       "the offset of %g s is not within the track's %.2f s; give the time of bar 1, beat 1",
                       corrections->offset, duration);
    for (size_t i = 0; i < corrections->change_count; i++) {
        const wb_grid_change *change = &corrections->changes[i];
        if (!check_change(change, wb_change_end(corrections, i, duration), duration, error))
            return wb_fail_within(error, "the change of grid from %g s", change->from);
    }
    return true;
}

bool wb_corrects_whole_grid(const wb_corrections *corrections) {
    return corrections->bpm > 0 || corrections->has_offset || corrections->meter || corrections->loop;
}

bool wb_same_whole_grid(const wb_corrections *a, const wb_corrections *b) {
    return a->bpm == b->bpm && a->meter == b->meter && a->has_offset == b->has_offset &&
           a->offset == b->offset && a->loop == b->loop;
}

static bool has_change(const wb_corrections *corrections, size_t count, const wb_grid_change *wanted) {
    for (size_t i = 0; i < count; i++) {
        const wb_grid_change *change = &corrections->changes[i];
        bool same_passage = change->from == wanted->from && change->to == wanted->to;
        bool same_offset = change->has_offset == wanted->has_offset && change->offset == wanted->offset;
        if (same_passage && same_offset && change->bpm == wanted->bpm && change->meter == wanted->meter)
            return true;
    }
    return false;
}

bool wb_override_corrections(wb_corrections *base, const wb_corrections *top, wb_error *error) {
    if (top->bpm > 0)
        base->bpm = top->bpm;
    if (top->meter)
        base->meter = top->meter;
    if (top->has_offset) {
        base->offset = top->offset;
        base->has_offset = true;
    }
    base->loop |= top->loop;
    size_t own_count = base->change_count;
    for (size_t i = 0; i < top->change_count; i++) {
        if (has_change(base, own_count, &top->changes[i]))
            continue;
        if (base->change_count == WB_MOST_GRID_CHANGES)
            return wb_fail(error, "a grid can have at most %d changes", WB_MOST_GRID_CHANGES);
        base->changes[base->change_count] = top->changes[i];
        base->change_count++;
    }
    return true;
}

double wb_change_end(const wb_corrections *corrections, size_t index, double duration) {
    const wb_grid_change *change = &corrections->changes[index];
    if (change->to > 0)
        return fmin(change->to, duration);
    double end = duration;
    for (size_t i = 0; i < corrections->change_count; i++) {
        const wb_grid_change *other = &corrections->changes[i];
        if (other->from > change->from && other->to == 0)
            end = fmin(end, other->from);
    }
    return end;
}

/* Numbers have the 15 digits that a stored recipe keeps. */
void wb_append_change(wb_buffer *text, const wb_grid_change *change) {
    wb_append_format(text, "from=%.15g", change->from);
    if (change->to > 0)
        wb_append_format(text, ",to=%.15g", change->to);
    if (change->bpm > 0)
        wb_append_format(text, ",bpm=%.15g", change->bpm);
    if (change->has_offset)
        wb_append_format(text, ",offset=%.15g", change->offset);
    if (change->meter)
        wb_append_format(text, ",meter=%d", change->meter);
}
