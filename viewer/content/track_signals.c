#include "viewer/content/track_signals.h"

#include "base/statistics.h"
#include "viewer/content/laps.h"

#define ENVELOPE_RANGE_DB 30.0 /* from an envelope's 0 to its 1 */
#define MEAN_SECONDS 4.0       /* as in MilkDrop */
#define ATTENUATION_SECONDS 0.5
/* Is added to a band's mean amplitude, so that the first sound after a silence gives no huge ratio. */
#define LEAST_AMPLITUDE 0.03
#define LARGEST_RATIO 4.0

#define DROP_RISE 0.15 /* in intensity; about the least that is heard as a lift */
#define BUILD_BARS 8.0
#define BUILD_RELEASE_SECONDS 1.0

/* The tune's range leaves out this share of the notes at each end, and is at least an octave. */
#define STRAY_NOTE_SHARE 0.05
#define LEAST_TUNE_RANGE 12.0
#define USUAL_NOTE 60.0
#define NOTE_RELEASE_SECONDS 0.15
#define GLIDE_SECONDS 0.08 /* from one note's pitch to the next's, so that nothing bound to it jumps */

enum { SMOOTHING_STEPS = 4 }; /* of the intensity, on each side */

static double duration_of(const wb_track_signals *track) {
    return wb_level_about(track->level)->duration;
}

static double bar_start(const wb_level *level, int bar) {
    return wb_level_seconds(level, (wb_position){.bar = bar, .beat = 1});
}

static double bars_at(const wb_level *level, double time) {
    wb_position position = wb_level_position(level, time);
    double first_beat = wb_level_beats(level, bar_start(level, position.bar));
    double bar_beats = wb_level_beats(level, bar_start(level, position.bar + 1)) - first_beat;
    return position.bar + (position.beat - 1) / fmax(bar_beats, 1);
}

static double beat_seconds_at(const wb_level *level, double time) {
    double beat = floor(wb_level_beats(level, time));
    return fmax(wb_level_beat_seconds(level, beat + 1) - wb_level_beat_seconds(level, beat), 1e-3);
}

static void list_sections(wb_track_signals *track) {
    const wb_level *level = track->level;
    WB_PUSH(&track->sections, (wb_music_section){.beat_seconds = beat_seconds_at(level, 0), .label = "A"});
    for (size_t i = 0; wb_level_section_number(level, i); i++) {
        const wb_level_section *section = wb_level_section_number(level, i);
        double start = section->start;
        if (wb_level_about(level)->has_pulse)
            start = bar_start(level, (int)lround(bars_at(level, start)));
        /* The first starts with the track, and one that would have no length gives way to the next. */
        if (i == 0 || start <= WB_LAST(&track->sections)->start) {
            start = WB_LAST(&track->sections)->start;
            track->sections.count--;
        }
        WB_PUSH(&track->sections,
                (wb_music_section){start, beat_seconds_at(level, start), section->label, section->role});
    }
}

static bool is_drop(const wb_music_section *section) {
    return section->role && strcmp(section->role, wb_section_role_names[WB_ROLE_DROP]) == 0;
}

/* A drop that follows a drop is more of the same. */
static void list_drops(wb_track_signals *track) {
    const wb_music_section *sections = track->sections.items;
    for (size_t i = 1; i < track->sections.count; i++)
        if (is_drop(&sections[i]) && !is_drop(&sections[i - 1]))
            WB_PUSH(&track->drops, sections[i].start);
    if (track->drops.count > 0)
        return;

    double last_intensity = INFINITY;
    for (size_t i = 0; i < track->sections.count; i++) {
        double end = i + 1 < track->sections.count ? sections[i + 1].start : duration_of(track);
        const wb_level_section *section = wb_level_section_at(track->level, (sections[i].start + end) / 2);
        double intensity = section ? section->intensity : 0;
        if (intensity >= last_intensity + DROP_RISE)
            WB_PUSH(&track->drops, sections[i].start);
        last_intensity = intensity;
    }
}

