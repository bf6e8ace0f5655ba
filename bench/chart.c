// The chart of compile time against run time, as SVG. Both axes are logarithmic, and relative to llc -O2.
#include "bench/measurements.h"

#include <math.h>

enum { WIDTH = 720, HEIGHT = 420, LEFT = 70, RIGHT = 700, TOP = 20, BOTTOM = 360 };
// The ends of the axes, as powers of two.
enum { LEAST_X = -8, MOST_X = 1, LEAST_Y = -2, MOST_Y = 4 };

static const char *const colours[COMPILER_COUNT] = {"#0b6bcb", "#444444", "#c2570c"};

static double along(double ratio, int least, int most) {
    return fmin(fmax((log2(ratio) - least) / (most - least), 0), 1);
}
static double x_of(double ratio) { return LEFT + (RIGHT - LEFT) * along(ratio, LEAST_X, MOST_X); }
static double y_of(double ratio) { return BOTTOM - (BOTTOM - TOP) * along(ratio, LEAST_Y, MOST_Y); }

static void draw_tick(FILE *stream, double x, double y, const char *anchor, int power) {
    fprintf(stream, "<text x='%.0f' y='%.0f' text-anchor='%s'>%s%.0f</text>\n", x, y, anchor, power < 0 ? "1/" : "",
            exp2(fabs((double)power)));
}

static void draw_axes(FILE *stream) {
    for (int power = LEAST_X; power <= MOST_X; power++) {
        double x = x_of(exp2(power));
        fprintf(stream, "<path d='M%.0f %dV%d' stroke='%s'/>\n", x, TOP, BOTTOM, power ? "#e4e4e4" : "#999");
        draw_tick(stream, x, BOTTOM + 18, "middle", power);
    }
    for (int power = LEAST_Y; power <= MOST_Y; power++) {
        double y = y_of(exp2(power));
        fprintf(stream, "<path d='M%d %.0fH%d' stroke='%s'/>\n", LEFT, y, RIGHT, power ? "#e4e4e4" : "#999");
        draw_tick(stream, LEFT - 8, y + 4, "end", power);
    }
    fprintf(stream, "<text x='%d' y='%d' text-anchor='middle'>compile time over llc -O2's</text>\n", (LEFT + RIGHT) / 2,
            BOTTOM + 44);
    fprintf(stream,
            "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>run time over llc -O2's</text>\n",
            (TOP + BOTTOM) / 2);
}

// A small dot for each kernel, and a large one for their geomean.
static void draw_compiler(FILE *stream, const Kernels *kernels, Compiler compiler) {
    Ratios compiling = {0}, running = {0};
    fprintf(stream, "<g fill='%s'>\n", colours[compiler]);
    for (const Kernel *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++) {
        if (kernel->compile_seconds[compiler] <= 0 || kernel->cost[compiler] <= 0 || kernel->cost[LLC_O2] <= 0)
            continue;
        double x = x_of(add_ratio(&compiling, kernel->compile_seconds[compiler] / kernel->compile_seconds[LLC_O2], ""));
        double y = y_of(add_ratio(&running, kernel->cost[compiler] / kernel->cost[LLC_O2], ""));
        if (compiler == LLC_O2) continue;
        fprintf(stream, "<circle cx='%.1f' cy='%.1f' r='3' opacity='.4'><title>%s</title></circle>\n", x, y,
                kernel->name);
    }
    if (compiling.count) {
        double x = x_of(geomean(&compiling)), y = y_of(geomean(&running));
        fprintf(stream, "<circle cx='%.1f' cy='%.1f' r='8' stroke='white' stroke-width='2'/>\n", x, y);
        fprintf(stream,
                "<text x='%.0f' y='%.0f' text-anchor='middle' font-weight='bold' stroke='white' stroke-width='4' "
                "paint-order='stroke'>%s</text>\n",
                x, y - 14, compiler_names[compiler]);
    }
    fputs("</g>\n", stream);
}

void write_chart(FILE *stream, const Kernels *kernels) {
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, HEIGHT);
    draw_axes(stream);
    for (Compiler compiler = 0; compiler < COMPILER_COUNT; compiler++) draw_compiler(stream, kernels, compiler);
    fputs("</svg>\n", stream);
}
