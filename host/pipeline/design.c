/* Reads a design from files. */
#include "host/pipeline/pipeline.h"
#include "host/script/script.h"
#include "host/system/file.h"

wb_request wb_request_defaults(void) {
    return (wb_request){.difficulty = WB_NOT_GIVEN, .seed = WB_NOT_GIVEN, .listening = wb_listen_defaults()};
}

static char *locate_file(const char *from, const char *name) {
    return from ? wb_path_beside(from, name) : wb_copy_text(name);
}

static bool read_design_file(void *context, const char *path, wb_buffer *text, wb_error *error) {
    wb_design *design = context;
    WB_PUSH(&design->files, wb_copy_text(path));
    if (!wb_read_file(path, WB_MOST_RECIPE_BYTES, text, error))
        return false;
    wb_append_text(text, ""); /* so that an empty file is not taken for none */
    return true;
}

bool wb_load_design(const wb_request *request, wb_design *design, wb_error *error) {
    *design = (wb_design){.threads = request->listening.threads, .run_script = wb_run_script};
    wb_recipe_source source = {.locate = locate_file, .read = read_design_file, .context = design};
    wb_recipe_inputs flags = {
        .corrections = request->corrections,
        .peaks_per_second = request->peaks_per_second,
        .eq = request->eq,
        .midi = request->midi,
        .script = request->script,
        .difficulty = request->difficulty,
        .seed = request->seed,
    };
    return wb_read_design(request->recipe, &flags, &source, design, error);
}
