/* Edits to whole passages. Each lock and each reroll is one more region of the designer's recipe, laid over
 * those before it, so taking it away gives back exactly what was there. */
#include "base/random.h"
#include "generator/edit/actions.h"
#include "generator/edit/lock.h"
#include "generator/recipe/merge.h"

/* Edges this close are the same edge, as those of a section are after a nudge of the grid. */
#define SAME_EDGE_SECONDS 0.1

/* A reroll tries seeds until no more than this share of its passage's spawns are as they were. */
#define MOST_ALIKE 0.5
#define SAME_PLACE 0.005
enum { SEEDS_TRIED = 8, SEED_RANGE = 100000 };

static const char *name_of(const json_t *region) {
    const char *name = json_string_value(json_object_get(region, "name"));
    return name ? name : "";
}

bool wb_is_lock(const json_t *region) {
    return json_is_true(json_object_get(region, "locked"));
}

bool wb_is_reroll(const json_t *region) {
    static const char *const keys[] = {"name", "from", "to", "seed", "edit", WB_NOTE_KEY, NULL};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)region, key, value)
        if (wb_word_index(key, keys) < 0)
            return false;
    return json_object_get(region, "seed") != NULL;
}

/* Empty for one that follows a section. */
static wb_interval span_of(const wb_editor *editor, json_t *region) {
    wb_error ignored;
    wb_json root = wb_json_root(region, &(wb_json_reader){.error = &ignored});
    wb_origin track = wb_track_origin(&editor->grid);
    wb_when to = wb_read_when(&root, "to");
    if (json_object_get(region, "section"))
        return (wb_interval){0, 0};
    double end = to.unit == WB_UNSET ? editor->duration : fmin(wb_when_seconds(to, &track), editor->duration);
    return (wb_interval){wb_when_seconds(wb_read_when(&root, "from"), &track), end};
}

static bool are_same(wb_interval a, wb_interval b, double tolerance) {
    return fabs(a.low - b.low) <= tolerance && fabs(a.high - b.high) <= tolerance;
}

static bool has_region(const wb_editor *editor, const char *name) {
    size_t index;
    json_t *region;
    json_array_foreach (json_object_get(editor->flat, "regions"), index, region)
        if (!strcmp(name_of(region), name))
            return true;
    return false;
}

/* A name that no region has. The caller frees it. */
static char *new_name(const wb_editor *editor, const char *kind, double start) {
    char *name = wb_format("%s %.1f s", kind, start);
    for (int number = 2; has_region(editor, name); number++) {
        wb_free(name);
        name = wb_format("%s %.1f s (%d)", kind, start, number);
    }
    return name;
}

static void require_span(const wb_json *edit) {
    if (!wb_json_member(edit, "from").value || !wb_json_member(edit, "to").value)
        wb_json_fail(edit, "a %s needs \"from\" and \"to\"", wb_json_text(edit, "action"));
}

/* As when it has a prototype or a lane that the recipe no longer has. */
static bool is_set_aside(const wb_editor *editor, const char *name) {
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_recipe recipe;
        wb_error ignored;
        if (!wb_recipe_read(editor->flat, editor->game->dialect, difficulty, &recipe, &ignored))
            continue;
        bool is_in_use = false;
        for (size_t i = 0; i < recipe.root.region_count; i++)
            is_in_use |= strcmp(recipe.root.regions[i].name, name) == 0;
        wb_recipe_free(&recipe);
        if (!is_in_use)
            return true;
    }
    return false;
}

static bool is_locked_already(wb_editor *editor, wb_interval span) {
    size_t index;
    json_t *region;
    json_array_foreach (json_object_get(editor->flat, "regions"), index, region) {
        if (!wb_is_lock(region) || json_object_get(region, "only") ||
            !are_same(span_of(editor, region), span, WB_SAME_MOMENT))
            continue;
        if (!is_set_aside(editor, name_of(region))) {
            WB_PUSH(&editor->notes, wb_format("That passage is locked already, as \"%s\".", name_of(region)));
            return true;
        }
        WB_PUSH(
            &editor->notes,
            wb_format(
                "That passage's lock \"%s\" is set aside. A later lock lies over it, even when it is in use "
                "again, until you unlock the later one.",
                name_of(region)));
    }
    return false;
}

void wb_lock_passage(wb_editor *editor, const wb_json *edit) {
    require_span(edit);
    wb_interval span = wb_edit_span(editor, edit);
    const char *given = wb_json_text_or(edit, "name", NULL);
    if (edit->reader->failed || is_locked_already(editor, span))
        return;
    if (given && !strcmp(given, WB_USUAL_LOCK_NAME) && has_region(editor, given))
        given = NULL;
    if (given && has_region(editor, wb_checked_name(edit, given)))
        wb_json_fail(edit, "the recipe already has a region \"%s\"; give the lock another name", given);
    char *name = given ? wb_copy_text(given) : new_name(editor, "lock", span.low);
    json_t *lock = wb_make_lock(editor, name, span, edit->reader);
    if (lock)
        json_array_append_new(wb_list_member(editor->own, "regions"), lock);
    wb_free(name);
}

/* Takes away the one with that name; or the last of that very passage; or else all that reach into the
 * passage, whose edges may have been redrawn since. */
