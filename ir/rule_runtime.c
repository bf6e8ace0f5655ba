#include "ir/rule_runtime.h"

Ref build_alike(Builder *builder, unsigned op, Ref a, Ref b) { return build_binary(builder, (Op)op, a, b); }

Ref build_typed(Builder *builder, unsigned op, Type type, Ref a, Ref b, Ref c, uint32_t aux) {
    return build_op(builder, op, type, a, b, c, aux);
}

Ref build_number(Builder *builder, Type type, int64_t number) {
    return is_float(type) ? build_float(builder, type, (double)number) : build_const(builder, type, (uint64_t)number);
}
