/* Regions under a machine's ceilings, as SVG with two logarithmic axes. The ceilings are those of one host, so a job on
 * several is drawn at its rate for each. */
#include <stdlib.h>
#include <string.h>

#include "utils/metrics/readable.h"
#include "utils/papi_report/page.h"
#include "utils/roofline/ceilings.h"

enum { WIDTH = 1000, HEIGHT = 460, LEFT = 64, RIGHT = 16, TOP = 12, BOTTOM = 44, MOST_LABELS = 24, MOST_DECADES = 12 };

enum { LINE_HEIGHT = 11, LETTER_WIDTH = 7 };

struct point {
    double intensity, rate;
    bool estimate;
};

/* The axes' ends are powers of ten. */
struct plot {
    FILE *stream;
    const struct ceilings *ceilings;
    double left, right, bottom, top;
    struct {
        double left, right, y;
    } labels[MOST_LABELS];
    size_t label_count;
};

static struct point point_of(const struct run *run, const struct region *region)
{
    struct value intensity = region->figures[run_quantity(run, "arithmetic_intensity")].total;
    struct value rate = region->figures[run_quantity(run, "roofline_rate")].total;

    return (struct point){(double)intensity.number, (double)rate.number / fmax((double)json_object_size(run->hosts), 1),
                          intensity.quality != QUALITY_EXACT || rate.quality != QUALITY_EXACT};
}

static bool can_be_drawn(struct point point)
{
    return point.intensity > 0 && point.rate > 0 && isfinite(point.intensity) && isfinite(point.rate);
}

bool run_has_roofline(const struct run *run)
{
    return run_quantity(run, "arithmetic_intensity") != NO_QUANTITY &&
           run_quantity(run, "roofline_rate") != NO_QUANTITY;
}

static double x_of(const struct plot *plot, double intensity)
{
    return LEFT +
           (WIDTH - LEFT - RIGHT) * fmin(fmax((log10(intensity) - plot->left) / (plot->right - plot->left), 0), 1);
}

static double y_of(const struct plot *plot, double rate)
{
    return TOP + (HEIGHT - TOP - BOTTOM) * fmin(fmax((plot->top - log10(rate)) / (plot->top - plot->bottom), 0), 1);
}

/* The highest of a kind for that number of threads, or 0. */
static double highest(const struct ceilings *ceilings, enum ceiling_kind kind, int threads)
{
    double value = 0;

    for (const struct ceiling *ceiling = ceilings->items; ceiling < ceilings->items + ceilings->count; ceiling++)
        if (ceiling->kind == kind && ceiling->threads == threads)
            value = fmax(value, ceiling->value);
    return value;
}

static void fit_axes(struct plot *plot, const struct page *page)
{
    double least_intensity = 0.01, most_intensity = 100, least_rate = INFINITY, most_rate = 1;

    for (int i = 0; i < plot->ceilings->count; i++) {
        const struct ceiling *ceiling = &plot->ceilings->items[i];

        if (ceiling->kind == CEILING_FLOPS)
            most_rate = fmax(most_rate, ceiling->value);
        least_rate = fmin(least_rate, ceiling->value / 100);
    }
    for (size_t row = 0; row < page->rows.count; row++) {
        struct point point = point_of(page->run, page->rows.regions[row]);

        if (!can_be_drawn(point))
            continue;
        least_intensity = fmin(least_intensity, point.intensity);
        most_intensity = fmax(most_intensity, point.intensity);
        least_rate = fmin(least_rate, point.rate);
        most_rate = fmax(most_rate, point.rate);
    }
    plot->left = fmax(floor(log10(least_intensity)), -MOST_DECADES / 2.0);
    plot->right = fmin(ceil(log10(most_intensity)), MOST_DECADES / 2.0);
    plot->top = fmin(ceil(log10(most_rate) + 0.15), 100);
    plot->bottom = fmin(fmax(floor(log10(least_rate)), plot->top - MOST_DECADES), plot->top - 1);
}

static void write_axes(const struct plot *plot)
{
    for (int power = (int)plot->left; power <= (int)plot->right; power++) {
        double x = x_of(plot, pow(10, power));

        fprintf(plot->stream,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\" class=\"mid\">%g</text>\n", x, TOP,
                HEIGHT - BOTTOM, x, HEIGHT - BOTTOM + 16, pow(10, power));
    }
    for (int power = (int)plot->bottom; power <= (int)plot->top; power++) {
        double y = y_of(plot, pow(10, power));

        fprintf(plot->stream,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" class=\"end\">%g</text>\n", LEFT, y,
                WIDTH - RIGHT, LEFT - 6, y + 4, pow(10, power));
    }
    fprintf(plot->stream,
            "<text x=\"%d\" y=\"%d\" class=\"mid\">FLOP/byte</text>"
            "<text transform=\"translate(14 %d) rotate(-90)\" class=\"mid\">GFLOP/s</text>\n",
            WIDTH / 2, HEIGHT - 6, HEIGHT / 2);
}

