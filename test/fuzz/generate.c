// Control flow, calls and whole programs. A value that nothing has used is stored when it goes out of scope.
#include "test/fuzz/generator.h"

#include <stdlib.h>

static void generate_statements(Generator *generator, unsigned count);

static void close_scope(Generator *generator, uint32_t outer_count) {
    for (uint32_t i = outer_count; i < generator->scope.count; i++)
        if (!generator->scope.items[i].is_used || chance(generator, 12))
            store_output(generator, generator->scope.items[i].term);
    generator->scope.count = outer_count;
}

static unsigned pick_types(Generator *generator, Type *types, unsigned most) {
    unsigned count = below(generator, most + 1);
    for (unsigned i = 0; i < count; i++) types[i] = pick_type(generator);
    return count;
}

// Each comes after `first` and a comma, if `first` is not empty.
static const char *pick_values(Generator *generator, const char *first, const Type *types, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        first = format(generator, "%s%s%s", first, *first ? ", " : "", any_term(generator, types[i]).text);
    return first;
}

static const char *declare_params(Generator *generator, const char *first, const Type *types, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        first = format(generator, "%s%s%s: %s", first, *first ? ", " : "",
                       share(generator, new_name(generator, types[i], false)).text, TYPE(types[i]));
    return first;
}

static void generate_choice(Generator *generator) {
    Type types[MOST_PASSED];
    unsigned count = pick_types(generator, types, 3), label = generator->name_count++, arms = 2;
    if (chance(generator, 4)) {
        arms = 2 + below(generator, 6);
        Term value = small_term(generator, pick_integers(generator, LANE_VOID), 7);
        const char *cases = "";
        unsigned spread = chance(generator, 2) ? 1 : 3;
        for (unsigned arm = 1; arm < arms; arm++)
            cases = format(generator, "%s, %d: arm%u.%u", cases, (int)(arm * spread) - 2, label, arm);
        emit(generator, "  switch %s, arm%u.0%s", value.text, label, cases);
    } else if (chance(generator, 3)) {
        arms = 1;
        const char *values = pick_values(generator, "", types, count);
        emit(generator, "  branch %s, arm%u.0, join%u(%s)", exact_term(generator, LANE_I1).text, label, label, values);
    } else {
        emit(generator, "  branch %s, arm%u.0, arm%u.1", exact_term(generator, LANE_I1).text, label, label);
    }
    for (unsigned arm = 0; arm < arms; arm++) {
        uint32_t outer_count = generator->scope.count;
        emit(generator, "arm%u.%u:", label, arm);
        generate_statements(generator, below(generator, arms > 2 ? 2 : 4));
        const char *values = pick_values(generator, "", types, count);
        close_scope(generator, outer_count);
        emit(generator, "  jump join%u(%s)", label, values);
    }
    emit(generator, "join%u(%s):", label, declare_params(generator, "", types, count));
}

// Tested at the bottom, so what its body makes stays in scope; or at the top, and then it may not run at all.
static void generate_loop(Generator *generator) {
    static const char *const tests[] = {"slt", "ult", "ne"};
    Type types[MOST_PASSED];
    unsigned count = pick_types(generator, types, 4), label = generator->name_count++;
    bool tests_first = chance(generator, 3);
    const char *test = PICK(generator, tests);
    Term trips = small_term(generator, LANE_I32, MOST_TRIPS - 1), outer_counter = generator->counter;
    if (!tests_first) trips = define(generator, LANE_I32, true, "add i32 %s, 1", trips.text);
    emit(generator, "  jump loop%u(%s)", label, pick_values(generator, "0", types, count));
    Term counter = generator->counter = new_name(generator, LANE_I32, true);
    emit(generator, "loop%u(%s):", label,
         declare_params(generator, format(generator, "%s: i32", counter.text), types, count));
    if (tests_first) {
        Term more = define(generator, LANE_I1, true, "icmp %s i32 %s, %s", test, counter.text, trips.text);
        emit(generator, "  branch %s, body%u, done%u\nbody%u:", more.text, label, label, label);
    }
    uint32_t outer_count = generator->scope.count;
    if (chance(generator, 3)) share(generator, counter);
    generate_statements(generator, 1 + below(generator, 5));
    Term next =
        define(generator, LANE_I32, true, "add%s i32 %s, 1", chance(generator, 2) ? " nsw nuw" : "", counter.text);
    const char *values = pick_values(generator, next.text, types, count);
    if (tests_first || chance(generator, 2)) close_scope(generator, outer_count);
    if (tests_first) {
        emit(generator, "  jump loop%u(%s)", label, values);
    } else {
        Term more = define(generator, LANE_I1, true, "icmp %s i32 %s, %s", test, next.text, trips.text);
        emit(generator, "  branch %s, loop%u(%s), done%u", more.text, label, values, label);
    }
    emit(generator, "done%u:", label);
    generator->counter = outer_counter;
}