/* An envelope is a level in decibels, and a ratio is of amplitudes. */
static double amplitude_of(double envelope) {
    double quietest = pow(10, -ENVELOPE_RANGE_DB / 20);
    return pow(10, (wb_clamp(envelope, 0, 1) - 1) * ENVELOPE_RANGE_DB / 20) - quietest;
}

static void add_up_curves(wb_track_signals *track) {
    const wb_analysis *analysis = track->analysis;
    WB_PUSH(&track->drives, 0);
    WB_EACH (intensity, &analysis->intensity) {
        double drive = *WB_LAST(&track->drives) + *intensity * *intensity / WB_INTENSITY_RATE;
        WB_PUSH(&track->drives, drive);
    }
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        wb_doubles *sums = &track->amplitude_sums[band];
        WB_PUSH(sums, 0);
        WB_EACH (envelope, &analysis->envelopes[band]) {
            double sum = *WB_LAST(sums) + amplitude_of(*envelope) / WB_ENVELOPE_RATE;
            WB_PUSH(sums, sum);
        }
    }
}

static wb_interval find_tune_range(const wb_melody *melody) {
    wb_doubles pitches = {0};
    WB_EACH (note, melody)
        WB_PUSH(&pitches, note->pitch);
    wb_interval range = {USUAL_NOTE, USUAL_NOTE};
    if (pitches.count > 0) {
        range.low = wb_quantile(pitches.items, pitches.count, STRAY_NOTE_SHARE);
        range.high = wb_quantile(pitches.items, pitches.count, 1 - STRAY_NOTE_SHARE);
    }
    WB_CLEAR(&pitches);
    double missing = fmax(LEAST_TUNE_RANGE - (range.high - range.low), 0);
    return (wb_interval){range.low - missing / 2, range.high + missing / 2};
}

wb_track_signals wb_prepare_track_signals(const wb_analysis *analysis, const wb_level *level) {
    wb_track_signals track = {
        .analysis = analysis, .level = level, .tune_range = find_tune_range(&analysis->melody)};
    list_sections(&track);
    list_drops(&track);
    add_up_curves(&track);
    return track;
}

void wb_track_signals_free(wb_track_signals *track) {
    WB_CLEAR(&track->sections);
    WB_CLEAR(&track->drops);
    WB_CLEAR(&track->drives);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        WB_CLEAR(&track->amplitude_sums[band]);
}

double wb_track_beat_at(const wb_track_signals *track, double clock) {
    return wb_count_over_laps(track->level, clock, wb_level_beats);
}

double wb_track_bar_at(const wb_track_signals *track, double clock) {
    return wb_count_over_laps(track->level, clock, bars_at);
}

/* A running sum, which in a loop runs on from lap to lap. */
static double sum_at(const wb_track_signals *track, const wb_doubles *sums, double rate, double clock) {
    double whole_lap = wb_sample_at(sums->items, sums->count, duration_of(track) * rate);
    double in_lap = wb_sample_at(sums->items, sums->count, wb_time_in_lap(track->level, clock) * rate);
    return wb_lap_number(track->level, clock) * whole_lap + in_lap;
}

static double mean_amplitude(const wb_track_signals *track, int band, double clock, double seconds) {
    const wb_doubles *sums = &track->amplitude_sums[band];
    double end = sum_at(track, sums, WB_ENVELOPE_RATE, clock);
    return (end - sum_at(track, sums, WB_ENVELOPE_RATE, clock - seconds)) / seconds;
}

static void read_band(const wb_track_signals *track, int band, double clock, float *level, float *ratio,
                      float *smooth_ratio) {
    const wb_doubles *envelope = &track->analysis->envelopes[band];
    double time = wb_time_in_lap(track->level, clock);
    bool is_in_track = time >= 0 && time <= duration_of(track);
    *level = is_in_track ? (float)wb_sample_at(envelope->items, envelope->count, time * WB_ENVELOPE_RATE) : 0;
    double mean = mean_amplitude(track, band, clock, MEAN_SECONDS) + LEAST_AMPLITUDE;
    double recent = mean_amplitude(track, band, clock, ATTENUATION_SECONDS);
    *ratio = (float)fmin((amplitude_of(*level) + LEAST_AMPLITUDE) / mean, LARGEST_RATIO);
    *smooth_ratio = (float)fmin((recent + LEAST_AMPLITUDE) / mean, LARGEST_RATIO);
}

