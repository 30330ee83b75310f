// Lays out rows with their texts, and splits them into pages.
#include "report/chart/rows.h"

#include <math.h>

enum { MOST_ROWS = 40, TRACK = 18, GAP = 4, LEAST_PLOT_WIDTH = 180 };

// A group whose longest bar differs from the others' by more than this gets an axis of its own.
enum { MOST_RATIO = 100 };

static const char bars_plot[] =
    "plot data skip 1 using 2:1:(0):2:($1 - 7):($1 + 7):6 with boxxyerror \\\n"
    "         fillstyle solid noborder linecolor rgb variable, \\\n"
    "     data skip 1 using 7:1:(0):7:($1 - 6):($1 + 6):6 with boxxyerror \\\n"
    "         fillstyle empty linecolor rgb variable, \\\n"
    "     data skip 1 using 3:1:($4 - $3):(0) with vectors nohead linecolor rgb ink, \\\n"
    "     for [end = 3:4] data skip 1 using end:($1 - 4):(0):(8) with vectors nohead \\\n"
    "         linecolor rgb ink, \\\n"
    "     data skip 1 using 5:($1 - 11):(0):(22) with vectors nohead \\\n"
    "         linewidth 2 linecolor rgb ink";

// The points are a little apart in height, so that equal times do not hide each other.
static const char phases_plot[] =
    "plot for [checked = 0:1] for [phase = 0:2] data skip 1 \\\n"
    "         using ($6 == checked ? column(2 + phase) : NaN):($1 + 3 * (phase - 1)):5 \\\n"
    "         with points pointtype 4 + 2 * phase + checked pointsize 0.9 linecolor rgb variable";

typedef struct {
    const vet_rows *of;
    const vet_chart_row *first, *end;
    vet_canvas canvas;
    double left, right;
    bool stacked; // the texts stand above each bar, for want of room beside it
} page;

static bool is_drawn(const vet_chart_row *row) {
    return !isnan(row->value) || !isnan(row->phases_s[1]);
}

static void choose_columns(page *sheet) {
    double labels = 0;
    double verdicts = 0;
    for (const vet_chart_row *row = sheet->first; row < sheet->end; row++) {
        labels = fmax(labels, vet_text_pixels(row->label));
        verdicts = fmax(verdicts, vet_text_pixels(row->verdict));
    }
    double edge = vet_canvas_right(&sheet->canvas);
    sheet->left = VET_MARGIN + labels + 10;
    sheet->right = edge - verdicts - 10;
    sheet->stacked = sheet->right - sheet->left < LEAST_PLOT_WIDTH;
    if (sheet->stacked) {
        sheet->left = VET_MARGIN;
        sheet->right = edge;
    }
}

static void add_texts(page *sheet, const vet_chart_row *row) {
    vet_canvas *canvas = &sheet->canvas;
    double middle = canvas->y + TRACK / 2.0;
    if (!sheet->stacked) {
        vet_canvas_text(canvas, sheet->left - 8, middle, "right", VET_INK, row->label);
        vet_canvas_text(canvas, sheet->right + 8, middle, "left", row->ink, row->verdict);
    } else if (vet_text_pixels(row->label) + vet_text_pixels(row->verdict) + 10 <
               sheet->right - sheet->left) {
        vet_canvas_text(canvas, sheet->right, middle, "right", row->ink, row->verdict);
        vet_canvas_paragraph(canvas, VET_INK, row->label);
    } else {
        vet_canvas_paragraph(canvas, VET_INK, row->label);
        vet_canvas_paragraph(canvas, row->ink, row->verdict);
    }
}

static void add_row(page *sheet, const vet_chart_row *row) {
    vet_canvas *canvas = &sheet->canvas;
    add_texts(sheet, row);
    vet_canvas_box(canvas, sheet->left, canvas->y, sheet->right, canvas->y + TRACK,
                   !is_drawn(row) && row->ink == VET_INK_BAD ? 0xfbe3e6 : 0xf0f0f0);
    double y = canvas->y + TRACK / 2.0;
    if (!is_drawn(row) && row->ink == VET_INK_BAD)
        vet_canvas_point(canvas, sheet->left + 10, y, 2, 0xb00020);
    double colour = row->colour;
    bool checked = !vet_same(row->status, "unchecked");
    const char *texts[] = {row->name, row->target, row->status, row->label};
    const double *phases_s = row->phases_s;
    if (sheet->of->axis.logarithmic)
        vet_canvas_record(canvas,
                          (double[]){y, phases_s[0], phases_s[1], phases_s[2], colour, checked}, 6,
                          texts, VET_COUNT(texts));
    else
        vet_canvas_record(canvas,
                          (double[]){y, checked ? row->value : NAN, row->low, row->high, row->limit,
                                     colour, checked ? NAN : row->value},
                          7, texts, VET_COUNT(texts));
    canvas->y += TRACK + GAP;
}

