// The API's calls, and the ways to pass a parameter or an argument.
#include "driver/builder.h"
#include "ir/typecheck.h"

enum { OF_POINTERS = LW_NOALIAS | LW_BYVAL | LW_SRET, WITH_SIZE = LW_BYVAL | LW_RECORD };

_Static_assert((int)LW_NOALIAS == FLAG_NOALIAS && (int)LW_BYVAL == FLAG_BYVAL && (int)LW_SRET == FLAG_SRET &&
                   (int)LW_VARIADIC == FLAG_VARIADIC && (int)LW_RECORD == FLAG_RECORD,
               "the API's numbers are the IR's");

Node checked_passing(const lw_builder *builder, Type type, lw_passing passing) {
    uint32_t stray = passing.flags & ~(OF_POINTERS | WITH_SIZE | LW_VARIADIC);
    if (stray) REJECT(builder, "flags 0x%x do not apply to a parameter or an argument", stray);
    bool is_address = builder->module ? is_pointer(type) : is_address_lane(builder->ir->function->module, type);
    if (passing.flags & OF_POINTERS && (is_vector(type) || !is_address))
        REJECT(builder, "LW_NOALIAS, LW_BYVAL and LW_SRET need a pointer, not %s", type_name(type).text);
    Node node = {.flags = (uint16_t)passing.flags};
    if (!(passing.flags & WITH_SIZE)) return node;
    if ((passing.flags & WITH_SIZE) == WITH_SIZE) REJECT(builder, "expected LW_BYVAL or LW_RECORD, not both");
    if (passing.size > MAX_BYVAL_SIZE) REJECT(builder, "what is passed by value must be smaller than 256 MiB");
    node.aux = byval_aux(passing.size, checked_alignment_log2(builder, passing.alignment));
    return node;
}

static Ref build_call(lw_builder *builder, Node call, const lw_value *arguments, const lw_passing *passing,
                      size_t count) {
    static const Ref unpredicated[3] = {0};
    unsigned variadic = 0;
    for (size_t i = 0; i < count; i++) {
        Ref value = checked_value(builder, arguments[i]);
        Node argument = passing ? checked_passing(builder, type_of(builder->ir, value), passing[i]) : (Node){0};
        variadic |= argument.flags & FLAG_VARIADIC;
        argument.op = OP_ARGUMENT;
        argument.flags |= variadic;
        argument.args[0] = value;
        argument.args[1] = call.args[1];
        call.args[1] = build(builder->ir, &argument);
    }
    call.flags |= variadic;
    return build_checked(builder, &call, unpredicated);
}

void lw_call_flagged(lw_builder *builder, lw_value callee, const lw_value *arguments, const lw_passing *passing,
                     size_t argument_count, uint32_t flags, const lw_type *result_types, lw_value *results,
                     size_t result_count) {
    if (result_count) memset(results, 0, result_count * sizeof *results);
    CATCH_BUILDER_FAILURES(builder, );
    uint32_t stray = flags & ~(LW_VARIADIC | LW_MUST_TAIL | LW_RETURNS_TWICE);
    if (stray) REJECT(builder, "flags 0x%x do not apply to a call", stray);
    Node node = {.op = OP_CALL, .flags = flags & FLAG_VARIADIC, .args = {checked_value(builder, callee)}};
    node.aux = (flags & LW_MUST_TAIL ? CALL_MUST_TAIL : 0) | (flags & LW_RETURNS_TWICE ? CALL_RETURNS_TWICE : 0) |
               implied_call_flags(builder->ir->function, node.args[0]);
    Ref call = build_call(builder, node, arguments, passing, argument_count);
    for (uint32_t i = 0; i < result_count; i++)
        results[i] = build_op(builder->ir, OP_RESULT, checked_type(builder, result_types[i]), call, 0, 0, i);
}

void lw_call_passing(lw_builder *builder, lw_value callee, const lw_value *arguments, const lw_passing *passing,
                     size_t argument_count, bool is_variadic, const lw_type *result_types, lw_value *results,
                     size_t result_count) {
    lw_call_flagged(builder, callee, arguments, passing, argument_count, is_variadic ? LW_VARIADIC : 0, result_types,
                    results, result_count);
}

void lw_call(lw_builder *builder, lw_value callee, const lw_value *arguments, size_t argument_count,
             const lw_type *result_types, lw_value *results, size_t result_count) {
    lw_call_passing(builder, callee, arguments, NULL, argument_count, false, result_types, results, result_count);
}
