/* The library's thread and the reloader's, with a cache of the test's own. */
#include "viewer/library/scanner.h"

#include <unistd.h>

#include "host/system/file.h"
#include "tests/unit.h"
#include "viewer/content/reloader.h"

#define SAMPLE "samples/slipstream.ogg"

enum { POLL_MICROSECONDS = 2000 };

static char *home;
static char *short_song; /* the sample's first few seconds */

static wb_reload next_reload(wb_reloader *reloader, wb_content **content) {
    wb_reload reload = wb_reloader_poll(reloader, *content);
    while (reload.outcome == WB_RELOAD_NONE) {
        usleep(POLL_MICROSECONDS);
        reload = wb_reloader_poll(reloader, *content);
    }
    if (reload.fresh) {
        wb_content_free(*content, reload.fresh->song);
        *content = reload.fresh;
    }
    return reload;
}

TEST(songs_in_view_are_heard_before_the_rest_are_named) {
    const char *const sources[] = {SAMPLE, "README.md", "refused", short_song};
    wb_scanner *scanner = wb_scanner_create(wb_audio_defaults());
    for (size_t i = 0; i < WB_COUNT(sources); i++)
        wb_scanner_add(scanner, sources[i], i == 2);
    wb_scanner_set_view(scanner, (const size_t[]){3}, 1);
    wb_scanner_pause(scanner, false);

    wb_buffer order = {0};
    while (order.count < strlen("3n 3h 0n 1b ")) {
        usleep(POLL_MICROSECONDS);
        wb_news_list list = wb_scanner_take_news(scanner);
        WB_EACH (news, &list) {
            wb_append_format(&order, "%zu%c ", news->song, "lnhb"[news->details.stage]);
            wb_song_details_free(&news->details);
        }
        WB_CLEAR(&list);
    }
    wb_scanner_destroy(scanner); /* which is now hearing the sample */
    assert_memory_equal(order.items, "3n 3h 0n 1b ", strlen("3n 3h 0n 1b "));
    WB_CLEAR(&order);
}

TEST(a_later_wish_overtakes_a_load_and_a_bad_song_leaves_the_last) {
    const wb_content_request request = {
        .flags = wb_request_defaults(), .source = short_song, .is_played = true};
    wb_content *content;
    wb_reloader *reloader = wb_reloader_open(&request, &content, &(wb_error){0});
    assert_non_null(reloader);
    wb_reloader_ask_track(reloader, SAMPLE);
    wb_reloader_poll(reloader, content);
    wb_reloader_ask_track(reloader, "README.md");
    assert_int_equal(next_reload(reloader, &content).outcome, WB_RELOAD_BAD_SONG);
    assert_false(wb_reloader_is_busy(reloader));

    wb_reloader_ask_recipe(reloader, "harvest");
    assert_int_equal(next_reload(reloader, &content).outcome, WB_RELOAD_DONE);
    assert_string_equal(content->song->source, short_song);
    assert_string_equal(content->recipe, "harvest@2");

    wb_reloader_ask_recipe(reloader, "missing.json");
    wb_reloader_ask_track(reloader, SAMPLE);
    assert_int_equal(next_reload(reloader, &content).outcome, WB_RELOAD_FAILED);
    wb_reloader_ask_track(reloader, SAMPLE);
    wb_reloader_poll(reloader, content);
    wb_reloader_close(reloader, content);
    wb_content_free(content, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(songs_in_view_are_heard_before_the_rest_are_named),
        cmocka_unit_test(a_later_wish_overtakes_a_load_and_a_bad_song_leaves_the_last),
    };
    home = wb_must(mkdtemp(wb_temporary_name()));
    setenv("XDG_CACHE_HOME", home, 1);
    short_song = wb_format("%s/short.ogg", home);
    wb_copy_file_start(SAMPLE, 60000, short_song, &(wb_error){0});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wb_remove_tree(home);
    return failures;
}
