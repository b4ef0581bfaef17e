/* The differences below are of intensity, which runs from 0 to 1. A tenth is about the least that is plainly
 * heard. */
#include "analyzer/form/roles.h"

#include "base/numbers.h"

/* An intro or an outro is this much calmer than the track, and no more than this share of it. */
#define CALM_EDGE 0.1
#define LONGEST_EDGE_SHARE 0.3
/* A drop is within the first of the most intense section. It opens with a jump of the second, from the
 * calmest moment of the seconds before it. */
#define DROP_SHORTFALL 0.1
#define DROP_JUMP 0.2
#define JUMP_SECONDS 4.0
/* A build gains this much from its first third to its last. */
#define BUILD_GAIN 0.1
/* A break lies this far under the music on both sides. */
#define BREAK_DEPTH 0.15

enum { FEWEST_SECTIONS = 3 }; /* fewer have no shape */

static double highest_intensity(const wb_section *first, const wb_section *end) {
    double highest = 0;
    for (const wb_section *section = first; section < end; section++)
        highest = fmax(highest, section->intensity);
    return highest;
}

static double mean_over_share(const wb_analysis *analysis, const wb_section *section, double from,
                              double to) {
    return wb_analysis_mean_intensity(analysis, wb_mix(section->start, section->end, from),
                                      wb_mix(section->start, section->end, to));
}

static bool is_calm_edge(const wb_analysis *analysis, const wb_section *section) {
    double duration = analysis->track.duration;
    return section->end - section->start <= LONGEST_EDGE_SHARE * duration &&
           section->intensity <= wb_analysis_mean_intensity(analysis, 0, duration) - CALM_EDGE;
}

static bool is_drop(const wb_analysis *analysis, const wb_section *section) {
    const wb_section_list *sections = &analysis->sections;
    double highest = highest_intensity(sections->items, sections->items + sections->count);
    if (section == sections->items || section->intensity < highest - DROP_SHORTFALL)
        return false;
    double calmest = 1;
    for (int point = 0; point < JUMP_SECONDS * WB_INTENSITY_RATE; point++)
        calmest = fmin(calmest,
                       wb_analysis_intensity(analysis, section->start - (double)point / WB_INTENSITY_RATE));
    calmest = fmin(calmest, section[-1].intensity);
    double opening = wb_analysis_mean_intensity(analysis, section->start, section->start + JUMP_SECONDS);
    return opening - calmest >= DROP_JUMP && section->intensity > section[-1].intensity;
}

/* Of a section that has one after it. */
static bool is_build(const wb_analysis *analysis, const wb_section *section) {
    double gain =
        mean_over_share(analysis, section, 2.0 / 3, 1) - mean_over_share(analysis, section, 0, 1.0 / 3);
    return gain >= BUILD_GAIN && section[1].intensity >= section->intensity + BUILD_GAIN;
}

/* A break may run over several sections, but its first follows more intense music at once. */
static bool is_break(const wb_section_list *sections, const wb_section *section) {
    const wb_section *before = section - 1;
    while (before->has_role && before->role == WB_ROLE_BREAK)
        before--;
    double after = highest_intensity(section + 1, sections->items + sections->count);
    return section->intensity <= fmin(before->intensity, after) - BREAK_DEPTH;
}

/* WB_ROLES if none is clear. */
static wb_section_role role_of(const wb_analysis *analysis, const wb_section *section) {
    const wb_section_list *sections = &analysis->sections;
    if (section == sections->items)
        return is_calm_edge(analysis, section) ? WB_ROLE_INTRO : WB_ROLES;
    if (is_drop(analysis, section))
        return WB_ROLE_DROP;
    if (section == WB_LAST(sections))
        return is_calm_edge(analysis, section) ? WB_ROLE_OUTRO : WB_ROLES;
    if (is_build(analysis, section))
        return WB_ROLE_BUILD;
    return is_break(sections, section) ? WB_ROLE_BREAK : WB_ROLES;
}

void wb_name_roles(wb_analysis *analysis) {
    if (analysis->sections.count < FEWEST_SECTIONS)
        return;
    WB_EACH (section, &analysis->sections) {
        wb_section_role role = role_of(analysis, section);
        section->has_role = role != WB_ROLES;
        if (section->has_role)
            section->role = role;
    }
}
