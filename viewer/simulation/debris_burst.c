/* The world is measured in radii of the whole, so that ODE's tolerances suit every size, and it moves with
 * the floor, so that the floor can be a plain, still plane. */
#include "viewer/simulation/debris_burst.h"

#include <assert.h>
#include <ode/ode.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"

enum {
    AXES = 3,
    STEPS_A_SECOND = 120,   /* a typical piece moves about half its width in a step */
    SOLVER_ITERATIONS = 10, /* there are no stacks to hold up */
    MOST_CONTACTS = 4,      /* between two bodies: enough for a face to lie flat */
};

/* In widths of the field, and seconds. */
#define LEAST_SIZE 1e-3
#define MOST_SIZE 100.0
#define MOST_DISTANCE 1e6
#define MOST_SPEED 100.0
#define MOST_GRAVITY 1000.0

/* In radii of the whole, and seconds. */
#define CUBE_HALF_SIDE 0.577   /* of the cube that fits in the sphere */
#define CRACK_SHARE 0.04       /* of each piece's side is left as a gap, so that none start in contact */
#define LEAST_CUT_SHARE 0.28   /* uneven pieces, but no slivers */
#define CONTACT_DEPTH 0.01     /* a body may rest this deep in another, which keeps it from jittering */
#define MOST_PARTING_SPEED 4.0 /* at which overlapping bodies are pushed apart */
#define LEAST_BOUNCE_SPEED 1.5 /* slower than this, a piece settles */
#define SCATTER 0.45           /* how far a piece's direction strays from straight outward */
#define SPEED_SPREAD 0.45      /* a piece's speed is within this share of the force */
#define FIRST_SPIN 9.0         /* the most radians a second, about each axis */
#define MOST_SPIN 25.0         /* any faster is a flicker at 30 frames a second */
#define FRICTION 0.6
/* A piece resists turning as a box this much larger would. A true one, landing on a corner, turns nearly all
 * of its bounce into a spin too fast to see. */
#define INERTIA_SCALE 2.5

typedef struct {
    double centre[AXES];
    double half_size[AXES];
} box;

typedef struct {
    float position[AXES];
    float turn[4]; /* x, y, z, w */
} recorded_pose;

struct wb_burst {
    wb_burst_shape shape;
    box boxes[WB_MOST_PIECES];
    int last_step;
    WB_LIST(recorded_pose) record; /* every piece at step 0, then at step 1, and so on */
    /* These are freed once the last step is recorded. */
    dWorldID world;
    dJointGroupID contacts;
    dGeomID floor;
    dGeomID geoms[WB_MOST_PIECES];
};

/* What each of a burst's random draws is for. */
enum { DRAW_CUT, DRAW_DIRECTION, DRAW_SPEED, DRAW_SPIN, DRAW_SOLVER };

/* From -1 to 1. */
static double signed_draw(const wb_burst *burst, int purpose, int index) {
    return 2 * wb_random(wb_key(burst->shape.key, (uint64_t)purpose), (uint64_t)index) - 1;
}

static float bounded(double value, double low, double high) {
    return (float)wb_clamp(isnan(value) ? 0 : value, low, high);
}

static wb_burst_shape bounded_shape(wb_burst_shape shape) {
    shape.pieces = WB_MIN(WB_MAX(shape.pieces, 0), WB_MOST_PIECES);
    for (int axis = 0; axis < AXES; axis++) {
        shape.origin[axis] = bounded(shape.origin[axis], -MOST_DISTANCE, MOST_DISTANCE);
        shape.velocity[axis] = bounded(shape.velocity[axis], -MOST_SPEED, MOST_SPEED);
    }
    shape.size = bounded(shape.size, LEAST_SIZE, MOST_SIZE);
    shape.force = bounded(shape.force, -MOST_SPEED, MOST_SPEED);
    shape.gravity = bounded(shape.gravity, -MOST_GRAVITY, MOST_GRAVITY);
    shape.bounce = bounded(shape.bounce, 0, 1);
    shape.floor_speed = bounded(shape.floor_speed, -MOST_SPEED, MOST_SPEED);
    shape.life = bounded(shape.life, 0, WB_MOST_BURST_SECONDS);
    return shape;
}

static double volume_of(const box *piece) {
    return 8 * piece->half_size[0] * piece->half_size[1] * piece->half_size[2];
}

/* Cuts across the longest side. `piece` keeps the lower part, and the upper is returned. */
static box cut_box(box *piece, double share) {
    int axis = 0;
    for (int other = 1; other < AXES; other++)
        if (piece->half_size[other] > piece->half_size[axis])
            axis = other;
    box upper = *piece;
    piece->half_size[axis] *= share;
    upper.half_size[axis] *= 1 - share;
    piece->centre[axis] -= upper.half_size[axis];
    upper.centre[axis] += piece->half_size[axis];
    return upper;
}

