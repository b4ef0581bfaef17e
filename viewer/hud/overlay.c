#include "viewer/hud/overlay.h"

#include <math.h>
#include <stdio.h>

wb_colour wb_shown(wb_colour linear, double alpha) {
    return (wb_colour){sqrtf(linear.r), sqrtf(linear.g), sqrtf(linear.b), (float)alpha};
}

const char *wb_score_text(long long score, char text[32]) {
    char digits[24], *end = text;
    int count = snprintf(digits, sizeof digits, "%lld", score);
    for (int i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    *end = '\0';
    return text;
}
