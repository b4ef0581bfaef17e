#include "viewer/draw/palette.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "viewer/content/laps.h"

/* Centred on a section's start. It is slow, so that a change of section is no flash. */
#define FADE_SECONDS 0.9

/* For the labels A, B, C and so on, in turn. */
static const wb_palette palettes[] = {
    {.tint = {0.02F, 0.12F, 1.0F, 1}, .accent = {0.06F, 0.62F, 1.0F, 1}},
    {.tint = {0.2F, 0.03F, 1.0F, 1}, .accent = {0.3F, 0.35F, 1.0F, 1}},
    {.tint = {0.07F, 0.07F, 1.0F, 1}, .accent = {0.75F, 0.16F, 1.0F, 1}},
    {.tint = {0.0F, 0.16F, 0.8F, 1}, .accent = {0.1F, 0.7F, 1.0F, 1}},
    {.tint = {0.34F, 0.03F, 0.85F, 1}, .accent = {0.12F, 0.5F, 1.0F, 1}},
    {.tint = {0.01F, 0.2F, 0.8F, 1}, .accent = {0.45F, 0.75F, 1.0F, 1}},
};

wb_palette wb_label_palette(const char *label) {
    return palettes[wb_label_number(label) % WB_COUNT(palettes)];
}

wb_palette wb_section_palette(const wb_level_section *section) {
    return section ? wb_label_palette(section->label) : palettes[0];
}

static wb_colour mix_colours(wb_colour from, wb_colour to, double share) {
    return (wb_colour){(float)wb_mix(from.r, to.r, share), (float)wb_mix(from.g, to.g, share),
                       (float)wb_mix(from.b, to.b, share), 1};
}

wb_palette wb_palette_at(const wb_level *level, double time) {
    double fade_start = wb_time_in_lap(level, time - FADE_SECONDS / 2);
    double fade_end = wb_time_in_lap(level, time + FADE_SECONDS / 2);
    const wb_level_section *earlier = wb_level_section_at(level, fade_start);
    const wb_level_section *later = wb_level_section_at(level, fade_end);
    wb_palette from = wb_section_palette(earlier);
    wb_palette to = wb_section_palette(later);
    if (!later)
        return to;
    double share = wb_smoothstep(wb_clamp((fade_end - later->start) / FADE_SECONDS, 0, 1));
    return (wb_palette){
        .tint = mix_colours(from.tint, to.tint, share),
        .accent = mix_colours(from.accent, to.accent, share),
    };
}
