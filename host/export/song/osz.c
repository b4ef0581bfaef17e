#include "host/export/song/osz.h"

#include <stdio.h>
#include <sys/stat.h>
#include <zip.h>

#include "host/export/song/osu.h"

/* By this, a later export knows that it may replace the file. */
#define ARCHIVE_COMMENT "Written by Warpbeat"

/* Every file is dated noon on 1 January 2000, as MS-DOS packs that, so that the same song gives the same
 * bytes. */
enum { DOS_DATE = (2000 - 1980) << 9 | 1 << 5 | 1, DOS_TIME = 12 << 11 };

/* The bytes must last until the archive is closed. */
static bool add_file(zip_t *archive, const char *name, const wb_buffer *bytes, zip_int32_t method) {
    zip_source_t *source = zip_source_buffer(archive, bytes->items, bytes->count, 0);
    if (!source)
        return false;
    zip_int64_t index = zip_file_add(archive, name, source, 0);
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    if (zip_set_file_compression(archive, (zip_uint64_t)index, method, 0) != 0)
        return false;
    return zip_file_set_dostime(archive, (zip_uint64_t)index, DOS_TIME, DOS_DATE, 0) == 0;
}

/* Closes the archive, unless it fails. */
static bool fill_archive(zip_t *archive, const wb_song *song) {
    wb_osu_timing timing = wb_make_osu_timing(song);
    wb_buffer texts[WB_DIFFICULTIES] = {0};
    bool ok = add_file(archive, WB_SONG_AUDIO_FILE, &song->audio, ZIP_CM_STORE);
    WB_EACH (chart, &song->charts) {
        wb_buffer *text = &texts[chart->difficulty];
        wb_write_osu_chart(song, chart, &timing, text);
        char *name = wb_format("%s.osu", wb_difficulty_names[chart->difficulty]);
        ok = ok && add_file(archive, name, text, ZIP_CM_DEFLATE);
        free(name);
    }
    ok = ok && zip_set_archive_comment(archive, ARCHIVE_COMMENT, strlen(ARCHIVE_COMMENT)) == 0;
    ok = ok && zip_close(archive) == 0;
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        WB_CLEAR(&texts[difficulty]);
    wb_osu_timing_free(&timing);
    return ok;
}

static bool read_source(zip_source_t *source, wb_buffer *bytes) {
    if (zip_source_open(source) != 0)
        return false;
    char block[BUFSIZ];
    zip_int64_t count = zip_source_read(source, block, sizeof block);
    while (count > 0) {
        wb_append(bytes, block, (size_t)count);
        count = zip_source_read(source, block, sizeof block);
    }
    zip_source_close(source);
    return count == 0;
}

/* It is made in memory, so that the caller can write it whole or not at all. */
bool wb_write_osz(const wb_song *song, wb_buffer *bytes, wb_error *error) {
    zip_source_t *memory = wb_must(zip_source_buffer_create(NULL, 0, 0, NULL));
    zip_t *archive = wb_must(zip_open_from_source(memory, ZIP_TRUNCATE, NULL));
    zip_source_keep(memory); /* or it would go with the archive */
    bool ok = fill_archive(archive, song);
    if (!ok) {
        wb_error_set(error, WB_ERROR_SYSTEM, "the .osz cannot be made: %s", zip_strerror(archive));
        zip_discard(archive);
    } else if (!read_source(memory, bytes)) {
        ok = wb_fail_as(error, WB_ERROR_SYSTEM, "the .osz cannot be made: %s",
                        zip_error_strerror(zip_source_error(memory)));
    }
    zip_source_free(memory);
    return ok;
}

static bool is_our_archive(const char *path) {
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive)
        return false;
    const char *comment = zip_get_archive_comment(archive, NULL, 0);
    bool is_ours = comment && strcmp(comment, ARCHIVE_COMMENT) == 0;
    zip_discard(archive);
    return is_ours;
}

/* An empty file, a device or a pipe loses nothing. */
bool wb_check_osz_path(const char *path, wb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return wb_fail(error, "%s: is a folder; give --osu a file, such as song.osz", path);
    if (S_ISREG(status.st_mode) && status.st_size > 0 && !is_our_archive(path))
        return wb_fail(error, "%s: is not an earlier export, and would be lost; give --osu another name",
                       path);
    return true;
}
