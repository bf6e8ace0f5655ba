#include "sim/directives.h"

#include "sim/expression.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ALIGNMENT_LOG2 = 24 };

static bool is_in_family(Word name, const char *family) {
    return word_starts_with(name, family) && (name.size == strlen(family) || name.text[strlen(family)] == '.');
}

static SectionKind kind_by_name(Word name) {
    if (is_in_family(name, ".text")) return SECTION_CODE;
    if (is_in_family(name, ".data")) return SECTION_DATA;
    return is_in_family(name, ".bss") ? SECTION_ZERO : SECTION_READ_ONLY;
}

static Word read_type(Lexer *lexer) {
    if (!lexer_take(lexer, "%")) lexer_expect(lexer, "@");
    return lexer_expect_name(lexer);
}

static void read_section(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    Word name = lexer_peek(lexer) == '"' ? lexer_expect_string(lexer) : lexer_take_word(lexer, "-");
    if (name.size == 0) run_fail(assembler->run, lexer_place(lexer), "expected a section's name");
    SectionKind kind = kind_by_name(name);
    if (lexer_take(lexer, ",")) {
        Word flags = lexer_expect_string(lexer);
        if (memchr(flags.text, 'w', flags.size) && kind == SECTION_READ_ONLY) kind = SECTION_DATA;
        if (memchr(flags.text, 'x', flags.size)) kind = SECTION_CODE;
        if (lexer_take(lexer, ",") && word_is(read_type(lexer), "nobits")) kind = SECTION_ZERO;
        if (memchr(flags.text, 'M', flags.size)) {
            lexer_expect(lexer, ",");
            read_constant(assembler, 1, INT32_MAX); // the size of an entry
        }
        if (lexer_take(lexer, ",")) lexer_skip_line(lexer); // a group or a unique number matters only to a linker
    }
    assembler_select_section(assembler, name, kind);
}

static Symbol *read_symbol(Assembler *assembler) {
    return symbols_get(assembler->run, &assembler->symbols, lexer_expect_name(&assembler->lexer), 0);
}

static void read_visibility(Assembler *assembler) { read_symbol(assembler); }
static void read_weak(Assembler *assembler) { read_symbol(assembler)->is_weak = true; }

static void read_symbol_type(Assembler *assembler) {
    read_symbol(assembler);
    lexer_expect(&assembler->lexer, ",");
    Place place = lexer_place(&assembler->lexer);
    Word type = read_type(&assembler->lexer);
    if (!word_is(type, "function") && !word_is(type, "object") && !word_is(type, "notype"))
        run_fail(assembler->run, place, "unknown symbol type '%.*s'", WORD_ARGS(type));
}

static void read_symbol_size(Assembler *assembler) {
    read_symbol(assembler);
    lexer_expect(&assembler->lexer, ",");
    if (read_expression(assembler).addresses)
        run_fail(assembler->run, assembler->statement, "a size cannot be an address");
}

static uint8_t read_optional_fill(Assembler *assembler) {
    return lexer_take(&assembler->lexer, ",") ? (uint8_t)read_constant(assembler, INT8_MIN, UINT8_MAX) : 0;
}

static uint64_t read_power_of_two(Assembler *assembler) {
    Place place = lexer_place(&assembler->lexer);
    uint64_t number = (uint64_t)read_constant(assembler, 1, 1 << MAX_ALIGNMENT_LOG2);
    if (number & (number - 1)) run_fail(assembler->run, place, "the alignment must be a power of two");
    return number;
}

static void read_align(Assembler *assembler) {
    uint64_t alignment = read_power_of_two(assembler);
    assembler_align(assembler, alignment, read_optional_fill(assembler));
}

static void read_p2align(Assembler *assembler) {
    uint64_t alignment = UINT64_C(1) << read_constant(assembler, 0, MAX_ALIGNMENT_LOG2);
    assembler_align(assembler, alignment, read_optional_fill(assembler));
}

static void read_space(Assembler *assembler) {
    uint64_t size = (uint64_t)read_constant(assembler, 0, INT64_MAX);
    assembler_add_data(assembler, read_optional_fill(assembler), 1, size);
}

static void read_common(Assembler *assembler) {
    size_t previous_section = assembler->current_section;
    Symbol *symbol = read_symbol(assembler);
    lexer_expect(&assembler->lexer, ",");
    uint64_t size = (uint64_t)read_constant(assembler, 0, INT64_MAX);
    assembler_select_section(assembler, (Word){".bss", strlen(".bss")}, SECTION_ZERO);
    if (lexer_take(&assembler->lexer, ",")) assembler_align(assembler, read_power_of_two(assembler), 0);
    assembler_define(assembler, symbol);
    assembler_add_data(assembler, 0, 1, size);
    assembler->current_section = previous_section;
}

// Only of the form `.set NAME, LABEL + NUMBER`, after the label.
static void read_alias(Assembler *assembler) {
    Word name = lexer_expect_name(&assembler->lexer);
    lexer_expect(&assembler->lexer, ",");
    Place place = lexer_place(&assembler->lexer);
    Symbol label = *read_symbol(assembler);
    if (!label.definitions[assembler->pass]) run_fail(assembler->run, place, "expected an earlier label");
    Symbol *alias = symbols_get(assembler->run, &assembler->symbols, name, 0);
    assembler_define(assembler, alias);
    alias->section = label.section;
    alias->offset = label.offset;
    if (lexer_take(&assembler->lexer, "+") || lexer_peek(&assembler->lexer) == '-')
        alias->offset += (uint64_t)read_constant(assembler, INT64_MIN, INT64_MAX);
}

