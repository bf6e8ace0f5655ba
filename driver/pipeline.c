#include "driver/pipeline.h"

#include "driver/sniff.h"
#include "driver/yaml_tree.h"
#include "support/nearest.h"

#include <stdlib.h>

static const char usual_pipeline[] = "passes:\n"
                                     "  - inline\n"
                                     "  - promote-slots\n"
                                     "  - dag-combine\n"
                                     "  - legalize-length\n"
                                     "  - legalize-masks\n"
                                     "  - legalize-types\n"
                                     "  - legalize-ops\n"
                                     "  - dag-combine: {legal-only: true}\n"
                                     "  - lower-shuffles\n"
                                     "  - invert-setcc\n"
                                     "  - optimize-loops\n"
                                     "  - pack-constants\n";

const char *lw_target_pipeline(const lw_target *target) {
    return target_of(target)->pipeline ? target_of(target)->pipeline : usual_pipeline;
}

typedef struct {
    lw_context *context;
    const Target *target;
    Arena *arena;
    Pipeline pipeline;
    bool extends, is_default;
} Reader;

// "dag-combine", or "dag-combine#2" for its second run.
typedef struct {
    const Pass *pass;
    unsigned long run; // 0 for all of them
} PassName;

#define FAIL(reader, tree, ...) fail_at(&(reader)->context->failure, (tree)->line, (tree)->column, __VA_ARGS__)

static bool says(const Tree *tree, const char *text) { return !strcmp(tree->text, text); }
static bool is_empty(const Tree *tree) { return tree->kind == TREE_SCALAR && !*tree->text; }
static Nearest nearest_to(const Tree *name) { return (Nearest){.wanted = name->text, .length = strlen(name->text)}; }

static bool read_switch(const Reader *reader, const Tree *key, const Tree *value) {
    if (!says(value, "true") && !says(value, "false"))
        FAIL(reader, value, "expected true or false for '%s'", key->text);
    return says(value, "true");
}

static PassName read_pass_name(const Reader *reader, const Tree *name) {
    if (!*name->text) FAIL(reader, name, "expected the name of a pass");
    size_t length = strcspn(name->text, reader->extends ? "#" : "");
    PassName found = {0};
    if (name->text[length]) {
        char *end;
        found.run = strtoul(name->text + length + 1, &end, 10);
        if (*end || !found.run) FAIL(reader, name, "expected a number from 1 after '#'");
    }
    Nearest nearest = {.wanted = name->text, .length = length};
    for (size_t i = 0; (found.pass = pass_at(reader->context, reader->target, i)); i++)
        if (!strncmp(found.pass->name, name->text, length) && !found.pass->name[length]) return found;
    for (size_t i = 0; (found.pass = pass_at(reader->context, reader->target, i)); i++)
        offer_name(&nearest, found.pass->name);
    FAIL(reader, name, "unknown pass '%.100s'%s", name->text, suggest(nearest.name).text);
}

static bool is_place(const Reader *reader, const Tree *key) {
    return reader->extends && (says(key, "before") || says(key, "after"));
}

static void set_option(const Reader *reader, Step *step, const Tree *key, const Tree *value) {
    const Pass *pass = step->pass;
    Nearest nearest = nearest_to(key);
    for (unsigned i = 0; i < MAX_PASS_OPTIONS && pass->options[i].name; i++) {
        if (says(key, pass->options[i].name)) {
            step->options[i] = read_switch(reader, key, value);
            return;
        }
        offer_name(&nearest, pass->options[i].name);
    }
    if (reader->extends) {
        offer_name(&nearest, "before");
        offer_name(&nearest, "after");
    }
    if (says(key, "before") || says(key, "after")) FAIL(reader, key, "'%s' needs 'extends: default'", key->text);
    FAIL(reader, key, "unknown option '%.100s' of pass '%s'%s", key->text, pass->name,
         nearest.name ? suggest(nearest.name).text : ", which has none");
}

bool step_needs_target(const Step *step) {
    bool needs = step->pass->needs_target;
    for (unsigned i = 0; i < MAX_PASS_OPTIONS; i++) needs |= step->options[i] && step->pass->options[i].needs_target;
    return needs;
}

