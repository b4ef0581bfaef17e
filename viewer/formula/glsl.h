/* Writes part of the graph as GLSL, for shaders/formula.glsl to go before.
 *
 * Only what varies from pixel to pixel is written. Each number that it takes from the rest, be that a
 * constant or a formula of the music, becomes a uniform. So the text shows a material's structure and none of
 * its values, and materials that differ only in values have the same text. */
#ifndef WB_VIEWER_FORMULA_GLSL_H
#define WB_VIEWER_FORMULA_GLSL_H

#include "base/text.h"
#include "viewer/formula/graph.h"

/* Appends `void name(float inputs[INPUTS], out float outputs[count])`. It reads the vec4s of `values`, and
 * `uniforms` gains the operation that gives each of their numbers. Returns its cost in instructions. */
int wb_write_glsl(const wb_graph *graph, const char *name, const int *results, size_t count,
                  wb_results *uniforms, wb_buffer *text);

#endif
