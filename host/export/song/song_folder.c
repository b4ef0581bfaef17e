/* A simfile of ours starts with a comment that has the hash of its audio. By that, a later export knows which
 * files it may replace. */
#include "host/export/song/song_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "host/export/song/stepmania.h"
#include "host/export/staging.h"
#include "host/system/file.h"

#define SIMFILE "song.sm"
#define MARK "// Written by Warpbeat, and replaced by its next export. The audio's SHA-256 is "
#define ADVICE "; give --stepmania a folder of its own"

/* Returns whether the simfile is ours, and then the hash that it has. */
static bool read_mark(const char *folder, char hash[WB_HASH_SIZE]) {
    char *path = wb_format("%s/" SIMFILE, folder);
    FILE *file = fopen(path, "rbe");
    free(path);
    if (!file)
        return false;
    char line[sizeof MARK + WB_HASH_SIZE] = "";
    size_t wanted = strlen(MARK) + WB_HASH_SIZE - 1;
    bool is_ours = fread(line, 1, wanted, file) == wanted && strncmp(line, MARK, strlen(MARK)) == 0;
    fclose(file);
    if (is_ours)
        memcpy(hash, line + strlen(MARK), WB_HASH_SIZE);
    return is_ours;
}

static bool is_a_simfile(const char *name) {
    return name[0] != '.' &&
           (wb_has_suffix(name, ".sm") || wb_has_suffix(name, ".ssc") || wb_has_suffix(name, ".dwi"));
}

/* The game loads only one of a folder's simfiles, so another would hide ours, or ours would hide it. */
static bool check_no_other_simfile(const char *folder, bool has_ours, wb_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || wb_fail_system(error, "%s: cannot write a song there", folder);
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        bool is_ours = has_ours && strcmp(entry->d_name, SIMFILE) == 0;
        if (is_a_simfile(entry->d_name) && !is_ours)
            ok = wb_fail(error, "%s/%s: is a chart that no export wrote" ADVICE, folder, entry->d_name);
    }
    closedir(listing);
    return ok;
}

static bool check_no_audio_is_lost(const char *folder, const char *old_hash, const char *new_hash,
                                   wb_error *error) {
    char *path = wb_format("%s/" WB_SONG_AUDIO_FILE, folder);
    bool ok = true;
    if (access(path, F_OK) == 0) {
        char hash[WB_HASH_SIZE];
        ok = wb_hash_file(path, hash, error);
        if (ok && strcmp(hash, old_hash) != 0 && strcmp(hash, new_hash) != 0)
            ok = wb_fail(error, "%s: is not an earlier export's, and would be lost" ADVICE, path);
    }
    free(path);
    return ok;
}

bool wb_prepare_song_folder(const char *folder, const wb_song *song, wb_buffer *simfile, wb_error *error) {
    char old_hash[WB_HASH_SIZE] = "";
    char new_hash[WB_HASH_SIZE];
    bool has_ours = read_mark(folder, old_hash);
    wb_hash_bytes(song->audio.items, song->audio.count, new_hash);
    if (!check_no_other_simfile(folder, has_ours, error))
        return false;
    if (!check_no_audio_is_lost(folder, old_hash, new_hash, error))
        return false;
    wb_append_format(simfile, MARK "%s\n", new_hash);
    return wb_write_simfile(song, simfile, error);
}

static bool stage_file(const char *staging, const char *name, const wb_buffer *bytes, wb_error *error) {
    char *path = wb_format("%s/%s", staging, name);
    bool ok = wb_write_file(path, bytes->items, bytes->count, error);
    free(path);
    return ok;
}

static bool move_file(const char *staging, const char *name, const char *folder, wb_error *error) {
    char *target = wb_format("%s/%s", folder, name);
    bool ok = wb_move_staged_file(staging, name, target, error);
    free(target);
    return ok;
}

/* Both files are whole before either takes its place, so a full disk leaves the old song as it was. */
bool wb_write_song_folder(const char *folder, const wb_song *song, const wb_buffer *simfile,
                          wb_error *error) {
    DIR *lock = wb_claim_export_folder(folder, error);
    if (!lock)
        return false;
    char *staging = wb_make_staging_folder(folder, error);
    bool ok = staging != NULL;
    ok = ok && stage_file(staging, WB_SONG_AUDIO_FILE, &song->audio, error);
    ok = ok && stage_file(staging, SIMFILE, simfile, error);
    ok = ok && move_file(staging, WB_SONG_AUDIO_FILE, folder, error);
    ok = ok && move_file(staging, SIMFILE, folder, error);
    if (staging)
        wb_remove_tree(staging);
    free(staging);
    closedir(lock);
    return ok;
}
