/* The analysis EQ: it changes what the peak finder sees, and nothing else. */
#ifndef WB_ANALYZER_EQ_H
#define WB_ANALYZER_EQ_H

#include <stddef.h>

#include "base/error.h"

enum { WB_MOST_EQ_POINTS = 16 };

typedef struct {
    double hz;
    double decibels;
} wb_eq_point;

/* Gains at rising frequencies, joined by straight lines over octaves and held beyond both ends. */
typedef struct {
    wb_eq_point points[WB_MOST_EQ_POINTS];
    size_t count;
    char text[WB_MOST_EQ_POINTS * 20]; /* the same, written in a standard way */
} wb_eq;

/* Reads "80:-12,300:0,4k:+3". An empty text is a flat EQ. */
bool wb_eq_parse(const char *text, wb_eq *eq, wb_error *error);

/* The gain at a frequency. */
double wb_eq_decibels(const wb_eq *eq, double hz);

#endif
