#include "generator/games/ship/palette.h"

#include "base/random.h"

/* Apart from the draws that line.c and pieces.c make. */
enum { DRAW_LUCK = 100 };

/* A formation loses this share of its score for each whole unit that a trait is from what it suits, and loses
 * it twice over. So half a unit leaves a third, which luck cannot make up. */
#define MISFIT_COST 0.85

typedef struct {
    const wb_ship_plan *plan;
    const wb_choice *options;
    wb_curve_input input;
    uint64_t key;
    bool is_taken[WB_MOST_OPTIONS];
} palette_chooser;

#define ANY_INTENSITY (-1.0)
enum { ANY_OCCASION = -1 };

static const wb_formation *formation_of(const palette_chooser *chooser, int option) {
    return &chooser->plan->recipe->formations[chooser->options->items[option].index];
}

static double fit(const wb_formation *formation, const wb_character *character) {
    double product = 1;
    for (int trait = 0; trait < WB_TRAITS; trait++) {
        if (formation->suits[trait] == WB_NOT_GIVEN)
            continue;
        double share = 1 - MISFIT_COST * fabs(formation->suits[trait] - character->traits[trait]);
        product *= share * share;
    }
    return product;
}

/* The option with the best weight, fit and luck of those that are not taken, or WB_NOT_GIVEN. */
static int best_option(const palette_chooser *chooser, int occasion, double intensity) {
    double best_score = 0;
    int best = WB_NOT_GIVEN;
    for (int option = 0; option < (int)chooser->options->count; option++) {
        const wb_formation *formation = formation_of(chooser, option);
        bool is_for_it = occasion == ANY_OCCASION || (int)formation->occasion == occasion;
        bool suits_intensity =
            intensity == ANY_INTENSITY || wb_interval_holds(formation->intensity, intensity);
        if (chooser->is_taken[option] || !is_for_it || !suits_intensity)
            continue;
        double luck = chooser->plan->tuning.formations.least_luck +
                      wb_random(wb_key_text(chooser->key, formation->name), DRAW_LUCK);
        double score = wb_curve_at(&chooser->options->items[option].weight, chooser->input) * luck *
                       fit(formation, &chooser->plan->common->character);
        if (score > best_score) {
            best_score = score;
            best = option;
        }
    }
    return best;
}

static palette_chooser chooser_for(const wb_ship_plan *plan, const wb_active_rule *active,
                                   const wb_passage *passage) {
    uint64_t key = wb_key(wb_key(0, (uint64_t)passage->seed), (uint64_t)plan->common->character.key);
    return (palette_chooser){
        .plan = plan,
        .options = &wb_ship_rule_of(active)->formations,
        .input = wb_curve_input_for_phrase(active->scope, passage->phrase),
        .key = wb_key_text(key, active->rule->name),
    };
}

/* Takes the best options for a run of ideas, the best first. If there are too few they go round again. */
static void take_options(palette_chooser *chooser, double intensity, int *options, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        options[i] = best_option(chooser, WB_FOR_ANY, intensity);
        if (options[i] != WB_NOT_GIVEN) {
            chooser->is_taken[options[i]] = true;
            found++;
        } else if (found) {
            options[i] = options[i % found];
        }
    }
}

/* WB_NOT_GIVEN if the idea has none, or its own does not suit this phrase's intensity. */
static int option_for_idea(palette_chooser chooser, int idea) {
    const wb_character *character = &chooser.plan->common->character;
    int options[WB_IDEAS];
    take_options(&chooser, character->driving_intensity, options + WB_CALM_IDEAS, WB_DRIVING_IDEAS);
    take_options(&chooser, character->calm_intensity, options, WB_CALM_IDEAS);
    int option = options[idea];
    if (option == WB_NOT_GIVEN ||
        !wb_interval_holds(formation_of(&chooser, option)->intensity, chooser.input.intensity))
        return WB_NOT_GIVEN;
    return option;
}

static int option_for_phrase(const palette_chooser *chooser, const wb_phrase *phrase) {
    double intensity = chooser->input.intensity;
    int option = phrase->occasion == WB_FOR_ANY ? WB_NOT_GIVEN
                                                : best_option(chooser, (int)phrase->occasion, intensity);
    if (option == WB_NOT_GIVEN)
        option = option_for_idea(*chooser, phrase->idea);
    if (option == WB_NOT_GIVEN)
        option = best_option(chooser, WB_FOR_ANY, intensity);
    if (option == WB_NOT_GIVEN)
        option = best_option(chooser, WB_FOR_ANY, ANY_INTENSITY);
    if (option == WB_NOT_GIVEN)
        option = best_option(chooser, ANY_OCCASION, ANY_INTENSITY);
    return option;
}

int wb_palette_formation(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         const wb_formation *avoided) {
    palette_chooser chooser = chooser_for(plan, active, passage);
    int option = option_for_phrase(&chooser, passage->phrase);
    if (option == WB_NOT_GIVEN)
        return WB_NOT_GIVEN;
    if (avoided && formation_of(&chooser, option) == avoided) {
        chooser.is_taken[option] = true;
        int other = option_for_phrase(&chooser, passage->phrase);
        /* A rest stays a rest. */
        if (other != WB_NOT_GIVEN && formation_of(&chooser, other)->occasion == avoided->occasion)
            option = other;
    }
    return chooser.options->items[option].index;
}

wb_guests wb_choose_guests(const wb_ship_plan *plan, const wb_active_rule *active,
                           const wb_passage *passage) {
    wb_guests guests = {0};
    if (!passage->has_own_pattern || passage->pattern == WB_NOT_GIVEN)
        return guests;
    const wb_phrase *phrase = passage->phrase;
    const wb_formation *own = &plan->recipe->formations[passage->pattern];
    palette_chooser chooser = chooser_for(plan, active, passage);
    if (plan->tuning.formations.follows_the_arc && phrase->partner != WB_NO_IDEA &&
        own->occasion == WB_FOR_ANY) {
        int option = option_for_idea(chooser, phrase->partner);
        if (option != WB_NOT_GIVEN && formation_of(&chooser, option) != own)
            guests.partner = formation_of(&chooser, option);
    }
    if (phrase->is_in_climax && own->occasion != WB_FOR_CLIMAX) {
        chooser.key = (uint64_t)plan->common->character.key; /* no seed changes the boss in mid-fight */
        int option = best_option(&chooser, WB_FOR_CLIMAX, ANY_INTENSITY);
        if (option != WB_NOT_GIVEN)
            guests.set_piece = formation_of(&chooser, option);
    }
    return guests;
}