static void read_loudness(const wb_track_signals *track, double clock, wb_signals *signals) {
    read_band(track, WB_BAND_LOW, clock, &signals->bass_level, &signals->bass, &signals->bass_att);
    read_band(track, WB_BAND_MID, clock, &signals->mid_level, &signals->mid, &signals->mid_att);
    read_band(track, WB_BAND_HIGH, clock, &signals->treb_level, &signals->treb, &signals->treb_att);
    double sum = 0;
    for (int i = -SMOOTHING_STEPS; i <= SMOOTHING_STEPS; i++) {
        double time = wb_time_in_lap(track->level, clock + (double)i / WB_INTENSITY_RATE);
        sum += wb_level_envelope(track->level, WB_ENVELOPE_INTENSITY, time);
    }
    signals->intensity = (float)(sum / (2 * SMOOTHING_STEPS + 1));
    signals->drive = (float)sum_at(track, &track->drives, WB_INTENSITY_RATE, clock);
}

/* The last of some records, in order of time, that has come by a clock. */
typedef struct {
    size_t index;
    double since; /* WB_NEVER if there is none */
} last_record;

/* Early in a lap it may be the previous lap's. */
static last_record find_last(const wb_track_signals *track, const double *first_time, size_t count,
                             size_t stride, double clock) {
    double time = wb_time_in_lap(track->level, clock);
    size_t passed = wb_count_below(first_time, count, stride, nextafter(time, INFINITY));
    if (passed == 0 && wb_lap_number(track->level, clock) > 0) {
        passed = count;
        time += duration_of(track);
    }
    if (passed == 0)
        return (last_record){0, WB_NEVER};
    double last_time = *(const double *)((const char *)first_time + (passed - 1) * stride);
    return (last_record){passed - 1, fmin(time - last_time, WB_NEVER)};
}

#define FIND_LAST(track, list, member, clock) \
    ((list)->count ? find_last(track, &(list)->items->member, (list)->count, sizeof *(list)->items, clock) \
                   : (last_record){0, WB_NEVER})

static float since_hit(const wb_level *level, wb_drum_hit drum, double clock) {
    double time = wb_time_in_lap(level, clock);
    double seconds = wb_level_since_hit(level, drum, time);
    if (isinf(seconds) && wb_lap_number(level, clock) > 0)
        seconds = wb_level_since_hit(level, drum, wb_level_about(level)->duration + time);
    return (float)fmin(seconds, WB_NEVER);
}

static void read_hits(const wb_track_signals *track, double clock, wb_signals *signals) {
    signals->since_kick = since_hit(track->level, WB_HIT_KICK, clock);
    signals->since_snare = since_hit(track->level, WB_HIT_SNARE, clock);
    signals->since_hat = since_hit(track->level, WB_HIT_HAT, clock);
    signals->since_onset = (float)FIND_LAST(track, &track->analysis->onsets, time, clock).since;
    signals->kick = (float)exp(-WB_KICK_DECAY * signals->since_kick);
    signals->snare = (float)exp(-WB_SNARE_DECAY * signals->since_snare);
    signals->hat = (float)exp(-WB_HAT_DECAY * signals->since_hat);
    signals->onset = (float)exp(-WB_ONSET_DECAY * signals->since_onset);
}

static void read_grid(const wb_track_signals *track, double clock, wb_signals *signals) {
    double beat = wb_track_beat_at(track, clock);
    double bar = wb_track_bar_at(track, clock);
    signals->beat = (float)beat;
    signals->bar = (float)bar;
    signals->beat_phase = (float)(beat - floor(beat));
    signals->bar_phase = (float)(bar - floor(bar));
    signals->bpm = (float)(60 / beat_seconds_at(track->level, wb_time_in_lap(track->level, clock)));
    signals->has_beats = wb_level_about(track->level)->has_pulse;
}

