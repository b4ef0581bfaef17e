#include "viewer/stage/props.h"

#include "viewer/stage/instances.h"
#include "viewer/stage/land.h"

enum {
    /* At low quality a grid with more cells than this on a side has a quarter as many, but no fewer than
       this. */
    LEAST_THINNED_CELLS = 32,
    GRID_THINNING = 4,
    MOST_FINE_SOLIDS = 24,
};

typedef struct {
    const wb_scenery *scenery; /* NULL for debris */
    size_t index;              /* in the look's scenery, or its emitters */
    const wb_material *material;
    GLuint program;
    GLuint shadow_program; /* 0 if it casts none */

    wb_mesh mesh;
    int columns, rows;            /* of a sheet */
    wb_land *land;                /* of terrain; NULL until it is first drawn */
    wb_solid_instances instances; /* of solids and debris */
} prop;

struct wb_props {
    wb_animation *animation;
    WB_LIST(prop) list;
    wb_debris *debris; /* NULL if the look has none */
    double travel;
};

static bool is_kind(const prop *item, wb_scenery_kind kind) {
    return item->scenery && item->scenery->kind == kind;
}

static int thin_cells(int cells, bool low_quality) {
    return low_quality ? WB_MAX(cells / GRID_THINNING, WB_MIN(cells, LEAST_THINNED_CELLS)) : cells;
}

static prop create_prop(const wb_scenery *scenery, size_t index, bool low_quality) {
    prop item = {.scenery = scenery, .index = index, .material = &scenery->material};
    if (scenery->kind == WB_SCENERY_SHEET) {
        item.columns = thin_cells(scenery->columns, low_quality);
        item.rows = thin_cells(scenery->rows, low_quality);
        item.mesh = wb_grid_mesh(item.columns, item.rows + 1); /* one more, since the rows slide */
    } else if (scenery->kind == WB_SCENERY_SOLIDS) {
        bool is_coarse = scenery->count > (low_quality ? 1 : MOST_FINE_SOLIDS);
        item.mesh = wb_solid_mesh((wb_solid_kind)scenery->shape, is_coarse);
    }
    return item;
}

wb_props *wb_props_create(wb_animation *animation) {
    const wb_look *look = animation->look;
    wb_props *props = WB_NEW(wb_props, 1);
    props->animation = animation;
    for (size_t i = 0; i < look->emitters.count; i++) {
        const wb_emitter *emitter = &look->emitters.items[i];
        if (emitter->shape != WB_PARTICLE_DEBRIS || !wb_is_shown(emitter->quality, animation->low_quality))
            continue;
        WB_PUSH(
            &props->list,
            (prop){.index = i, .material = &emitter->material, .mesh = wb_solid_mesh(WB_SOLID_BOX, true)});
        if (!props->debris)
            props->debris = wb_debris_create();
    }
    for (size_t i = 0; i < look->scenery.count; i++)
        if (wb_is_shown(look->scenery.items[i].quality, animation->low_quality))
            WB_PUSH(&props->list, create_prop(&look->scenery.items[i], i, animation->low_quality));
    return props;
}

void wb_props_forget(wb_props *props) {
    WB_EACH (item, &props->list) {
        wb_land_destroy(item->land);
        item->land = NULL;
    }
}

void wb_props_destroy(wb_props *props) {
    if (!props)
        return;
    wb_props_forget(props);
    WB_EACH (item, &props->list) {
        wb_mesh_free(&item->mesh);
        WB_CLEAR(&item->instances);
    }
    WB_CLEAR(&props->list);
    if (props->debris)
        wb_debris_destroy(props->debris);
    free(props);
}

static const char *main_pass(const wb_animation *animation) {
    const wb_look *look = animation->look;
    if (!animation->low_quality)
        return "DEFERRED";
    if (look->has_daylight)
        return look->has_fog ? "FORWARD_IN_DAYLIGHT_AND_FOG" : "FORWARD_IN_DAYLIGHT";
    return look->has_fog ? "FORWARD_IN_FOG" : "FORWARD";
}

