/* The forms that real MIDI files take. A beat is 96 ticks (0x60). */
#include "generator/midi/midi.h"
#include "tests/unit.h"

#define ADD_TRACK(events) add_track(events, sizeof(events) - 1)
#define TWO_NOTES "\x00\x90\x3c\x40\x60\x3c\x00\x00\x3e\x40\x60\x3e\x00"
#define END "\x00\xff\x2f\x00"

static wb_buffer file;
static wb_midi midi;

static void add_header(uint8_t format, uint8_t track_count, unsigned division) {
    const uint8_t body[] = {0, format, 0, track_count, (uint8_t)(division >> 8U), (uint8_t)division};
    wb_append(&file, "MThd\0\0\0\6", 8);
    wb_append(&file, body, sizeof body);
}

static void add_track(const char *events, size_t size) {
    assert_true(size <= UINT8_MAX);
    const uint8_t length[] = {0, 0, 0, (uint8_t)size};
    wb_append(&file, "MTrk", 4);
    wb_append(&file, length, sizeof length);
    wb_append(&file, events, size);
}

/* Reads the file into `midi`, and empties it for the next test. */
static void expect_notes(size_t count, double last_time) {
    wb_midi_free(&midi);
    wb_error error;
    bool was_read = wb_midi_read(file.items, file.count, &midi, &error);
    assert_true(was_read);
    assert_int_equal(midi.notes.count, count);
    assert_near(midi.notes.items[count - 1].time, last_time, 1e-9);
    file.count = 0;
}

TEST(running_status_outlives_meta_and_sysex_events) {
    add_header(0, 1, 96);
    ADD_TRACK("\x00\x90\x3c\x40\x00\xff\x01\x01x\x60\x3c\x00\x00\xf0\x02\x7e\xf7\x00\x3e\x40" END);
    expect_notes(2, 0.5);
    assert_near(midi.notes.items[0].duration, 0.5, 1e-9); /* a velocity of 0 released it */
    assert_true(midi.notes.items[1].duration > 0);        /* this one never was */
}

TEST(format_0_keeps_its_channels_apart) {
    add_header(0, 1, 96);
    ADD_TRACK("\x00\xc2\x05\x00\x92\x3c\x40\x00\x99\x3c\x40\x30\x89\x3c\x00\x30\x82\x3c\x00" END);
    expect_notes(2, 0);
    assert_false(midi.notes.items[0].drum);
    assert_true(midi.notes.items[1].drum);
    assert_near(midi.notes.items[0].duration - midi.notes.items[1].duration, 0.25, 1e-9);
}

TEST(tempo_counts_in_any_track) {
    add_header(1, 2, 96);
    ADD_TRACK(TWO_NOTES END);
    ADD_TRACK("\x30\xff\x51\x03\x0f\x42\x40" END); /* 60 BPM, from half a beat in */
    expect_notes(2, 0.75);
    assert_near(midi.beats.items[2].time, 1.75, 1e-9);
}

TEST(smpte_time_has_no_beats) {
    add_header(0, 1, 0xe728); /* 25 frames of 40 ticks */
    ADD_TRACK("\x00\xff\x51\x03\x0f\x42\x40" TWO_NOTES END);
    expect_notes(2, 0.096);
    assert_int_equal(midi.beats.count, 0);
}

TEST(wrappers_and_tails_are_passed_over) {
    wb_append(&file, "RIFF\x40\0\0\0RMIDdata\x30\0\0\0", 20);
    add_header(1, 2,
               96); /* one track fewer than it says, with no end of its own, and then a whole second file */
    ADD_TRACK(TWO_NOTES);
    add_header(0, 1, 96);
    ADD_TRACK(TWO_NOTES END);
    expect_notes(2, 0.5);
}

TEST(drums_may_be_on_any_channel) {
    add_header(0, 1, 96);
    ADD_TRACK("\x00\xf0\x0a\x41\x10\x42\x12\x40\x11\x15\x01\x19\xf7" /* Roland GS: channel 0 is for rhythm */
              "\x00\xb1\x00\x78\x00\xb2\x00\x7e\x00\xb3\x00\x7f"     /* channels 1 to 3 select drum banks */
              "\x00\x90\x24\x40\x00\x91\x24\x40\x00\x92\x24\x40\x00\x93\x24\x40\x00\x94\x24\x40" END);
    expect_notes(5, 0);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(midi.notes.items[i].drum, i < 4);
}

TEST(a_time_signature_may_have_two_bytes) {
    add_header(0, 1, 96);
    ADD_TRACK("\x00\xff\x58\x02\x03\x02" TWO_NOTES END);
    expect_notes(2, 0.5);
    assert_int_equal(midi.beats.items[3].bar, 2);
    assert_int_equal(midi.beats.items[3].beat, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(running_status_outlives_meta_and_sysex_events),
                                       cmocka_unit_test(format_0_keeps_its_channels_apart),
                                       cmocka_unit_test(tempo_counts_in_any_track),
                                       cmocka_unit_test(smpte_time_has_no_beats),
                                       cmocka_unit_test(wrappers_and_tails_are_passed_over),
                                       cmocka_unit_test(drums_may_be_on_any_channel),
                                       cmocka_unit_test(a_time_signature_may_have_two_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
