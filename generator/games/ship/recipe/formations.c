#include "generator/games/ship/recipe/formations.h"

#include "generator/games/ship/recipe/fields.h"

/* There and back in two bars of four. */
enum { USUAL_SWEEP_BEATS = 8 };
enum { USUAL_SPIRAL_BEATS = 2 };

static const wb_interval *read_note_ranges(const wb_json *json, wb_arena *arena) {
    const wb_interval no_range = {1, 0};
    wb_interval *ranges = WB_TAKE(arena, wb_interval, WB_MIDI_NOTES);
    for (int note = 0; note < WB_MIDI_NOTES; note++)
        ranges[note] = no_range;
    const char *key;
    json_t *value;
    json_object_foreach (json->value, key, value) {
        wb_json range = wb_json_member(json, key);
        long note = strtol(key, NULL, 10);
        ranges[note] = wb_read_range(&range, ranges[note]);
    }
    return ranges;
}

static void read_place_options(const wb_json *json, wb_arena *arena, wb_place *place) {
    wb_json hz = wb_json_member(json, "hz");
    wb_json notes = wb_json_member(json, "notes");
    wb_when period = wb_read_when(json, "period");
    place->hz = wb_read_range(&hz, place->hz);
    if (notes.value)
        place->notes = read_note_ranges(&notes, arena);
    if (period.unit != WB_UNSET)
        place->period = period;
}

static wb_place read_place(const wb_json *owner, const char *key, wb_arena *arena) {
    wb_json json = wb_json_member(owner, key);
    wb_place place = {
        .kind = WB_PLACE_GRAY,
        .low = wb_constant_curve(0),
        .high = wb_constant_curve(1),
        .period = {.unit = WB_BEATS, .value = USUAL_SWEEP_BEATS},
    };
    if (!json.value)
        return place;
    wb_json detail = json;
    if (json_is_number(json.value))
        place.kind = WB_PLACE_FIXED;
    else
        place.kind = (wb_place_kind)wb_read_variant(&json, wb_placement_variants, &detail);

    if (place.kind == WB_PLACE_FIXED) {
        place.low = detail.value ? wb_read_curve(&detail, arena) : wb_constant_curve(WB_MID_FIELD);
        place.high = place.low;
    } else if (detail.value) {
        wb_json low = wb_json_item(&detail, 0);
        wb_json high = wb_json_item(&detail, 1);
        place.low = wb_read_curve(&low, arena);
        place.high = wb_read_curve(&high, arena);
    }
    if (json_is_object(json.value))
        read_place_options(&json, arena, &place);
    return place;
}

static void check_shot(const wb_ship_recipe *recipe, const wb_json *json, const wb_piece *piece) {
    if (json->reader->failed) /* its prototypes may not exist */
        return;
    WB_EACH (option, &piece->prototypes)
        if (recipe->prototypes[option->index].role != WB_ROLE_HAZARD || piece->paths.count)
            wb_json_fail(json, "a shot must be a hazard with no path");
}

const wb_burst_recipe *wb_read_burst(const wb_ship_recipe *recipe, const wb_json *owner, wb_arena *arena) {
    static const double usual_spreads[] = {
        [WB_BURST_RING] = 360, [WB_BURST_FAN] = 30, [WB_BURST_SPIRAL] = 360, [WB_BURST_AIMED] = 12};
    wb_json json = wb_json_member(owner, "burst");
    if (!json.value)
        return NULL;
    wb_json count;
    wb_burst_recipe *burst = WB_TAKE(arena, wb_burst_recipe, 1);
    burst->kind = (wb_burst_kind)wb_read_variant(&json, wb_burst_variants, &count);
    burst->count = (int)(json_is_number(count.value) ? json_number_value(count.value)
                                                     : wb_burst_variants[burst->kind].default_value);
    if (!json_is_object(json.value)) /* a bare word has no other keys */
        json.value = NULL;
    const json_t *spread = wb_json_member(&json, "spread").value;
    burst->spread = spread ? json_number_value(spread) : usual_spreads[burst->kind];
    burst->turn = wb_number_field(&json, wb_burst_fields, "turn");
    burst->speed = wb_number_field(&json, wb_burst_fields, "speed");
    burst->over = wb_read_when(&json, "over");
    if (burst->over.unit == WB_UNSET && burst->kind == WB_BURST_SPIRAL)
        burst->over = (wb_when){.unit = WB_BEATS, .value = USUAL_SPIRAL_BEATS};
    const char *shooter = wb_json_text_or(&json, "by", NULL);
    burst->shooter =
        shooter ? wb_read_name(&json, shooter, recipe->prototype_names, "prototype") : WB_NOT_GIVEN;
    return burst;
}

