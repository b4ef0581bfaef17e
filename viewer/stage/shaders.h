/* The shaders that are put together for a look. They are cached by their text, so materials that differ only
 * in values share one, and a look that is read again compiles only what has changed. */
#ifndef WB_VIEWER_STAGE_SHADERS_H
#define WB_VIEWER_STAGE_SHADERS_H

#include "viewer/draw/gl.h"
#include "viewer/look/model.h"

typedef struct {
    char *text;
    GLuint program;
    bool is_used;
} wb_cached_shader;

typedef struct {
    bool low_quality;
    WB_LIST(wb_cached_shader) cached;
} wb_shaders;

void wb_shaders_free(wb_shaders *shaders);

/* Each returns 0 on failure. The names are those that the shader's file tells apart. */
GLuint wb_material_shader(wb_shaders *shaders, const wb_material *material, const char *mesh,
                          const char *pass, wb_error *error);
GLuint wb_lighting_shader(wb_shaders *shaders, const char *pass, bool has_shadows, wb_error *error);
/* One whose file is all of it. */
GLuint wb_whole_shader(wb_shaders *shaders, const char *source, const char *pass, wb_error *error);
/* `steps` is for the pass COMBINE, and is otherwise empty. */
GLuint wb_post_shader(wb_shaders *shaders, const char *pass, const char *steps, wb_error *error);

/* Between these two, ask again for every shader that is still in use. The rest are deleted. */
void wb_shaders_begin_sweep(wb_shaders *shaders);
void wb_shaders_end_sweep(wb_shaders *shaders);

/* Makes the program current, with the material's values from the look's settings. */
void wb_use_material(GLuint program, const wb_material *material, const float *settings);

#endif