static const char *list_types(Generator *generator, const Type *types, unsigned count) {
    const char *text = "";
    for (unsigned i = 0; i < count; i++) text = format(generator, "%s%s%s", text, i ? ", " : "", TYPE(types[i]));
    return text;
}

static const char *passing_of_record(Generator *generator, const Callee *callee) {
    return callee->is_byval ? format(generator, " byval %u align %u", callee->record_size, callee->record_alignment)
                            : "";
}

static void emit_call(Generator *generator, const Callee *callee, const char *arguments) {
    const char *address = callee->name, *names = "";
    if (chance(generator, 5)) {
        const char *slot = define(generator, LANE_PTR, true, "slot 8, align 8").text;
        emit(generator, "  store volatile ptr %s, %s", address, slot);
        address = define(generator, LANE_PTR, true, "load volatile ptr %s", slot).text;
    }
    for (unsigned i = 0; i < callee->result_count; i++)
        names =
            format(generator, "%s%s%s", names, share(generator, new_name(generator, callee->results[i], false)).text,
                   i + 1 < callee->result_count ? ", " : " = ");
    emit(generator, "  %scall %s %s(%s)", names, list_types(generator, callee->results, callee->result_count), address,
         arguments);
}

// A record is a slot, or if it is copied may be a part of the output. It is changed and read between calls.
static void generate_call(Generator *generator) {
    const Callee *callee = &generator->callees.items[below(generator, generator->callees.count)];
    const char *arguments = pick_values(generator, "%in, %out", callee->params, callee->param_count), *record;
    unsigned size = callee->record_size;
    if (!size) {
        emit_call(generator, callee, arguments);
        return;
    }
    if (callee->is_byval && chance(generator, 2)) {
        record = recent_record(generator, size, callee->record_alignment);
    } else {
        record = define(generator, LANE_PTR, true, "slot %u, align %u", size, callee->record_alignment).text;
        for (unsigned i = 0; i < size; i++)
            emit(generator, "  store i8 %u, %s", i,
                 define(generator, LANE_PTR, true, "ptradd ptr %s, %u", record, i).text);
    }
    arguments = format(generator, "%s, %s%s", arguments, record, passing_of_record(generator, callee));
    for (unsigned calls = 1 + below(generator, 3); calls; calls--) {
        emit_call(generator, callee, arguments);
        for (unsigned left = below(generator, 3); left; left--) touch_record(generator, record, size);
    }
}

static void generate_statements(Generator *generator, unsigned count) {
    enum { DEEPEST = 3 };
    generator->depth++;
    while (count--) {
        unsigned kind = below(generator, 32);
        if (kind < 4 && generator->callees.count)
            generate_call(generator);
        else if (kind == 4 && generator->depth < DEEPEST)
            generate_choice(generator);
        else if ((kind == 5 || kind == 6) && generator->depth < DEEPEST)
            generate_loop(generator);
        else if (kind > 25)
            generate_access(generator);
        else
            generate_operation(generator);
    }
    generator->depth--;
}

static void generate_function(Generator *generator, const Callee *signature, const char *linkage, unsigned statements) {
    const char *buffers = chance(generator, 2) ? "%in: ptr noalias, %out: ptr noalias" : "%in: ptr, %out: ptr";
    const char *params = declare_params(generator, buffers, signature->params, signature->param_count);
    if (signature->record_size)
        params = format(generator, "%s, %%record: ptr%s", params, passing_of_record(generator, signature));
    emit(generator, "%sfunc %s(%s)%s%s {", linkage, signature->name, params, signature->result_count ? " -> " : "",
         list_types(generator, signature->results, signature->result_count));
    for (unsigned left = signature->record_size ? 1 + below(generator, 3) : 0; left; left--)
        touch_record(generator, "%record", signature->record_size);
    generate_statements(generator, statements);
    const char *results = pick_values(generator, "", signature->results, signature->result_count);
    close_scope(generator, 0);
    emit(generator, "  ret %s\n}", results);
}

