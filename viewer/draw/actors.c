#include "viewer/draw/actors.h"

#include <string.h>

#include "base/embed.h"
#include "base/numbers.h"
#include "base/random.h"
#include "viewer/draw/particles.h"
#include "viewer/draw/shapes.h"

WB_EMBED(shapes_json, "viewer/data/shapes.json");
WB_EMBED(solid_glsl, "viewer/shaders/solid.glsl");
WB_EMBED(sprite_glsl, "viewer/shaders/sprite.glsl");

#define ARRIVAL_SECONDS 0.22
#define SHIP_SCALE 1.45 /* its wing tips are beyond what can be hit */
#define TRAIL_SECONDS 0.26

enum { MOST_SHAPES = 16, TRAIL_PIECES = 28, MOST_DRAWN = 4000 };

typedef struct {
    float x, y, height, size;
    float roll, pitch, yaw, flash;
    wb_colour body, edge;
} solid;

typedef struct {
    const char *name;
    GLint first, count; /* a shape with no vertices is drawn as a shot */
    double tumble, spin, halo, height;
    wb_colour body, edge;
    WB_LIST(solid) solids;
} shape;

typedef struct {
    const wb_prototype *prototype;
    shape *shape;
    wb_colour edge;
} costume;

struct wb_actors {
    json_t *json;
    GLuint solid_program, sprite_program;
    wb_instanced solid_batch, sprite_batch;
    shape shapes[MOST_SHAPES];
    size_t shape_count;
    WB_LIST(costume) costumes;
    wb_effects *effects;
    wb_sprites below, above; /* drawn before and after the solids */
};

static void load_shapes(wb_actors *self) {
    wb_shape_vertices vertices = {0};
    const char *name;
    json_t *json;
    json_object_foreach (self->json, name, json) {
        if (!json_is_object(json) || self->shape_count == MOST_SHAPES)
            continue;
        const json_t *motion = json_object_get(json, "motion");
        shape *loaded = &self->shapes[self->shape_count++];
        *loaded = (shape){name,
                          (GLint)vertices.count,
                          0,
                          wb_number_at(motion, 0),
                          wb_number_at(motion, 1),
                          json_number_value(json_object_get(json, "halo")),
                          json_number_value(json_object_get(json, "height")),
                          wb_colour_of(json_object_get(json, "body")),
                          wb_colour_of(json_object_get(json, "edge")),
                          {0}};
        wb_build_shape(json, &vertices);
        loaded->count = (GLint)vertices.count - loaded->first;
    }
    GLuint buffer;
    self->solid_batch = wb_gl_instanced(3, sizeof(solid) / sizeof(wb_colour));
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof *vertices.items), vertices.items,
                 GL_STATIC_DRAW);
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof *vertices.items,
                              (const void *)(i * sizeof(wb_colour)));
    }
    free(vertices.items);
}

wb_actors *wb_actors_create(wb_error *error) {
    wb_actors *self = WB_NEW(wb_actors, 1);
    self->json = wb_must(json_loads(shapes_json, 0, NULL));
    self->effects = wb_effects_create();
    self->sprite_batch = wb_gl_instanced(0, sizeof(wb_sprite) / sizeof(wb_colour));
    load_shapes(self);
    if ((self->solid_program = wb_gl_program(solid_glsl, "SOLID", error)) &&
        (self->sprite_program = wb_gl_program(sprite_glsl, "SPRITE", error)))
        return self;
    wb_actors_destroy(self);
    return NULL;
}

void wb_actors_destroy(wb_actors *actors) {
    if (!actors)
        return;
    for (size_t i = 0; i < actors->shape_count; i++)
        free(actors->shapes[i].solids.items);
    wb_effects_destroy(actors->effects);
    json_decref(actors->json);
    free(actors->costumes.items);
    free(actors->below.items);
    free(actors->above.items);
    free(actors);
}

void wb_actors_forget(wb_actors *actors) {
    actors->costumes.count = 0;
}

static shape *find_shape(wb_actors *self, const char *name) {
    for (size_t i = 0; name && i < self->shape_count; i++)
        if (!strcmp(self->shapes[i].name, name))
            return &self->shapes[i];
    return NULL;
}

