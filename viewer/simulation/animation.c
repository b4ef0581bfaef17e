#include "viewer/simulation/animation.h"

#include "base/random.h"
#include "viewer/simulation/sections.h"

#define STEP_SECONDS (1.0 / WB_STEPS_A_SECOND)
#define CRASH_DECAY 3.5         /* e-folds a second */
#define MUSIC_ORIGIN_SIZE 0.05F /* about that of a game's object */
#define LOW_QUALITY_SHARE 0.5

enum { MOST_UNTHINNED_PARTICLES = 1000 };

static double share_shown(const wb_animation *animation, const wb_emitter *emitter) {
    return animation->low_quality && emitter->most > MOST_UNTHINNED_PARTICLES ? LOW_QUALITY_SHARE : 1;
}

wb_animation *wb_animation_create(const wb_look *look, bool low_quality) {
    wb_animation *animation = WB_NEW(wb_animation, 1);
    animation->look = look;
    animation->low_quality = low_quality;
    animation->rows = wb_music_rows_create(look);
    animation->machine = (wb_machine){.read_music = wb_read_music_ahead, .context = &animation->rows};
    animation->settings = WB_NEW(float, look->bindings.outputs.count);

    animation->particles = WB_NEW(wb_particles, look->emitters.count);
    for (size_t i = 0; i < look->emitters.count; i++) {
        const wb_emitter *emitter = &look->emitters.items[i];
        size_t capacity = (size_t)(emitter->most * share_shown(animation, emitter));
        if (wb_is_shown(emitter->quality, low_quality))
            animation->particles[i] = wb_particles_create(capacity, emitter->column_count);
    }
    animation->solids = WB_NEW(wb_particles, look->scenery.count);
    for (size_t i = 0; i < look->scenery.count; i++) {
        const wb_scenery *scenery = &look->scenery.items[i];
        if (scenery->kind == WB_SCENERY_SOLIDS && wb_is_shown(scenery->quality, low_quality))
            animation->solids[i] = wb_particles_create((size_t)scenery->count, WB_FIRST_OWN_COLUMN);
    }
    return animation;
}

void wb_animation_destroy(wb_animation *animation) {
    if (!animation)
        return;
    for (size_t i = 0; i < animation->look->emitters.count; i++)
        wb_particles_free(&animation->particles[i]);
    for (size_t i = 0; i < animation->look->scenery.count; i++)
        wb_particles_free(&animation->solids[i]);
    wb_music_rows_free(&animation->rows);
    wb_machine_free(&animation->machine);
    WB_CLEAR(&animation->origins);
    free(animation->particles);
    free(animation->solids);
    free(animation->settings);
    free(animation);
}

void wb_animation_forget(wb_animation *animation) {
    wb_music_rows_forget(&animation->rows);
    animation->has_stepped = false;
}

static void add_weight(const wb_look *look, const wb_music_section *section, double weight,
                       wb_shared *shared) {
    int variant = wb_variant_for(look, section);
    if (variant >= 0)
        shared->variant_weights[variant] += (float)weight;
}

static void evaluate_bindings(wb_animation *animation, const wb_situation *situation, double clock) {
    const wb_look *look = animation->look;
    const wb_music_source *music = situation->music;
    const wb_game_news *game = situation->game;
    wb_shared *shared = &animation->shared;
    *shared = (wb_shared){
        .aspect = (float)situation->aspect,
        .high_quality = !animation->low_quality,
        .calm = situation->calm,
        .has_cover = music->cover.pixels != NULL,
        .playing = game != NULL,
    };
    if (game) {
        shared->ship_x = (float)game->ship_x;
        shared->crash = (float)exp(-CRASH_DECAY * fmax(clock - game->crashed_at, 0));
    }
    music->read_signals(music, clock, &shared->music);

    wb_section_blend blend = wb_blend_sections(look, music, clock);
    wb_look_palette palette = wb_blend_palettes(look, &blend);
    memcpy(shared->tint, palette.tint, sizeof shared->tint);
    memcpy(shared->accent, palette.accent, sizeof shared->accent);
    add_weight(look, &blend.from, 1 - blend.share, shared);
    add_weight(look, &blend.to, blend.share, shared);

    wb_music_rows_move(&animation->rows, music, clock);
    wb_evaluate_code(&animation->machine, &look->bindings, wb_shared_slots(shared), animation->settings);
}

/* The time since something falls short of growing by a step only if it has happened again. */
static bool has_happened(float since, float since_before) {
    return since < 2 * STEP_SECONDS && since < since_before + STEP_SECONDS / 2;
}