static void generate_callee(Generator *generator) {
    Callee callee = {.name = format(generator, "@%s.f%u", generator->name, generator->callees.count)};
    callee.param_count = pick_types(generator, callee.params, chance(generator, 3) ? MOST_PASSED : 3);
    callee.result_count = pick_types(generator, callee.results, COUNT_OF(callee.results));
    if (chance(generator, 2)) {
        callee.record_size = 1 + below(generator, chance(generator, 4) ? 80 : 20);
        callee.record_alignment = 1U << below(generator, 5);
        callee.is_byval = !chance(generator, 3);
    }
    static const char *const linkages[] = {"", "", "internal ", "inline "};
    const char *linkage = PICK(generator, linkages);
    generate_function(generator, &callee, linkage, below(generator, 4));
    PUSH(generator->text.arena, generator->callees, callee);
}

static void generate_table(Generator *generator) {
    text_format(&generator->text, "internal const @%s.table align 16 {", generator->name);
    for (unsigned size = 0; size < TABLE_SIZE; size += lane_bits(generator->lanes[0]) / 8) {
        Type lane = generator->lanes[0];
        text_format(&generator->text, " %s", constant(generator, lane, random_lane(&generator->random, lane)).text);
    }
    emit(generator, " }");
    generator->has_table = true;
}

static unsigned pick_width(Generator *generator) {
    switch (below(generator, 16)) {
    case 0:
    case 1: return 0;
    case 2: return 1 + below(generator, chance(generator, 4) ? 300 : 70);
    case 3: return (16U << below(generator, 3)) + below(generator, 3) - 1;
    case 4:
    case 5:
    case 6:
    case 7: return 1 + below(generator, 17);
    default: return 2U << below(generator, 5);
    }
}

static Lane pick_lane(Generator *generator) {
    static const Lane lanes[] = {LANE_I1,  LANE_I8,  LANE_I8,  LANE_I16, LANE_I16, LANE_I32,
                                 LANE_I32, LANE_I32, LANE_I64, LANE_I64, LANE_F16, LANE_BF16,
                                 LANE_F32, LANE_F32, LANE_F32, LANE_F64, LANE_F64};
    for (;;) {
        Lane lane = PICK(generator, lanes);
        if (is_allowed(generator, lane) && is_allowed(generator, vector_of(lane, 1))) return lane;
    }
}

static const char *with_scalable_types(Generator *generator, const char *text) {
    Text renamed = {.arena = generator->text.arena};
    for (const char *type; (type = strpbrk(text, " ("));) {
        const char *digits = type + 1 + (type[1] == 'v');
        text_bytes(&renamed, text, (size_t)(digits - text));
        text = digits + (type[1] == 'v' ? strspn(digits, "0123456789") : 0);
        if (text > digits) text_char(&renamed, 'x');
        if (text > digits && generator->has_vscale)
            text_unsigned(&renamed, strtoul(digits, NULL, 10) / generator->dialect.scale.vscale);
    }
    text_string(&renamed, text);
    return text_finish(&renamed);
}

const char *generate_program(uint64_t seed, Dialect dialect, Arena *arena) {
    Generator generator = {.random = {seed * UINT64_C(0xd1342543de82ef95)},
                           .dialect = dialect,
                           .text.arena = arena,
                           .output_used = WITNESS_SIZE};
    generator.is_scalable = chance(&generator, 8);
    generator.has_vscale = generator.is_scalable && !chance(&generator, 3);
    generator.name = format(&generator, "p%llu", (unsigned long long)seed);
    for (unsigned i = 0; i < COUNT_OF(generator.lanes); i++) {
        generator.lanes[i] = i && chance(&generator, 3) ? generator.lanes[0] : pick_lane(&generator);
        generator.widths[i] = i && chance(&generator, 2) ? generator.widths[0] : pick_width(&generator);
        if (generator.is_scalable && generator.widths[i]) generator.widths[i] = pick_scalable_width(&generator);
    }
    generator.predicate_odds = chance(&generator, 3) ? 1000 : 3 + below(&generator, 4);
    if (generator.lanes[0] != LANE_I1 && chance(&generator, 10)) generate_table(&generator);
    for (unsigned left = chance(&generator, 5) ? 1 + below(&generator, 2) : 0; left; left--)
        generate_callee(&generator);
    Callee entry = {.name = format(&generator, "@%s", generator.name)};
    generate_function(&generator, &entry, "", 1 + below(&generator, chance(&generator, 8) ? 40 : 10));
    const char *text = text_finish(&generator.text);
    return generator.is_scalable ? with_scalable_types(&generator, text) : text;
}
