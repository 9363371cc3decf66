// The view of a neighbour list: soft discs in a tilted periodic cell, with their pairs and the cell's images.
#include "views.h"

#include "support.h"

#include <math.h>
#include <vicinal/particles.h>

enum { MAX_PARTICLES = 1000, MAX_ROW = 256 };

// A particle is 1 wide.
static const double AREA_PER_PARTICLE = 2.2, SKIN = 0.4, STEP_SECONDS = 0.012, STIFFNESS = 150, SPEED = 1.6;

static vcn_neighbor_list *list;
static spot positions[MAX_PARTICLES], velocities[MAX_PARTICLES];
static size_t count;
static double cutoff, side, tilt, updates, rebuilds;
static spot corner; // Of the cell on the canvas.
static double scale;

static spot shifted(spot at, double a, double b) {
    return (spot){at.x + side * (a + tilt * b), at.y + side * b};
}

static void scatter(void) {
    side = sqrt(AREA_PER_PARTICLE * (double)count);
    size_t across = (size_t)ceil(sqrt((double)count));
    restart_random();
    for (size_t i = 0; i < count; i++) {
        size_t row = i / across;
        double a = (double)(i % across) + random_between(0.3, 0.7),
               b = (double)row + random_between(0.3, 0.7);
        positions[i] = shifted((spot){0, 0}, a / (double)across, b / (double)across);
        double heading = random_between(0, FULL_TURN);
        velocities[i] = (spot){SPEED * cos(heading), SPEED * sin(heading)};
    }
}

static void create_list(void) {
    vcn_neighbor_list_destroy(list);
    // Shown as particles:
    // Once
    vcn_neighbor_list_options options = {.cutoff = cutoff, .skin = SKIN, .dimensions = 2, .is_exact = true};
    check(vcn_neighbor_list_create(&options, &list, &error));
    // End.
    updates = rebuilds = 0;
}

static void update_list(void) {
    // Shown as particles:
    // Each step
    vcn_cell cell = {.vectors = {{side, 0}, {tilt * side, side}}, .is_periodic = {true, true}};
    vcn_particles particles = {.count = count, .positions = &positions[0].x};
    check(vcn_neighbor_list_update(list, &particles, &cell, &error));
    // End.
    updates++;
    rebuilds += vcn_neighbor_list_was_rebuilt(list);
}

typedef struct row {
    size_t count;
    const uint32_t *neighbors;
    int32_t shifts[MAX_ROW][3];
    double vectors[MAX_ROW][3], distances[MAX_ROW];
} row;

static void read_row(size_t a, row *own) {
    // Shown as particles:
    // The neighbours of a, and the way to each
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(list);
    check(vcn_neighbor_list_read(list, a, 1, own->shifts[0], own->vectors[0], own->distances, MAX_ROW));
    // End.
    own->count = rows.offsets[a + 1] - rows.offsets[a];
    own->neighbors = rows.neighbors + rows.offsets[a];
}

// Discs that overlap push each other apart. All are brought back to one mean speed, and into the cell.
static void advance(void) {
    double energy = 0;
    for (size_t a = 0; a < count; a++) {
        row own;
        read_row(a, &own);
        for (size_t i = 0; i < own.count; i++) {
            double push =
                STEP_SECONDS * STIFFNESS * fmax(1 - own.distances[i], 0) / fmax(own.distances[i], 1e-6);
            spot *other = &velocities[own.neighbors[i]], way = {own.vectors[i][0], own.vectors[i][1]};
            *other = (spot){other->x + push * way.x, other->y + push * way.y};
            velocities[a] = (spot){velocities[a].x - push * way.x, velocities[a].y - push * way.y};
        }
        energy += velocities[a].x * velocities[a].x + velocities[a].y * velocities[a].y;
    }
    double factor = SPEED / sqrt(energy / (double)count);
    for (size_t i = 0; i < count; i++) {
        velocities[i] = (spot){factor * velocities[i].x, factor * velocities[i].y};
        spot at = {positions[i].x + STEP_SECONDS * velocities[i].x,
                   positions[i].y + STEP_SECONDS * velocities[i].y};
        positions[i] = shifted(at, -floor((at.x - tilt * at.y) / side), -floor(at.y / side));
    }
}