/* Cuts the largest piece in two, until there are enough. */
static void fracture(wb_burst *burst) {
    box *boxes = burst->boxes;
    boxes[0] = (box){.half_size = {CUBE_HALF_SIDE, CUBE_HALF_SIDE, CUBE_HALF_SIDE}};
    for (int count = 1; count < burst->shape.pieces; count++) {
        int largest = 0;
        for (int i = 1; i < count; i++)
            if (volume_of(&boxes[i]) > volume_of(&boxes[largest]))
                largest = i;
        double share = 0.5 + (0.5 - LEAST_CUT_SHARE) * signed_draw(burst, DRAW_CUT, count);
        boxes[count] = cut_box(&boxes[largest], share);
    }
    for (int i = 0; i < burst->shape.pieces; i++)
        for (int axis = 0; axis < AXES; axis++)
            boxes[i].half_size[axis] *= 1 - CRACK_SHARE;
}

static double length_of(const double vector[AXES]) {
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static void launch(const wb_burst *burst, int index, dBodyID body) {
    const wb_burst_shape *shape = &burst->shape;
    double direction[AXES];
    double spin[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        double stray = SCATTER * signed_draw(burst, DRAW_DIRECTION, index * AXES + axis);
        direction[axis] = burst->boxes[index].centre[axis] / CUBE_HALF_SIDE + stray;
        spin[axis] = FIRST_SPIN * signed_draw(burst, DRAW_SPIN, index * AXES + axis);
    }
    double speed = shape->force * (1 + SPEED_SPREAD * signed_draw(burst, DRAW_SPEED, index));
    double length = length_of(direction);
    double velocity[AXES];
    for (int axis = 0; axis < AXES; axis++)
        velocity[axis] = shape->velocity[axis] + (length > 0 ? speed * direction[axis] / length : 0);
    velocity[2] -= shape->floor_speed;
    dBodySetLinearVel(body, velocity[0] / shape->size, velocity[1] / shape->size, velocity[2] / shape->size);
    dBodySetAngularVel(body, spin[0], spin[1], spin[2]);
}

static dGeomID create_piece(const wb_burst *burst, int index) {
    const box *piece = &burst->boxes[index];
    const double *half = piece->half_size;
    double height = fmax(burst->shape.origin[1] / burst->shape.size, CUBE_HALF_SIDE);
    dMass mass;
    dMassSetBoxTotal(&mass, volume_of(piece), 2 * INERTIA_SCALE * half[0], 2 * INERTIA_SCALE * half[1],
                     2 * INERTIA_SCALE * half[2]);
    dBodyID body = dBodyCreate(burst->world);
    dBodySetMass(body, &mass);
    dBodySetPosition(body, piece->centre[0], piece->centre[1] + height, piece->centre[2]);
    launch(burst, index, body);

    dGeomID geom = dCreateBox(NULL, 2 * half[0], 2 * half[1], 2 * half[2]);
    dGeomSetBody(geom, body);
    return geom;
}

static void create_world(wb_burst *burst) {
    burst->world = dWorldCreate();
    dWorldSetGravity(burst->world, 0, -burst->shape.gravity / burst->shape.size, 0);
    dWorldSetQuickStepNumIterations(burst->world, SOLVER_ITERATIONS);
    dWorldSetContactSurfaceLayer(burst->world, CONTACT_DEPTH);
    dWorldSetContactMaxCorrectingVel(burst->world, MOST_PARTING_SPEED);
    dWorldSetMaxAngularSpeed(burst->world, MOST_SPIN);
    burst->contacts = dJointGroupCreate(0);
    burst->floor = dCreatePlane(NULL, 0, 1, 0, 0);
    for (int i = 0; i < burst->shape.pieces; i++)
        burst->geoms[i] = create_piece(burst, i);
}

static void free_world(wb_burst *burst) {
    if (!burst->world)
        return;
    for (int i = 0; i < burst->shape.pieces; i++)
        dGeomDestroy(burst->geoms[i]);
    dGeomDestroy(burst->floor);
    dJointGroupDestroy(burst->contacts);
    dWorldDestroy(burst->world);
    burst->world = NULL;
}

/* How far a turned box reaches below its centre. */
static double reach_down(const box *piece, const float turn[4]) {
    double x = turn[0];
    double y = turn[1];
    double z = turn[2];
    double w = turn[3];
    const double upward[AXES] = {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)};
    double reach = 0;
    for (int axis = 0; axis < AXES; axis++)
        reach += fabs(upward[axis]) * piece->half_size[axis];
    return reach;
}

static recorded_pose pose_of(dGeomID geom) {
    const dReal *at = dGeomGetPosition(geom);
    const dReal *turn = dBodyGetQuaternion(dGeomGetBody(geom));
    return (recorded_pose){
        .position = {(float)at[0], (float)at[1], (float)at[2]},
        .turn = {(float)turn[1], (float)turn[2], (float)turn[3], (float)turn[0]},
    };
}

static void record_poses(wb_burst *burst) {
    for (int i = 0; i < burst->shape.pieces; i++)
        WB_PUSH(&burst->record, pose_of(burst->geoms[i]));
}

/* ODE finds a contact only after the step that made it, by when a fast piece is deep in the floor. */
static void lift_out_of_floor(const wb_burst *burst, int index) {
    dGeomID geom = burst->geoms[index];
    const dReal *at = dGeomGetPosition(geom);
    recorded_pose pose = pose_of(geom);
    double least_height = reach_down(&burst->boxes[index], pose.turn) - CONTACT_DEPTH;
    if (at[1] < least_height)
        dGeomSetPosition(geom, at[0], least_height, at[2]);
}