/* A bandwidth rises until it meets the highest peak; a peak begins where the highest bandwidth meets it. */
static void write_ceiling(const struct plot *plot, const struct ceiling *ceiling, int most_threads)
{
    bool is_peak = ceiling->kind == CEILING_FLOPS, is_all = ceiling->threads == most_threads;
    double other = highest(plot->ceilings, is_peak ? CEILING_BANDWIDTH : CEILING_FLOPS, ceiling->threads);
    double from = is_peak ? (other > 0 ? ceiling->value / other : pow(10, plot->left))
                          : fmax(pow(10, plot->left), pow(10, plot->bottom) / ceiling->value);
    double to = is_peak ? pow(10, plot->right)
                        : fmin(pow(10, plot->right), (other > 0 ? other : pow(10, plot->top)) / ceiling->value);
    double x[] = {x_of(plot, from), x_of(plot, to)};
    double y[] = {y_of(plot, ceiling->value * (is_peak ? 1 : from)), y_of(plot, ceiling->value * (is_peak ? 1 : to))};
    double along = is_peak ? (is_all ? 0.99 : 0.6) : is_all ? 0.02 : 0.4;
    char *label =
        text_format("%s %s", ceiling->name, readable_metric(ceiling->value, is_peak ? "GFLOP/s" : "GB/s").text);

    fprintf(plot->stream,
            "<g class=\"ceiling%s\"><path d=\"M%.1f %.1fL%.1f %.1f\"/>"
            "<text transform=\"translate(%.1f %.1f) rotate(%.1f)\" dy=\"-3\"%s>",
            is_all ? "" : " one", x[0], y[0], x[1], y[1], x[0] + along * (x[1] - x[0]), y[0] + along * (y[1] - y[0]),
            atan2(y[1] - y[0], x[1] - x[0]) * 180 / M_PI, is_peak ? " class=\"end\"" : "");
    write_markup_text(plot->stream, label);
    fputs("</text></g>\n", plot->stream);
    free(label);
}

/* Gives the first line at or below y on which a label covers no other. */
static double place_label(struct plot *plot, double left, double right, double y)
{
    for (size_t i = 0; i < plot->label_count;) {
        bool covers =
            left < plot->labels[i].right && right > plot->labels[i].left && fabs(y - plot->labels[i].y) < LINE_HEIGHT;

        y = covers ? plot->labels[i].y + LINE_HEIGHT + 0.5 : y;
        i = covers ? 0 : i + 1;
    }
    plot->labels[plot->label_count].left = left;
    plot->labels[plot->label_count].right = right;
    return plot->labels[plot->label_count++].y = y;
}

static void write_point(struct plot *plot, const struct region *region, struct point point)
{
    bool with_label = plot->label_count < MOST_LABELS;
    double x = x_of(plot, point.intensity), y = y_of(plot, point.rate);
    char *path = region_path(region), *name = text_visible(region->name);
    char *title = text_format(
        "%s: %s%s at %s, %zu thread%s", path, point.estimate ? "~" : "", readable_metric(point.rate, "GFLOP/s").text,
        readable_metric(point.intensity, "FLOP/byte").text, region->share_count, plural(region->share_count));
    double width = LETTER_WIDTH * (double)strlen(name), left = x > WIDTH * 0.85 ? x - 8 - width : x + 8;
    double line = with_label ? place_label(plot, left, left + width, y + 4) : y + 4;

    fprintf(plot->stream, "<g class=\"point%s\" tabindex=\"0\"><title>", point.estimate ? " estimate" : "");
    write_markup_text(plot->stream, title);
    fprintf(plot->stream,
            "</title><circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\"/><text x=\"%.1f\" y=\"%.1f\" class=\"%s%s\">", x, y,
            x > WIDTH * 0.85 ? x - 8 : x + 8, line, x > WIDTH * 0.85 ? "end" : "", with_label ? "" : " shy");
    write_markup_text(plot->stream, name);
    fputs("</text></g>\n", plot->stream);
    free(title);
    free(name);
    free(path);
}

void write_roofline(FILE *stream, const struct page *page, const struct ceilings *ceilings)
{
    const char *cpu = page->run->settings[SETTING_CPU];
    struct plot plot = {.stream = stream, .ceilings = ceilings};
    size_t drawn = 0;
    int most_threads = 1;

    fit_axes(&plot, page);
    fprintf(stream,
            "<section id=\"roofline\"><h2>Roofline</h2>\n<svg viewBox=\"0 0 %d %d\" role=\"group\" "
            "aria-label=\"Roofline\">\n",
            WIDTH, HEIGHT);
    write_axes(&plot);
    for (int i = 0; i < ceilings->count; i++)
        most_threads = ceilings->items[i].threads > most_threads ? ceilings->items[i].threads : most_threads;
    for (int i = 0; i < ceilings->count; i++)
        write_ceiling(&plot, &ceilings->items[i], most_threads);
    for (size_t row = 0; row < page->rows.count; row++) {
        struct point point = point_of(page->run, page->rows.regions[row]);

        if (can_be_drawn(point)) {
            write_point(&plot, page->rows.regions[row], point);
            drawn++;
        }
    }
    fprintf(stream, "</svg>\n<p class=\"hint\">Solid ceilings are for %d thread%s, dashed ones for one, of ",
            most_threads, plural((size_t)most_threads));
    write_markup_text(stream, ceilings->cpu);
    if (cpu && ceilings->cpu[0] && strcmp(cpu, ceilings->cpu) != 0)
        fputs(", which is not the CPU of this run", stream);
    fputs(". A hollow point is an estimate.", stream);
    if (json_object_size(page->run->hosts) > 1)
        fputs(" Rates are for each host.", stream);
    if (drawn < page->rows.count)
        fprintf(stream, " Not drawn, for lack of operations or of traffic: %zu of the regions.",
                page->rows.count - drawn);
    fputs("</p></section>\n", stream);
}
