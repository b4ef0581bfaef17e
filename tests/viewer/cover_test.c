/* Cover art, from the files that make-covers writes. */
#include <fcntl.h>
#include <unistd.h>

#include "host/audio/decode/cover_art.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "tests/unit.h"
#include "viewer/content/cover.h"

static char *folder;

static int enter_folder_of_covers(void **state __attribute__((unused))) {
    folder = wb_temporary_name();
    const char *const command[] = {"tests/viewer/make-covers", mkdtemp(folder), NULL};
    wb_streams streams = {.input = -1, .output = -1, .errors = STDERR_FILENO};
    pid_t child;
    wb_error error;
    if (!wb_spawn_process(command, streams, &child, &error) || wb_wait_process(child) != 0)
        return 1;
    return chdir(folder);
}

static int remove_folder(void **state __attribute__((unused))) {
    wb_remove_tree(folder);
    free(folder);
    return 0;
}

/* It frees the pixels. */
static void check_front_cover(const char *name, wb_image cover, int width) {
    if (!cover.pixels || cover.width != width || cover.height != width / 2) {
        fail_msg("%s gave %d by %d", name, cover.width, cover.height);
        return;
    }
    const uint8_t *first = cover.pixels;
    const uint8_t *last = cover.pixels + 4 * ((size_t)cover.width * (size_t)cover.height - 1);
    const uint8_t red[] = {255, 0, 0, 255};
    const uint8_t blue[] = {0, 0, 255, 255};
    for (int channel = 0; channel < 4; channel++) {
        assert_near(first[channel], red[channel], 8);
        assert_near(last[channel], blue[channel], 8);
    }
    free(cover.pixels);
}

TEST(the_front_cover_is_read_from_each_kind_of_tag) {
    const char *const names[] = {"both.mp3",   "untyped.mp3", "both.flac", "front.ogg",
                                 "front.opus", "front.m4a",   "front.aiff"};
    for (size_t i = 0; i < WB_COUNT(names); i++)
        check_front_cover(names[i], wb_read_embedded_cover(names[i]), 64);
}

TEST(a_track_with_no_cover_needs_no_ffmpeg) {
    const char *const names[] = {"plain.wav",  "plain.mp3", "plain.flac", "plain.ogg",
                                 "plain.opus", "plain.m4a", "film.mp4"};
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        int file = open(names[i], O_RDONLY | O_CLOEXEC);
        assert_true(file >= 0);
        assert_null(wb_cover_art_demuxer(names[i], file));
        close(file);
    }
}

TEST(a_broken_cover_is_no_cover) {
    assert_null(wb_read_embedded_cover("broken.mp3").pixels);
    assert_null(wb_read_embedded_cover("broken.ogg").pixels);
}

TEST(a_file_is_known_by_its_content_and_scaled_down) {
    const char *const names[] = {"front.png", "front.webp", "misnamed.png", "large.jpg"};
    const int widths[] = {64, 64, 64, WB_LARGEST_COVER_SIDE};
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        wb_image cover = {0};
        wb_error error;
        assert_true(wb_read_cover_file(names[i], &cover, &error));
        check_front_cover(names[i], cover, widths[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_front_cover_is_read_from_each_kind_of_tag),
        cmocka_unit_test(a_track_with_no_cover_needs_no_ffmpeg),
        cmocka_unit_test(a_broken_cover_is_no_cover),
        cmocka_unit_test(a_file_is_known_by_its_content_and_scaled_down),
    };
    return cmocka_run_group_tests(tests, enter_folder_of_covers, remove_folder);
}
