// The worst error of each function on each target, as a shaded grid.
#include "report/chart/kinds.h"

#include "report/chart/canvas.h"

#include <math.h>

enum { MOST_FUNCTIONS = 40, MOST_TARGETS = 8, LEAST_CELL_WIDTH = 66, WIDEST_LABEL = 120 };

#define NOT_FINITE_ULP 1e300 // stands for an infinity or a NaN in place of a number

static const char plot[] =
    "unset border; unset tics\n"
    "plot data skip 1 using 1:3:1:2:3:4:5 with boxxyerror fillstyle solid noborder \\\n"
    "     linecolor rgb variable";

typedef struct {
    vet_canvas canvas;
    const vet_inputs_file *source;
    const json_t *functions, *targets; // an array of results for each; one result for each
    size_t first_function, end_function;
    bool failed, unbounded, not_finite, surprise; // whether any cell so far is
} grid;

double vet_chart_ulp_of(const json_t *result) {
    return vet_number_or_nan(json_object_get(result, "metrics"), "worst_ulp");
}

static bool is_unbounded(const json_t *result) {
    double bounded = vet_number_or_nan(json_object_get(result, "check"), "bounded");
    return vet_json_is(result, "status", "pass") && bounded == 0;
}

static unsigned shade_of(const json_t *result) {
    static const double bounds[] = {0.5, 2, 8, 128};
    static const unsigned shades[] = {0xf2f6fb, 0xdce8f5, 0xc0d6ec, 0x9fc0e2, 0x7aa7d4};
    if (vet_status_ink(vet_json_text(result, "status")) == VET_INK_BAD ||
        vet_json_flag(result, "unexpected_pass"))
        return 0xfbe3e6;
    if (!vet_json_is(result, "status", "pass") || isnan(vet_chart_ulp_of(result)))
        return 0xf0f0f0;
    size_t step = 0;
    while (step < VET_COUNT(bounds) && vet_chart_ulp_of(result) > bounds[step])
        step++;
    return shades[step];
}

vet_label vet_chart_ulp_label(const json_t *result) {
    double ulp = vet_chart_ulp_of(result);
    int digits = ulp >= 999.5 ? 5 : 3; // no exponent while the cell has room
    if (ulp >= 99999.5)
        digits = 1;
    vet_label number = {"∞"};
    if (ulp != NOT_FINITE_ULP)
        VET_SET(number.text, "%.*g", digits, ulp);
    vet_label label = number;
    if (is_unbounded(result))
        VET_SET(label.text, "(%s)", number.text);
    return label;
}

static void add_cell(grid *sheet, const json_t *result, double left, double width, double height) {
    vet_canvas *canvas = &sheet->canvas;
    const char *status = vet_json_text(result, "status");
    vet_ink ink = vet_status_ink(status);
    double ulp = vet_chart_ulp_of(result);
    const char *words = vet_same(status, "unfinished") ? "not run" : status;
    if (!isnan(ulp) && (ink == VET_INK || vet_same(status, "wrong"))) {
        words = vet_charts_text(canvas->charts, "%s%s", ink == VET_INK ? "" : "× ",
                                vet_chart_ulp_label(result).text);
        sheet->unbounded |= is_unbounded(result);
        sheet->not_finite |= ulp == NOT_FINITE_ULP;
    }
    sheet->failed |= ink == VET_INK_BAD;
    if (vet_json_flag(result, "unexpected_pass")) {
        words = vet_charts_text(canvas->charts, "! %s", words);
        ink = VET_INK_BAD;
        sheet->surprise = true;
    }
    vet_canvas_text(canvas, left + width / 2, canvas->y + height / 2, "center", ink, words);
    const double numbers[] = {round(left) + 1,        round(left + width) - 1, canvas->y + 1,
                              canvas->y + height - 1, shade_of(result),        ulp};
    const char *texts[] = {vet_json_text(result, "name"), vet_json_text(result, "target"), status};
    vet_canvas_record(canvas, numbers, VET_COUNT(numbers), texts, VET_COUNT(texts));
}

static const char *function_name(const json_t *results) {
    const char *name = vet_json_text(json_array_get(results, 0), "name");
    return vet_starts_with(name, "math/") ? name + strlen("math/") : name;
}