static void add_contacts(const wb_burst *burst, dGeomID geom, dGeomID other) {
    dContactGeom points[MOST_CONTACTS];
    int count = dCollide(geom, other, MOST_CONTACTS, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.geom = points[i]};
        contact.surface.mode = dContactBounce | dContactApprox1;
        contact.surface.mu = FRICTION;
        contact.surface.bounce = burst->shape.bounce;
        contact.surface.bounce_vel = LEAST_BOUNCE_SPEED;
        dJointID joint = dJointCreateContact(burst->world, burst->contacts, &contact);
        dJointAttach(joint, dGeomGetBody(geom), dGeomGetBody(other));
    }
}

/* With so few pieces, trying every pair is quick, and the order of the contacts is plainly fixed. */
static void collide(const wb_burst *burst) {
    double radii[WB_MOST_PIECES];
    const dReal *positions[WB_MOST_PIECES];
    for (int i = 0; i < burst->shape.pieces; i++) {
        radii[i] = length_of(burst->boxes[i].half_size);
        positions[i] = dGeomGetPosition(burst->geoms[i]);
        add_contacts(burst, burst->geoms[i], burst->floor);
        for (int other = 0; other < i; other++)
            if (dCalcPointsDistance3(positions[i], positions[other]) < radii[i] + radii[other])
                add_contacts(burst, burst->geoms[i], burst->geoms[other]);
    }
}

static int steps_taken(const wb_burst *burst) {
    return (int)burst->record.count / burst->shape.pieces - 1;
}

static void take_step(wb_burst *burst) {
    assert(burst->world);
    collide(burst);
    /* The solver shuffles its constraints with a generator that every world shares. */
    dRandSetSeed((uint32_t)wb_key(wb_key(burst->shape.key, DRAW_SOLVER), (uint64_t)steps_taken(burst)));
    dWorldQuickStep(burst->world, 1.0 / STEPS_A_SECOND);
    dJointGroupEmpty(burst->contacts);
    for (int i = 0; i < burst->shape.pieces; i++)
        lift_out_of_floor(burst, i);
    record_poses(burst);
    if (steps_taken(burst) == burst->last_step)
        free_world(burst);
}

wb_burst *wb_burst_create(const wb_burst_shape *shape) {
    wb_burst *burst = WB_NEW(wb_burst, 1);
    burst->shape = bounded_shape(*shape);
    burst->last_step = (int)((double)burst->shape.life * STEPS_A_SECOND) + 1;
    fracture(burst);
    create_world(burst);
    record_poses(burst);
    return burst;
}

void wb_burst_destroy(wb_burst *burst) {
    if (!burst)
        return;
    free_world(burst);
    WB_CLEAR(&burst->record);
    wb_free(burst);
}

/* A step turns a piece too little for its quaternion to change sign, or to need a spherical mix. */
static recorded_pose mix_poses(const recorded_pose *from, const recorded_pose *to, double share) {
    recorded_pose pose;
    for (int axis = 0; axis < AXES; axis++)
        pose.position[axis] = (float)wb_mix(from->position[axis], to->position[axis], share);
    double squares = 0;
    for (int i = 0; i < 4; i++) {
        pose.turn[i] = (float)wb_mix(from->turn[i], to->turn[i], share);
        squares += pose.turn[i] * pose.turn[i];
    }
    for (int i = 0; i < 4; i++)
        pose.turn[i] /= (float)sqrt(squares);
    return pose;
}

/* From the world's measure to the field's. */
static wb_debris_piece place_piece(const wb_burst_shape *shape, const box *piece, recorded_pose pose,
                                   double age) {
    double height = fmax(pose.position[1], reach_down(piece, pose.turn));
    wb_debris_piece placed = {.turn = {pose.turn[0], pose.turn[1], pose.turn[2], pose.turn[3]}};
    placed.position[0] = shape->origin[0] + pose.position[0] * shape->size;
    placed.position[1] = (float)(height * shape->size);
    placed.position[2] =
        (float)(shape->origin[2] + pose.position[2] * shape->size + shape->floor_speed * age);
    for (int axis = 0; axis < AXES; axis++)
        placed.half_size[axis] = (float)(piece->half_size[axis] * shape->size);
    return placed;
}

void wb_burst_pose(wb_burst *burst, double age, wb_debris_piece *pieces) {
    int count = burst->shape.pieces;
    if (count == 0)
        return;
    age = bounded(age, 0, burst->shape.life);
    double steps = age * STEPS_A_SECOND;
    int before = (int)steps;
    while (steps_taken(burst) <= before)
        take_step(burst);
    const recorded_pose *poses = &burst->record.items[before * count];
    for (int i = 0; i < count; i++) {
        recorded_pose pose = mix_poses(&poses[i], &poses[count + i], steps - before);
        pieces[i] = place_piece(&burst->shape, &burst->boxes[i], pose, age);
    }
}
