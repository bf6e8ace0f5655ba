// A pass of the user's: the rewriting walk, with a callback in the place of rules.
#include "driver/builder.h"
#include "driver/registry.h"
#include "ir/rewrite.h"
#include "ir/verify.h"
#include "legalize/legalize.h"

typedef struct {
    Pass pass;
    lw_rewriter *rewriter;
    void *user;
} UserPass;

typedef struct {
    Rewrite rewrite;
    const UserPass *pass;
    lw_builder handle;
} Walk;

// The builder's functions land failures themselves, so that none unwinds through the user's code.
static Ref call_rewriter(Walk *walk, const lw_instruction *instruction) {
    Failure *failure = walk->handle.failure;
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    Ref value = walk->pass->rewriter(walk->pass->user, &walk->handle, instruction);
    memcpy(failure->landing, outer, sizeof outer);
    if (walk->handle.status) fail_again(failure, failure);
    return value;
}

static Ref offer_node(Builder *builder, const Node *node) {
    Walk *walk = (Walk *)builder;
    lw_instruction instruction;
    if (!describe_node(builder->function, node, &instruction)) return 0;
    builder->rewrite = NULL;
    Ref value = call_rewriter(walk, &instruction);
    builder->rewrite = offer_node;
    if (value && (value >= builder->function->nodes.count || type_of(builder, value) != node->type))
        REJECT(&walk->handle, "pass '%s' replaced a '%s' with a value that is not %s", walk->pass->pass.name,
               instruction.op, type_name(node->type).text);
    return value;
}

static void run_user_pass(PassContext *context, Function *function, const Step *step) {
    Walk walk = {.pass = (const UserPass *)step->pass};
    walk.handle = (lw_builder){.ir = &walk.rewrite.builder, .failure = context->scratch->failure};
    walk.handle.has_masks_in_lanes =
        context->stage.legalized & LEGALIZE_MASKS && context->machine->masks == MASKS_IN_LANES;
    begin_rewrite(&walk.rewrite, context, function);
    walk.rewrite.builder.rewrite = offer_node;
    finish_rewrite(&walk.rewrite);
    context->stage.is_legal = false;
    verify_function(function, context->scratch);
    if (context->stage.legalized) expand_math(context, function);
}

static void add_pass(lw_context *context, const char *name, lw_rewriter *rewriter, void *user) {
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
        fail_at(&context->failure, 0, 0, "the name of a pass is made of small letters, digits, '-' and '_'");
    for (size_t i = 0; pass_at(context, NULL, i); i++)
        if (!strcmp(pass_at(context, NULL, i)->name, name))
            fail_at(&context->failure, 0, 0, "there is a pass '%s' already", name);
    UserPass *made = NEW_ARRAY(&context->lasting, UserPass, 1);
    const char *kept_name = arena_string(&context->lasting, name, strlen(name));
    *made =
        (UserPass){{kept_name, run_user_pass, .is_serial = true, .summary = "Added through the API."}, rewriter, user};
    PUSH(&context->lasting, context->user_passes, &made->pass);
}

lw_status lw_context_add_pass(lw_context *context, const char *name, lw_rewriter *rewriter, void *user) {
    CATCH_FAILURES(context, NULL);
    add_pass(context, name, rewriter, user);
    return LW_OK;
}