static void list_music_events(wb_animation *animation) {
    const wb_signals *now = &animation->shared.music;
    const wb_signals *before = &animation->last_signals;
    const bool happened[WB_TRIGGER_COLLECT] = {
        [WB_TRIGGER_ALWAYS] = true,
        [WB_TRIGGER_KICK] = has_happened(now->since_kick, before->since_kick),
        [WB_TRIGGER_SNARE] = has_happened(now->since_snare, before->since_snare),
        [WB_TRIGGER_HAT] = has_happened(now->since_hat, before->since_hat),
        [WB_TRIGGER_ONSET] = has_happened(now->since_onset, before->since_onset),
        [WB_TRIGGER_BEAT] = now->has_beats > 0 && floorf(now->beat) > floorf(before->beat),
        [WB_TRIGGER_BAR] = now->has_beats > 0 && floorf(now->bar) > floorf(before->bar),
        [WB_TRIGGER_NOTE] = has_happened(now->since_note, before->since_note),
        [WB_TRIGGER_SECTION] = has_happened(now->since_section, before->since_section),
        [WB_TRIGGER_DROP] = has_happened(now->since_drop, before->since_drop),
    };
    wb_birthplace origin = {.size = MUSIC_ORIGIN_SIZE};
    memcpy(origin.colour, animation->shared.accent, sizeof origin.colour);
    for (int trigger = 0; trigger < WB_TRIGGER_COLLECT; trigger++) {
        origin.trigger = (wb_trigger)trigger;
        if (happened[trigger])
            WB_PUSH(&animation->origins, origin);
    }
}

static void step_emitter(wb_animation *animation, size_t index, int64_t step) {
    const wb_emitter *emitter = &animation->look->emitters.items[index];
    wb_particles *particles = &animation->particles[index];
    wb_age_particles(particles);
    uint64_t key = wb_key(emitter->key, (uint64_t)step);
    WB_EACH (origin, &animation->origins) {
        if (!(emitter->triggers & (1U << origin->trigger)))
            continue;
        key = wb_key(key, origin->trigger);
        double count = animation->settings[emitter->count] * share_shown(animation, emitter);
        if (origin->trigger == WB_TRIGGER_ALWAYS)
            count *= STEP_SECONDS;
        /* A fraction is the chance of one more. */
        wb_add_particles(particles, emitter, origin, (size_t)(count + wb_random(key, 0)), wb_key(key, 1));
    }
    wb_step_particles(particles, emitter, &animation->machine, &animation->shared);
}

static int64_t steps_of_life(const wb_emitter *emitter) {
    return (int64_t)ceil(emitter->life * WB_STEPS_A_SECOND);
}

/* `goal` is the step that the picture needs. An emitter skips those whose particles would be dead by then. */
static void run_step(wb_animation *animation, const wb_situation *situation, int64_t step, int64_t goal) {
    const wb_game_news *game = situation->game;
    double clock = (double)step / WB_STEPS_A_SECOND;
    evaluate_bindings(animation, situation, clock);
    animation->origins.count = 0;
    list_music_events(animation);
    if (game && game->list_events)
        game->list_events(game->context, (double)(step - 1) / WB_STEPS_A_SECOND, clock, &animation->origins);
    animation->last_signals = animation->shared.music;

    for (size_t i = 0; i < animation->look->emitters.count; i++) {
        if (step < goal - steps_of_life(&animation->look->emitters.items[i]))
            animation->particles[i].count = 0;
        else if (animation->particles[i].capacity > 0)
            step_emitter(animation, i, step);
    }
}

static void start_afresh(wb_animation *animation, const wb_music_source *music, int64_t step) {
    for (size_t i = 0; i < animation->look->emitters.count; i++)
        animation->particles[i].count = 0;
    animation->has_stepped = true;
    animation->last_step = step;
    music->read_signals(music, (double)step / WB_STEPS_A_SECOND, &animation->last_signals);
}

static void move_particles(wb_animation *animation, const wb_situation *situation) {
    /* The margin keeps a frame that is on a step from falling a rounding error short of it. */
    double steps = situation->clock * WB_STEPS_A_SECOND;
    int64_t goal = (int64_t)floor(steps + (situation->music->is_live ? 0 : 1e-6));
    int64_t longest_life = 0;
    WB_EACH (emitter, &animation->look->emitters)
        longest_life = WB_MAX(longest_life, steps_of_life(emitter));

    int64_t earliest = goal - longest_life - 1;
    if (!animation->has_stepped || animation->last_step > goal || animation->last_step < earliest)
        start_afresh(animation, situation->music, earliest);
    while (animation->last_step < goal) {
        animation->last_step++;
        run_step(animation, situation, animation->last_step, goal);
    }
    animation->steps_ahead = fmax(steps - (double)goal, 0);
}

void wb_evaluate_settings(wb_animation *animation, const wb_situation *situation) {
    evaluate_bindings(animation, situation, situation->clock);
}

void wb_animate(wb_animation *animation, const wb_situation *situation) {
    move_particles(animation, situation);
    wb_evaluate_settings(animation, situation);
    for (size_t i = 0; i < animation->look->scenery.count; i++)
        if (animation->solids[i].capacity > 0)
            wb_place_solids(&animation->solids[i], &animation->look->scenery.items[i], &animation->machine,
                            &animation->shared);
}
