#include "tools/views/graph.h"

enum { LONGEST_LABEL = 100 };

// Within quotes, Graphviz also reads backslash escapes and HTML entities.
static void write_label(Text *out, const char *text) {
    text += strspn(text, " ");
    text_string(out, "label=\"");
    for (size_t length = 0; *text && length < LONGEST_LABEL; text++, length++) {
        if (*text == '"' || *text == '\\') text_char(out, '\\');
        text_char(out, *text);
        if (*text == '&') text_string(out, "amp;");
    }
    text_string(out, *text ? "...\"" : "\"");
}

// The box of a line is fF_L, by the numbers of its function and line. Line 0 is the heading, and line 1 is `entry:`.
static void write_boxes(Text *out, const Listing *listing, uint32_t function) {
    for (uint32_t i = 0; i + 1 < listing->lines.count; i++) {
        const Line *line = &listing->lines.items[i];
        if (is_label(line)) text_format(out, "%s    subgraph cluster_f%u_%u {\n", i > 1 ? "    }\n" : "", function, i);
        text_format(out, "%s    f%u_%u [", i ? "  " : "", function, i);
        write_label(out, line->text);
        if (!i || is_label(line)) text_string(out, ", style=filled");
        if (line->source_line) text_format(out, ", tooltip=\"line %u\"", line->source_line);
        text_string(out, "]\n");
    }
    text_string(out, "    }\n");
}

static void write_arrows(Text *out, const Listing *listing, uint32_t function) {
    uint32_t limit = name_limit(listing);
    uint32_t *values = NEW_ZEROED(out->arena, uint32_t, limit), *blocks = NEW_ZEROED(out->arena, uint32_t, limit);
    for (uint32_t i = 0; i < listing->lines.count; i++)
        for (Name name = {0}; next_name(&listing->lines.items[i], &name);)
            if (name.is_definition) (name.is_block ? blocks : values)[name.number] = i;

    text_format(out, "    f%u_0 -> f%u_1 [style=dashed, color=blue]\n", function, function);
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        for (Name name = {0}; next_name(&listing->lines.items[i], &name);) {
            if (name.is_definition) continue;
            if (name.is_block)
                text_format(out, "    f%u_%u -> f%u_%u [style=dashed, color=blue%s]\n", function, i, function,
                            blocks[name.number], blocks[name.number] < i ? ", constraint=false" : "");
            else
                text_format(out, "    f%u_%u -> f%u_%u\n", function, values[name.number], function, i);
        }
    }
}

void write_graph(Text *out, const Histories *histories) {
    text_string(out, "strict digraph {\n  node [shape=box, fontname=monospace, fontsize=10, height=0.3]\n");
    for (uint32_t function = 0; function < histories->count; function++) {
        const History *history = &histories->items[function];
        text_format(out, "  subgraph cluster_f%u {\n", function);
        write_boxes(out, &history->items[history->count - 1], function);
        write_arrows(out, &history->items[history->count - 1], function);
        text_string(out, "  }\n");
    }
    text_string(out, "}\n");
}
