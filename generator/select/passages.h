/* A rule's part in the whole track: the moments that it plays, passage by passage. This is what a game
 * places.
 *
 * A passage is a phrase, or the part of one between the edges of regions that change its seed or its pattern.
 * Each passage has the moments of its whole phrase, as it would be with that seed and pattern, and plays
 * those that lie in it. So a region changes nothing in the rest of a phrase that it cuts. */
#ifndef WB_GENERATOR_SELECT_PASSAGES_H
#define WB_GENERATOR_SELECT_PASSAGES_H

#include "generator/select/rhythm.h"

typedef struct {
    const wb_phrase *phrase;
    double start, end;
    long long seed;
    int pattern;          /* as a region asks, or WB_NOT_GIVEN. The game may set it. */
    bool has_own_pattern; /* the game chose it */
    wb_moments moments;
} wb_passage;

typedef WB_LIST(wb_passage) wb_passages;

/* Those in which the rule is neither locked out nor muted, in order of time and with no moments yet. */
wb_passages wb_list_passages(const wb_active_rule *active);

void wb_choose_passage_moments(const wb_active_rule *active, const wb_rhythm_style *style,
                               wb_passage *passage);

/* Passages are chosen alone, so this mends their edges, and silences the moments that the recipe's clear
 * start or a placed spawn leaves no room for. Returns whether any moment is played. */
bool wb_join_passages(const wb_active_rule *active, wb_passages *passages);

void wb_passages_free(wb_passages *passages);

/* The root of a phrase's random choices. It comes from the music that the phrase repeats and not from its
 * time, so a returning chorus returns, and an edit elsewhere changes nothing here. */
uint64_t wb_phrase_key(const wb_active_rule *active, long long seed, const wb_phrase *phrase);

#endif
