// Moves arguments and results to and from the places that the target's classifier gives them. Instructions are
// added last first.
#include "codegen/convention.h"
#include "codegen/finalize.h"
#include "codegen/frame.h"
#include "codegen/selector.h"

typedef ARRAY(Operand) Operands;

// A value that fills only a piece of its register.
typedef struct {
    VReg vreg;
    Place place;
} Sharer;

// The values of one entry, return, or side of a call.
typedef struct {
    Selector *selector;
    AddressBase stack;
    Operand memory; // where PLACE_MEMORY starts
    Operands fixed;
    VReg shared[MAX_ABI_REGISTERS]; // by number: what a register that is shared holds
    ARRAY(Sharer) sharers;
} Passage;

static Operand address_of_place(const Passage *passage, Place place) {
    Operand address = place.kind == PLACE_MEMORY ? passage->memory : address_at(passage->selector, passage->stack, 0);
    address.number = place.offset;
    return address;
}

static Place place_of_word(const Passage *passage, Place whole, uint32_t word) {
    if (word < whole.word_count) return (Place){PLACE_REGISTER, .reg = whole.words[word]};
    return (Place){PLACE_STACK,
                   .offset = whole.offset + (word - whole.word_count) * type_bytes(pointer_type(passage->selector))};
}

static void add_fixed(Passage *passage, VReg vreg, OperandRole role, Reg reg) {
    Operand operand = register_operand(passage->selector, vreg, role);
    operand.reg = reg;
    PUSH(passage->selector->code->arena, passage->fixed, operand);
}

static Type type_of_vreg(const Selector *selector, VReg vreg) { return selector->code->vregs.items[vreg].type; }

static VReg new_whole_register(Selector *selector) {
    return new_vreg(selector, vector_of(LANE_I32, selector->target->machine.max_lanes[LANE_I32]));
}

static Operand *add_piece_move(Selector *selector, VReg to, VReg from, Type type, unsigned operand_count) {
    const Abi *abi = &selector->target->abi;
    const VRegInfo *vregs = selector->code->vregs.items;
    Operand *operands = add_inst(selector, INST_FORM, operand_count);
    selector->reversed.items[selector->reversed.count - 1].form =
        vregs[to].class != vregs[from].class                   ? abi->move_across
        : register_bytes(selector->target, type) > PIECE_BYTES ? abi->move_doubleword
                                                               : abi->move_word;
    operands[0] = register_operand(selector, to, ROLE_DEF);
    operands[1] = register_operand(selector, from, ROLE_USE);
    return operands;
}

static void take_piece(Selector *selector, VReg to, VReg whole, unsigned piece) {
    add_piece_move(selector, to, whole, type_of_vreg(selector, to), 2)[1].piece = piece & 3;
}

// Defines `whole`, and returns what it must be before that.
static VReg put_piece(Selector *selector, VReg whole, VReg from, unsigned piece) {
    VReg before = new_vreg(selector, type_of_vreg(selector, whole));
    Operand *operands = add_piece_move(selector, whole, from, type_of_vreg(selector, from), 3);
    operands[0].piece = piece & 3;
    operands[0].tied = 3;
    operands[2] = register_operand(selector, before, ROLE_USE);
    return before;
}

static VReg shared_register(Passage *passage, Reg reg, OperandRole role) {
    VReg *whole = &passage->shared[reg_number(reg)];
    if (!*whole) add_fixed(passage, *whole = new_whole_register(passage->selector), role, reg);
    return *whole;
}

static unsigned count_pieces(const Selector *selector, VReg vreg) {
    return register_bytes(selector->target, type_of_vreg(selector, vreg)) / PIECE_BYTES;
}

static void add_move(Selector *selector, VReg to, VReg from) {
    Operand *operands = add_inst(selector, INST_MOVE, 2);
    operands[0] = register_operand(selector, to, ROLE_DEF);
    operands[1] = register_operand(selector, from, ROLE_USE);
}

