/* The form of a track as the generator composes to it: its character, and its phrases with their parts in the
 * whole. select/ finds it, and a recipe can carry it from one mix to the next. */
#ifndef WB_GENERATOR_RECIPE_FORM_H
#define WB_GENERATOR_RECIPE_FORM_H

#include <stdbool.h>
#include <stddef.h>

/* Each runs from 0 to 1. */
typedef enum {
    WB_TRAIT_DRUMS, /* how much the kick and the snare play */
    WB_TRAIT_TUNE,  /* how much of it is a line that could be sung: held notes, close in pitch */
    WB_TRAIT_SWING,
    WB_TRAIT_TEMPO,
    WB_TRAITS,
} wb_trait;

/* An idea is a pattern that the level introduces, develops and combines with others. Calm phrases share the
 * first few, and driving phrases the rest. */
enum {
    WB_CALM_IDEAS = 2,
    WB_DRIVING_IDEAS = 4,
    WB_IDEAS = WB_CALM_IDEAS + WB_DRIVING_IDEAS,
    WB_NO_IDEA = -1
};

/* What kind of music a whole track is. */
typedef struct {
    double traits[WB_TRAITS];
    double calm_intensity; /* the mean of its calm phrases */
    double driving_intensity;
    int key; /* for randomness, so that one seed gives different songs different luck */
} wb_character;

/* What a phrase is in the track as a whole. No phrase is for the climax alone: see `is_in_climax`. */
typedef enum { WB_FOR_ANY, WB_FOR_DROP, WB_FOR_LULL, WB_FOR_CLIMAX } wb_occasion;

typedef enum { WB_INTRODUCE, WB_DEVELOP, WB_COMBINE } wb_idea_stage;

/* The phrase whose pattern one plays: the first playing of its music, which may be itself. */
typedef struct {
    double first_beat, end_beat;
    double intensity;
    int key; /* of its first bar, for randomness */
} wb_phrase_model;

/* A few bars that play one pattern. Returning music plays a part or the whole of an earlier phrase. */
typedef struct {
    double first_beat, end_beat;
    double start, end;
    double intensity;
    wb_phrase_model model;
    size_t original; /* the model's index; its own in a carried phrase */
    double shift;    /* beats later than the model */
    int returns;     /* 0 for new music, 1 for its first repeat, and so on */
    wb_occasion occasion;

    /* Its part in the arc. */
    int idea;
    int partner; /* the idea that it is combined with, or WB_NO_IDEA */
    wb_idea_stage stage;
    double drive;
    bool is_in_climax;
} wb_phrase;

#endif
