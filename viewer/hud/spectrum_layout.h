/* Where the parts of the spectrum view go, in any shape of window. */
#ifndef WB_VIEWER_HUD_SPECTRUM_LAYOUT_H
#define WB_VIEWER_HUD_SPECTRUM_LAYOUT_H

#include "viewer/hud/overlay.h"

/* The spectrogram's span, on each side of the present. */
#define WB_SPECTROGRAM_SECONDS_BEFORE 5.0
#define WB_SPECTROGRAM_SECONDS_AFTER 3.0

/* A band's card in the balance, and the rows of them in a tall frame. */
#define WB_BALANCE_CARD_WIDTH 315.0
#define WB_BALANCE_ROW_HEIGHT 76.0
enum { WB_BALANCE_COLUMNS = 3 };

/* All are in the units of `frame`. */
typedef struct {
    wb_rectangle frame; /* to set on the canvas */
    bool is_tall;       /* the clock is under the title, and the balance under the spectrogram */
    wb_point title;     /* the start of its baseline */
    wb_rectangle spectrogram;
    wb_rectangle meters; /* beside the spectrogram, and as high */

    /* The mix panel. The headings of the tiles and the findings stand on their y. */
    wb_rectangle balance;
    wb_point tiles;
    wb_rectangle findings;
} wb_spectrum_layout;

/* The size is the window's, in pixels. */
wb_spectrum_layout wb_lay_out_spectrum(int width, int height);
/* The same with no mix panel and no timeline, whose room goes to the spectrogram. */
wb_spectrum_layout wb_lay_out_bare_spectrum(int width, int height);

/* Where a frequency is on the spectrogram. */
static inline double wb_spectrogram_y(const wb_spectrum_layout *layout, double hz) {
    wb_rectangle area = layout->spectrogram;
    return area.y + area.height * (1 - (wb_frequency_band(hz) + 0.5) / WB_SPECTRUM_BANDS);
}

#endif
