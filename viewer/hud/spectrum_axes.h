/* The parts of the spectrum view that need no track: the axis of frequency, and the meters along it. */
#ifndef WB_VIEWER_HUD_SPECTRUM_AXES_H
#define WB_VIEWER_HUD_SPECTRUM_AXES_H

#include "viewer/hud/spectrum_layout.h"

enum { WB_BANDS_PER_METER = 4, WB_BAND_METERS = WB_SPECTRUM_BANDS / WB_BANDS_PER_METER };

enum { WB_METER_MEMORY_FRAMES = 120 }; /* 2.4 s, in which a peak mark falls most of the range */

/* Each is a share of the meter's width. */
typedef struct {
    double bar;
    double peak;
} wb_meter_reading;

/* `note` is a MIDI number. */
double wb_hz_of_note(double note);
/* In the middle of a meter's bands. The lowest meter is 0. */
double wb_meter_frequency(int meter);
/* The loudest of a meter's bands. */
int wb_meter_level(const wb_spectrum_frame *frame, int meter);
/* Raises a reading to what is left of a level that was heard `age` seconds ago. */
void wb_raise_meter(wb_meter_reading *reading, double over_ceiling_db, double age);

/* Clears the output to the view's background, and makes the spectrogram's place the viewport. */
void wb_begin_spectrogram(const wb_spectrum_layout *layout, const wb_render_target *output);

/* The canvas must have the layout's frame. */
void wb_draw_frequency_axis(wb_canvas *canvas, const wb_spectrum_layout *layout);
void wb_draw_band_meters(wb_canvas *canvas, const wb_spectrum_layout *layout,
                         const wb_meter_reading readings[WB_BAND_METERS]);
/* Names the nearest note, at the end of the meters. */
void wb_draw_note_label(wb_canvas *canvas, const wb_spectrum_layout *layout, double hz);

#endif
