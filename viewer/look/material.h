/* Reads a material, which is a graph of named nodes, and compiles it to GLSL. */
#ifndef WB_VIEWER_LOOK_MATERIAL_H
#define WB_VIEWER_LOOK_MATERIAL_H

#include "viewer/look/reader.h"

/* What a material is given, and the nodes that it gives back. Each ends with a NULL name. */
extern const wb_given_name wb_material_inputs[];
extern const wb_given_name wb_material_outputs[];

/* The JSON names one of the look's materials, or is an object of nodes, or is the surface alone. The caller
 * frees the GLSL. */
wb_material wb_read_material(wb_look_reader *reader, const wb_json *json);
/* Finds the mistakes of those in "materials", even if nothing uses them. */
void wb_check_named_materials(wb_look_reader *reader);

#endif
