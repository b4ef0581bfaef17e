/* The revisions of the generator. A recipe names the one that it was written for, as "generator", and gets
 * that revision's levels in every later release.
 *
 * To make better levels, add a revision here. Give it a row in each table of tuning values
 * (select/tuning.c and each game's), and where a number is not enough, a named flag in that row. Never change
 * a released row, and never copy the generator. tests/release1 holds revision 1 to its levels. */
#ifndef WB_GENERATOR_RECIPE_REVISION_H
#define WB_GENERATOR_RECIPE_REVISION_H

enum {
    WB_GENERATOR_1 = 1, /* the @1 recipes, and any recipe that names no revision */
    WB_NEWEST_GENERATOR = WB_GENERATOR_1,
};

#endif
