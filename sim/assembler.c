#include "sim/assembler.h"

#include "sim/directives.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SECTION_SIZE = 1 << 28 };

static Section *current_section(const Assembler *assembler) { return &assembler->sections[assembler->current_section]; }

void assembler_select_section(Assembler *assembler, Word name, SectionKind kind) {
    size_t i = 0;
    while (i < assembler->section_count &&
           (assembler->sections[i].kind != kind || !words_equal(assembler->sections[i].name, name)))
        i++;
    if (i == assembler->section_count) {
        assembler->sections = run_grow(assembler->run, assembler->sections, i, sizeof(Section));
        assembler->sections[assembler->section_count++] = (Section){.name = name, .kind = kind, .alignment = 1};
    }
    assembler->current_section = i;
}

uint64_t assembler_address(const Assembler *assembler) {
    return current_section(assembler)->base + current_section(assembler)->size;
}

void assembler_define(Assembler *assembler, Symbol *symbol) {
    if (symbol->definitions[assembler->pass]++)
        run_fail(assembler->run, assembler->statement, "'%.*s' is already defined", WORD_ARGS(symbol->name));
    symbol->section = assembler->current_section;
    symbol->offset = current_section(assembler)->size;
}

uint64_t assembler_symbol_address(const Assembler *assembler, const Symbol *symbol, Place use) {
    if (symbol->definitions[PASS_MEASURE]) return assembler->sections[symbol->section].base + symbol->offset;
    if (assembler->pass == PASS_FILL && !symbol->is_weak)
        run_fail(assembler->run, use, "undefined symbol '%.*s'", WORD_ARGS(symbol->name));
    return 0;
}

static unsigned *numeric_label_count(Assembler *assembler, Word number) {
    return &symbols_get(assembler->run, &assembler->symbols, number, 1)->definitions[assembler->pass];
}

Symbol *assembler_numeric_label(Assembler *assembler, Word number, bool is_forward) {
    unsigned count = *numeric_label_count(assembler, number);
    if (count == 0 && !is_forward)
        run_fail(assembler->run, assembler->statement, "no label '%.*s' comes before", WORD_ARGS(number));
    return symbols_get(assembler->run, &assembler->symbols, number, 1 + count + is_forward);
}

void assembler_add_data(Assembler *assembler, uint64_t value, unsigned size, uint64_t count) {
    Section *section = current_section(assembler);
    if (count > (MAX_SECTION_SIZE - section->size) / size)
        run_fail(assembler->run, assembler->statement, "'%.*s' grows past 256 MiB", WORD_ARGS(section->name));
    if (section->bytes && section->kind == SECTION_ZERO && value != 0)
        run_fail(assembler->run, assembler->statement, "'%.*s' can hold only zeros", WORD_ARGS(section->name));
    for (uint64_t i = 0; section->bytes && i < count; i++)
        put_little_endian(section->bytes + section->size + i * size, size, value);
    section->size += size * count;
}

void assembler_align(Assembler *assembler, uint64_t alignment, uint8_t fill) {
    Section *section = current_section(assembler);
    if (alignment > section->alignment) section->alignment = alignment;
    uint64_t end = align_up(section->size, alignment);
    bool pads_with_nops = section->kind == SECTION_CODE && fill == 0;
    uint64_t padding = end - section->size;
    assembler_add_data(assembler, fill, 1, pads_with_nops ? padding % assembler->dialect->instruction_size : padding);
    while (section->size < end) assembler->dialect->add_nop(assembler);
}

void *assembler_add_instruction(Assembler *assembler) {
    const Dialect *dialect = assembler->dialect;
    const Section *section = current_section(assembler);
    if (section->kind != SECTION_CODE)
        run_fail(assembler->run, assembler->statement, "an instruction in '%.*s', which is not executable",
                 WORD_ARGS(section->name));
    if (section->size % dialect->instruction_size != 0)
        run_fail(assembler->run, assembler->statement, "the instruction is misaligned");
    uint64_t index = (assembler_address(assembler) - assembler->program.base) / dialect->instruction_size;
    assembler_add_data(assembler, 0, dialect->instruction_size, 1);
    if (assembler->pass == PASS_MEASURE) return assembler->discarded_record;
    return (char *)assembler->program.records + index * dialect->record_size;
}

static void define_label(Assembler *assembler, Word name, bool is_numeric) {
    if (!is_numeric) {
        assembler_define(assembler, symbols_get(assembler->run, &assembler->symbols, name, 0));
        return;
    }
    if (!word_to_number(name, 10, &(uint64_t){0}))
        run_fail(assembler->run, assembler->statement, "invalid label '%.*s'", WORD_ARGS(name));
    assembler_define(assembler, assembler_numeric_label(assembler, name, true));
    ++*numeric_label_count(assembler, name);
}

static void read_line(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    while (lexer_peek(lexer) != '\n') {
        assembler->statement = lexer_place(lexer);
        int first = lexer_peek(lexer);
        Word word = first == '"' ? lexer_expect_string(lexer) : lexer_take_word(lexer, "");
        if (word.size > 0 && lexer_take(lexer, ":")) {
            define_label(assembler, word, isdigit(first));
            continue;
        }
        if (first == '.')
            read_directive(assembler, word);
        else if (isalpha(first))
            assembler->dialect->read_instruction(assembler, word);
        else
            run_fail(assembler->run, assembler->statement, "expected a label, a directive or an instruction");
        lexer_expect_end(lexer);
    }
}

static void read_text(Assembler *assembler, Pass pass) {
    assembler->pass = pass;
    assembler->lexer = lexer_start(assembler->run);
    assembler_select_section(assembler, (Word){".text", strlen(".text")}, SECTION_CODE);
    while (lexer_next_line(&assembler->lexer)) read_line(assembler);
}

static void map_sections(Assembler *assembler, Memory *memory, SectionKind kind) {
    for (size_t i = 0; i < assembler->section_count; i++) {
        Section *section = &assembler->sections[i];
        if (section->kind != kind) continue;
        uint64_t least_alignment = kind == SECTION_CODE ? assembler->dialect->instruction_size : 1;
        if (section->alignment < least_alignment) section->alignment = least_alignment;
        bool is_writable = kind == SECTION_DATA || kind == SECTION_ZERO;
        Region *region =
            memory_map(memory, section->size, section->alignment, is_writable, "%.*s", WORD_ARGS(section->name));
        section->base = region->base;
        section->bytes = region->bytes;
        section->size = 0;
    }
}

Program assemble(Memory *memory, const Dialect *dialect) {
    Run *run = memory->run;
    Assembler assembler = {
        .run = run, .dialect = dialect, .discarded_record = run_allocate(run, 1, dialect->record_size)};
    Program *program = &assembler.program;
    read_text(&assembler, PASS_MEASURE);

    map_sections(&assembler, memory, SECTION_CODE);
    program->base = assembler.sections[0].base;
    program->record_count = (memory->end - program->base) / dialect->instruction_size;
    program->records = run_allocate(run, program->record_count, dialect->record_size);
    for (SectionKind kind = SECTION_READ_ONLY; kind <= SECTION_ZERO; kind++) map_sections(&assembler, memory, kind);
    read_text(&assembler, PASS_FILL);

    const char *function = run->job->function;
    const Symbol *entry = symbols_get(run, &assembler.symbols, (Word){function, strlen(function)}, 0);
    if (!entry->definitions[PASS_MEASURE] || assembler.sections[entry->section].kind != SECTION_CODE)
        run_fail(run, (Place){0}, "there is no function '%s'", function);
    program->entry = assembler_symbol_address(&assembler, entry, (Place){0});
    return *program;
}
