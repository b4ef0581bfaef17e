#include "viewer/simulation/sections.h"

#include <strings.h>

#include "viewer/draw/palette.h"

wb_section_blend wb_blend_sections(const wb_look *look, const wb_music_source *music, double clock) {
    wb_music_section section = music->section_at(music, clock);
    wb_section_blend blend = {.from = section, .to = section};
    double seconds = look->transition.beats * section.beat_seconds;
    if (music->is_live || seconds <= 0)
        return blend;
    wb_music_section next = music->section_at(music, clock + seconds);
    if (next.start > clock && next.start > section.start) {
        blend.to = next;
        blend.share = wb_smoothstep(wb_clamp(1 - (next.start - clock) / seconds, 0, 1));
    }
    return blend;
}

int wb_variant_for(const wb_look *look, const wb_music_section *section) {
    for (size_t i = 0; i < look->variants.count; i++)
        WB_EACH (name, &look->variants.items[i].names)
            if (strcasecmp(*name, section->label) == 0 ||
                (section->role && strcasecmp(*name, section->role) == 0))
                return (int)i;
    return -1;
}

static wb_look_palette palette_of(const wb_look *look, const wb_music_section *section) {
    if (look->palettes.count > 0)
        return look->palettes.items[wb_label_number(section->label) % look->palettes.count];
    wb_palette usual = wb_label_palette(section->label);
    return (wb_look_palette){
        .tint = {usual.tint.r, usual.tint.g, usual.tint.b},
        .accent = {usual.accent.r, usual.accent.g, usual.accent.b},
    };
}

wb_look_palette wb_blend_palettes(const wb_look *look, const wb_section_blend *blend) {
    wb_look_palette palette = palette_of(look, &blend->from);
    wb_look_palette next = palette_of(look, &blend->to);
    for (int channel = 0; channel < 3; channel++) {
        palette.tint[channel] = (float)wb_mix(palette.tint[channel], next.tint[channel], blend->share);
        palette.accent[channel] = (float)wb_mix(palette.accent[channel], next.accent[channel], blend->share);
    }
    return palette;
}
