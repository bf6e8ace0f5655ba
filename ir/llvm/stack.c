// What reaches into a function's frame: variadic arguments, a dynamic stack, return addresses. The other intrinsics
// that depend on the platform are here too.
#include "ir/llvm/intrinsics.h"

enum { ALLOCATED_ALIGNMENT = 16, WORD_BYTES = 8, SAVED_FLOAT_BYTES = 16, MAX_FRAME_DEPTH = 255 };

static Value operate_on_frame(Reader *reader, Op op, Ref operand) {
    Type type = has_no_type(op) ? LANE_VOID : LANE_PTR;
    Ref ref = build_op(&reader->builder, op, type, operand, 0, 0, 0);
    return type ? plain_value(reader, ref) : (Value){0};
}

static Ref plus(Reader *reader, Ref address, int64_t offset) {
    return build_binary(&reader->builder, OP_PTRADD, address,
                        build_const(&reader->builder, address_lane(reader), (uint64_t)offset));
}

Value ll_allocate_dynamically(Reader *reader, LlvmType type, Value count, uint32_t alignment) {
    Builder *builder = &reader->builder;
    ll_require_operation(reader, OP_STACK_ALLOCATE, "a dynamic alloca, of a variable size or outside the entry block,");
    if (!is_integer(count.type.held) || is_vector(count.type.held)) ll_fail_type(reader, count.type, "an integer");
    ll_note_alloca(reader, type, UINT32_MAX);
    uint64_t slack = alignment > ALLOCATED_ALIGNMENT ? alignment - ALLOCATED_ALIGNMENT : 0;
    Ref size = ll_resize(reader, count, plain_type(address_lane(reader)), false).ref;
    size =
        build_with_number(builder, OP_ADD, build_with_number(builder, OP_MUL, size, ll_size_of(reader, type)), slack);
    Value start = operate_on_frame(reader, OP_STACK_ALLOCATE, size);
    if (!slack) return start;
    Ref number =
        build_with_number(builder, OP_ADD, build_cast(builder, OP_PTRTOINT, address_lane(reader), start.ref), slack);
    return plain_value(reader, build_cast(builder, OP_INTTOPTR, LANE_PTR,
                                          build_with_number(builder, OP_AND, number, -(uint64_t)alignment)));
}

// Where nothing can be allocated, there is nothing to free.
static Value mark_or_restore(Reader *reader, const IntrinsicCall *call) {
    if (ll_has_operation(reader, call->op)) return operate_on_frame(reader, call->op, call->values[0].ref);
    return call->op == OP_STACK_SAVE ? ll_constant(reader, call->type, 0) : (Value){0};
}

static Ref load_word(Reader *reader, Type type, Ref address, unsigned offset) {
    return ll_access(reader, type, 0, address, offset, WORD_BYTES, 0);
}

// A frame record holds the address of the caller's, and then the return address.
static Value walk_frames(Reader *reader, const IntrinsicCall *call) {
    ll_require_operation(reader, OP_FRAME_ADDRESS, "access to the frame (llvm.returnaddress, llvm.frameaddress)");
    uint64_t depth = call->count ? known_bits_of(reader, call->values[0]) : 0;
    if (depth > MAX_FRAME_DEPTH) REFUSE(reader, "a frame more than %d calls away is not supported", MAX_FRAME_DEPTH);
    Ref frame = operate_on_frame(reader, OP_FRAME_ADDRESS, 0).ref;
    while (depth--) frame = load_word(reader, LANE_PTR, plus(reader, frame, ll_frame_link(reader)), 0);
    if (call->op == OP_RETURN_ADDRESS) return operate_on_frame(reader, call->op, frame);
    return plain_value(reader, call->count ? frame : plus(reader, frame, ll_frame_link(reader) + WORD_BYTES));
}

static Value start_list(Reader *reader, const IntrinsicCall *call) {
    ll_va_list(reader, "llvm.va_start");
    return operate_on_frame(reader, OP_VA_START, call->values[0].ref);
}