static void add_phase_key(vet_canvas *canvas) {
    static const char *const names[] = {"setup", "compute", "readback"};
    double x = VET_MARGIN;
    for (int i = 0; i < 3; i++) {
        vet_canvas_point(canvas, x + 5, canvas->y + 8, 5 + 2 * i, 0x1a1a1a);
        vet_canvas_text(canvas, x + 16, canvas->y + 8, "left", VET_INK, names[i]);
        x += vet_text_pixels(names[i]) + 34;
    }
    canvas->y += VET_LEADING + GAP;
}

static void close_page(page *sheet, const char *plot) {
    bool intervals = false, limits = false, groups = false, unchecked = false;
    for (const vet_chart_row *row = sheet->first; row < sheet->end; row++) {
        intervals |= !isnan(row->low);
        limits |= !isnan(row->limit);
        groups |= !vet_same(row->name, sheet->first->name);
        unchecked |= is_drawn(row) && vet_same(row->status, "unchecked");
    }
    const char *notes[] = {
        groups ? sheet->of->groups_note : NULL,
        intervals ? sheet->of->interval_note : NULL,
        limits ? sheet->of->limit_note : NULL,
        unchecked ? "Hollow: unchecked, so the answer may be wrong." : NULL,
    };
    vet_canvas_close(&sheet->canvas, notes, VET_COUNT(notes), plot);
}

static void draw_page(page *sheet, vet_charts *charts) {
    vet_canvas *canvas = &sheet->canvas;
    if (!vet_canvas_open(canvas, charts, sheet->of->caption))
        return;
    vet_axis axis = sheet->of->axis;
    vet_text_add(&canvas->data, "%s,name,target,status,label\n",
                 axis.logarithmic ? "y,setup_s,compute_s,readback_s,colour,checked"
                                  : "y,value,low,high,limit,colour,unchecked_value");
    if (axis.logarithmic)
        add_phase_key(canvas);
    choose_columns(sheet);
    double top = canvas->y;
    for (const vet_chart_row *row = sheet->first; row < sheet->end; row++) {
        if (row == sheet->first || !vet_same(row->name, row[-1].name)) {
            canvas->y += row == sheet->first ? 0 : 2 * GAP;
            vet_canvas_paragraph(canvas, VET_INK_BOLD, row->name);
            canvas->y += GAP;
        }
        add_row(sheet, row);
        const double values[] = {row->value,       row->high,        row->limit,
                                 row->phases_s[0], row->phases_s[1], row->phases_s[2]};
        for (size_t i = 0; i < VET_COUNT(values); i++)
            vet_axis_include(&axis, values[i]);
    }
    vet_canvas_frame(canvas, sheet->left, top, sheet->right, canvas->y);
    vet_text_add(&canvas->script,
                 "set yrange [%.1f:%.1f]; unset ytics\nset border 1 linecolor rgb faint\n"
                 "set grid xtics back linetype 1 linecolor rgb \"white\"\n",
                 canvas->y, top);
    vet_axis_settle(&axis, charts, (sheet->right - sheet->left) / (axis.logarithmic ? 52 : 45));
    vet_axis_draw_x(&axis, canvas, sheet->left, sheet->right);
    close_page(sheet, axis.logarithmic ? phases_plot : bars_plot);
}

// Whole groups, as far as they fit.
static const vet_chart_row *end_of_page(const vet_chart_row *first, const vet_chart_row *end) {
    double longest = NAN;
    for (const vet_chart_row *group = first, *next; group < end; group = next) {
        double length = NAN;
        for (next = group; next < end && vet_same(next->name, group->name); next++)
            length = fmax(length, next->value);
        if (next - first > MOST_ROWS)
            return group > first ? group : first + MOST_ROWS;
        if (next - group > 1 && group - first > 1 && fabs(log(length / longest)) > log(MOST_RATIO))
            return group;
        longest = fmax(longest, length);
    }
    return end;
}

void vet_rows_draw(vet_rows *rows, vet_charts *charts) {
    const vet_chart_row *first = rows->rows.items;
    const vet_chart_row *end = first ? first + rows->rows.count : NULL;
    while (first != end) {
        page sheet = {rows, first, end_of_page(first, end)};
        draw_page(&sheet, charts);
        first = sheet.end;
    }
    free(rows->rows.items);
}