static void add_block(grid *sheet, size_t first, size_t end, double left, double width) {
    vet_canvas *canvas = &sheet->canvas;
    double tallest = 0;
    for (size_t i = first; i < end; i++) {
        const json_t *target = json_array_get(sheet->targets, i);
        double x = left + width * (double)(i - first);
        vet_canvas_box(canvas, x + 1, canvas->y, x + width - 1, canvas->y + 5,
                       vet_backend_colour(vet_json_text(target, "backend")));
        const char *title = vet_chart_target(canvas->charts, sheet->source, target);
        tallest = fmax(tallest, vet_canvas_wrap(canvas, x + width / 2, canvas->y + 7, width - 4,
                                                "center", VET_INK, title));
    }
    canvas->y += tallest + 10;
    for (size_t row = sheet->first_function; row < sheet->end_function; row++) {
        const json_t *results = json_array_get(sheet->functions, row);
        double height = 4 + vet_canvas_wrap(canvas, left - 6, canvas->y + 2, left - VET_MARGIN - 5,
                                            "right", VET_INK, function_name(results));
        height = fmax(height, 4 + VET_LEADING);
        for (size_t i = first; i < end; i++) {
            const char *id = vet_json_text(json_array_get(sheet->targets, i), "target");
            const json_t *result = vet_json_find(results, "target", id);
            if (result)
                add_cell(sheet, result, left + width * (double)(i - first), width, height);
        }
        canvas->y += height;
    }
    canvas->y += 10;
}

static void close_grid(grid *sheet) {
    const char *notes[] = {
        sheet->failed ? "× or a red word marks a test that failed. The other numbers are of tests "
                        "that passed."
                      : "No test in this chart failed.",
        ("Darker is further from the exact answer. A large error passes where the API bounds it "
         "in other terms than ULP, such as an absolute error."),
        sheet->unbounded ? "In brackets: the API sets no bound, so any error passes." : NULL,
        sheet->not_finite ? "∞: an infinity or a NaN in place of a number." : NULL,
        sheet->surprise ? "! marks a pass that was expected to fail." : NULL,
    };
    vet_canvas_close(&sheet->canvas, notes, VET_COUNT(notes), plot);
}

// Targets that have no room beside each other go into blocks below each other.
static void draw(grid *sheet, vet_charts *charts, size_t first, size_t end) {
    vet_canvas *canvas = &sheet->canvas;
    vet_caption caption = {
        "ulp", "", "Worst error by function, in units in the last place (ULP)",
        vet_charts_text(charts, "%s; %s", vet_chart_origin(charts, sheet->source),
                        vet_chart_devices(charts, sheet->source, sheet->targets))};
    if (!vet_canvas_open(canvas, charts, caption))
        return;
    double labels = 0;
    for (size_t row = sheet->first_function; row < sheet->end_function; row++)
        labels =
            fmax(labels, vet_text_pixels(function_name(json_array_get(sheet->functions, row))));
    double left = VET_MARGIN + fmin(labels, WIDEST_LABEL) + 6;
    double room = vet_canvas_right(canvas) - left;
    size_t columns = VET_MIN((size_t)(room / LEAST_CELL_WIDTH), end - first);
    vet_text_add(&canvas->data, "left,right,top,bottom,colour,worst_ulp,name,target,status\n");
    for (size_t at = first; at < end; at += columns)
        add_block(sheet, at, VET_MIN(at + columns, end), left, fmin(room / (double)columns, 160));
    vet_canvas_frame(canvas, 0, 0, charts->width, canvas->y);
    vet_text_add(&canvas->script, "set xrange [0:width]; set yrange [%.1f:0]\n", canvas->y);
    close_grid(sheet);
}

void vet_chart_ulp(vet_charts *charts, const vet_inputs_file *source) {
    json_auto_t *names = vet_group_by(source->latest, "name");
    json_auto_t *functions = json_array();
    json_auto_t *targets = json_array();
    bool any = false;
    VET_JSON_MEMBERS (name, results, names) {
        bool measured = false;
        VET_JSON_EACH (result, results)
            measured |= !isnan(vet_chart_ulp_of(result));
        any |= measured;
        if (!measured && !vet_starts_with(name, "math/"))
            continue;
        json_array_append(functions, results);
        VET_JSON_EACH (result, results)
            if (!vet_json_find(targets, "target", vet_json_text(result, "target")))
                json_array_append(targets, result);
    }
    size_t rows = any ? json_array_size(functions) : 0;
    size_t columns = json_array_size(targets);
    for (size_t row = 0; row < rows; row += MOST_FUNCTIONS) {
        for (size_t column = 0; column < columns; column += MOST_TARGETS) {
            grid sheet = {{0},     source, functions,
                          targets, row,    VET_MIN(row + MOST_FUNCTIONS, rows)};
            draw(&sheet, charts, column, VET_MIN(column + MOST_TARGETS, columns));
        }
    }
}
