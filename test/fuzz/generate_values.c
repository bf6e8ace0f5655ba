// Types, operands and predicates.
#include "ir/print.h"
#include "test/fuzz/generator.h"

#include <stdarg.h>
#include <stdio.h>

const char *format(Generator *generator, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = arena_format(generator->text.arena, pattern, arguments);
    va_end(arguments);
    return text;
}

void emit(Generator *generator, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    text_format(&generator->text, "%s\n", arena_format(generator->text.arena, pattern, arguments));
    va_end(arguments);
}

Term new_name(Generator *generator, Type type, bool is_exact) {
    return (Term){format(generator, "%%%u", generator->name_count++), type, is_exact};
}

Term define(Generator *generator, Type type, bool is_exact, const char *pattern, ...) {
    Term term = new_name(generator, type, is_exact);
    va_list arguments;
    va_start(arguments, pattern);
    emit(generator, "  %s = %s", term.text, arena_format(generator->text.arena, pattern, arguments));
    va_end(arguments);
    return term;
}

Term share(Generator *generator, Term term) {
    PUSH(generator->text.arena, generator->scope, (Variable){term, false});
    return term;
}

bool is_allowed(const Generator *generator, Type type) { return !type_in(type, generator->dialect.refused); }

bool has_width(const Generator *generator, unsigned count) {
    Scale scale = generator->dialect.scale;
    if (!count || count > MOST_WIDTH) return false;
    if (!generator->is_scalable) return true;
    return generator->has_vscale ? count % scale.vscale == 0 && count / scale.vscale <= MAX_SCALED_LANES
                                 : count == scale.lanes;
}

unsigned pick_scalable_width(Generator *generator) {
    Scale scale = generator->dialect.scale;
    if (!generator->has_vscale) return scale.lanes;
    for (;;) {
        unsigned count = scale.vscale * (chance(generator, 4) ? 1 + below(generator, 17) : 1U << below(generator, 6));
        if (has_width(generator, count)) return count;
    }
}

Type pick_type(Generator *generator) {
    if (generator->scope.count && !chance(generator, 4)) {
        unsigned recent = (unsigned)min_of(generator->scope.count, 4);
        return generator->scope.items[generator->scope.count - 1 - below(generator, recent)].term.type;
    }
    Lane lane = PICK(generator, generator->lanes);
    unsigned width = PICK(generator, generator->widths);
    return width ? vector_of(lane, width) : lane;
}

Type pick_vector_type(Generator *generator) {
    Type type = pick_type(generator);
    if (is_vector(type)) return type;
    type = vector_of(type, generator->is_scalable ? pick_scalable_width(generator) : 1 + below(generator, 17));
    return is_allowed(generator, type) ? type : with_lane(type, LANE_I16);
}

Type pick_integers(Generator *generator, Type shape) {
    Type type = with_lane(shape, LANE_I8 + below(generator, 4));
    return is_allowed(generator, type) ? type : with_lane(shape, LANE_I16);
}

Term constant(Generator *generator, Type type, uint64_t bits) {
    Text text = {.arena = generator->text.arena};
    text_format(&text, "%s ", TYPE(type));
    print_lane(&text, type, bits & lane_ones(type));
    return (Term){text_finish(&text), type, true};
}

// `most` limits the lanes of an integer.
static Term random_constant(Generator *generator, Type type, uint64_t most) {
    bool is_splat = !is_vector(type) || generator->is_scalable || !chance(generator, 3);
    Text text = {.arena = generator->text.arena};
    text_format(&text, "%s %s", TYPE(type), is_splat ? "" : "[");
    for (unsigned i = 0; i < (is_splat ? 1 : lane_count(type)); i++) {
        uint64_t bits = random_lane(&generator->random, type);
        if (i) text_string(&text, ", ");
        print_lane(&text, type, bits <= most ? bits : random_bits(&generator->random) % (most + 1));
    }
    if (!is_splat) text_char(&text, ']');
    return (Term){text_finish(&text), type, true};
}

// Prefers what is recent and not yet used, which makes long chains.
static Term find_term(Generator *generator, Type type, bool must_be_exact) {
    if (chance(generator, 6)) return random_constant(generator, type, UINT64_MAX);
    for (uint32_t i = generator->scope.count; i--;) {
        Variable *variable = &generator->scope.items[i];
        if (variable->term.type != type || (must_be_exact && !variable->term.is_exact)) continue;
        if (variable->is_used ? !chance(generator, 3) : chance(generator, 5)) continue;
        variable->is_used = true;
        return variable->term;
    }
    Term term;
    if (lane_of(type) == LANE_I1 && !chance(generator, 4)) {
        Lane lane = PICK(generator, generator->lanes);
        term = generate_compare(generator, with_lane(type, lane == LANE_I1 ? LANE_I16 : lane));
        if (must_be_exact && !term.is_exact) term = load_input(generator, type);
    } else {
        term = load_input(generator, type);
    }
    PUSH(generator->text.arena, generator->scope, (Variable){term, true});
    return term;
}

Term any_term(Generator *generator, Type type) {
    if (chance(generator, 200)) return (Term){format(generator, "%s undef", TYPE(type)), type, false};
    return find_term(generator, type, false);
}

Term exact_term(Generator *generator, Type type) { return find_term(generator, type, true); }

Term small_term(Generator *generator, Type type, uint64_t most) {
    if (most > lane_ones(type) / 2) most = lane_ones(type) / 2;
    if (chance(generator, 2)) return random_constant(generator, type, most);
    Term term = exact_term(generator, type);
    return define(generator, type, true, "and %s %s, %llu", TYPE(type), term.text,
                  (unsigned long long)low_bits(floor_log2(most + 1)));
}

Settings pick_predicate(Generator *generator, Type governed, Type result) {
    if (!chance(generator, generator->predicate_odds * (is_vector(governed) ? 1 : 4))) return (Settings){"", true};
    Settings settings = {"", !result};
    unsigned parts = 1 + below(generator, 3);
    if (parts & 1) settings.text = format(generator, ", mask %s", exact_term(generator, mask_of(governed)).text);
    if (parts & 2) {
        Type type = chance(generator, 3) ? pick_integers(generator, LANE_VOID) : LANE_I32;
        Term length = chance(generator, 4) ? exact_term(generator, type)
                                           : small_term(generator, type, lane_count(governed) * 3 / 2 + 1);
        settings.text = format(generator, "%s, len %s", settings.text, length.text);
    }
    if (!result || chance(generator, 5)) return settings;
    Term otherwise = chance(generator, 4) ? constant(generator, result, 0) : any_term(generator, result);
    return (Settings){format(generator, "%s, else %s", settings.text, otherwise.text), otherwise.is_exact};
}