static spot on_canvas(spot at) {
    return (spot){corner.x + scale * at.x, corner.y + scale * at.y};
}

static void draw_particles(double width, double height) {
    for (int image = 0; image < 15; image++) {
        int a = image % 5 - 2, b = image / 5 - 1;
        page_pen(a || b ? "item" : "structure", a || b ? 0.25 : 0.75, 1);
        for (size_t i = 0; i < count; i++) {
            spot at = on_canvas(shifted(positions[i], a, b));
            if (at.x > -scale && at.x < width + scale && at.y > -scale && at.y < height + scale)
                page_circle(at.x, at.y, scale / 2, FILLED);
        }
    }
    spot corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = on_canvas(shifted((spot){0, 0}, i == 1 || i == 2, i >= 2));
    page_pen("ink", 0.8, 1.5);
    page_polygon(corners, 4, OUTLINED);
}

static size_t nearest_to(spot pointer) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        spot at = on_canvas(positions[i]);
        double distance = hypot(at.x - pointer.x, at.y - pointer.y);
        nearest = distance < least ? i : nearest;
        least = fmin(distance, least);
    }
    return nearest;
}

static void draw_link(size_t from, const double vector[3], double sign) {
    spot start = on_canvas(positions[from]);
    page_line(start.x, start.y, start.x + sign * scale * vector[0], start.y + sign * scale * vector[1]);
}

// A pair across the cell's side is drawn from both its particles, each time to the other's image.
static void draw_pairs(size_t chosen) {
    size_t wrapped_count = 0, found_count = 0;
    for (size_t a = 0; a < count; a++) {
        row own;
        read_row(a, &own);
        for (size_t i = 0; i < own.count; i++) {
            bool is_wrapped = own.shifts[i][0] || own.shifts[i][1];
            wrapped_count += is_wrapped;
            page_pen(is_wrapped ? "split" : "ink", is_wrapped ? 0.9 : 0.4, is_wrapped ? 1.5 : 1);
            draw_link(a, own.vectors[i], 1);
            if (is_wrapped)
                draw_link(own.neighbors[i], own.vectors[i], -1);
            if (a != chosen && own.neighbors[i] != chosen)
                continue;
            spot center = on_canvas(positions[chosen]);
            double reach = a == chosen ? scale : -scale;
            page_pen("found", 0.9, 1);
            page_circle(center.x + reach * own.vectors[i][0], center.y + reach * own.vectors[i][1], scale / 2,
                        FILLED);
            found_count++;
        }
    }
    spot center = on_canvas(positions[chosen]);
    page_pen("query", 1, 2);
    page_circle(center.x, center.y, scale * cutoff, OUTLINED);
    page_figure("pairs", (double)vcn_neighbor_list_rows(list).pair_count);
    page_figure("wrapped", (double)wrapped_count);
    page_figure("found", (double)found_count);
}

void particles_draw(double width, double height, double x, double y) {
    size_t wanted_count = (size_t)limit(page_setting("count"), 50, MAX_PARTICLES);
    double wanted_cutoff = page_setting("cutoff"), wanted_tilt = page_setting("tilt") / 100;
    bool is_new_scene = wanted_count != count, is_new_list = is_new_scene || wanted_cutoff != cutoff;
    bool is_sheared = wanted_tilt != tilt, is_moving = page_setting("is_moving") != 0;
    for (size_t i = 0; i < count; i++)
        positions[i].x += (wanted_tilt - tilt) * positions[i].y;
    count = wanted_count;
    cutoff = wanted_cutoff;
    tilt = wanted_tilt;
    if (is_new_scene)
        scatter();
    if (is_new_list)
        create_list();
    else if (is_moving)
        advance();
    if (is_new_list || is_sheared || is_moving)
        update_list();

    scale = fmin(width / (1.3 + fabs(tilt)), height / 1.35) / side;
    corner = (spot){(width - scale * side * (1 + tilt)) / 2, (height - scale * side) / 2};
    draw_particles(width, height);
    draw_pairs(nearest_to((spot){x, y}));
    page_figure("updates", updates);
    page_figure("rebuilds", rebuilds);
}
