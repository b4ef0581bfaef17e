/* ffmpeg decodes and scales the picture, and hands it over as a PNG, which says its own size. */
#include "viewer/content/cover.h"

#include <assert.h>
#include <fcntl.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/audio/decode/cover_art.h"
#include "host/audio/decode/ffmpeg_process.h"
#include "host/audio/decode/file_slice.h"

static_assert(WB_LARGEST_COVER_SIDE == 1024, "the filter gives the side");
#define SCALING_FILTER \
    "format=rgba,scale='min(iw,1024)':'min(ih,1024)':force_original_aspect_ratio=decrease:flags=lanczos"

/* ffmpeg's names for streams. */
#define FRONT_COVER "0:m:comment:Cover (front)"
#define ANY_PICTURE "0:v"
#define MOVING_PICTURES_LEFT_OUT "-0:V"

static const struct {
    int offset;
    const char *magic;
    size_t magic_size;
    const char *demuxer;
} picture_signatures[] = {
    {0, WB_LITERAL_BYTES("\x89PNG"), "png_pipe"},
    {0, WB_LITERAL_BYTES("\xff\xd8\xff"), "jpeg_pipe"},
    {8, WB_LITERAL_BYTES("WEBP"), "webp_pipe"},
};

static bool read_png(FILE *stream, wb_image *image) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_stdio(&png, stream))
        return false;
    if (png.width > WB_LARGEST_COVER_SIDE || png.height > WB_LARGEST_COVER_SIDE) {
        png_image_free(&png);
        return false;
    }
    png.format = PNG_FORMAT_RGBA;
    uint8_t *pixels = WB_NEW(uint8_t, PNG_IMAGE_SIZE(png));
    if (!png_image_finish_read(&png, NULL, pixels, 0, NULL)) {
        free(pixels);
        return false;
    }
    *image = (wb_image){.pixels = pixels, .width = (int)png.width, .height = (int)png.height};
    return true;
}

/* Decodes the first of the streams that two of ffmpeg's -map options choose. */
static bool decode_picture(int file, const char *demuxer, const char *map, const char *second_map,
                           wb_image *image, wb_error *error) {
    /* clang-format off */
    const wb_ffmpeg_request request = {.output_options = {
        "-vf", SCALING_FILTER, "-frames:v", "1", "-c:v", "png", "-compression_level", "0", "-f", "image2pipe",
        "-map", map, second_map ? "-map" : NULL, second_map,
    }};
    /* clang-format on */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start ffmpeg");
    FILE *stream = wb_must(fdopen(ends[0], "r"));
    wb_streams streams = {.input = file, .output = ends[1], .errors = -1};
    pid_t child;
    bool spawned = wb_spawn_ffmpeg(demuxer, &request, streams, &child, error);
    close(ends[1]);
    bool is_read = spawned && read_png(stream, image);
    fclose(stream);
    if (!spawned)
        return wb_fail_within(error, "a cover needs ffmpeg");
    wb_wait_process(child);
    if (!is_read)
        return wb_fail(error, "is damaged, or is a kind of picture that ffmpeg cannot decode; save it again");
    return true;
}

/* Without O_NONBLOCK, opening a pipe would wait for its writer. */
static int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

wb_image wb_read_embedded_cover(const char *audio_path) {
    wb_image cover = {0};
    int file = open_to_read(audio_path);
    if (file < 0)
        return cover;
    const char *demuxer = wb_cover_art_demuxer(audio_path, file);
    wb_error ignored;
    if (demuxer && !decode_picture(file, demuxer, FRONT_COVER, NULL, &cover, &ignored))
        decode_picture(file, demuxer, ANY_PICTURE, MOVING_PICTURES_LEFT_OUT, &cover, &ignored);
    close(file);
    return cover;
}

static bool decode_cover_file(int file, wb_image *cover, wb_error *error) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return wb_fail_system(error, "cannot open it");
    wb_file_slice slice = {.descriptor = file, .length = status.st_size};
    for (size_t i = 0; i < WB_COUNT(picture_signatures); i++)
        if (wb_slice_has(&slice, picture_signatures[i].offset, picture_signatures[i].magic,
                         picture_signatures[i].magic_size))
            return decode_picture(file, picture_signatures[i].demuxer, ANY_PICTURE, NULL, cover, error);
    return wb_fail(error, "is not a PNG, JPEG or WebP file");
}

bool wb_read_cover_file(const char *path, wb_image *cover, wb_error *error) {
    int file = open_to_read(path);
    bool ok = decode_cover_file(file, cover, error);
    if (file >= 0)
        close(file);
    if (!ok)
        return wb_fail_within(error, "--cover %s", path);
    return true;
}