bool wb_props_find_shaders(wb_props *props, wb_shaders *shaders, wb_error *error) {
    static const char *const mesh_names[] = {
        [WB_SCENERY_SHEET] = "SHEET", [WB_SCENERY_TERRAIN] = "TERRAIN", [WB_SCENERY_SOLIDS] = "SOLID"};
    bool low_quality = props->animation->low_quality;
    bool has_shadows = props->animation->look->sun.shadows && !low_quality;
    WB_EACH (item, &props->list) {
        const char *mesh = mesh_names[item->scenery ? item->scenery->kind : WB_SCENERY_SOLIDS];
        item->program = wb_material_shader(shaders, item->material, mesh, main_pass(props->animation), error);
        if (!item->program)
            return false;
        if (!has_shadows || (item->scenery && !item->scenery->casts_shadows))
            continue;
        item->shadow_program = wb_material_shader(shaders, item->material, mesh, "SHADOW", error);
        if (!item->shadow_program)
            return false;
    }
    return true;
}

bool wb_props_advance(wb_props *props, const wb_observer *observer) {
    wb_animation *animation = props->animation;
    const wb_music_rows *rows = &animation->rows;
    props->travel = rows->music->travel_at(rows->music, rows->clock) * rows->music->typical_speed;
    size_t triangles = 0;
    size_t solids = 0;
    size_t pieces = 0;
    bool has_sheet = false;
    WB_EACH (item, &props->list) {
        item->instances.count = 0;
        if (!item->scenery) {
            wb_list_debris(animation, item->index, props->debris, &item->instances);
            pieces += item->instances.count;
        } else if (is_kind(item, WB_SCENERY_SOLIDS)) {
            wb_list_solids(animation, item->index, &item->instances);
            solids += item->instances.count;
        } else if (is_kind(item, WB_SCENERY_TERRAIN)) {
            if (!item->land)
                item->land = wb_land_create(item->scenery, animation);
            triangles += wb_land_advance(item->land, props->travel);
        } else {
            has_sheet = true;
        }
    }
    wb_show_count(observer, "terrain triangles", triangles);
    wb_show_count(observer, "solids", solids);
    wb_show_count(observer, "pieces of debris", pieces);
    return has_sheet || triangles + solids + pieces > 0;
}

/* Its rows keep to the ground as that comes, so that its relief does not swim. */
static void draw_sheet(const wb_props *props, const prop *item, GLuint program) {
    const wb_scenery *sheet = item->scenery;
    double cell_width = (sheet->across.high - sheet->across.low) / item->columns;
    double cell_length = (sheet->ahead.high - sheet->ahead.low) / item->rows;
    double first_row = floor((props->travel + sheet->ahead.low) / cell_length) * cell_length - props->travel;
    glUniform1i(glGetUniformLocation(program, "columns"), item->columns);
    glUniform4f(glGetUniformLocation(program, "grid"), (float)sheet->across.low, (float)first_row,
                (float)cell_width, (float)cell_length);
    glUniform2f(glGetUniformLocation(program, "ends"), (float)sheet->ahead.low, (float)sheet->ahead.high);
    glUniform1f(glGetUniformLocation(program, "height"), props->animation->settings[sheet->height]);
    wb_draw_mesh(&item->mesh);
}

void wb_props_draw(const wb_props *props, bool is_for_shadows) {
    WB_EACH (item, &props->list) {
        GLuint program = is_for_shadows ? item->shadow_program : item->program;
        if (!program)
            continue;
        wb_use_material(program, item->material, props->animation->settings);
        /* A sheet is seen from both sides, and the sun may look in at the open side of terrain. */
        if (!is_for_shadows && !is_kind(item, WB_SCENERY_SHEET))
            glEnable(GL_CULL_FACE);
        if (is_kind(item, WB_SCENERY_SHEET))
            draw_sheet(props, item, program);
        else if (is_kind(item, WB_SCENERY_TERRAIN))
            wb_land_draw(item->land, program);
        else
            wb_gl_draw_indexed(item->mesh.batch, item->mesh.index_count, item->instances.items,
                               item->instances.count);
        glDisable(GL_CULL_FACE);
    }
}
