/* A look back over a run: where its mistakes came, and the passages that had the most. */
#ifndef WB_VIEWER_REVIEW_H
#define WB_VIEWER_REVIEW_H

#include "viewer/playthrough.h"

enum { WB_MOST_PASSAGES = 6, WB_PASSAGE_BARS = 4 };

/* A spawn may be a little ahead of its bar line, and still belongs to that bar. */
#define WB_EARLY_SPAWN_SECONDS 0.05

typedef struct {
    wb_interval span; /* in seconds, from a bar line to a bar line */
    int first_bar, last_bar;
    int counts[WB_MISTAKE_KINDS];
} wb_weak_passage;

/* Zeroed, it has no mistakes. */
typedef struct {
    wb_mistakes mistakes;
    wb_weak_passage passages[WB_MOST_PASSAGES]; /* in order of time; none overlap */
    int passage_count;
    int chosen; /* at first the worst */
} wb_review;

/* Takes the mistakes. */
wb_review wb_review_mistakes(const wb_level *level, wb_mistakes mistakes);
wb_review wb_review_run(const wb_playthrough *game);
void wb_review_free(wb_review *review);

/* Counts those that are within a span. */
void wb_count_mistakes(const wb_mistakes *mistakes, wb_interval span, int counts[WB_MISTAKE_KINDS]);
/* Such as "2 hits, 1 missed pickup", or "no mistakes". The caller frees it. */
char *wb_describe_mistakes(const wb_viewer_game *kind, const int counts[WB_MISTAKE_KINDS]);

#endif