static void set_options(const Reader *reader, Step *step, const Tree *name, const Tree *options) {
    if (options->kind != TREE_MAP && !is_empty(options))
        FAIL(reader, options, "expected a map of options%s", reader->extends ? ", or 'remove'" : "");
    for (uint32_t i = 0; i < options->members.count; i += 2) {
        const Tree *key = &options->members.items[i];
        if (!is_place(reader, key)) set_option(reader, step, key, key + 1);
    }
    if (!reader->target && step_needs_target(step))
        FAIL(reader, name, "pass '%s' needs a target%s", step->pass->name,
             step->pass->needs_target ? "" : " with these options");
}

static void insert_step(Reader *reader, uint32_t at, const Tree *name, const Tree *options) {
    PassName named = read_pass_name(reader, name);
    if (named.run) FAIL(reader, name, "a new pass takes no '#'");
    Step step = {.pass = named.pass};
    for (const Pass *own = reader->target ? reader->target->passes : NULL; own && own->name; own++)
        if (own == named.pass) step.owner = reader->target->passes;
    for (unsigned i = 0; i < MAX_PASS_OPTIONS; i++) step.options[i] = step.pass->options[i].initial;
    set_options(reader, &step, name, options);
    PUSH(reader->arena, reader->pipeline.steps, step);
    Step *steps = reader->pipeline.steps.items;
    memmove(steps + at + 1, steps + at, (reader->pipeline.steps.count - 1 - at) * sizeof step);
    steps[at] = step;
}

typedef ARRAY(uint32_t) Places;

// Where the named pass is in the pipeline so far: never nowhere.
static Places find_steps(const Reader *reader, const Tree *name, const char *advice) {
    PassName named = read_pass_name(reader, name);
    Places places = {0};
    unsigned long runs = 0;
    for (uint32_t i = 0; i < reader->pipeline.steps.count; i++)
        if (reader->pipeline.steps.items[i].pass == named.pass && (++runs == named.run || !named.run))
            PUSH(&reader->context->scratch, places, i);
    if (!places.count) FAIL(reader, name, "'%.100s' is not in the pipeline%s", name->text, advice);
    return places;
}

static void remove_steps(Reader *reader, Places places) {
    while (places.count--) {
        uint32_t at = places.items[places.count];
        Step *step = &reader->pipeline.steps.items[at];
        memmove(step, step + 1, (--reader->pipeline.steps.count - at) * sizeof *step);
    }
}

static void edit_steps(Reader *reader, const Tree *name, const Tree *options) {
    const Tree *place = NULL;
    for (uint32_t i = 0; options->kind == TREE_MAP && i < options->members.count; i += 2) {
        const Tree *key = &options->members.items[i];
        if (!is_place(reader, key)) continue;
        if (place) FAIL(reader, key, "expected either 'before' or 'after'");
        place = key;
    }
    if (place) {
        Places places = find_steps(reader, place + 1, "");
        insert_step(reader, says(place, "before") ? places.items[0] : places.items[places.count - 1] + 1, name,
                    options);
    } else if (says(options, "remove")) {
        remove_steps(reader, find_steps(reader, name, ""));
    } else {
        Places places = find_steps(reader, name, "; add it with {before: PASS} or {after: PASS}");
        if (is_empty(options)) FAIL(reader, name, "expected options, a place or 'remove' for '%s'", name->text);
        for (uint32_t i = 0; i < places.count; i++)
            set_options(reader, &reader->pipeline.steps.items[places.items[i]], name, options);
    }
}

static void read_passes(Reader *reader, const Tree *list) {
    static const Tree no_options = {.text = ""};
    if (list->kind != TREE_LIST && !is_empty(list)) FAIL(reader, list, "expected a list of passes");
    for (uint32_t i = 0; i < list->members.count; i++) {
        const Tree *name = &list->members.items[i], *options = &no_options;
        if (name->kind == TREE_MAP && name->members.count > 2)
            FAIL(reader, &name->members.items[2], "expected one pass in each entry; indent options under their pass");
        if (name->kind == TREE_MAP && name->members.count) {
            name = name->members.items;
            options = name + 1;
        }
        if (reader->extends)
            edit_steps(reader, name, options);
        else
            insert_step(reader, reader->pipeline.steps.count, name, options);
    }
}

static const Tree *value_of(const Tree *map, const char *key) {
    for (uint32_t i = 0; i < map->members.count; i += 2)
        if (says(&map->members.items[i], key)) return &map->members.items[i + 1];
    return NULL;
}

