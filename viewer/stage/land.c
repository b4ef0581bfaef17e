#include "viewer/stage/land.h"

#define LOW_QUALITY_CELL_SCALE 2.0

typedef struct {
    long number;
    double start;
    wb_mesh mesh;
} land_chunk;

typedef WB_LIST(land_chunk) land_chunks;

struct wb_land {
    const wb_code *density;
    wb_machine machine;
    wb_terrain *terrain;
    land_chunks chunks; /* those in view, from near to far */
    double travel;
};

static void find_density(void *context, const float *x, const float *y, const float *z, size_t count,
                         float *density) {
    wb_land *land = context;
    const float *const inputs[] = {x, y, z};
    wb_run_code(&land->machine, land->density, NULL, inputs, &density, count);
}

wb_land *wb_land_create(const wb_scenery *scenery, wb_animation *animation) {
    wb_land *land = WB_NEW(wb_land, 1);
    land->density = &scenery->density;
    land->machine = (wb_machine){.read_music = wb_read_music_along, .context = &animation->rows};
    const wb_terrain_shape shape = {
        .across = scenery->across,
        .up = scenery->up,
        .behind = -scenery->ahead.low,
        .ahead = scenery->ahead.high,
        .cell = scenery->cell * (animation->low_quality ? LOW_QUALITY_CELL_SCALE : 1),
        .density = find_density,
        .context = land,
    };
    land->terrain = wb_terrain_create(&shape);
    return land;
}

static void free_chunks(land_chunks *chunks) {
    WB_EACH (chunk, chunks)
        wb_mesh_free(&chunk->mesh);
    WB_CLEAR(chunks);
}

void wb_land_destroy(wb_land *land) {
    if (!land)
        return;
    free_chunks(&land->chunks);
    wb_terrain_destroy(land->terrain);
    wb_machine_free(&land->machine);
    free(land);
}

/* The mesh that it had in the last picture, or else a new one. */
static wb_mesh take_mesh(wb_land *land, const wb_terrain_chunk *built) {
    WB_EACH (chunk, &land->chunks) {
        if (chunk->number == built->number) {
            wb_mesh mesh = chunk->mesh;
            chunk->mesh = (wb_mesh){0};
            return mesh;
        }
    }
    return wb_terrain_mesh(built);
}

size_t wb_land_advance(wb_land *land, double travel) {
    wb_terrain_advance(land->terrain, travel);
    land->travel = travel;
    land_chunks in_view = {0};
    size_t triangles = 0;
    for (size_t i = 0; wb_terrain_chunk_in_view(land->terrain, i); i++) {
        const wb_terrain_chunk *built = wb_terrain_chunk_in_view(land->terrain, i);
        WB_PUSH(&in_view, (land_chunk){built->number, built->start, take_mesh(land, built)});
        triangles += built->indices.count / 3;
    }
    free_chunks(&land->chunks);
    land->chunks = in_view;
    return triangles;
}

void wb_land_draw(const wb_land *land, GLuint program) {
    GLint start = glGetUniformLocation(program, "chunk_start");
    WB_EACH (chunk, &land->chunks) {
        glUniform1f(start, (float)(chunk->start - land->travel));
        wb_draw_mesh(&chunk->mesh);
    }
}