static void read_melody(const wb_track_signals *track, double clock, wb_signals *signals) {
    const wb_melody *melody = &track->analysis->melody;
    wb_interval range = track->tune_range;
    last_record last = FIND_LAST(track, melody, time, clock);
    signals->since_note = (float)last.since;
    signals->note = (float)((range.low + range.high) / 2);
    signals->pitch = 0.5F;
    if (last.since >= WB_NEVER)
        return;
    const wb_melody_note *note = &melody->items[last.index];
    double earlier_pitch = last.index > 0 ? note[-1].pitch : note->pitch;
    double pitch = wb_mix(earlier_pitch, note->pitch, wb_smoothstep(fmin(last.since / GLIDE_SECONDS, 1)));
    double released = wb_clamp((last.since - note->duration) / NOTE_RELEASE_SECONDS, 0, 1);
    signals->melody = (float)(note->strength * (1 - released));
    signals->note = (float)note->pitch;
    signals->pitch = (float)wb_clamp((pitch - range.low) / (range.high - range.low), 0, 1);
}

static size_t section_index(const wb_track_signals *track, double clock) {
    return FIND_LAST(track, &track->sections, start, wb_time_in_lap(track->level, clock)).index;
}

wb_music_section wb_track_section_at(const wb_track_signals *track, double clock) {
    wb_music_section section = track->sections.items[section_index(track, clock)];
    section.start += wb_lap_number(track->level, clock) * duration_of(track);
    return section;
}

static void read_section(const wb_track_signals *track, double clock, wb_signals *signals) {
    size_t index = section_index(track, clock);
    const wb_music_section *section = &track->sections.items[index];
    double end = index + 1 < track->sections.count ? section[1].start : duration_of(track);
    double since = wb_time_in_lap(track->level, clock) - section->start;
    signals->section = (float)index;
    signals->section_label = (float)WB_MAX(section->label[0] - 'A', 0);
    signals->section_phase = (float)wb_clamp(since / fmax(end - section->start, 1e-3), 0, 1);
    signals->since_section = since < 0 ? WB_NEVER : (float)fmin(since, WB_NEVER);
}

static void read_drops(const wb_track_signals *track, double clock, wb_signals *signals) {
    const wb_doubles *drops = &track->drops;
    double time = wb_time_in_lap(track->level, clock);
    size_t next = wb_count_below(drops->items, drops->count, sizeof(double), nextafter(time, INFINITY));
    double to_drop = WB_NEVER;
    if (next < drops->count)
        to_drop = drops->items[next] - time;
    else if (drops->count > 0 && wb_level_about(track->level)->loops)
        to_drop = drops->items[0] + duration_of(track) - time;

    signals->to_drop = (float)fmin(to_drop, WB_NEVER);
    signals->since_drop = (float)find_last(track, drops->items, drops->count, sizeof(double), clock).since;
    signals->bars_to_drop = WB_NEVER;
    if (to_drop < WB_NEVER)
        signals->bars_to_drop =
            (float)(wb_track_bar_at(track, clock + to_drop) - wb_track_bar_at(track, clock));
    double rising = wb_clamp(1 - signals->bars_to_drop / BUILD_BARS, 0, 1);
    double falling = wb_smoothstep(wb_clamp(1 - signals->since_drop / BUILD_RELEASE_SECONDS, 0, 1));
    signals->build = (float)fmax(rising, falling);
}

void wb_read_track_signals(const wb_track_signals *track, double clock, wb_signals *signals) {
    double progress = wb_time_in_lap(track->level, clock) / fmax(duration_of(track), 1e-3);
    *signals = (wb_signals){.time = (float)clock, .progress = (float)wb_clamp(progress, 0, 1)};
    read_loudness(track, clock, signals);
    read_hits(track, clock, signals);
    read_grid(track, clock, signals);
    read_melody(track, clock, signals);
    read_section(track, clock, signals);
    read_drops(track, clock, signals);
}
