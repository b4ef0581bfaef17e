/* Reading the files of viewer/data/. They are built in, so nothing is checked: what is absent is 0. */
#ifndef WB_VIEWER_DRAW_DATA_H
#define WB_VIEWER_DRAW_DATA_H

#include <jansson.h>

#include "viewer/draw/colour.h"

static inline double wb_data_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline double wb_data_item(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index));
}

/* From [red, green, blue]. */
static inline wb_colour wb_data_colour(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    return (wb_colour){(float)wb_data_item(array, 0), (float)wb_data_item(array, 1),
                       (float)wb_data_item(array, 2), 1};
}

#endif
