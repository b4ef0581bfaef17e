#include "analyzer/grid/warnings.h"

#include "analyzer/corrections.h"
#include "analyzer/grid/loop.h"
#include "base/numbers.h"

/* Players who bend the tempo may reach a loop's seam this much early or late. */
#define TRACKED_SEAM_SECONDS 0.05

enum { MOST_DOUBT_WARNINGS = 5 }; /* a live recording can have dozens, which nobody would read */

#define NO_PULSE "No pulse was found"
#define DOUBT "Check the "
#define IDLE_CHANGE "The change of grid from "
#define BROKEN_LOOP "The loop is not "

/* Saved analyses hold warnings, so the openings of earlier releases stay here. */
static const char *const openings[] = {NO_PULSE, DOUBT, IDLE_CHANGE, BROKEN_LOOP, "The pulse is faint"};

bool wb_is_grid_warning(const char *warning) {
    for (size_t i = 0; i < WB_COUNT(openings); i++)
        if (strncmp(warning, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

static void append_rival(wb_buffer *text, const wb_grid_change *rival) {
    wb_append_text(text, " The next likeliest reading is");
    if (rival->bpm > 0)
        wb_append_format(text, " %g BPM%s", rival->bpm, rival->has_offset ? ", in" : "");
    if (rival->has_offset)
        wb_append_format(text, " bars of %d beats with one starting at %.2f s", rival->meter, rival->offset);
    wb_append_text(text, ". To take it: --change ");
    wb_append_change(text, rival);
}

static char *describe_doubt(const wb_doubt *doubt) {
    wb_buffer text = {0};
    wb_append_format(&text, DOUBT "%s from %.1f s to %.1f s: the chance that they are right is %.0f%%.",
                     wb_doubt_subject_names[doubt->about], doubt->start, doubt->end, 100 * doubt->confidence);
    if (doubt->has_rival)
        append_rival(&text, &doubt->rival);
    else
        wb_append_text(&text,
                       " The pulse is faint there. If it has a steady tempo, give that passage's BPM.");
    return text.items;
}

/* The beats must run on evenly into the next lap, and so must their count. */
static bool is_whole_bars(const wb_analysis *analysis) {
    const wb_beat *first = analysis->beats.items;
    const wb_beat *last = WB_LAST(&analysis->beats);
    double gap = first->time + analysis->track.duration - last->time;
    double period = 60 / WB_LAST(&analysis->tempo.stretches)->bpm;
    bool counts_on = first->bar == 0 || last->beat == analysis->tempo.meter;
    double tolerance = analysis->tempo.kind == WB_GRID_STEADY ? WB_SEAM_SECONDS : TRACKED_SEAM_SECONDS;
    return fabs(gap - period) < tolerance && counts_on;
}

void wb_warn_of_grid(wb_analysis *analysis) {
    wb_texts *warnings = &analysis->warnings;
    const wb_tempo *tempo = &analysis->tempo;
    if (!analysis->beats.count) {
        WB_PUSH(warnings, wb_copy_text(NO_PULSE ", so there are no beats and levels follow onsets and peaks. "
                                                "If it has a tempo, give the BPM."));
        return;
    }
    for (size_t i = 0; i < WB_MIN(tempo->doubts.count, (size_t)MOST_DOUBT_WARNINGS); i++)
        WB_PUSH(warnings, describe_doubt(&tempo->doubts.items[i]));
    if (tempo->doubts.count > MOST_DOUBT_WARNINGS)
        WB_PUSH(warnings, wb_format(DOUBT "rest of the analysis's tempo.doubts too. There are %zu in all.",
                                    tempo->doubts.count));
    if (analysis->corrections.loop && !is_whole_bars(analysis))
        WB_PUSH(warnings, wb_format(BROKEN_LOOP "a whole number of bars: its %.3f s are %.2f bars at %g BPM. "
                                                "Cut it on its bar lines, and save it in a format that adds "
                                                "no silence, as MP3 can. Or give the BPM and the meter.",
                                    analysis->track.duration,
                                    analysis->track.duration * tempo->bpm / 60 / tempo->meter, tempo->bpm));
}

void wb_warn_of_empty_change(const wb_grid_change *change, wb_analysis *analysis) {
    WB_PUSH(&analysis->warnings,
            wb_format(IDLE_CHANGE "%g s did nothing. Give it a BPM, a meter or an offset.", change->from));
}

void wb_warn_of_idle_change(const wb_grid_change *change, wb_analysis *analysis) {
    WB_PUSH(&analysis->warnings,
            wb_format(IDLE_CHANGE "%g s did nothing, because its passage has too few beats. "
                                  "Make it longer, or give it a BPM.",
                      change->from));
}
