// Lays out a line chart: its axes, the marks for missing points, and the key.
#include "report/chart/lines.h"

#include "report/chart/values.h"

#include <math.h>

enum { PLOT_HEIGHT = 240, LANE = 13, KEY_SAMPLE = 40, MOST_MARKED_POINTS = 40, MOST_PLACES = 4 };

vet_chart_line *vet_lines_find(vet_lines *lines, const char *label, const json_t *result) {
    VET_EACH (line, lines->lines)
        if (vet_same(line->label, label))
            return line;
    VET_APPEND(lines->lines, (vet_chart_line){label, vet_json_text(result, "target"),
                                              vet_json_text(result, "backend")});
    return &lines->lines.items[lines->lines.count - 1];
}

// Colour tells the backend. Dashes tell its targets apart, and shapes help where colour is lost.
typedef struct {
    unsigned colour;
    int dashes, shape;
    bool corners; // it has no measured point
} style;

static style style_of(const vet_lines *lines, const vet_chart_line *line) {
    int before = 0;
    for (const vet_chart_line *other = lines->lines.items; other < line; other++)
        before += vet_same(other->backend, line->backend);
    style look = {vet_backend_colour(line->backend), 1 + before % 5,
                  5 + 2 * (int)((line - lines->lines.items + 1) % 5), true};
    bool unchecked = false;
    VET_EACH (point, line->points) {
        look.corners &= !point->status;
        unchecked |= vet_same(point->status, "unchecked");
    }
    look.shape -= unchecked;
    look.dashes = *line->backend ? look.dashes : 3;
    return look;
}

static void add_key(const vet_lines *lines, vet_canvas *canvas) {
    double room = vet_canvas_right(canvas) - VET_MARGIN;
    double widest = 0;
    VET_EACH (line, lines->lines)
        widest = fmax(widest, KEY_SAMPLE + vet_text_pixels(line->label) + 12);
    size_t columns = (size_t)fmax(1, room / fmax(widest, 1));
    double width = room / (double)columns;
    for (size_t i = 0; i < lines->lines.count; i++) {
        const vet_chart_line *line = &lines->lines.items[i];
        style look = style_of(lines, line);
        double x = VET_MARGIN + width * (double)(i % columns);
        double y = canvas->y + VET_LEADING / 2.0;
        vet_text_add(&canvas->script,
                     "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead "
                     "linewidth 1.8 dashtype %d linecolor rgb \"#%06x\"\n",
                     x, y, x + 32, y, look.dashes, look.colour);
        if (!look.corners)
            vet_canvas_point(canvas, x + 16, y, look.shape, look.colour);
        double height = vet_canvas_wrap(canvas, x + KEY_SAMPLE, canvas->y, width - KEY_SAMPLE,
                                        "left", VET_INK, line->label);
        if (i % columns == columns - 1 || i + 1 == lines->lines.count)
            canvas->y += height;
    }
}

// A lane above the plot for the points of a line that have no time, and a note on them.
static void mark_gaps(vet_lines *lines, const vet_chart_line *line, vet_canvas *canvas,
                      double left) {
    double right = vet_canvas_right(canvas);
    const char *note = "";
    size_t count = 0;
    double marked_x = -INFINITY;
    VET_EACH (point, line->points) {
        if (!isnan(point->y))
            continue;
        // One mark a pixel is enough, and gnuplot's time grows with the square of their number.
        double x = left + (right - left) * vet_axis_share(&lines->x, point->x);
        if (fabs(x - marked_x) >= 1) {
            vet_canvas_point(canvas, x, canvas->y + LANE / 2.0, 2,
                             vet_backend_colour(line->backend));
            marked_x = x;
        }
        if (count++ < MOST_PLACES)
            note = vet_charts_text(canvas->charts, "%s%s %s at %s", note, *note ? ";" : "",
                                   point->status, point->where);
    }
    if (count == 0)
        return;
    if (count > MOST_PLACES)
        note = vet_charts_text(canvas->charts, "%s; and %zu more", note, count - MOST_PLACES);
    VET_APPEND(lines->notes, vet_charts_text(canvas->charts, "× %s:%s.", line->label, note));
    vet_canvas_box(canvas, left, canvas->y, right, canvas->y + LANE - 1, 0xf0f0f0);
    canvas->y += LANE;
}

static bool has_whiskers(const vet_chart_line *line) {
    VET_EACH (point, line->points)
        if (point->low > 0)
            return true;
    return false;
}

static void record_point(vet_canvas *canvas, const vet_chart_line *line,
                         const vet_chart_point *point) {
    bool whisker = point->low > 0;
    const double numbers[] = {point->x, point->time_s > 0 ? point->time_s : point->y, point->y,
                              whisker ? point->low : NAN, whisker ? point->high : NAN};
    const char *texts[] = {line->target, point->status, point->where, line->label};
    vet_canvas_record(canvas, numbers, VET_COUNT(numbers), texts, VET_COUNT(texts));
}

typedef struct {
    double left, right, y;
} name_place;

typedef VET_LIST(name_place) name_places;

static bool is_taken(const name_places *taken, name_place place) {
    VET_EACH (other, *taken)
        if (fabs(other->y - place.y) < VET_LEADING && other->left < place.right &&
            place.left < other->right)
            return true;
    return false;
}