// This comes before the instruction that has the fixed operands is added.
static void receive(Passage *passage, VReg vreg, Place place) {
    Selector *selector = passage->selector;
    if (!vreg) return;
    if (place.kind == PLACE_ACROSS) {
        VReg word = new_vreg(selector, pointer_type(selector));
        add_move(selector, vreg, word);
        add_fixed(passage, word, ROLE_DEF, place.reg);
    } else if (place.kind == PLACE_REGISTER) {
        add_fixed(passage, vreg, ROLE_DEF, place.reg);
    } else if (place.kind == PLACE_PIECE) {
        VReg whole = shared_register(passage, place.reg, ROLE_DEF);
        if (place.piece)
            take_piece(selector, vreg, whole, place.piece);
        else
            make_alias(selector, vreg, whole);
    } else if (place.kind == PLACE_WORDS) {
        for (unsigned i = 0, count = count_pieces(selector, vreg); i < count; i++) {
            VReg word = new_vreg(selector, LANE_I32);
            vreg = put_piece(selector, vreg, word, i);
            receive(passage, word, place_of_word(passage, place, i));
        }
        selector->code->vregs.items[vreg].is_undefined = true;
    } else {
        add_copy_inst(selector, INST_LOAD, vreg, address_of_place(passage, place));
    }
}

// And this after it.
static void send(Passage *passage, VReg vreg, Place place) {
    Selector *selector = passage->selector;
    if (place.kind == PLACE_ACROSS) {
        VReg word = new_vreg(selector, pointer_type(selector));
        add_fixed(passage, word, ROLE_USE, place.reg);
        add_move(selector, word, vreg);
    } else if (place.kind == PLACE_REGISTER) {
        add_fixed(passage, vreg, ROLE_USE, place.reg);
    } else if (place.kind == PLACE_PIECE) {
        shared_register(passage, place.reg, ROLE_USE);
        PUSH(selector->code->arena, passage->sharers, (Sharer){vreg, place});
    } else if (place.kind == PLACE_WORDS) {
        for (unsigned i = 0; i < count_pieces(selector, vreg); i++) {
            VReg word = new_vreg(selector, LANE_I32);
            send(passage, word, place_of_word(passage, place, i));
            take_piece(selector, word, vreg, i);
        }
    } else {
        add_copy_inst(selector, INST_STORE, vreg, address_of_place(passage, place));
    }
}

// A shared register starts as the value that has its first piece.
static void fill_shared_registers(Passage *passage) {
    Selector *selector = passage->selector;
    const Sharer *first = passage->sharers.items, *end = first ? first + passage->sharers.count : NULL;
    for (const Sharer *at = first; at != end; at++) {
        VReg *whole = &passage->shared[reg_number(at->place.reg)];
        if (at->place.piece) *whole = put_piece(selector, *whole, at->vreg, at->place.piece);
    }
    for (const Sharer *at = first; at != end; at++) {
        VReg whole = passage->shared[reg_number(at->place.reg)];
        selector->code->vregs.items[whole].is_undefined = true;
        if (!at->place.piece) make_alias(selector, whole, at->vreg);
    }
}

// Gives the instruction at `position` its fixed operands.
static void finish_passage(Passage *passage, uint32_t position) {
    fill_shared_registers(passage);
    append_operands(passage->selector, &passage->selector->reversed.items[position], passage->fixed.items,
                    passage->fixed.count);
}

// A byval parameter that starts in registers is put together in a slot.
static void receive_copy(Passage *passage, VReg vreg, const Passed *value) {
    Selector *selector = passage->selector;
    if (!value->place.word_count) {
        add_copy_inst(selector, INST_ADDRESS, vreg, address_of_place(passage, value->place));
        return;
    }
    unsigned step = type_bytes(pointer_type(selector));
    uint32_t size = (uint32_t)round_up(value->size, step);
    uint32_t slot = add_slot(source_of(selector), size, (uint32_t)max_of(value->alignment, step));
    add_copy_inst(selector, INST_ADDRESS, vreg, slot_at(selector, slot, 0));
    for (uint32_t done = 0; done < size; done += step) {
        VReg word = new_vreg(selector, pointer_type(selector));
        add_copy_inst(selector, INST_STORE, word, slot_at(selector, slot, done));
        receive(passage, word, place_of_word(passage, value->place, done / step));
    }
}