/* A prototype's properties may name a "shape" and a "colour"; otherwise its role decides. */
static costume costume_of(wb_actors *self, const wb_prototype *prototype) {
    static const char *const by_role[] = {"crystal", "rock", "drone", "beacon"};
    WB_EACH (known, &self->costumes)
        if (known->prototype == prototype)
            return *known;
    json_t *properties = json_loads(prototype->properties, 0, NULL);
    const char *colour = json_string_value(json_object_get(properties, "colour"));
    shape *named = find_shape(self, json_string_value(json_object_get(properties, "shape")));
    costume made = {.prototype = prototype,
                    .shape = named ? named : wb_must(find_shape(self, by_role[prototype->role]))};
    made.edge = made.shape->edge;
    if (colour && *colour == '#' && strlen(colour) == 7) {
        unsigned long bits = strtoul(colour + 1, NULL, 16);
        float parts[] = {(float)(bits >> 16U & 255U) / 255, (float)(bits >> 8U & 255U) / 255,
                         (float)(bits & 255U) / 255};
        made.edge = (wb_colour){3 * parts[0] * parts[0], 3 * parts[1] * parts[1], 3 * parts[2] * parts[2], 1};
    }
    json_decref(properties);
    WB_PUSH(&self->costumes, made);
    return made;
}

static void add_spawn(wb_actors *self, const wb_game *game, const wb_spawn *spawn) {
    const wb_level *level = game->stage->level;
    const wb_damaged_enemy *wound = wb_world_damaged_enemy(&game->world, spawn);
    costume worn = costume_of(self, spawn->prototype);
    shape *form = worn.shape;
    double time = game->time, age = time - spawn->appear, luck = wb_random(wb_key_text(0, spawn->id), 0);
    wb_point at = wb_drawn(level, wb_spawn_position(spawn, time)),
             before = wb_drawn(level, wb_spawn_position(spawn, fmax(time - 0.06, spawn->appear)));
    /* It grows into view, and shrinks once it is past, so that it never hides what comes next. */
    double presence = wb_smoothstep(wb_clamp(
        fmin(fmin(age, spawn->leave - time) / ARRIVAL_SECONDS * 1.5, 1 + (at.y + 0.06) / 0.3), 0, 1));
    double size = spawn->prototype->radius * presence, height = 0.012 + form->height * size,
           bank = (at.x - before.x) * 14;
    if (wound)
        at.x += wound->offset.x, at.y += wound->offset.y;
    wb_add_sprite(&self->below, WB_SPRITE_SHADOW, at, at, 0, size * 1.7, wb_scaled(worn.edge, 0.16, 0.85));
    if (!form->count) {
        wb_add_sprite(&self->above, WB_SPRITE_SHOT, at, before, height, size * 2.4,
                      wb_scaled(worn.edge, 1, 0));
        return;
    }
    if (form->halo > 0)
        wb_add_sprite(&self->below, WB_SPRITE_GLOW, at, at, height, size * 2.8,
                      wb_scaled(worn.edge, form->halo, 0));
    double turn = age + 40 * luck,
           flash = wound ? fmin(hypot(wound->velocity.x, wound->velocity.y) / 2, 1) : 0;
    WB_PUSH(&form->solids, (solid){(float)at.x, (float)at.y, (float)height, (float)size,
                                   (float)(form->tumble * turn * 0.7 - bank), (float)(form->tumble * turn),
                                   (float)(form->spin * turn), (float)flash, form->body, worn.edge});
}