// A name goes below its dot, or else to the next free place towards the middle of the plot.
static void add_dots(const vet_lines *lines, vet_canvas *canvas, double left, double top) {
    enum { DISC = 7, BLACK = 0x1a1a1a, BELOW = 12, ASIDE = 4 };
    double right = vet_canvas_right(canvas);
    vet_scoped name_places taken = {0};
    VET_EACH (dot, lines->dots) {
        double x = left + (right - left) * vet_axis_share(&lines->x, dot->x);
        double y = top + PLOT_HEIGHT * (1 - vet_axis_share(&lines->y, dot->y));
        vet_canvas_point(canvas, x, y, DISC, BLACK);
        double width = vet_text_pixels(dot->name);
        name_place place = {.left = fmin(x + ASIDE, right - width),
                            .y = fmin(y + BELOW, top + PLOT_HEIGHT - BELOW)};
        place.right = place.left + width;
        double step = place.y > top + PLOT_HEIGHT / 2.0 ? -1 : 1;
        while (is_taken(&taken, place))
            place.y += step;
        VET_APPEND(taken, place);
        vet_canvas_text(canvas, place.left, place.y, "left", VET_INK, dot->name);
    }
}

static char *write_lines(const vet_lines *lines, vet_canvas *canvas) {
    vet_text plot = {0};
    size_t first = 0;
    vet_text_add(&canvas->data, "x,y,plotted,low,high,target,status,where,label\n");
    vet_text_add(&plot, "plot NaN");
    VET_EACH (line, lines->lines) {
        style look = style_of(lines, line);
        VET_EACH (point, line->points)
            record_point(canvas, line, point);
        if (has_whiskers(line))
            vet_text_add(&plot,
                         ", \\\n     data skip 1 every ::%zu::%zu using 1:3:4:5 with yerrorbars "
                         "pointtype -1 linecolor rgb \"#%06x\"",
                         first, first + line->points.count - 1, look.colour);
        vet_text_add(&plot,
                     ", \\\n     data skip 1 every ::%zu::%zu using ($1):($3) with linespoints "
                     "pointtype %d pointsize %.1f linewidth 1.8 dashtype %d linecolor rgb "
                     "\"#%06x\"",
                     first, first + line->points.count - 1, look.corners ? -1 : look.shape,
                     line->points.count > MOST_MARKED_POINTS ? 0.4 : 0.8, look.dashes, look.colour);
        first += line->points.count;
    }
    VET_EACH (dot, lines->dots) {
        vet_chart_line of = {dot->name, vet_json_text(dot->result, "target")};
        vet_chart_point point = {dot->x, dot->y, "pass", vet_json_text(dot->result, "name")};
        record_point(canvas, &of, &point);
    }
    VET_EACH (event, lines->events) {
        if (isnan(event->y))
            vet_text_add(&canvas->script,
                         "set arrow from first %.12e, graph 0 to first %.12e, graph 1 nohead "
                         "dashtype 2 linewidth 1.5 linecolor rgb ink\n",
                         event->x, event->x);
        else if (event->label)
            vet_text_add(&canvas->script,
                         "set label \"%s\" at first %.12e, %.12e center offset 0, 0.9 front "
                         "textcolor rgb ink\n",
                         event->label, event->x, event->y);
        else
            vet_text_add(&canvas->script,
                         "set label \"\" at first %.12e, %.12e front point pointtype 6 "
                         "pointsize 2 linewidth 1.5 linecolor rgb ink\n",
                         event->x, event->y);
    }
    return vet_text_take(&plot);
}

static void include_values(vet_lines *lines) {
    VET_EACH (line, lines->lines) {
        VET_EACH (point, line->points) {
            vet_axis_include(&lines->y, point->y);
            vet_axis_include(&lines->y, point->low);
            vet_axis_include(&lines->y, point->high);
        }
    }
    VET_EACH (dot, lines->dots) {
        vet_axis_include(&lines->y, dot->y);
        vet_axis_include(&lines->y, dot->y / 2); // room for its name
    }
}

static void draw(vet_lines *lines, vet_canvas *canvas) {
    include_values(lines);
    lines->y.logarithmic = lines->y.high > 5 * lines->y.low;
    vet_axis_settle(&lines->y, canvas->charts, 8);
    double left = 0;
    VET_EACH (tic, lines->y.tics)
        left = fmax(left, VET_MARGIN + vet_text_pixels(tic->label) + 9);
    double right = vet_canvas_right(canvas);

    vet_canvas_paragraph(canvas, VET_INK, lines->y.title);
    canvas->y += 6;
    VET_EACH (line, lines->lines)
        mark_gaps(lines, line, canvas, left);
    double top = canvas->y + 6;
    canvas->y = top + PLOT_HEIGHT;
    vet_canvas_frame(canvas, left, top, right, canvas->y);
    vet_text_add(&canvas->script, "set border 3 linecolor rgb faint\n"
                                  "set grid back linetype 1 linecolor rgb \"#e6e6e6\"\n");
    vet_axis_draw_y(&lines->y, canvas, left, top, canvas->y);
    vet_axis_draw_x(&lines->x, canvas, left, right);
    canvas->y += 6;
    add_dots(lines, canvas, left, top);
    add_key(lines, canvas);
    bool whiskers = false;
    VET_EACH (line, lines->lines)
        whiskers |= has_whiskers(line);
    if (whiskers)
        VET_APPEND(lines->notes, VET_INTERVAL_NOTE);
    vet_scoped char *plot = write_lines(lines, canvas);
    vet_canvas_close(canvas, lines->notes.items, lines->notes.count, plot);
}

void vet_lines_draw(vet_lines *lines, vet_charts *charts) {
    vet_canvas canvas;
    if (vet_canvas_open(&canvas, charts, lines->caption))
        draw(lines, &canvas);
    VET_EACH (line, lines->lines)
        free(line->points.items);
    free(lines->lines.items);
    free(lines->events.items);
    free(lines->dots.items);
    free(lines->notes.items);
    free(lines->x.tics.items);
}
