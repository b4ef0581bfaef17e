/* The clocks of the analysis. All audio is mixed to mono at one rate, and frame i is centred on
 * sample i * hop, so a frame's time is exactly its index over the frame rate. Rates are in Hz, and
 * hops in samples. */
#ifndef WB_ANALYZER_SIGNAL_RATES_H
#define WB_ANALYZER_SIGNAL_RATES_H

enum {
    WB_SAMPLE_RATE = 44100,
    WB_FRAME_RATE = 100, /* onsets, drums and loudness */
    WB_FRAME_HOP = WB_SAMPLE_RATE / WB_FRAME_RATE,
    WB_SLOW_RATE = 50, /* the spectrogram, beats and downbeats */
    WB_SLOW_HOP = WB_SAMPLE_RATE / WB_SLOW_RATE,
    WB_ATTACK_RATE = 700, /* the envelope that times attacks */
    WB_ATTACK_HOP = WB_SAMPLE_RATE / WB_ATTACK_RATE,
};

#endif
