// The engine's state, and its actions. Each action returns the value that replaces a node. Whatever it builds comes
// back through the engine first, so an action takes one step and never needs to finish the job.
#pragma once

#include "ir/rewrite.h"
#include "ir/rule_support.h"
#include "legalize/legalize.h"
#include "legalize/lengths.h"
#include "legalize/memory.h"
#include "legalize/parts.h"
#include "legalize/slot_table.h"

// What a machine makes of each kind of type.
typedef struct TypeTable {
    const char *machine_name;
    unsigned size; // of a machine that has several
    struct {
        Type widest; // that fits a register
        unsigned facts;
    } kinds[TYPE_KINDS];
    TypeSet ordinary; // those with no facts
} TypeTable;

typedef struct {
    Rewrite rewrite;
    unsigned actions;
    TypeTable types;
    uint8_t *param_mask_bits; // by old node: the lane width of a mask that is a block parameter
    Ref dummy_address;        // where the lanes that are off load and store
    struct {
        Table table;
        Ref vector, store;
    } last_table; // of a lookup by a variable lane, for the next one in the same vector
    Ref last_call;
    uint32_t result_count;  // of that call, so far
    uint32_t remarked_line; // plus 1
} Legalizer;

static inline Legalizer *legalizer_of(Builder *builder) { return (Legalizer *)builder; }

// engine.c
// Always succeeds, or fails with a message.
Ref expand_node(Builder *builder, const Node *node);
void remark_lane_by_lane(Builder *builder, const Node *node);
_Noreturn void refuse_node(Builder *builder, const Node *node);
_Noreturn void refuse_values(Builder *builder, Type type);

// freezes.c: an expansion may use an operand twice. The first two give 0 if there is nothing to do.
// An undef lives in no register, so two uses of it may see different bits.
Ref settle_undef_operand(Builder *builder, const Node *node);
// Nor do unspecified lanes, once a shuffle of the expansion is merged with the one that left them so.
Ref freeze_open_operand(Builder *builder, const Node *node);
// Once no rewrite is to come, a load is one value. Its users reach past any freeze, so that they can fold it.
void thaw_loads(Function *function);

// predicates.c
Ref fold_length_into_mask(Builder *builder, const Node *node);
Ref remove_predicate(Builder *builder, const Node *node);
Ref first_lanes_by_compare(Builder *builder, Type type, Ref length, unsigned bits);

// masks.c, mask_forms.c
Ref put_masks_in_lanes(Builder *builder, const Node *node);
Ref mask_as_lanes(Builder *builder, Ref mask, unsigned bits);
unsigned default_mask_bits(Type mask);
uint8_t *choose_param_mask_bits(const Rewrite *rewrite);

// split.c, pairs.c
Ref split_lanes(Builder *builder, const Node *node);
Ref split_words(Builder *builder, const Node *node);
static inline bool needs_pair(const Machine *machine, Type type) {
    return is_integer(type) && lane_bits(type) > widest_integer_like(machine, type);
}

// scalable.c: vxNT on a machine that keeps it. The second gives 0 where the generic rules serve.
Ref split_scalable(Builder *builder, const Node *node);
Ref expand_scalable(Builder *builder, const Node *node);

// boundaries.c
Ref receive_param(Rewrite *rewrite, Ref old_param, Type type);
void send_value(Rewrite *rewrite, Ref old_param, Ref value, Refs *args);
Ref legalize_argument(Builder *builder, const Node *node);
Ref legalize_result(Builder *builder, const Node *node);

// memory.c
Ref expand_access(Builder *builder, const Node *node);
Ref expand_mask_access(Builder *builder, const Node *node);

// lanes.c
Ref lane_by_lane(Builder *builder, const Node *node);
Ref through_memory(Builder *builder, const Node *node);
Ref insert_by_select(Builder *builder, const Node *node);

// pieces.c
bool is_access_by_pieces(Builder *builder, const Node *node);
Ref access_by_pieces(Builder *builder, const Node *node);

// bitcasts.c
Ref expand_bitcast(Builder *builder, const Node *node);
Ref bitcast_in_halves(Builder *builder, Type to, Ref source);

// reductions.c
Ref expand_reduction(Builder *builder, const Node *node);

// setcc.c
Ref lower_compare(Builder *builder, const Node *node);
Ref absorb_inversion(Builder *builder, const Node *node);

// wide_vectors.c, full_trips.c, scalable_loops.c: walks of their own, since they add blocks.
void loop_over_wide_vectors(PassContext *context, Function *function);
void separate_full_trips(PassContext *context, Function *function);
void loop_over_scalable_lanes(PassContext *context, Function *function);

// switches.c
bool lower_switches(Function *function, const Machine *machine, Arena *scratch);

// Compiled from the rules in expand/, structure.rules and permutes.rules.
RuleSet generic_expand, generic_pair, structure_expand;
