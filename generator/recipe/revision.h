/* The revisions of the generator. A recipe names the one that it was written for, as "generator", and gets
 * that revision's levels in every later release.
 *
 * To make better levels, add a revision here. Say what it changes in each table of tuning values
 * (select/tuning.c and each game's): a number, or where that is not enough, a named flag. Never change
 * a released revision's values, and never copy the generator. tests/release1 holds revision 1 to its levels.
 */
#ifndef WB_GENERATOR_RECIPE_REVISION_H
#define WB_GENERATOR_RECIPE_REVISION_H

enum {
    WB_GENERATOR_1 = 1, /* the @1 recipes, and any recipe that names no revision */
    WB_GENERATOR_2 = 2, /* the @2 recipes: an arc and a palette, and rerolls that keep to their passage */
    WB_NEWEST_GENERATOR = WB_GENERATOR_2,
};

#endif
