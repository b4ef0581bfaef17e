/* The signals: what a look knows of the music at one moment. docs/look-keys.md explains each to authors. */
#ifndef WB_VIEWER_MUSIC_SIGNALS_H
#define WB_VIEWER_MUSIC_SIGNALS_H

/* The seconds, or bars, since or until something that has not happened or will not. */
#define WB_NEVER 1000.0F

/* The rates at which the pulses die away, in e-folds a second. A heavier drum rings for longer. */
#define WB_KICK_DECAY 7.0
#define WB_SNARE_DECAY 9.0
#define WB_HAT_DECAY 16.0
#define WB_ONSET_DECAY 12.0

/* Every member is a float, so that a formula can read it by its offset. */
typedef struct {
    float time;     /* the clock, in seconds */
    float progress; /* through the track, from 0 to 1 */

    /* Each band against its mean over four seconds, so 1 is ordinary. The names are MilkDrop's. */
    float bass, mid, treb;
    float bass_att, mid_att, treb_att;       /* the same, smoothed over about half a second */
    float bass_level, mid_level, treb_level; /* from 0 to 1 */
    float intensity;                         /* from 0 to 1, smoothed over two seconds */
    float drive;                             /* the integral of intensity squared, so it never jumps */

    float kick, snare, hat, onset; /* 1 at the hit, and dying away */
    float since_kick, since_snare, since_hat, since_onset;

    float beat, bar; /* counts that never jump, and are whole on each beat and bar line */
    float beat_phase, bar_phase;
    float bpm;
    float has_beats;

    float melody;     /* the strength of the note that sounds, from 0 to 1 */
    float pitch;      /* of the last note, from 0 at the bottom of the tune's range to 1 at the top */
    float note;       /* the same as a MIDI number */
    float since_note; /* started */

    float section;       /* its number, from 0 */
    float section_label; /* 0 for A, 1 for B, and so on */
    float section_phase;
    float since_section;

    float to_drop, since_drop; /* seconds */
    float bars_to_drop;
    float build; /* rises from 0 to 1 over the eight bars before a drop, and falls back in a second */

    float travel; /* how far the scenery has come, in widths of the field */
    float speed;  /* of that, a second */
} wb_signals;

enum { WB_SIGNAL_COUNT = sizeof(wb_signals) / sizeof(float) };

/* In the order of the members, and then NULL. */
extern const char *const wb_signal_names[];

#endif
