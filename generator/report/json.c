/* The report as JSON. */
#include "generator/report/report.h"

#define REPORT_FORMAT "warpbeat.report"
enum { REPORT_VERSION = 1 };

#define MILLISECONDS 1e3

/* Opens a record with its time, in seconds and as bar and beat. */
static void open_record(const wb_level *level, double time, wb_json_writer *writer, const char *key) {
    wb_json_open_object(writer, key);
    if (time < 0)
        return;
    char position[WB_POSITION_SIZE];
    wb_grid_name(&level->grid, time, position);
    wb_json_put_number(writer, "time", wb_round(time, MILLISECONDS));
    wb_json_put_text(writer, "position", position);
}

static void write_findings(const wb_level *level, const wb_findings *findings, wb_json_writer *writer,
                           const char *key) {
    wb_json_open_array(writer, key);
    WB_EACH (finding, findings) {
        open_record(level, finding->time, writer, NULL);
        wb_json_put_text(writer, "message", finding->message);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_hits(const wb_report *report, double hits, wb_json_writer *writer) {
    if (report->models_a_player)
        wb_json_put_number(writer, "expected_hits", hits);
}

static void write_window(const wb_report *report, const wb_report_window *window, wb_json_writer *writer,
                         const char *key) {
    open_record(report->level, window->start, writer, key);
    wb_json_put_number(writer, "end", wb_round(window->end, MILLISECONDS));
    wb_json_put_number(writer, "rate", window->rate);
    wb_json_put_number(writer, "strain", window->strain);
    wb_json_put_number(writer, "intensity", window->intensity);
    write_hits(report, window->hits, writer);
    wb_json_close_object(writer);
}

static void write_density(const wb_report *report, wb_json_writer *writer) {
    wb_json_open_array(writer, "density");
    WB_EACH (window, &report->windows)
        write_window(report, window, writer, NULL);
    wb_json_close_array(writer);
    if (report->hardest == WB_NO_WINDOW)
        wb_json_put_verbatim(writer, "hardest", "null");
    else
        write_window(report, &report->windows.items[report->hardest], writer, "hardest");
}

static void write_patterns(const wb_report *report, wb_json_writer *writer) {
    wb_json_open_array(writer, "formations");
    WB_EACH (pattern, &report->patterns) {
        wb_json_open_object(writer, NULL);
        wb_json_put_text(writer, "name", pattern->name);
        wb_json_put_whole(writer, "moments", (long long)pattern->moments);
        write_hits(report, pattern->hits, writer);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_rests(const wb_report *report, wb_json_writer *writer) {
    wb_json_open_array(writer, "rests");
    WB_EACH (rest, &report->rests) {
        open_record(report->level, rest->low, writer, NULL);
        wb_json_put_number(writer, "end", wb_round(rest->high, MILLISECONDS));
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_counts(const wb_report *report, wb_json_writer *writer) {
    WB_EACH (count, &report->counts)
        wb_json_put_whole(writer, count->name, (long long)count->count);
    int lanes = report->level->info.lanes;
    if (!lanes)
        return;
    wb_json_open_array(writer, "lane_notes");
    for (int lane = 0; lane < lanes; lane++)
        wb_json_put_whole(writer, NULL, (long long)report->lane_notes[lane]);
    wb_json_close_array(writer);
}

void wb_write_report(const wb_report *report, wb_json_writer *writer, const char *key) {
    const wb_level *level = report->level;
    wb_json_open_object(writer, key);
    wb_json_put_text(writer, "format", REPORT_FORMAT);
    wb_json_put_whole(writer, "version", REPORT_VERSION);
    if (!wb_level_is_for(level, WB_SHIP_GAME))
        wb_json_put_text(writer, "game", level->info.game);
    wb_json_put_text(writer, "title", level->info.title);
    wb_json_put_text(writer, "difficulty", level->info.difficulty);
    wb_json_put_number(writer, "duration", level->info.duration);
    wb_json_put_flag(writer, "fair", report->fault_count == 0);
    wb_json_put_whole(writer, "fault_count", (long long)report->fault_count);
    write_findings(level, &report->faults, writer, "faults");
    wb_json_put_whole(writer, "spawns", (long long)level->spawn_count);
    write_counts(report, writer);
    wb_json_put_number(writer, "rate", report->rate);
    write_hits(report, report->hits, writer);
    write_density(report, writer);
    write_patterns(report, writer);
    write_rests(report, writer);
    write_findings(level, &report->warnings, writer, "warnings");
    wb_json_close_object(writer);
}

void wb_write_report_file(const wb_report *report, wb_buffer *text) {
    wb_json_writer writer = wb_json_file_writer(text);
    wb_write_report(report, &writer, NULL);
}
