#include "analyzer/features.h"

void wb_features_free(wb_features *features) {
    wb_texts_free(&features->warnings);
    WB_CLEAR(&features->events);
    WB_CLEAR(&features->energy);
    WB_CLEAR(&features->pulse);
    WB_CLEAR(&features->spectrum);
    WB_CLEAR(&features->partials);
    WB_CLEAR(&features->seam);
    WB_CLEAR(&features->attacks);
}