// Whole words: the legalizer has already moved the bytes into a slot that is padded to them.
static void send_copy(Passage *passage, uint32_t slot, const Passed *value) {
    Selector *selector = passage->selector;
    unsigned step = type_bytes(pointer_type(selector));
    for (uint32_t done = 0; done < value->size; done += step) {
        VReg word = new_vreg(selector, pointer_type(selector));
        send(passage, word, place_of_word(passage, value->place, done / step));
        add_copy_inst(selector, INST_LOAD, word, slot_at(selector, slot, done));
    }
}

static void receive_indirectly(Passage *passage, VReg vreg, Place place) {
    Operand address = address_at(passage->selector, BASE_REGISTER, 0);
    address.vreg = new_vreg(passage->selector, address.type);
    add_copy_inst(passage->selector, INST_LOAD, vreg, address);
    receive(passage, address.vreg, place);
}

// Only spill slots can scale, so the copy lies in that of a value which nothing else names.
static void send_indirectly(Passage *passage, VReg vreg, Place place) {
    Selector *selector = passage->selector;
    Operand copy = address_at(selector, BASE_SPILL, 0);
    VReg address = new_vreg(selector, copy.type);
    copy.id = new_vreg(selector, type_of_vreg(selector, vreg));
    VRegInfo *owner = &selector->code->vregs.items[copy.id];
    owner->is_undefined = true;
    owner->spill_offset = reserve_spill_bytes(selector->code, owner->type);
    send(passage, address, place);
    add_copy_inst(selector, INST_ADDRESS, address, copy);
    add_copy_inst(selector, INST_STORE, vreg, copy);
}

// `nodes` are parameters or arguments. The caller gives the results their types.
static CallSignature new_signature(const Selector *selector, const Ref *nodes, uint32_t count, uint32_t result_count) {
    Passed *values = NEW_ZEROED(selector->code->arena, Passed, count + result_count);
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = selected_node(selector, nodes[i]);
        Type type = node->op == OP_PARAM ? node->type : selected_node(selector, node->args[0])->type;
        values[i] = (Passed){type, node->flags, .size = byval_size(node), .alignment = byval_alignment(node)};
        if (node->flags & FLAG_BYVAL || !values[i].size) values[i].flags &= ~FLAG_RECORD;
    }
    // A record ends with the arguments, or before a copy.
    for (uint32_t i = count, end = count; i--;) {
        if (values[i].flags & FLAG_RECORD) values[i].size = (uint32_t)min_of(values[i].size, end - i);
        if (values[i].flags & FLAG_BYVAL) end = i;
    }
    return (CallSignature){.target = selector->target,
                           .arguments = values,
                           .results = values + count,
                           .argument_count = count,
                           .result_count = result_count,
                           .follows_llvm = source_of(selector)->module->is_from_llvm};
}

static void classify(const Selector *selector, CallSignature *signature) {
    const Abi *abi = &signature->target->abi;
    (abi->classify ? abi->classify : classify_in_order)(signature);
    for (uint32_t i = 0; signature->target->machine.most_vscale && i < signature->result_count; i++)
        if (is_scalable(signature->results[i].type) && signature->results[i].place.kind != PLACE_REGISTER)
            fail_at(selector->code->arena->failure,
                    selector->builder.line ? selector->builder.line : source_of(selector)->line, 0,
                    "%s does not support more scalable results than its registers hold; pass a pointer",
                    signature->target->machine.name);
}

// The results follow the arguments.
static bool has_scalable_values(const CallSignature *signature) {
    for (uint32_t i = 0;
         signature->target->machine.most_vscale && i < signature->argument_count + signature->result_count; i++)
        if (is_scalable(signature->arguments[i].type)) return true;
    return false;
}

