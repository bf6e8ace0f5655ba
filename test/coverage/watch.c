#include "test/coverage/watch.h"

#include "codegen/encode.h"
#include "codegen/select.h"
#include "ir/rule_log.h"
#include "ir/rule_support.h"

#include <stdio.h>

static const Target *real;
static Inventory items;
static Item *rows;

static void count_rule(void *user, const Rule *rule, uint32_t line) {
    (void)user, (void)line;
    char text[1024];
    snprintf(text, sizeof text, "%s:%u: %s", rule->file, rule->line, rule->name);
    for (Item *item = items.items; item < rows; item++) item->uses += !strcmp(item->text, text);
}

static RuleLog counting_log = {.combine_limit = UINT64_MAX, .budget = UINT64_MAX, .observe = count_rule};

static Selector *with_log(Selector *selector) {
    selector_builder(selector)->log = &counting_log;
    return selector;
}

// The soundness test makes up no scalable nodes, so the rules for those count here.
static Ref rewrite(RuleSet *rules, Builder *builder, const Node *node) {
    RuleLog *log = builder->log;
    if (is_on_scaled_lanes(builder, node)) builder->log = &counting_log;
    Ref value = rules ? rules(builder, node) : 0;
    builder->log = log;
    return value;
}

static Ref combine_node(Builder *builder, const Node *node) { return rewrite(real->machine.combine, builder, node); }
static Ref split_node(Builder *builder, const Node *node) { return rewrite(real->machine.split, builder, node); }
static Ref expand_node(Builder *builder, const Node *node) { return rewrite(real->machine.expand, builder, node); }

static bool select_node(Selector *selector, const Node *node) { return real->select(with_log(selector), node); }
static bool select_branch(Selector *selector, Ref root) { return real->select_branch(with_log(selector), root); }
static bool select_table(Selector *selector, Ref root) { return real->select_jump_table(with_log(selector), root); }

static void count_row(const Row *row) { rows[row - real->instructions->rows].uses++; }

static bool encode(Assembly *assembly, const Row *row, const Argument *arguments) {
    bool fits = real->encoder->encode(assembly, row, arguments);
    if (fits) count_row(row);
    return fits;
}

static void expand(Listing *listing, const FinalInst *pseudo) {
    count_row(first_row(real->instructions, pseudo->opcode));
    real->frames->expand(listing, pseudo);
}

// Without encodings, a mnemonic has one row.
static void count_mnemonics(Listing *listing) {
    if (real->frames->revise) real->frames->revise(listing);
    FOR_EACH (const FinalInst, inst, listing->insts)
        if (inst->kind == FINAL_LINE && inst->opcode) count_row(first_row(real->instructions, inst->opcode));
}

const Target *watch_target(const Target *target, Inventory inventory) {
    static Target copy;
    static Frames frames;
    static Encoder encoder;
    real = target;
    items = inventory;
    rows = items.items + items.count - (target->instructions ? target->instructions->row_count : 0);
    copy = *target;
    copy.select = select_node;
    copy.select_branch = select_branch;
    copy.select_jump_table = select_table;
    copy.machine.combine = combine_node;
    copy.machine.split = split_node;
    copy.machine.expand = expand_node;
    if (!target->instructions) return &copy;
    frames = *target->frames;
    copy.frames = &frames;
    if (frames.expand) frames.expand = expand;
    if (target->encoder) {
        encoder = *target->encoder;
        encoder.encode = encode;
        copy.encoder = &encoder;
    } else {
        frames.revise = count_mnemonics;
    }
    return &copy;
}
