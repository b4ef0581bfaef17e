/* ffmpeg gets one named demuxer, so that no playlist is followed. The file is its standard input, but is
 * opened by name because some containers need seeking. */
#include "host/audio/decode/ffmpeg_process.h"

bool wb_spawn_ffmpeg(const char *demuxer, const wb_ffmpeg_request *request, wb_streams streams, pid_t *child,
                     wb_error *error) {
    const char *const program[] = {"ffmpeg", "-nostdin", "-v", "error", NULL};
    const char *const input[] = {"-protocol_whitelist", "file", "-f", demuxer, "-i", "file:/dev/stdin", NULL};
    wb_command_line line = {0};
    wb_add_words(&line, program);
    wb_add_words(&line, request->input_options);
    wb_add_words(&line, input);
    wb_add_words(&line, request->output_options);
    WB_PUSH(&line, "pipe:1");
    WB_PUSH(&line, NULL);
    bool spawned = wb_spawn_process(line.items, streams, child, error);
    WB_CLEAR(&line);
    return spawned;
}