static void read_integer(Assembler *assembler, unsigned size) {
    Place place = lexer_place(&assembler->lexer);
    Value value = read_expression(assembler);
    if (value.addresses && size != assembler->dialect->address_size)
        run_fail(assembler->run, place, "an address takes %u bytes", assembler->dialect->address_size);
    if (size < 8 && (!value.has_symbols || assembler->pass == PASS_FILL)) {
        int64_t limit = INT64_C(1) << 8 * size;
        require_constant(assembler, place, (Value){.bits = value.bits}, -limit / 2, limit - 1);
    }
    assembler_add_data(assembler, value.bits, size, 1);
}

static void read_byte(Assembler *assembler) { read_integer(assembler, 1); }
static void read_short(Assembler *assembler) { read_integer(assembler, 2); }
static void read_word(Assembler *assembler) { read_integer(assembler, 4); }
// On both machines a long is as wide as an address.
static void read_long(Assembler *assembler) { read_integer(assembler, assembler->dialect->address_size); }
static void read_quad(Assembler *assembler) { read_integer(assembler, 8); }

static void read_float(Assembler *assembler) {
    Place place = lexer_place(&assembler->lexer);
    Word word = lexer_take_word(&assembler->lexer, "+-");
    char *text = memcpy(run_allocate(assembler->run, word.size + 1, 1), word.text, word.size), *end = NULL;
    uint32_t bits = 0;
    memcpy(&bits, &(float){strtof(text, &end)}, sizeof bits);
    if (end == text || *end) run_fail(assembler->run, place, "expected a float");
    if ((bits & 0x7fffffff) > 0x7f800000) bits |= 0x7fffffff; // the assembler's NaN has a full payload
    assembler_add_data(assembler, bits, 4, 1);
}

// Reads what follows the backslash before `string.text[*index]`. Not every target's assembler knows `\x`.
static uint8_t read_escape(const Assembler *assembler, Word string, size_t *index) {
    static const char letters[] = "bfnrt\"\\", meanings[] = "\b\f\n\r\t\"\\";
    const char *letter = memchr(letters, string.text[*index], sizeof letters - 1);
    if (letter) {
        ++*index;
        return (uint8_t)meanings[letter - letters];
    }
    Word octal = {&string.text[*index], 0};
    for (; *index < string.size && octal.size < 3 && string.text[*index] >= '0' && string.text[*index] <= '7'; ++*index)
        octal.size++;
    uint64_t code = 0;
    if (!word_to_number(octal, 8, &code) || code > UINT8_MAX)
        run_fail(assembler->run, assembler->statement, "invalid escape in the string");
    return (uint8_t)code;
}

static void read_ascii(Assembler *assembler) {
    Word string = lexer_expect_string(&assembler->lexer);
    for (size_t i = 0; i < string.size;) {
        uint8_t byte = (uint8_t)string.text[i++];
        assembler_add_data(assembler, byte == '\\' ? read_escape(assembler, string, &i) : byte, 1, 1);
    }
}

static void read_asciz(Assembler *assembler) {
    read_ascii(assembler);
    assembler_add_data(assembler, 0, 1, 1);
}

static void ignore(Assembler *assembler) { lexer_skip_line(&assembler->lexer); }

static const struct {
    const char *name;
    void (*read)(Assembler *assembler);
    bool takes_list;
} directives[] = {
    {".byte", read_byte, true},         {".short", read_short, true},
    {".2byte", read_short, true},       {".long", read_long, true},
    {".4byte", read_word, true},        {".quad", read_quad, true},
    {".8byte", read_quad, true},        {".float", read_float, true},
    {".ascii", read_ascii, true},       {".asciz", read_asciz, true},
    {".string", read_asciz, true},      {".zero", read_space, false},
    {".space", read_space, false},      {".p2align", read_p2align, false},
    {".align", read_align, false},      {".balign", read_align, false},
    {".section", read_section, false},  {".globl", read_visibility, true},
    {".global", read_visibility, true}, {".local", read_visibility, true},
    {".hidden", read_visibility, true}, {".protected", read_visibility, true},
    {".weak", read_weak, true},         {".type", read_symbol_type, false},
    {".size", read_symbol_size, false}, {".comm", read_common, false},
    {".file", ignore, false},           {".loc", ignore, false},
    {".ident", ignore, false},          {".set", read_alias, false},
};

void read_directive(Assembler *assembler, Word name) {
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
        if (!word_is(name, directives[i].name)) continue;
        do directives[i].read(assembler);
        while (directives[i].takes_list && lexer_take(&assembler->lexer, ","));
        return;
    }
    if (word_is(name, ".text") || word_is(name, ".data") || word_is(name, ".bss") || word_is(name, ".rodata"))
        assembler_select_section(assembler, name, kind_by_name(name));
    else if (word_starts_with(name, ".cfi_"))
        ignore(assembler);
    else
        run_fail(assembler->run, assembler->statement, "unknown directive '%.*s'", WORD_ARGS(name));
}
