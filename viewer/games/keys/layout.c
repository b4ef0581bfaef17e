#include "viewer/games/keys/layout.h"

#include <SDL_keyboard.h>
#include <assert.h>

#define KEY(name) SDL_SCANCODE_##name

/* The home row, outward from the index fingers. A thumb takes the middle of an odd number. */
static const SDL_Scancode layouts[WB_MOST_LANES + 1][WB_MOST_LANES] = {
    [2] = {KEY(F), KEY(J)},
    [3] = {KEY(F), KEY(SPACE), KEY(J)},
    [4] = {KEY(D), KEY(F), KEY(J), KEY(K)},
    [5] = {KEY(D), KEY(F), KEY(SPACE), KEY(J), KEY(K)},
    [6] = {KEY(S), KEY(D), KEY(F), KEY(J), KEY(K), KEY(L)},
    [7] = {KEY(S), KEY(D), KEY(F), KEY(SPACE), KEY(J), KEY(K), KEY(L)},
    [8] = {KEY(A), KEY(S), KEY(D), KEY(F), KEY(J), KEY(K), KEY(L), KEY(SEMICOLON)},
};

const SDL_Scancode *wb_lane_keys(int lanes) {
    assert(lanes >= WB_FEWEST_LANES && lanes <= WB_MOST_LANES);
    return layouts[lanes];
}

const char *wb_lane_key_name(const wb_overlay *overlay, int lanes, int lane) {
    assert(lane >= 0 && lane < lanes);
    if (overlay->lane_key_names[lane][0] != '\0')
        return overlay->lane_key_names[lane];
    return SDL_GetScancodeName(wb_lane_keys(lanes)[lane]);
}