void classify_function(Selector *selector) {
    const Function *function = source_of(selector);
    const Refs *params = &block_at(function, 0)->params;
    CallSignature *signature = selector->signature = NEW_ARRAY(selector->code->arena, CallSignature, 1);
    *signature = new_signature(selector, params->items, params->count, function->results.count);
    for (uint32_t i = 0; i < function->results.count; i++) signature->results[i].type = function->results.items[i];
    signature->is_variadic = symbol_at(function->module, function->symbol)->attributes & ATTRIBUTE_VARIADIC;
    classify(selector, signature);
    selector->code->has_scalable_signature = has_scalable_values(signature);
    if (signature->result_address) selector->result_memory = new_vreg(selector, pointer_type(selector));
    for (uint32_t i = 0; i < params->count; i++)
        if (signature->arguments[i].flags & FLAG_SRET) selector->result_address = params->items[i];
}

static void save_unnamed_registers(Passage *passage) {
    Selector *selector = passage->selector;
    const Target *target = selector->target;
    for (unsigned class = 1; class <= 2; class ++) {
        const Reg *registers = class_at(target, class)->arguments;
        unsigned bytes = saved_argument_bytes(target, class);
        for (unsigned i = selector->signature->taken[class]; registers[i]; i++) {
            VReg vreg = new_vreg(selector, class == 1 ? pointer_type(selector) : vector_of(LANE_I8, bytes));
            add_copy_inst(
                selector, INST_STORE, vreg,
                slot_at(selector, selector->saved_arguments - 1, saved_arguments_start(target, class) + i * bytes));
            add_fixed(passage, vreg, ROLE_DEF, registers[i]);
        }
    }
}

void select_entry(Selector *selector) {
    const CallSignature *signature = selector->signature;
    const Ref *params = block_at(source_of(selector), 0)->params.items;
    Passage passage = {selector, .stack = BASE_INCOMING};
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const Passed *value = &signature->arguments[i];
        VReg vreg = selector->vreg_of[params[i]];
        if (vreg && is_copied(selector->target, value))
            receive_copy(&passage, vreg, value);
        else if (vreg && value->is_indirect)
            receive_indirectly(&passage, vreg, value->place);
        else
            receive(&passage, vreg, value->place);
    }
    receive(&passage, selector->result_memory, (Place){PLACE_REGISTER, .reg = signature->result_address});
    if (selector->saved_arguments) save_unnamed_registers(&passage);
    add_inst(selector, INST_ENTRY, 0);
    finish_passage(&passage, selector->reversed.count - 1);
}

void select_return(Selector *selector, const Refs *values) {
    const Target *target = selector->target;
    Passage passage = {selector, BASE_INCOMING, .memory = address_at(selector, BASE_REGISTER, 0)};
    passage.memory.vreg = selector->result_memory;
    uint32_t position = selector->reversed.count;
    add_inst(selector, INST_RETURN, 0);
    for (uint32_t i = 0; i < values->count; i++)
        send(&passage, vreg_for(selector, values->items[i]), selector->signature->results[i].place);
    if (target->abi.returns_result_address && (values->count ? selector->result_memory : selector->result_address))
        add_fixed(&passage, values->count ? selector->result_memory : vreg_for(selector, selector->result_address),
                  ROLE_USE, class_at(target, class_for(target, pointer_type(selector)))->results[0]);
    finish_passage(&passage, position);
}

static Refs list_arguments(const Selector *selector, const Node *call) {
    uint32_t count = 0;
    for (Ref ref = call->args[1]; ref; ref = selected_node(selector, ref)->args[1]) count++;
    Refs arguments = {NEW_ARRAY(selector->code->arena, Ref, count), count, count};
    for (Ref ref = call->args[1]; ref; ref = selected_node(selector, ref)->args[1]) arguments.items[--count] = ref;
    return arguments;
}

