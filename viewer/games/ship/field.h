/* From the level's field to the track on which it is drawn. */
#ifndef WB_VIEWER_GAMES_SHIP_FIELD_H
#define WB_VIEWER_GAMES_SHIP_FIELD_H

#include "viewer/content/track_music.h"
#include "viewer/stage/shot.h"

/* A point of the level's field, at the depth at which it is drawn. */
static inline wb_point wb_drawn_position(const wb_level *level, wb_point position) {
    return (wb_point){position.x, position.y * WB_DRAWN_DEPTH / wb_level_about(level)->depth};
}

/* At a drawn position, and at the height of effects. */
static inline wb_birthplace wb_origin_on_field(wb_trigger trigger, wb_point position, wb_colour colour) {
    return (wb_birthplace){
        .trigger = trigger,
        .position = {(float)(position.x - 0.5), (float)WB_EFFECT_HEIGHT, (float)position.y},
        .colour = {colour.r, colour.g, colour.b},
    };
}

/* Over a drawn position. */
static inline wb_lamp wb_lamp_on_field(wb_point position, double reach, wb_colour colour) {
    const float height = 0.09F; /* clear of the floor, which it could not light from on it */
    return (wb_lamp){{(float)(position.x - 0.5), height, (float)position.y}, (float)reach, colour};
}

#endif
