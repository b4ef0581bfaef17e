#include "generator/games/spawn_json.h"

void wb_write_properties(const char *properties, wb_json_writer *writer) {
    if (properties != wb_no_properties)
        wb_json_put_verbatim(writer, "properties", properties);
}

void wb_write_cause(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer) {
    const wb_spawn_detail *detail = &level->spawn_details[spawn->index];
    wb_json_open_object(writer, "cause");
    wb_json_put_text(writer, "rule", spawn->rule);
    wb_json_put_text(writer, "source", spawn->source);
    wb_json_put_number(writer, "strength", spawn->strength);
    if (detail->formation)
        wb_json_put_text(writer, "formation", detail->formation);
    if (detail->frequency >= 0)
        wb_json_put_number(writer, "frequency", detail->frequency);
    if (detail->note >= 0)
        wb_json_put_whole(writer, "note", detail->note);
    wb_json_close_object(writer);
}
