/* A game loop that plays a Warpbeat level's audio and spawns its objects in time with it. It prints where
 * your game would create and draw them. A chart's notes are objects too, and a level of events has only cues.
 *
 *   cc game.c source.c audio.c -o game $(pkg-config --cflags --libs warpbeat-level libcurl sdl2 vorbisfile)
 *   ./game level.cache http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   ./game bundle/slipstream/normal.json
 *
 * With a URL, the file is a cache, which is used if the level has not changed or the service is away. With no
 * audio or no sound device, the game runs through the level without waiting. */
#include <SDL.h>
#include <stdio.h>
#include <string.h>

#include "audio.h"
#include "source.h"

enum { FRAME_RATE = 60, MOST_OBJECTS = 1024 };
enum { LAPS = 2 }; /* of a loop; a game would go on until the player stops */

typedef struct {
    const wb_spawn *spawn;
    double lap_start; /* 0 unless the level loops */
} live_object;

typedef struct {
    live_object items[MOST_OBJECTS];
    size_t count;
} live_objects;

static void create_due_objects(const wb_level_info *info, wb_cursor *cursor, double now,
                               live_objects *objects) {
    wb_due due;
    while (wb_cursor_next(cursor, now, &due)) {
        if (!due.spawn) {
            printf("cue %s for %.3f s with %s\n", due.cue->name, due.cue->duration, due.cue->properties);
            continue;
        }
        printf("spawn %s\n", due.spawn->id);
        if (strcmp(info->game, "keys") == 0)
            printf("press lane %d at %.3f for %.3f s\n", due.spawn->lane, due.spawn->time,
                   due.spawn->duration);
        if (objects->count < MOST_OBJECTS) {
            objects->items[objects->count] = (live_object){due.spawn, wb_cursor_lap_start(cursor, &due)};
            objects->count++;
        }
    }
}

/* It goes backward, so that an object that has left can be replaced by the last. */
static void update_objects(live_objects *objects, double now, bool should_print) {
    for (size_t remaining = objects->count; remaining > 0; remaining--) {
        size_t index = remaining - 1;
        const wb_spawn *spawn = objects->items[index].spawn;
        double time = now - objects->items[index].lap_start;
        if (time > spawn->leave) {
            objects->count--;
            objects->items[index] = objects->items[objects->count];
        } else if (should_print) {
            wb_point position = wb_spawn_position(spawn, time);
            printf("draw %s at %.3f %.3f\n", spawn->prototype->name, position.x, position.y);
        }
    }
}

/* A game would wait for the display here. The clock is always the audio's, never a count of frames. */
static double wait_for_frame(audio *sound, int frame) {
    if (!sound)
        return (double)frame / FRAME_RATE;
    SDL_Delay(1000 / FRAME_RATE);
    return audio_seconds(sound);
}

static void play(const wb_level *level, audio *sound) {
    live_objects objects = {0};
    wb_cursor cursor = wb_cursor_at(level, 0);
    const wb_level_info *info = wb_level_about(level);
    double end = info->loops ? LAPS * info->duration : info->duration;
    double now = 0;
    for (int frame = 0; now < end; frame++) {
        now = wait_for_frame(sound, frame);
        bool should_print = frame % FRAME_RATE == 0 && now < end;
        create_due_objects(info, &cursor, SDL_min(now, end), &objects);
        update_objects(&objects, now, should_print);
    }
}

int main(int count, char **words) {
    song loaded = {0};
    if (count > 1)
        loaded = get_song(words[1], count > 2 ? words[2] : NULL);
    if (!loaded.level) {
        fputs("usage: game FILE [TIMELINE-URL]\n", stderr);
        return 1;
    }
    audio *sound = start_audio(loaded.ogg, wb_level_about(loaded.level)->loops);
    play(loaded.level, sound);
    stop_audio(sound);
    free_song(&loaded);
    return 0;
}
