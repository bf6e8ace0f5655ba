#include "tools/views/views.h"

#include "tools/common/report.h"
#include "tools/views/diff.h"
#include "tools/views/graph.h"
#include "tools/views/names.h"
#include "tools/views/page.h"

#include <stdio.h>

#define HEADING "; after "

typedef enum { VIEW_DIFF, VIEW_DOT, VIEW_HTML } View;

// Static, since a failure jumps past the functions that fill them.
static Failure failure;
static Arena arena;

typedef struct {
    const Invocation *invocation;
    Histories histories;
    Text assembly;
} Recording;

static View find_view(const char *name) {
    static const char *const names[] = {[VIEW_DIFF] = "diff", [VIEW_DOT] = "dot", [VIEW_HTML] = "html"};
    for (View view = 0; view < COUNT_OF(names); view++)
        if (!strcmp(name, names[view])) return view;
    die_of_usage("expected diff, dot or html after '--show', not '%s'", name);
}

// The trace comes in whole items: a function after a pass, or a rule that fired.
static bool record_trace(void *user, const char *bytes, size_t size) {
    Recording *recording = user;
    bool is_function = size > strlen(HEADING) && !memcmp(bytes, HEADING, strlen(HEADING));
    if ((!is_function || recording->invocation->print_after_all) && fwrite(bytes, 1, size, stderr) != size)
        return false;
    if (!is_function) return true;
    char *pass = arena_string(&arena, bytes, size) + strlen(HEADING), *text = strchr(pass, '\n');
    *text++ = '\0';
    Histories *histories = &recording->histories;
    if (!strcmp(pass, "reading")) PUSH(&arena, *histories, (History){0});
    PUSH(&arena, histories->items[histories->count - 1], read_listing(&arena, pass, text));
    return true;
}

static bool record_assembly(void *user, const char *bytes, size_t size) {
    text_bytes(user, bytes, size);
    return true;
}

static void record(Recording *recording, Invocation *invocation, bool compiles) {
    lw_context *context = invocation->context;
    lw_context_set_option(context, LW_PRINT_AFTER_ALL, true);
    lw_context_set_option(context, LW_SOURCE_LINES, true);
    lw_context_set_trace(context, (lw_output){record_trace, recording});
    if (compiles) {
        require(lw_module_compile(invocation->module, invocation->pipeline,
                                  (lw_output){record_assembly, &recording->assembly}));
        return;
    }
    if (!invocation->pipeline)
        require(lw_pipeline_create(context, invocation->target, "", "[]", 2, &invocation->pipeline));
    require(lw_module_transform(invocation->module, invocation->pipeline));
}

static void write_view(View view, Invocation *invocation, bool compiles, lw_output output) {
    Recording recording = {.invocation = invocation, .assembly.arena = &arena};
    record(&recording, invocation, compiles);
    Histories *histories = &recording.histories;
    Text out = {.arena = &arena};
    for (uint32_t i = 0; view != VIEW_DOT && i < histories->count; i++) {
        keep_names(&arena, &histories->items[i]);
        find_changes(&arena, &histories->items[i]);
        if (view == VIEW_DIFF) write_diffs(&out, &histories->items[i]);
    }
    if (view == VIEW_DOT) write_graph(&out, histories);
    if (view == VIEW_HTML)
        write_page(&out, &invocation->source, histories, compiles ? text_finish(&recording.assembly) : NULL);
    if (out.length) output.write(output.user, out.bytes, out.length);
}

void show_view(const char *name, Invocation *invocation, bool compiles, lw_output output) {
    arena_init(&arena, (Allocator){0}, &failure);
    if (setjmp(failure.landing)) die("%s", failure.message);
    write_view(find_view(name), invocation, compiles, output);
    arena_release(&arena);
}
