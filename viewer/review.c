/* Each bar gets the weight of its mistakes. The heaviest run of bars is a passage, and then the heaviest that
 * is left, and so on. */
#include "viewer/review.h"

#include "base/numbers.h"

/* One serious mistake outweighs a few slight ones, since it also ends the combo. */
static const int mistake_weights[WB_MISTAKE_KINDS] = {[WB_SERIOUS_MISTAKE] = 5, [WB_SLIGHT_MISTAKE] = 1};

enum { TAKEN = -1, MOST_BARS = 100000 }; /* the second bounds the work, whatever grid a level has */

typedef struct {
    int first_bar;
    int count;
    int *weights; /* TAKEN for a bar that is in a passage */
} bar_weights;

/* A bar that starts just as the track ends is none of its own. */
static int bar_at(const wb_level *level, double time) {
    double latest = fmax(wb_level_about(level)->duration - WB_EARLY_SPAWN_SECONDS, 0);
    return wb_level_position(level, wb_clamp(time + WB_EARLY_SPAWN_SECONDS, 0, latest)).bar;
}

static double bar_start(const wb_level *level, int bar) {
    double time = wb_level_seconds(level, (wb_position){.bar = bar, .beat = 1});
    return wb_clamp(time, 0, wb_level_about(level)->duration);
}

static bar_weights weigh_bars(const wb_level *level, const wb_mistakes *mistakes) {
    bar_weights bars = {.first_bar = bar_at(level, 0)};
    double last_bar = bar_at(level, wb_level_about(level)->duration);
    bars.count = (int)wb_clamp(last_bar - bars.first_bar + 1, 1, MOST_BARS);
    bars.weights = WB_NEW(int, (size_t)bars.count);
    WB_EACH (mistake, mistakes) {
        int index = (int)wb_clamp((double)bar_at(level, mistake->time) - bars.first_bar, 0, bars.count - 1);
        bars.weights[index] += mistake_weights[mistake->kind];
    }
    return bars;
}

typedef struct {
    int first; /* an index into the weights */
    int count;
    int weight;
} bar_run;

/* It starts at a bar that has a mistake, and is cut short by the track's end or by another passage. */
static bar_run heaviest_run(const bar_weights *bars) {
    bar_run heaviest = {0};
    for (int first = 0; first < bars->count; first++) {
        if (bars->weights[first] <= 0)
            continue;
        bar_run run = {.first = first};
        while (run.count < WB_PASSAGE_BARS && first + run.count < bars->count &&
               bars->weights[first + run.count] != TAKEN) {
            run.weight += bars->weights[first + run.count];
            run.count++;
        }
        if (run.weight > heaviest.weight)
            heaviest = run;
    }
    return heaviest;
}

static wb_weak_passage passage_of(const wb_level *level, const wb_mistakes *mistakes, int first_bar,
                                  int bars) {
    wb_weak_passage passage = {
        .span = {bar_start(level, first_bar), bar_start(level, first_bar + bars)},
        .first_bar = first_bar,
        .last_bar = first_bar + bars - 1,
    };
    WB_EACH (mistake, mistakes) {
        int bar = bar_at(level, mistake->time);
        if (bar >= passage.first_bar && bar <= passage.last_bar)
            passage.counts[mistake->kind]++;
    }
    return passage;
}

static int compare_passages(const void *a, const void *b) {
    return WB_COMPARE(((const wb_weak_passage *)a)->first_bar, ((const wb_weak_passage *)b)->first_bar);
}

wb_review wb_review_mistakes(const wb_level *level, wb_mistakes mistakes) {
    wb_review review = {.mistakes = mistakes};
    bar_weights bars = weigh_bars(level, &mistakes);
    while (review.passage_count < WB_MOST_PASSAGES) {
        bar_run run = heaviest_run(&bars);
        if (run.count == 0)
            break;
        for (int i = 0; i < run.count; i++)
            bars.weights[run.first + i] = TAKEN;
        wb_weak_passage *passage = &review.passages[review.passage_count];
        *passage = passage_of(level, &mistakes, bars.first_bar + run.first, run.count);
        if (passage->first_bar < review.passages[0].first_bar)
            review.chosen++;
        review.passage_count++;
    }
    free(bars.weights);
    wb_sort(review.passages, (size_t)review.passage_count, sizeof *review.passages, compare_passages);
    return review;
}

wb_review wb_review_run(const wb_playthrough *game) {
    wb_mistakes mistakes = {0};
    if (game->kind->list_mistakes)
        game->kind->list_mistakes(game, &mistakes);
    return wb_review_mistakes(game->content->level, mistakes);
}

void wb_review_free(wb_review *review) {
    WB_CLEAR(&review->mistakes);
    *review = (wb_review){0};
}

void wb_count_mistakes(const wb_mistakes *mistakes, wb_interval span, int counts[WB_MISTAKE_KINDS]) {
    WB_EACH (mistake, mistakes)
        if (mistake->time + WB_EARLY_SPAWN_SECONDS >= span.low &&
            mistake->time + WB_EARLY_SPAWN_SECONDS < span.high)
            counts[mistake->kind]++;
}

char *wb_describe_mistakes(const wb_viewer_game *kind, const int counts[WB_MISTAKE_KINDS]) {
    wb_buffer text = {0};
    for (int mistake = 0; mistake < WB_MISTAKE_KINDS; mistake++)
        if (counts[mistake] > 0)
            wb_append_format(&text, "%s%d %s", text.count > 0 ? ", " : "", counts[mistake],
                             kind->mistake_names[mistake][counts[mistake] > 1]);
    return text.items ? text.items : wb_copy_text("no mistakes");
}