static Pipeline read_pipeline(Reader reader, const char *yaml, size_t size);

static void read_settings(Reader *reader, const Tree *map) {
    static const char *const keys[] = {"extends", "strict", "passes"};
    for (uint32_t i = 0; i < map->members.count; i += 2) {
        const Tree *key = &map->members.items[i];
        Nearest nearest = nearest_to(key);
        for (size_t k = 0; k < COUNT_OF(keys); k++) offer_name(&nearest, keys[k]);
        if (nearest.distance) FAIL(reader, key, "unknown key '%.100s'%s", key->text, suggest(nearest.name).text);
    }
    const Tree *base = value_of(map, "extends"), *strict = value_of(map, "strict"), *passes = value_of(map, "passes");
    if (!base && !passes) FAIL(reader, map, "expected 'passes' or 'extends'");
    if (base) {
        bool is_usual = says(base, "usual");
        if (!is_usual && !says(base, "default")) FAIL(reader, base, "expected 'default' or 'usual'");
        if (!reader->target) FAIL(reader, base, "the default pipeline needs a target");
        const char *yaml = is_usual ? usual_pipeline : lw_target_pipeline((const lw_target *)reader->target);
        if (reader->is_default && !is_usual) FAIL(reader, base, "a target's own pipeline can extend only 'usual'");
        Reader inner = {reader->context, reader->target, reader->arena, .is_default = true};
        reader->pipeline = read_pipeline(inner, yaml, strlen(yaml));
        reader->extends = true;
    }
    if (strict) reader->pipeline.strict = read_switch(reader, strict - 1, strict);
    if (passes) read_passes(reader, passes);
}

static Pipeline read_pipeline(Reader reader, const char *yaml, size_t size) {
    require_text(&reader.context->failure, yaml, size);
    const Tree *root = read_yaml(&reader.context->scratch, yaml, size);
    if (root->kind == TREE_SCALAR) FAIL(&reader, root, "expected 'passes:' and a list of passes");
    if (root->kind == TREE_LIST)
        read_passes(&reader, root);
    else
        read_settings(&reader, root);
    return reader.pipeline;
}

Pipeline default_pipeline(lw_context *context, const Target *target, Arena *arena) {
    if (!target) fail_at(&context->failure, 0, 0, "the default pipeline needs a target");
    const char *yaml = lw_target_pipeline((const lw_target *)target);
    return read_pipeline((Reader){context, target, arena, .is_default = true}, yaml, strlen(yaml));
}

lw_status lw_pipeline_create(lw_context *context, const lw_target *target, const char *name, const char *yaml,
                             size_t size, lw_pipeline **pipeline) {
    *pipeline = NULL;
    begin_call(context);
    if (setjmp(context->failure.landing)) {
        lw_pipeline_destroy(*pipeline);
        *pipeline = NULL;
        return report_failure(context, &context->failure, name);
    }
    lw_pipeline *made = *pipeline = new_owner(context, sizeof *made);
    made->context = context;
    made->contents = yaml ? read_pipeline((Reader){context, target_of(target), .arena = &made->arena}, yaml, size)
                          : default_pipeline(context, target_of(target), &made->arena);
    return LW_OK;
}

void lw_pipeline_destroy(lw_pipeline *pipeline) {
    if (pipeline) release_owner(&pipeline->arena);
}

static void print_step(Text *text, const Step *step) {
    const PassOption *options = step->pass->options;
    text_format(text, "  - %s", step->pass->name);
    for (unsigned i = 0; i < MAX_PASS_OPTIONS && options[i].name; i++)
        text_format(text, "%s%s: %s", i ? ", " : ": {", options[i].name, step->options[i] ? "true" : "false");
    text_string(text, options[0].name ? "}\n" : "\n");
}

lw_status lw_pipeline_print(const lw_pipeline *pipeline, lw_output output) {
    CATCH_FAILURES(pipeline->context, NULL);
    const Pipeline *contents = &pipeline->contents;
    Text text = {.arena = &pipeline->context->call};
    text_format(&text, "%spasses:%s\n", contents->strict ? "strict: true\n" : "", contents->steps.count ? "" : " []");
    for (uint32_t i = 0; i < contents->steps.count; i++) print_step(&text, &contents->steps.items[i]);
    flush_text(&text, output);
    return LW_OK;
}
