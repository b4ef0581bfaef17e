/* The meshes of a look's scenery: grids, solids and chunks of terrain. */
#ifndef WB_VIEWER_STAGE_MESHES_H
#define WB_VIEWER_STAGE_MESHES_H

#include "viewer/draw/gl.h"
#include "viewer/look/model.h"
#include "viewer/simulation/terrain.h"

/* Its triangles run counter-clockwise in the picture, as seen from outside. */
typedef struct {
    wb_gl_batch batch;
    GLuint vertex_buffer;
    GLuint index_buffer;
    GLsizei index_count;
} wb_mesh;

/* One showing of a solid: the instance attributes of shaders/material.glsl. */
typedef struct {
    float position[3];
    float index;
    float turn[4]; /* a quaternion */
    float size[4];
    float paint[4];
} wb_solid_instance;

typedef WB_LIST(wb_solid_instance) wb_solid_instances;

/* It has indices alone. The shader works out each corner from its number, row by row. */
wb_mesh wb_grid_mesh(int columns, int rows);
/* Many copies, or a picture of low quality, call for a coarse one. */
wb_mesh wb_solid_mesh(wb_solid_kind shape, bool is_coarse);
wb_mesh wb_terrain_mesh(const wb_terrain_chunk *chunk);
/* Accepts a zeroed one. */
void wb_mesh_free(wb_mesh *mesh);

static inline void wb_draw_mesh(const wb_mesh *mesh) {
    wb_gl_draw_indexed(mesh->batch, mesh->index_count, NULL, 1);
}

#endif