static Value copy_list(Reader *reader, const IntrinsicCall *call) {
    for (unsigned at = 0, size = ll_va_list(reader, "llvm.va_copy")->size; at < size; at += WORD_BYTES)
        ll_access(reader, LANE_I64, load_word(reader, LANE_I64, call->values[1].ref, at), call->values[0].ref, at,
                  WORD_BYTES, 0);
    return (Value){0};
}

static Value end_list(Reader *reader, const IntrinsicCall *call) {
    (void)reader, (void)call;
    return (Value){0};
}

// The argument is among the saved registers while they last, and then on the stack.
Value ll_read_va_arg(Reader *reader) {
    Builder *builder = &reader->builder;
    const VaList *layout = ll_va_list(reader, "va_arg");

    Ref list = read_address(reader);
    expect(reader, ',');
    LlvmType type = read_type(reader);
    if (!is_plain(type) || is_vector(type.held) || type.bits == 1)
        REFUSE(reader, "va_arg of %s is not supported", ll_type_name(reader, type).text);
    if (layout->size == WORD_BYTES) { // the saved registers lie just below the stack arguments
        Ref next = load_word(reader, LANE_PTR, list, 0);
        ll_access(reader, LANE_PTR, plus(reader, next, WORD_BYTES), list, 0, WORD_BYTES, 0);
        return value_of(type, load_word(reader, type.held, next, 0));
    }
    bool kind = is_float(type.held);
    Ref taken = load_word(reader, LANE_I32, list, layout->taken[kind]),
        stack = load_word(reader, LANE_PTR, list, layout->stack);
    Ref is_saved =
        build_compare(builder, COND_SLT, taken, build_const(builder, LANE_I32, (uint64_t)layout->limits[kind]));
    Ref saved = build_binary(builder, OP_PTRADD, load_word(reader, LANE_PTR, list, layout->saved[kind]), taken);
    Ref more = build_with_number(builder, OP_ADD, taken, kind ? SAVED_FLOAT_BYTES : WORD_BYTES);
    ll_access(reader, LANE_I32, build_select(builder, is_saved, more, taken), list, layout->taken[kind], WORD_BYTES, 0);
    ll_access(reader, LANE_PTR, build_select(builder, is_saved, stack, plus(reader, stack, WORD_BYTES)), list,
              layout->stack, WORD_BYTES, 0);
    return value_of(type, load_word(reader, type.held, build_select(builder, is_saved, saved, stack), 0));
}

// The arguments say whether it is to write, how long the line should stay from 0 to 3, and whether it is data.
static Value prefetch(Reader *reader, const IntrinsicCall *call) {
    uint32_t purpose = PREFETCH_ONCE - (known_bits_of(reader, call->values[2]) & 3);
    if (known_bits_of(reader, call->values[1])) purpose += PREFETCH_TO_WRITE;
    if (known_bits_of(reader, call->values[3]) && ll_has_operation(reader, OP_PREFETCH))
        build_op(&reader->builder, OP_PREFETCH, LANE_VOID, call->values[0].ref, 0, 0, purpose);
    return (Value){0};
}

// Every use of the name is that already.
static Value thread_address(Reader *reader, const IntrinsicCall *call) {
    (void)reader;
    return call->values[0];
}

static Value number_of_type(Reader *reader, const IntrinsicCall *call) {
    return ll_constant(reader, call->type, reader->is_surveying ? 0 : ll_number_of_type(reader, call->values[0].ref));
}

const Intrinsic ll_platform_intrinsics[] = {
    {"readcyclecounter", "n ", ll_ask_target, 0},
    {"va_start", "- p", start_list, 0},
    {"va_copy", "- pp", copy_list, 0},
    {"va_end", "- p", end_list, 0},
    {"stacksave", "p ", mark_or_restore, OP_STACK_SAVE},
    {"stackrestore", "- p", mark_or_restore, OP_STACK_RESTORE},
    {"frameaddress", "p k", walk_frames, OP_FRAME_ADDRESS},
    {"returnaddress", "p k", walk_frames, OP_RETURN_ADDRESS},
    {"addressofreturnaddress", "p ", walk_frames, OP_FRAME_ADDRESS},
    {"prefetch", "- pkkk", prefetch, 0},
    {"threadlocal.address", "p p", thread_address, 0},
    {"eh.typeid.for", "n p", number_of_type, 0},
    {0},
};