static void add_ship(wb_actors *self, const wb_game *game) {
    const wb_ship *limits = &wb_level_about(game->stage->level)->ship;
    shape *ship = wb_must(find_shape(self, "ship"));
    double x = wb_game_ship(game, 0), size = limits->radius * SHIP_SCALE,
           height = 0.012 + ship->height * size;
    double lean = (x - wb_game_ship(game, 0.07)) / 0.07 / limits->max_speed,
           speed = WB_DRAWN_DEPTH * game->stage->speed;
    double shield =
        wb_clamp((double)(game->world.shielded_until - game->world.step) / WB_STEP_RATE * 3, 0, 1);
    WB_PUSH(&ship->solids, (solid){(float)x, 0, (float)height, (float)size, (float)(-lean * 0.95), 0.12F,
                                   (float)(-lean * 0.3), (float)(shield / 3), ship->body, ship->edge});
    wb_add_sprite(&self->below, WB_SPRITE_SHADOW, (wb_point){x, 0}, (wb_point){x, 0}, 0, size * 1.5,
                  wb_scaled(ship->edge, 0.06, 0.9));
    if (shield > 0)
        wb_add_sprite(&self->above, WB_SPRITE_RING, (wb_point){x, 0}, (wb_point){x, 0}, height, size * 2,
                      wb_scaled(ship->edge, shield, 0));
    for (int side = -1; side <= 1; side += 2) {
        wb_point head = {x + side * size * 0.34, -size * 0.75};
        wb_add_sprite(&self->above, WB_SPRITE_SHOT, head, head, height, size * 0.42,
                      wb_scaled(ship->edge, 0.8, 0));
        for (int piece = 1; piece <= TRAIL_PIECES; piece++) {
            double left = 1 - (double)piece / TRAIL_PIECES, ago = TRAIL_SECONDS * (1 - left);
            wb_point tail = {wb_game_ship(game, ago) + side * size * 0.34, -size * 0.75 - ago * speed * 0.55};
            wb_add_sprite(&self->above, WB_SPRITE_GLOW, head, tail, height, size * (0.12 + 0.14 * left),
                          wb_scaled(ship->edge, 0.7 * left * left, 1));
            head = tail;
        }
    }
}

static void add_effects(wb_actors *self, const wb_game *game) {
    const wb_level *level = game->stage->level;
    double late = wb_world_time(&game->world) - game->time;
    for (const wb_missile *missile = game->world.missiles; missile < game->world.missiles + WB_MOST_MISSILES;
         missile++) {
        wb_point ends[2];
        for (int i = 0; i < 2; i++)
            ends[i] = wb_drawn(level, (wb_point){missile->position.x - missile->velocity.x * (late + i * 0.025),
                                                 missile->position.y - missile->velocity.y * (late + i * 0.025)});
        if (missile->flying)
            wb_add_sprite(&self->above, WB_SPRITE_SHOT, ends[0], ends[1], 0.035, 0.026,
                          (wb_colour){0.3F, 1.4F, 3, 0});
    }
    /* Particles go under the solids, so that no effect can hide a threat. */
    for (const wb_burst *burst = game->bursts;
         burst < game->bursts + WB_MIN(game->burst_count, (size_t)WB_MOST_BURSTS); burst++)
        wb_add_particles(self->effects, game, burst,
                         burst->what.spawn ? costume_of(self, burst->what.spawn->prototype).edge
                                           : (wb_colour){0},
                         &self->below);
}

static void draw_sprites(const wb_actors *self, wb_sprites *sprites) {
    glUseProgram(self->sprite_program);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    wb_gl_draw(self->sprite_batch, GL_TRIANGLE_STRIP, 0, 4, sprites->items, sprites->count,
               sizeof *sprites->items);
    glDisable(GL_BLEND);
    sprites->count = 0;
}

void wb_actors_draw(wb_actors *actors, const wb_game *game) {
    const wb_world *world = &game->world;
    for (size_t i = world->first_spawn, drawn = 0; i < world->next_spawn && drawn < MOST_DRAWN; i++) {
        const wb_spawn *spawn = wb_level_spawn(world->level, i);
        if (game->time >= spawn->appear && game->time <= spawn->leave && !wb_world_is_removed(world, spawn))
            add_spawn(actors, game, spawn), drawn++;
    }
    add_ship(actors, game);
    add_effects(actors, game);
    draw_sprites(actors, &actors->below);
    glClear(GL_DEPTH_BUFFER_BIT); /* nor can the scenery */
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glUseProgram(actors->solid_program);
    for (shape *form = actors->shapes; form < actors->shapes + actors->shape_count; form++) {
        wb_gl_draw(actors->solid_batch, GL_TRIANGLES, form->first, form->count, form->solids.items,
                   form->solids.count, sizeof(solid));
        form->solids.count = 0;
    }
    glDisable(GL_CULL_FACE);
    draw_sprites(actors, &actors->above);
}
