/* The functions and operators of formulas. A node of a material is a function with its inputs given by name.
 */
#ifndef WB_VIEWER_FORMULA_FUNCTIONS_H
#define WB_VIEWER_FORMULA_FUNCTIONS_H

#include "viewer/formula/graph.h"
#include "viewer/formula/syntax.h"

/* A value's type is how many numbers it has. */
typedef enum {
    WB_ANY_TYPE = 0,
    WB_SCALAR = 1,
    WB_VECTOR = 3,
    WB_SURFACE = 8, /* a colour, how metallic, how rough, and the light that it gives */
} wb_formula_type;

enum { WB_SURFACE_COLOUR = 0, WB_SURFACE_METAL = 3, WB_SURFACE_ROUGHNESS = 4, WB_SURFACE_EMISSION = 5 };

/* Where a formula stands, which decides what it may call. */
typedef enum { WB_ANYWHERE, WB_IN_MATERIAL, WB_IN_PARTICLES } wb_formula_use;

/* How a function is compiled. */
typedef enum {
    WB_BY_FORMULA,  /* `formula` defines it */
    WB_BY_PARTS,    /* `opcode` is applied to each part of its inputs */
    WB_BY_CHANNELS, /* `opcode` takes all of its inputs' numbers, once for each part of the result */
    WB_BY_OCTAVES,
    WB_BY_CHANCE,
    WB_BY_JOINING, /* its inputs' numbers are the result */
} wb_function_method;

typedef struct {
    const char *name;
    wb_formula_type type;
    const char *fallback; /* a formula, or NULL if it must be given */
} wb_parameter;

typedef struct {
    const char *name;
    wb_parameter parameters[WB_MOST_OPERANDS];
    const char *formula;
    const char *about; /* NULL for an operator */
    wb_formula_use use;
    wb_function_method method;
    wb_opcode opcode;
    wb_formula_type result; /* for WB_BY_CHANNELS */
    int first_channel;
} wb_function;

/* Ends with a NULL name. */
extern const wb_function wb_functions[];

/* NULL if there is none. */
const wb_function *wb_find_function(const char *name);
int wb_count_parameters(const wb_function *function);

#endif
