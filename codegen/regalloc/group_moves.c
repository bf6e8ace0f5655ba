// A parallel move among groups of registers. One group may overlap several others, so these do not form plain chains
// and cycles: whichever move is in nobody's way goes next, and if there is none, a source is set aside.
#include "codegen/regalloc/allocator.h"

enum { LARGEST_GROUP = 8 };

typedef struct {
    Place to, from;
    RegSet written, read;
    uint32_t written_slot, read_slot; // 0 for none
} GroupMove;

typedef struct {
    Allocation *a;
    GroupMove *moves; // those that are still to be done
    uint32_t count;
    RegSet kept;
} GroupMover;

static bool is_in_the_way(const GroupMove *reader, const GroupMove *writer) {
    return reader != writer &&
           (reader->read & writer->written || (reader->read_slot && reader->read_slot == writer->written_slot));
}

// NULL if there is none.
static GroupMove *obstacle_to(const GroupMover *mover, const GroupMove *writer) {
    for (GroupMove *reader = mover->moves; reader < mover->moves + mover->count; reader++)
        if (is_in_the_way(reader, writer)) return reader;
    return NULL;
}

static RegSet group_of(const Allocation *a, Place place) {
    return place.reg ? low_bits(group_size(a->target, place.type)) << reg_number(place.reg) : 0;
}

// 0 if there is none.
static Reg idle_group(const GroupMover *mover, Type type) {
    const Allocation *a = mover->a;
    RegSet idle = a->allocatable[a->group_class] & ~mover->kept;
    for (uint32_t i = 0; i < mover->count; i++) idle &= ~(mover->moves[i].read | mover->moves[i].written);
    RegSet starts = group_starts(a, type, idle);
    return starts ? best_of(a, a->group_class, starts) : 0;
}

// Such a constant needs no scratch register that is allocated.
static void rebuild_in(Allocation *a, VReg vreg, Reg reg) {
    Inst inst = *info_of(a, vreg)->rebuild;
    inst.operands = arena_copy(a->arena, inst.operands, inst.operand_count * sizeof(Operand));
    inst.operands->reg = reg;
    inst.is_inserted = true;
    inst.line = a->line;
    PUSH(a->arena, a->code, inst);
}

static void transfer(GroupMover *mover, Place to, Place from) {
    Allocation *a = mover->a;
    a->function->written[a->group_class] |= group_of(a, to);
    if (to.reg && !from.reg && info_of(a, from.vreg)->rebuild) {
        rebuild_in(a, from.vreg, to.reg);
    } else if (to.reg || from.reg) {
        emit_copy(a, to, from);
    } else {
        Place between = {idle_group(mover, from.type), from.vreg, from.type}, borrowed = {0}, saved = {0};
        if (!between.reg) {
            const Machine *machine = &a->target->machine;
            unsigned bytes = LARGEST_GROUP * machine->grouped_bits / 8;
            saved = new_spill_place(a, machine->most_vscale ? scalable_of(LANE_I8, bytes) : vector_of(LANE_I8, bytes));
            between.reg = best_of(a, a->group_class, group_starts(a, saved.type, a->allocatable[a->group_class]));
            borrowed = (Place){between.reg, saved.vreg, saved.type};
            emit_copy(a, saved, borrowed);
        }
        transfer(mover, between, from);
        emit_copy(a, to, between);
        if (borrowed.reg) emit_copy(a, borrowed, saved);
    }
}

static void set_aside(GroupMover *mover, GroupMove *move) {
    Place aside = {idle_group(mover, move->from.type), move->from.vreg, move->from.type};
    if (!aside.reg) aside = new_spill_place(mover->a, aside.type);
    transfer(mover, aside, move->from);
    move->from = aside;
    move->read = group_of(mover->a, aside);
    move->read_slot = 0;
}

static GroupMove describe(const Allocation *a, const Move *move) {
    const Value *to = &a->values[move->to_value], *from = &a->values[move->from_value];
    return (GroupMove){.to = {move->to, move->to_value, info_of(a, move->to_value)->type},
                       .from = {move->from, move->from_value, info_of(a, move->from_value)->type},
                       .written = move->to ? group_at(to, move->to) : 0,
                       .read = move->from ? group_at(from, move->from) : 0,
                       .written_slot = move->to ? 0 : to->slot,
                       .read_slot = move->from ? 0 : from->slot};
}

void emit_group_moves(Allocation *a, RegSet kept) {
    enum { USUAL_MOVES = 8 };
    GroupMove few[USUAL_MOVES];
    GroupMover mover = {a, a->moves.count > USUAL_MOVES ? NEW_ARRAY(a->scratch, GroupMove, a->moves.count) : few, 0,
                        kept};
    uint32_t others = 0;
    FOR_EACH (const Move, move, a->moves) {
        if (!is_grouped(a, &a->values[move->to_value])) {
            a->moves.items[others++] = *move;
            continue;
        }
        GroupMove *added = &mover.moves[mover.count];
        *added = describe(a, move);
        mover.count += added->written != added->read || added->written_slot != added->read_slot;
    }
    a->moves.count = others;
    while (mover.count) {
        uint32_t before = mover.count;
        for (uint32_t i = mover.count; i--;) {
            GroupMove *move = &mover.moves[i];
            if (obstacle_to(&mover, move)) continue;
            transfer(&mover, move->to, move->from);
            *move = mover.moves[--mover.count];
        }
        if (mover.count == before) set_aside(&mover, obstacle_to(&mover, mover.moves));
    }
}