static void remove_regions(wb_editor *editor, const wb_json *edit, bool (*is_of_kind)(const json_t *),
                           const char *kind) {
    const char *name = wb_json_text_or(edit, "name", NULL);
    if (!name && !wb_json_member(edit, "from").value && !wb_json_member(edit, "to").value)
        wb_json_fail(edit, "say which %s, by its name or its passage; a passage from 0 takes them all", kind);
    wb_interval span = wb_edit_span(editor, edit);
    if (edit->reader->failed)
        return;
    json_t *regions = json_object_get(editor->own, "regions");
    size_t count = json_array_size(regions);
    for (size_t i = count; i > 0 && json_array_size(regions) == count; i--) {
        json_t *region = json_array_get(regions, i - 1);
        bool is_it = name ? !strcmp(name_of(region), name)
                          : are_same(span_of(editor, region), span, SAME_EDGE_SECONDS);
        if (is_of_kind(region) && is_it)
            json_array_remove(regions, i - 1);
    }
    bool takes_all = !name && json_array_size(regions) == count;
    for (size_t i = count; i > 0 && takes_all; i--) {
        json_t *region = json_array_get(regions, i - 1);
        wb_interval own = span_of(editor, region);
        if (!is_of_kind(region) || fmin(own.high, span.high) - fmax(own.low, span.low) <= SAME_EDGE_SECONDS)
            continue;
        WB_PUSH(&editor->notes, wb_format("The %s \"%s\", from %.1f s to %.1f s, is gone.", kind,
                                          name_of(region), own.low, own.high));
        json_array_remove(regions, i - 1);
    }
    if (json_array_size(regions) == count && name)
        wb_json_fail(edit, "the recipe has no %s \"%.64s\" of its own", kind, name);
    else if (json_array_size(regions) == count)
        wb_json_fail(edit, "the recipe has no %s of its own from %.2f s to %.2f s", kind, span.low,
                     span.high);
    wb_drop_if_empty(editor->own, "regions");
}

void wb_unlock_passage(wb_editor *editor, const wb_json *edit) {
    remove_regions(editor, edit, wb_is_lock, "lock");
}

void wb_restore_passage(wb_editor *editor, const wb_json *edit) {
    remove_regions(editor, edit, wb_is_reroll, "reroll");
}

static bool is_generated_in(const wb_level *level, size_t index, wb_interval span) {
    double time = level->spawns[index].time;
    return !level->spawn_details[index].placed && time >= span.low && time < span.high;
}

static bool has_twin(const wb_level *level, const wb_spawn *spawn) {
    /* Spawns are in order of appearing, and a twin appears with it. */
    size_t i = WB_FIRST_FROM(level->spawns, level->spawn_count, appear, spawn->appear - WB_SAME_MOMENT);
    for (; i < level->spawn_count && level->spawns[i].appear < spawn->appear + WB_SAME_MOMENT; i++) {
        const wb_spawn *other = &level->spawns[i];
        if (other->time == spawn->time && fabs(other->x - spawn->x) < SAME_PLACE &&
            !strcmp(other->prototype->name, spawn->prototype->name))
            return true;
    }
    return false;
}

/* The share of the generated spawns in a passage that both levels have. It is 1 if they have none. */
static double likeness(const wb_level *before, const wb_level *after, wb_interval span) {
    double count = 0;
    double twins = 0;
    for (size_t i = 0; i < before->spawn_count; i++)
        if (is_generated_in(before, i, span)) {
            count++;
            twins += has_twin(after, &before->spawns[i]);
        }
    for (size_t i = 0; i < after->spawn_count; i++)
        count += is_generated_in(after, i, span);
    return count > 0 ? 2 * twins / count : 1;
}

static double try_reroll(const wb_editor *editor, const wb_level *before, json_t *region, wb_interval span,
                         wb_json_reader *reader) {
    json_t *layer = wb_json_pack("{s[O]}", "regions", region);
    json_t *flat = wb_merge_layers(editor->flat, layer);
    wb_level *after = wb_unedited_level(editor, flat, editor->difficulty, reader);
    double alike = after ? likeness(before, after, span) : 1;
    wb_level_free(after);
    json_decref(flat);
    json_decref(layer);
    return alike;
}

void wb_reroll_passage(wb_editor *editor, const wb_json *edit) {
    require_span(edit);
    wb_interval span = wb_edit_span(editor, edit);
    char *name = new_name(editor, "reroll", span.low);
    long long first_seed = wb_json_whole_or(edit, "seed", 0, WB_LARGEST_SEED - SEEDS_TRIED,
                                            (long long)(wb_key_text(0, name) % SEED_RANGE));
    json_t *region = wb_json_pack("{ss sf sf si sb}", "name", name, "from", span.low, "to", span.high, "seed",
                                  0, "edit", true);
    wb_level *before = wb_unedited_level(editor, editor->flat, editor->difficulty, edit->reader);
    double least_alike = 1;
    long long best_seed = first_seed;
    for (int i = 0; i < SEEDS_TRIED && least_alike > MOST_ALIKE && !edit->reader->failed; i++) {
        json_object_set_new(region, "seed", json_integer(first_seed + i));
        double alike = try_reroll(editor, before, region, span, edit->reader);
        if (alike < least_alike) {
            least_alike = alike;
            best_seed = first_seed + i;
        }
    }
    if (least_alike == 1)
        wb_json_fail(edit,
                     "a reroll can change nothing from %.2f s to %.2f s: that passage is locked, or no rule "
                     "makes a random choice in it",
                     span.low, span.high);
    json_object_set_new(region, "seed", json_integer(best_seed));
    json_array_append_new(wb_list_member(editor->own, "regions"), region);
    wb_level_free(before);
    wb_free(name);
}
