#include "sim/expression.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAX_NESTING = 64 };

typedef struct {
    const char *spelling;
    int precedence; // GNU's, not C's
} Operator;

static const Operator operators[] = {{"+", 1}, {"-", 1}, {"|", 2}, {"&", 2}, {"^", 2}, {"*", 3}, {"<<", 3}, {">>", 3}};

static Value read_operators(Assembler *assembler, int least_precedence, int nesting);

static Value address_value(uint64_t address) { return (Value){address, true, 1}; }

// A number, or a reference to a numeric label.
static Value read_digits(Assembler *assembler) {
    Place place = lexer_place(&assembler->lexer);
    Word word = lexer_take_word(&assembler->lexer, "");
    Word label = {word.text, word.size - 1};
    char last = word.text[label.size];
    uint64_t number = 0;
    if ((last == 'f' || last == 'b') && word_to_number(label, 10, &number))
        return address_value(
            assembler_symbol_address(assembler, assembler_numeric_label(assembler, label, last == 'f'), place));

    int marker = word.size > 1 && word.text[0] == '0' ? tolower((unsigned char)word.text[1]) : 0;
    unsigned base = marker == 'x' ? 16 : marker == 'b' ? 2 : marker ? 8 : 10;
    size_t skipped = base == 16 || base == 2 ? 2 : 0;
    if (!word_to_number((Word){word.text + skipped, word.size - skipped}, base, &number))
        run_fail(assembler->run, place, "invalid number '%.*s'", WORD_ARGS(word));
    return (Value){.bits = number};
}

static Value read_operand(Assembler *assembler, int nesting) {
    Lexer *lexer = &assembler->lexer;
    Place place = lexer_place(lexer);
    if (nesting > MAX_NESTING) run_fail(assembler->run, place, "the expression nests too deeply");
    int first = lexer_peek(lexer);
    if (lexer_take(lexer, "(")) {
        Value value = read_operators(assembler, 1, nesting + 1);
        lexer_expect(lexer, ")");
        return value;
    }
    if (lexer_take(lexer, "+")) return read_operand(assembler, nesting + 1);
    if (lexer_take(lexer, "-") || lexer_take(lexer, "~")) {
        Value value = read_operand(assembler, nesting + 1);
        return (Value){first == '-' ? -value.bits : ~value.bits, value.has_symbols, -value.addresses};
    }
    if (isdigit(first)) return read_digits(assembler);
    if (!isalpha(first) && first != '_' && first != '.' && first != '"')
        run_fail(assembler->run, place, "expected an expression");
    Word name = lexer_expect_name(lexer);
    if (first == '.' && name.size == 1) return address_value(assembler_address(assembler));
    return address_value(
        assembler_symbol_address(assembler, symbols_get(assembler->run, &assembler->symbols, name, 0), place));
}

static Value apply(const Assembler *assembler, Place place, char operation, Value a, Value b) {
    bool has_symbols = a.has_symbols || b.has_symbols;
    if (operation == '+') return (Value){a.bits + b.bits, has_symbols, a.addresses + b.addresses};
    if (operation == '-') return (Value){a.bits - b.bits, has_symbols, a.addresses - b.addresses};
    if (has_symbols) run_fail(assembler->run, place, "a symbol can only be added or subtracted");
    switch (operation) {
    case '|': return (Value){.bits = a.bits | b.bits};
    case '&': return (Value){.bits = a.bits & b.bits};
    case '^': return (Value){.bits = a.bits ^ b.bits};
    case '*': return (Value){.bits = a.bits * b.bits};
    case '<': return (Value){.bits = a.bits << require_constant(assembler, place, b, 0, 63)};
    default: return (Value){.bits = a.bits >> require_constant(assembler, place, b, 0, 63)};
    }
}

static const Operator *take_operator(Lexer *lexer, int least_precedence) {
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (operators[i].precedence >= least_precedence && lexer_take(lexer, operators[i].spelling))
            return &operators[i];
    return NULL;
}

static Value read_operators(Assembler *assembler, int least_precedence, int nesting) {
    Value value = read_operand(assembler, nesting);
    for (;;) {
        Place place = lexer_place(&assembler->lexer);
        const Operator *found = take_operator(&assembler->lexer, least_precedence);
        if (!found) return value;
        value =
            apply(assembler, place, *found->spelling, value, read_operators(assembler, found->precedence + 1, nesting));
    }
}

Value read_expression(Assembler *assembler) {
    Place place = lexer_place(&assembler->lexer);
    Value value = read_operators(assembler, 1, 0);
    if (value.addresses != 0 && value.addresses != 1)
        run_fail(assembler->run, place, "the expression is neither a number nor an address");
    return value;
}

int64_t require_constant(const Assembler *assembler, Place place, Value value, int64_t least, int64_t most) {
    int64_t number = (int64_t)value.bits;
    if (value.has_symbols) run_fail(assembler->run, place, "expected a number, not a symbol");
    if (number < least || number > most)
        run_fail(assembler->run, place, "%" PRId64 " is out of range: expected %" PRId64 " to %" PRId64, number, least,
                 most);
    return number;
}

int64_t read_constant(Assembler *assembler, int64_t least, int64_t most) {
    Place place = lexer_place(&assembler->lexer);
    return require_constant(assembler, place, read_expression(assembler), least, most);
}
