/* A beat is a quarter note. MIDI starts on a bar line, so the time before bar 1 becomes a bar of even beats;
 * if that is under half a beat, it joins the first beat. */
#include "host/export/tempo_map.h"

#include "base/numbers.h"
#include "level/model.h"

#define TOLERANCE_SECONDS 0.0005 /* a tempo holds for as long as it keeps each beat this close */

enum {
    TICKS = 960,
    MARKER = 0x06,
    END = 0x2f,
    TEMPO = 0x51,
    METER = 0x58,
    SLOWEST_MICROSECONDS = 0xffffff,
    LONGEST_BAR = 64
};

typedef struct {
    double time;
    bool starts_bar;
} quarter;

typedef WB_LIST(quarter) quarters;

static quarters lay_out(const wb_grid *grid) {
    quarters list = {0};
    size_t first = 0;
    while (first + 2 < grid->count && grid->beats[first].beat != 1)
        first++;
    double start = fmax(grid->beats[first].time, 0);
    long lead_in = lround(fmin(start / (grid->beats[first + 1].time - grid->beats[first].time), 1e5));
    for (long i = 0; i < lead_in; i++)
        WB_PUSH(&list,
                (quarter){start * (double)i / (double)lead_in, !i || (lead_in - i) % grid->meter == 0});
    for (size_t i = first; i < grid->count; i++) {
        quarter next = {list.count ? grid->beats[i].time : 0, grid->beats[i].beat == 1 || i == first};
        WB_PUSH(&list, next);
    }
    return list;
}

typedef struct {
    wb_buffer bytes;
    size_t beat; /* of the last event */
} track;

static void add_event(track *self, size_t beat, uint8_t kind, const void *data, size_t count) {
    size_t delta = (beat - self->beat) * TICKS;
    for (unsigned shift = 21; shift; shift -= 7)
        if (delta >> shift)
            wb_append(&self->bytes, &(uint8_t){(uint8_t)(delta >> shift | 0x80U)}, 1);
    wb_append(&self->bytes, (uint8_t[]){delta & 0x7fU, 0xff, kind, (uint8_t)count}, 4);
    wb_append(&self->bytes, data, count);
    self->beat = beat;
}

/* The longest run from `first` that one tempo fits. `time` is where the file has got to, and moves on. */
static size_t add_tempo(track *self, const quarters *list, size_t first, double *time) {
    double low = 0, high = INFINITY;
    size_t count = 0;
    for (; first + count + 1 < list->count; count++) {
        double span = list->items[first + count + 1].time - *time, beats = (double)count + 1;
        double least = (span - TOLERANCE_SECONDS) / beats, most = (span + TOLERANCE_SECONDS) / beats;
        if (count && (least > high || most < low))
            break;
        low = fmax(low, least), high = fmin(high, most);
    }
    unsigned long period = (unsigned long)lround(wb_clamp(5e5 * (low + high), 1, SLOWEST_MICROSECONDS));
    add_event(self, first, TEMPO,
              (uint8_t[]){(uint8_t)(period >> 16U), (uint8_t)(period >> 8U), (uint8_t)period}, 3);
    *time += (double)(count * period) / 1e6;
    return first + count;
}

bool wb_write_tempo_map(const wb_level *level, wb_buffer *bytes, wb_error *error) {
    if (!level->info.has_pulse)
        return wb_fail(error, "has no pulse, and so no tempo map; give the track with --bpm");
    quarters list = lay_out(&level->grid);
    track self = {0};
    double time = 0;
    for (size_t beat = 0, change = 0, meter = 0, next_section = 0; beat + 1 < list.count; beat++) {
        size_t length = 1;
        while (list.items[beat].starts_bar && beat + length < list.count &&
               !list.items[beat + length].starts_bar && length < LONGEST_BAR)
            length++;
        length = beat + length == list.count ? WB_MAX(length, (size_t)level->grid.meter) : length;
        if (list.items[beat].starts_bar && length != meter)
            add_event(&self, beat, METER, (uint8_t[]){(uint8_t)(meter = length), 2, 24, 8}, 4);
        if (beat == change)
            change = add_tempo(&self, &list, beat, &time);
        const wb_level_section *section = wb_level_section_number(level, next_section);
        if (section && section->start < (list.items[beat].time + list.items[beat + 1].time) / 2)
            add_event(&self, beat, MARKER, section->label, strnlen(section->label, 100)), next_section++;
    }
    add_event(&self, list.count, END, "", 0);
    uint32_t size = (uint32_t)self.bytes.count;
    wb_append(
        bytes,
        (uint8_t[]){'M', 'T', 'h', 'd', 0, 0, 0, 6, 0, 0, 0, 1, TICKS / 256, TICKS % 256, 'M', 'T', 'r', 'k'},
        18);
    wb_append(
        bytes,
        (uint8_t[]){(uint8_t)(size >> 24U), (uint8_t)(size >> 16U), (uint8_t)(size >> 8U), (uint8_t)size}, 4);
    wb_append(bytes, self.bytes.items, self.bytes.count);
    free(self.bytes.items);
    free(list.items);
    return true;
}
