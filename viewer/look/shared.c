#include "viewer/look/shared.h"

#define SIGNAL(name, about) \
    { #name, WB_SHARED_SLOT(music.name), WB_SCALAR, about }
#define OTHER(name, type, about) \
    { #name, WB_SHARED_SLOT(name), type, about }

/* clang-format off */
const wb_given_name wb_shared_names[] = {
    SIGNAL(time, "Seconds from the start."),
    SIGNAL(progress, "From 0 at the start of the track to 1 at its end."),
    SIGNAL(bass, "The bass against its mean over the last four seconds. 1 is ordinary, as in MilkDrop."),
    SIGNAL(mid, "The same of the middle."),
    SIGNAL(treb, "The same of the treble."),
    SIGNAL(bass_att, "`bass`, smoothed over half a second."),
    SIGNAL(mid_att, "`mid`, smoothed."),
    SIGNAL(treb_att, "`treb`, smoothed."),
    SIGNAL(bass_level, "The loudness of the bass, from 0 to 1."),
    SIGNAL(mid_level, "The same of the middle."),
    SIGNAL(treb_level, "The same of the treble."),
    SIGNAL(intensity, "How much is going on, from 0 to 1. It changes slowly."),
    SIGNAL(drive, "Grows by the square of `intensity` each second. Use it for motion that speeds up and never jumps."),
    SIGNAL(kick, "1 at a kick drum, and dying away."),
    SIGNAL(snare, "The same of the snare."),
    SIGNAL(hat, "The same of the hi-hat."),
    SIGNAL(onset, "The same of the start of any sound."),
    SIGNAL(since_kick, "Seconds since the last kick. Each `since_` and `to_` is 1000 if there is none."),
    SIGNAL(since_snare, "Seconds since the last snare."),
    SIGNAL(since_hat, "Seconds since the last hi-hat."),
    SIGNAL(since_onset, "Seconds since the last start of a sound."),
    SIGNAL(beat, "A count of beats, with a fraction. The first beat is 0."),
    SIGNAL(bar, "The bar's number, with a fraction. The first is 1, so `(bar - 1) % 4` goes round a four-bar phrase."),
    SIGNAL(beat_phase, "From 0 on a beat to 1 at the next."),
    SIGNAL(bar_phase, "From 0 on a bar line to 1 at the next."),
    SIGNAL(bpm, "The tempo."),
    SIGNAL(has_beats, "0 if the music has no pulse. Beats are then counted at 120 a minute."),
    SIGNAL(melody, "The strength of the tune's note, from 0 to 1. It is 0 between notes."),
    SIGNAL(pitch, "The last note, from 0 at the bottom of the tune's range to 1 at the top."),
    SIGNAL(note, "The same as a MIDI number. `hue(note / 12)` gives each note name a colour."),
    SIGNAL(since_note, "Seconds since that note started."),
    SIGNAL(section, "The section's number, from 0."),
    SIGNAL(section_label, "0 in a section labelled A, 1 in B, and so on. Sections of the same music share one."),
    SIGNAL(section_phase, "From 0 at the section's start to 1 at its end."),
    SIGNAL(since_section, "Seconds since it started."),
    SIGNAL(to_drop, "Seconds until the next drop. If no section is a drop, each that is much more intense than the "
                    "one before counts as one."),
    SIGNAL(since_drop, "Seconds since the last."),
    SIGNAL(bars_to_drop, "Bars until the next."),
    SIGNAL(build, "Rises from 0 to 1 over the eight bars before a drop, and falls back in a second."),
    SIGNAL(travel, "How far the camera has come along the track."),
    SIGNAL(speed, "How far it goes in a second: about 1.7, and more in a drop."),
    OTHER(tint, WB_VECTOR, "The palette's colour for broad surfaces in this section."),
    OTHER(accent, WB_VECTOR, "Its colour for lines and highlights."),
    OTHER(aspect, WB_SCALAR, "The picture's width over its height."),
    OTHER(high_quality, WB_SCALAR, "0 with `--quality low`, and else 1."),
    OTHER(calm, WB_SCALAR, "1 with `--calm`."),
    OTHER(has_cover, WB_SCALAR, "1 if the track has cover art."),
    OTHER(playing, WB_SCALAR, "1 in a game, and 0 in the show."),
    OTHER(ship_x, WB_SCALAR, "Where the ship is, from -0.5 to 0.5."),
    OTHER(crash, WB_SCALAR, "1 when the ship is hit, and dying away."),
    {0},
};
/* clang-format on */

void wb_define_given_names(wb_compiler *compiler, wb_name_scope *scope, wb_opcode opcode,
                           const wb_given_name *names) {
    for (const wb_given_name *given = names; given->name; given++)
        wb_define(scope, given->name, wb_read_slots(compiler, opcode, given->slot, given->type));
}