static void send_arguments(Passage *passage, const CallSignature *signature, const Ref *arguments) {
    Selector *selector = passage->selector;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const Passed *value = &signature->arguments[i];
        Ref source = selected_node(selector, arguments[i])->args[0];
        if (is_copied(selector->target, value))
            send_copy(passage, selected_node(selector, source)->aux, value);
        else if (value->is_indirect)
            send_indirectly(passage, vreg_for(selector, source), value->place);
        else
            send(passage, vreg_for(selector, source), value->place);
    }
    if (signature->result_address) {
        VReg address = new_vreg(selector, pointer_type(selector));
        add_fixed(passage, address, ROLE_USE, signature->result_address);
        add_copy_inst(selector, INST_ADDRESS, address, passage->memory);
    }
    Reg counter = selector->target->abi.variadic_vector_count;
    if (signature->is_variadic && counter)
        add_fixed(passage, vreg_for(selector, add_constant(selector, LANE_I32, signature->vector_count)), ROLE_USE,
                  counter);
}

static const char *tail_call_obstacle(const Selector *selector, const CallSignature *signature, const Ref *arguments) {
    const Frames *frames = selector->target->frames;
    const char *obstacle = NULL;
    if (!frames || !frames->spare) obstacle = "it has no tail calls";
    if (signature->stack_bytes > selector->signature->stack_bytes)
        obstacle = "the callee takes more arguments on the stack than the caller";
    for (uint32_t i = 0; i < signature->result_count && i < selector->signature->result_count; i++) {
        const Place *theirs = &signature->results[i].place, *ours = &selector->signature->results[i].place;
        if (theirs->kind != ours->kind || theirs->reg != ours->reg || theirs->words != ours->words)
            obstacle = "the callee returns its results in other registers";
    }
    if (selector->code->has_scalable_signature && !has_scalable_values(signature))
        obstacle = "the callee keeps fewer registers than the caller must";
    for (uint32_t i = 0; i < signature->argument_count; i++)
        if (signature->arguments[i].is_indirect ||
            (selected_node(selector, selected_node(selector, arguments[i])->args[0])->op == OP_SLOT &&
             !is_copied(selector->target, &signature->arguments[i])))
            obstacle = "an argument is in the caller's frame";
    return obstacle;
}

static bool are_same(const Refs *values, const Ref *others, uint32_t count) {
    return !values->count || (values->count == count && !memcmp(values->items, others, count * sizeof *others));
}

// Whether the block returns these results, or none, and does nothing else: by itself, or by way of an empty one.
static bool only_returns(const Selector *selector, const Ref *results, uint32_t count) {
    const Function *function = source_of(selector);
    const Block *block = block_at(function, selector->builder.block);
    if (block->exit != EXIT_RETURN && block->exit != EXIT_JUMP) return false;
    const Edge *edge = block->edges.items;
    if (selector->reversed.count != (block->exit == EXIT_RETURN) || !are_same(&edge->args, results, count))
        return false;
    if (block->exit == EXIT_RETURN) return true;
    const Block *next = block_at(function, edge->target);
    return next->exit == EXIT_RETURN && selector->code->blocks.items[edge->target].insts.count == 1 &&
           are_same(&next->edges.items->args, next->params.items, next->params.count);
}

static bool can_be_tail_call(const Selector *selector, const CallSignature *signature, const Ref *arguments) {
    bool returns_in_registers = !signature->result_address && !selector->result_memory && !selector->result_address;
    return returns_in_registers && !signature->stack_bytes && !tail_call_obstacle(selector, signature, arguments);
}

static void receive_exception(Passage *passage, const Ref *results) {
    Selector *selector = passage->selector;
    const Function *function = source_of(selector);
    const Target *target = selector->target;
    if (!target->machine.has_exceptions)
        fail_at(selector->code->arena->failure, selector->builder.line, 0, "%s does not support a call that catches",
                target->machine.name);
    if (!symbol_at(function->module, function->symbol)->personality)
        fail_at(selector->code->arena->failure, selector->builder.line, 0,
                "a call can catch only in a function that has a personality");
    for (unsigned i = 0; i < LANDING_RESULTS; i++)
        receive(passage, selector->vreg_of[results[i]], (Place){PLACE_REGISTER, .reg = target->abi.landed[i]});
}