/* The keys that a piece shares with a rule. It stands on the line. */
static wb_piece read_spawning(const wb_ship_recipe *recipe, const wb_json *json, wb_arena *arena) {
    wb_json spawn = wb_json_member(json, "spawn");
    wb_json path = wb_json_member(json, "path");
    wb_json_require(&spawn);
    wb_piece piece = {.stance = WB_AT_LINE, .gap = wb_constant_curve(1)};
    piece.prototypes = wb_read_choice(&spawn, recipe->prototype_names, "prototype", arena);
    piece.paths = wb_read_choice(&path, recipe->path_names, "path", arena);
    piece.chance = wb_curve_field(json, wb_piece_fields, "chance", arena);
    piece.is_shot = wb_flag_field(json, wb_piece_fields, "shot");
    piece.properties = wb_read_properties(json, arena);
    piece.burst = wb_read_burst(recipe, json, arena);
    if (piece.is_shot || piece.burst)
        check_shot(recipe, json, &piece);
    return piece;
}

static wb_pieces read_pieces(const wb_ship_recipe *recipe, const wb_json *owner, const char *key,
                             wb_arena *arena) {
    wb_json list = wb_json_member(owner, key);
    size_t count = wb_one_or_list_count(&list);
    wb_piece *pieces = WB_TAKE(arena, wb_piece, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_one_or_list_item(&list, i);
        pieces[i] = read_spawning(recipe, &item, arena);
        pieces[i].stance = (wb_stance)wb_word_field(&item, wb_piece_fields, "at");
        pieces[i].stage = (wb_idea_stage)wb_word_field(&item, wb_piece_fields, "stage");
        pieces[i].gap = wb_curve_field(&item, wb_piece_fields, "gap", arena);
    }
    return (wb_pieces){pieces, count};
}

wb_formation wb_read_formation(const wb_ship_recipe *recipe, const wb_json *json, wb_arena *arena) {
    wb_json intensity = wb_json_member(json, "intensity");
    wb_formation formation = {.name = json->key};
    formation.line = read_place(json, "line", arena);
    formation.occasion = (wb_occasion)wb_word_field(json, wb_formation_fields, "for");
    formation.intensity = wb_read_range(&intensity, (wb_interval){0, 1});
    wb_json suits = wb_json_member(json, "suits");
    for (int trait = 0; trait < WB_TRAITS; trait++)
        formation.suits[trait] = wb_json_number_or(&suits, wb_trait_fields[trait].key, 0, 1, WB_NOT_GIVEN);
    formation.style.density = wb_curve_field(json, wb_formation_fields, "density", arena);
    formation.style.accents = wb_curve_field(json, wb_formation_fields, "accents", arena);
    formation.on_accent = read_pieces(recipe, json, "on_accent", arena);
    formation.between = read_pieces(recipe, json, "between", arena);
    formation.lead = read_pieces(recipe, json, "lead", arena);
    return formation;
}

wb_ship_rule wb_read_ship_rule(const wb_ship_recipe *recipe, const wb_json *json, wb_arena *arena) {
    wb_json formations = wb_json_member(json, "formations");
    wb_ship_rule rule = {.close_lanes = wb_flag_field(json, wb_ship_rule_fields, "close_lanes")};
    rule.formations = wb_read_choice(&formations, recipe->formation_names, "formation", arena);
    if (rule.formations.count) {
        if (wb_json_member(json, "place").value || wb_json_member(json, "spawn").value)
            wb_json_fail(
                json,
                "has \"formations\", which do its spawning and placing; remove \"spawn\" and \"place\"");
        return rule;
    }
    wb_piece *piece = WB_TAKE(arena, wb_piece, 1);
    *piece = read_spawning(recipe, json, arena);
    rule.own.on_accent = (wb_pieces){piece, 1};
    rule.own.line = read_place(json, "place", arena);
    rule.own.style.density = wb_constant_curve(1);
    return rule;
}
