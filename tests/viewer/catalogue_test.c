/* Playlists, addresses, the search and the queue. */
#include "tests/unit.h"
#include "viewer/library/m3u.h"
#include "viewer/library/queue.h"

static wb_catalogue catalogue;

enum { ONE, BAD, THREE, FOUR, SONGS };

static int fill_catalogue(void **state) {
    (void)state;
    static char *const names[SONGS] = {"Björk/Jóga.mp3", "notes.mp3", "Łódź/01.flac", "Björk/Hunter.mp3"};
    wb_catalogue_free(&catalogue);
    catalogue = (wb_catalogue){0};
    for (size_t i = 0; i < SONGS; i++)
        wb_catalogue_add(&catalogue, &(wb_found_song){.source = names[i], .name = names[i]});
    wb_catalogue_mark_bad(&catalogue, BAD, "notes.mp3: is empty");
    wb_catalogue_search(&catalogue);
    return 0;
}

static size_t search(const char *query) {
    wb_clean_text(catalogue.query, sizeof catalogue.query, query, SIZE_MAX);
    wb_catalogue_search(&catalogue);
    return catalogue.shown.count;
}

TEST(a_playlist_reads_alike_with_any_line_ends_and_a_byte_order_mark) {
    static const char *const texts[] = {
        "a b.mp3\n/c#1.ogg",
        "\xef\xbb\xbf#EXTM3U\r\n\r\n  a b.mp3\t\r\n#EXTINF:1,C\r\nfile:///c%231.ogg\r\n",
        "\357\273\277a b.mp3\rfile://localhost/c%231.ogg\r",
    };
    for (size_t i = 0; i < WB_COUNT(texts); i++) {
        wb_texts entries = {0};
        assert_true(wb_parse_m3u((wb_bytes){texts[i], strlen(texts[i])}, &entries, &(wb_error){0}));
        assert_int_equal(entries.count, 2);
        assert_string_equal(entries.items[0], "a b.mp3");
        assert_string_equal(entries.items[1], "/c#1.ogg");
        wb_texts_free(&entries);
    }
}

TEST(an_address_is_a_services_unless_it_may_be_a_levels) {
    static const char *const services[] = {"http://h:1", "HTTP://h/", "http://h/v1/levels/",
                                           "https://h/under/v1?x=/"};
    static const char *const levels[] = {"http://h/v1/levels/a", "http://h/v1/levels/v1", "http://h/proxied"};
    for (size_t i = 0; i < WB_COUNT(services); i++)
        assert_int_equal(wb_kind_of_source(services[i]), WB_SERVICE);
    for (size_t i = 0; i < WB_COUNT(levels); i++)
        assert_int_equal(wb_kind_of_source(levels[i]), WB_ONE_SONG);
}

TEST(a_search_takes_words_in_any_order_and_sees_tags_as_they_come) {
    catalogue.selected_row = FOUR;
    assert_int_equal(search("BJORK"), 2);
    assert_int_equal(wb_selected_song(&catalogue), FOUR);
    assert_int_equal(search("joga  björk"), 1);
    assert_int_equal(search("lodz night"), 0);
    assert_int_equal(wb_selected_song(&catalogue), WB_NO_SONG);
    wb_catalogue_update(&catalogue, THREE,
                        (wb_song_details){.stage = WB_SONG_NAMED, .title = wb_copy_text("Night")});
    assert_int_equal(search("lodz night"), 1);
    assert_string_equal(catalogue.songs.items[BAD].details.problem, "it is empty");
}

TEST(the_queue_comes_first_and_then_the_list_as_it_is_shown) {
    wb_queue queue = {0};
    assert_int_equal(wb_next_song(&queue, &catalogue, ONE, false), THREE);
    assert_int_equal(wb_next_song(&queue, &catalogue, FOUR, false), WB_NO_SONG);
    assert_int_equal(wb_next_song(&queue, &catalogue, FOUR, true), ONE);
    assert_int_equal(wb_neighbouring_song(&catalogue, ONE, WB_EARLIER, true), FOUR);
    search("bjork");
    assert_int_equal(wb_next_song(&queue, &catalogue, ONE, false), FOUR);
    search("no such song");
    assert_int_equal(wb_next_song(&queue, &catalogue, ONE, false), THREE);
    WB_PUSH(&queue, BAD);
    WB_PUSH(&queue, ONE);
    assert_int_equal(wb_next_song(&queue, &catalogue, THREE, false), ONE);
    WB_CLEAR(&queue);
}

TEST(a_shuffle_has_each_good_song_once_and_any_may_be_first) {
    wb_queue queue = {0};
    int firsts[SONGS] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        wb_shuffle_into_queue(&queue, &catalogue, seed);
        assert_int_equal(queue.count, SONGS - 1);
        assert_int_equal(wb_place_in_queue(&queue, ONE) * wb_place_in_queue(&queue, THREE) *
                             wb_place_in_queue(&queue, FOUR),
                         6);
        firsts[queue.items[0]]++;
    }
    assert_true(firsts[ONE] > 70 && firsts[THREE] > 70 && firsts[FOUR] > 70);
    WB_CLEAR(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_playlist_reads_alike_with_any_line_ends_and_a_byte_order_mark),
        cmocka_unit_test(an_address_is_a_services_unless_it_may_be_a_levels),
        cmocka_unit_test_setup(a_search_takes_words_in_any_order_and_sees_tags_as_they_come, fill_catalogue),
        cmocka_unit_test_setup(the_queue_comes_first_and_then_the_list_as_it_is_shown, fill_catalogue),
        cmocka_unit_test_setup(a_shuffle_has_each_good_song_once_and_any_may_be_first, fill_catalogue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