// See Inst.throwing_edge.
static unsigned find_throwing_edge(const Selector *selector, Ref exception) {
    const Block *block = block_at(source_of(selector), selector->builder.block);
    const Node *test = selected_node(selector, block->exit == EXIT_BRANCH ? block->value : 0);
    if ((test->op != OP_SETCC && test->op != OP_ICMP) || test->args[0] != exception ||
        !is_zero_constant(&selector->builder, test->args[1]))
        return 0;
    return test->aux == COND_NE ? 1 : test->aux == COND_EQ ? 2 : 0;
}

void select_call(Selector *selector, Ref call, const Ref *results, uint32_t result_count) {
    Refs arguments = list_arguments(selector, selected_node(selector, call));
    uint32_t flags = selected_node(selector, call)->aux;
    if (flags & CALL_ASSEMBLY) {
        select_assembly(selector, call, &arguments, results, result_count);
        return;
    }
    if (flags & CALL_CATCHES) result_count -= LANDING_RESULTS;
    CallSignature signature = new_signature(selector, arguments.items, arguments.count, result_count);
    signature.is_variadic = selected_node(selector, call)->flags & FLAG_VARIADIC;
    for (uint32_t i = 0; i < result_count; i++) signature.results[i].type = selected_node(selector, results[i])->type;
    classify(selector, &signature);
    MFunction *code = selector->code;
    if (flags == CALL_MAY_TAIL && only_returns(selector, results, result_count) &&
        can_be_tail_call(selector, &signature, arguments.items))
        flags = node_at(source_of(selector), call)->aux = CALL_MUST_TAIL;
    bool is_tail = flags & CALL_MUST_TAIL;
    const char *obstacle = is_tail ? tail_call_obstacle(selector, &signature, arguments.items) : NULL;
    if (obstacle)
        fail_at(code->arena->failure, selector->builder.line, 1, "%s cannot honour 'musttail': %s",
                selector->target->machine.name, obstacle);
    code->has_calls |= !is_tail || signature.stack_bytes;
    code->returns_twice |= flags & CALL_RETURNS_TWICE;
    code->outgoing_bytes = (uint32_t)max_of(code->outgoing_bytes, signature.stack_bytes);
    code->outgoing_alignment = (uint32_t)max_of(code->outgoing_alignment, signature.stack_alignment);

    Passage back = {selector, .stack = BASE_OUTGOING};
    if (signature.result_address && is_tail)
        back.memory =
            (Operand){.kind = OPERAND_ADDRESS, .type = pointer_type(selector), .vreg = selector->result_memory};
    else if (signature.result_address)
        back.memory =
            slot_at(selector, add_slot(source_of(selector), signature.result_bytes, signature.result_alignment), 0);
    for (uint32_t i = 0; i < result_count; i++)
        receive(&back, selector->vreg_of[results[i]], signature.results[i].place);
    if (flags & CALL_CATCHES) receive_exception(&back, results + result_count);
    select_node(selector, call);
    uint32_t position = selector->reversed.count - 1;
    Inst *inst = &selector->reversed.items[position];
    inst->kind = INST_CALL;
    inst->is_tail_call = is_tail;
    inst->returns_twice = flags & CALL_RETURNS_TWICE;
    inst->catches = flags & CALL_CATCHES;
    if (inst->catches) inst->throwing_edge = find_throwing_edge(selector, results[result_count]) & 3;
    Passage there = {selector, BASE_OUTGOING, back.memory, .fixed = back.fixed};
    send_arguments(&there, &signature, arguments.items);
    if (is_tail) PUSH(code->arena, there.fixed, number_operand(signature.stack_bytes));
    if (flags & CALL_CATCHES) PUSH(code->arena, there.fixed, number_operand(flags >> CALL_LIST_SHIFT));
    finish_passage(&there, position);
}
