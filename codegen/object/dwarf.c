// The tables for unwinding, as in the Linux Standard Base, and those of DWARF 4 that lead from an address to a
// function's name and a line.
#include "codegen/object/object.h"

enum { LENGTH_BYTES = 4, ADDRESS_BYTES = 8, DWARF_VERSION = 4 };

// A section while it is written.
typedef struct {
    Object *object;
    SectionId id;
    Text bytes;
} Table;

static Table new_table(Object *object, const char *name, uint32_t flags) {
    return (Table){
        object, add_section(object, (Section){name, NULL, SECTION_PROGBITS, flags}), {.arena = object->arena}};
}

static SectionId finish_table(Table *table, uint64_t alignment) {
    add_bytes(table->object, table->id, table->bytes.bytes, table->bytes.length, alignment);
    return table->id;
}

static void encode_reference(Table *table, unsigned type, unsigned bytes, Location target) {
    add_relocation(table->object, (Location){table->id, table->bytes.length}, type, target);
    encode_number(&table->bytes, 0, bytes);
}

static void encode_address(Table *table, Location target) {
    encode_reference(table, linking_of(table->object)->address_type, ADDRESS_BYTES, target);
}

static void encode_start_of(Table *table, SectionId section) {
    encode_reference(table, linking_of(table->object)->word_type, LENGTH_BYTES, (Location){section, 0});
}

static void encode_string(Text *out, const char *string) { text_bytes(out, string, strlen(string) + 1); }

static size_t begin_length(Text *out) {
    encode_number(out, 0, LENGTH_BYTES);
    return out->length;
}

static void end_length(Text *out, size_t start) {
    write_little_endian((uint8_t *)out->bytes + start - LENGTH_BYTES, out->length - start, LENGTH_BYTES);
}

// Zeros are instructions that do nothing.
static void end_unwind_entry(Text *out, size_t start) {
    while (out->length % ADDRESS_BYTES) text_char(out, 0);
    end_length(out, start);
}

size_t encode_common_entry(Text *out, const Unwinding *unwinding, unsigned pointer_encoding, bool signs_with_b_key,
                           bool has_personality) {
    static const char *const augmentations[2][2] = {{"zR", "zRB"}, {"zPLR", "zPLRB"}};
    size_t start = begin_length(out), pointer_bytes = pointer_encoding ? LENGTH_BYTES : ADDRESS_BYTES, personality = 0;
    encode_number(out, 0, LENGTH_BYTES);
    text_char(out, 1);
    encode_string(out, augmentations[has_personality][signs_with_b_key]);
    encode_unsigned(out, unwinding->code_unit);
    encode_signed(out, unwinding->data_unit);
    encode_number(out, unwinding->return_column, 1);
    encode_unsigned(out, has_personality ? 3 + pointer_bytes : 1);
    if (has_personality) {
        encode_number(out, POINTER_IS_INDIRECT | pointer_encoding, 1);
        personality = out->length;
        encode_number(out, 0, (unsigned)pointer_bytes);
        encode_number(out, pointer_encoding, 1);
    }
    encode_number(out, pointer_encoding, 1);
    text_bytes(out, (const char *)unwinding->at_entry, unwinding->at_entry_size);
    end_unwind_entry(out, start);
    return personality;
}

typedef struct {
    size_t offset;
    uint32_t personality; // as in a Symbol
    bool signs_with_b_key;
} CommonEntry;

typedef ARRAY(CommonEntry) CommonEntries;

static size_t find_common_entry(Table *table, CommonEntries *entries, const ObjectFunction *function) {
    Object *object = table->object;
    uint32_t personality =
        function->exception_table.section ? symbol_at(object->module, function->symbol)->personality : 0;
    FOR_EACH (const CommonEntry, entry, *entries)
        if (entry->personality == personality && entry->signs_with_b_key == function->signs_with_b_key)
            return entry->offset;
    size_t offset = table->bytes.length;
    PUSH(object->arena, *entries, (CommonEntry){offset, personality, function->signs_with_b_key});
    size_t field = encode_common_entry(&table->bytes, object->target->unwinding, POINTER_IS_DISTANCE_OF_32,
                                       function->signs_with_b_key, personality);
    if (personality)
        refer_to_symbol(object, (Location){table->id, field}, linking_of(object)->distance_type, personality - 1, 0);
    return offset;
}

SectionId add_unwind_tables(Object *object) {
    if (!object->functions.count) return 0;
    Table table = new_table(object, ".eh_frame", SECTION_ALLOC);
    Text *out = &table.bytes;
    CommonEntries entries = {0};
    FOR_EACH (const ObjectFunction, function, object->functions) {
        size_t common = find_common_entry(&table, &entries, function), start = begin_length(out);
        encode_number(out, start - common, LENGTH_BYTES);
        encode_reference(&table, linking_of(object)->distance_type, 4, location_of(object, function->symbol));
        encode_number(out, object->definitions[function->symbol].size, 4);
        encode_unsigned(out, function->exception_table.section ? 4 : 0);
        if (function->exception_table.section)
            encode_reference(&table, linking_of(object)->distance_type, 4, function->exception_table);
        text_bytes(out, (const char *)function->unwind, function->unwind_size);
        end_unwind_entry(out, start);
    }
    return finish_table(&table, ADDRESS_BYTES);
}

enum { LINE_EXTENDED, LINE_COPY, LINE_ADVANCE_ADDRESS, LINE_ADVANCE_LINE, LINE_SET_FILE, LINE_FIRST_SPECIAL = 13 };
enum { LINE_END_SEQUENCE = 1, LINE_SET_ADDRESS };
enum { LINE_BASE = -5, LINE_RANGE = 14, MAX_SPECIAL_BYTES = (UINT8_MAX - LINE_FIRST_SPECIAL) / LINE_RANGE - 1 };

static void encode_line_header(Text *out, const Module *module, const char *module_name) {
    // The unit of addresses, operations in each, that rows are statements, and then the operands of each opcode.
    static const int8_t facts[] = {1, 1, 1, LINE_BASE, LINE_RANGE, LINE_FIRST_SPECIAL, 0, 1, 1, 1, 1, 0, 0,
                                   0, 1, 0, 0,         1};
    encode_number(out, DWARF_VERSION, 2);
    size_t start = begin_length(out);
    text_bytes(out, (const char *)facts, sizeof facts);
    text_char(out, 0); // no directories
    for (uint32_t id = 0; id <= module->source_files.entries.count; id++) {
        encode_string(out, source_file_name(module, id, module_name));
        encode_number(out, 0, 3); // no directory, time or size
    }
    text_char(out, 0);
    end_length(out, start);
}

static void encode_row(Text *out, uint32_t bytes, int64_t lines) {
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        text_char(out, LINE_ADVANCE_LINE);
        encode_signed(out, lines);
        lines = 0;
    }
    if (bytes > MAX_SPECIAL_BYTES) {
        text_char(out, LINE_ADVANCE_ADDRESS);
        encode_unsigned(out, bytes);
        bytes = 0;
    }
    encode_number(out, (uint64_t)(lines - LINE_BASE) + LINE_RANGE * bytes + LINE_FIRST_SPECIAL, 1);
}

static SectionId add_lines(Object *object, const char *module_name) {
    Table table = new_table(object, ".debug_line", 0);
    Text *out = &table.bytes;
    size_t start = begin_length(out);
    encode_line_header(out, object->module, module_name);
    FOR_EACH (const ObjectFunction, function, object->functions) {
        if (!function->line_count) continue;
        text_bytes(out, (const char[]){LINE_EXTENDED, 1 + ADDRESS_BYTES, LINE_SET_ADDRESS}, 3);
        encode_address(&table, location_of(object, function->symbol));
        text_char(out, LINE_SET_FILE);
        encode_unsigned(out, symbol_at(object->module, function->symbol)->source_file + 1);
        LineMark last = {0, 1};
        for (uint32_t i = 0; i < function->line_count; last = function->lines[i++])
            encode_row(out, function->lines[i].offset - last.offset, (int64_t)function->lines[i].line - last.line);
        text_char(out, LINE_ADVANCE_ADDRESS);
        encode_unsigned(out, object->definitions[function->symbol].size - last.offset);
        text_bytes(out, (const char[]){LINE_EXTENDED, 1, LINE_END_SEQUENCE}, 3);
    }
    end_length(out, start);
    return finish_table(&table, 1);
}

static SectionId add_ranges(Object *object) {
    Table table = new_table(object, ".debug_ranges", 0);
    FOR_EACH (const ObjectFunction, function, object->functions) {
        Location start = location_of(object, function->symbol);
        encode_address(&table, start);
        encode_address(&table, (Location){start.section, start.offset + object->definitions[function->symbol].size});
    }
    for (unsigned i = 0; i < 2; i++) encode_number(&table.bytes, 0, ADDRESS_BYTES);
    return finish_table(&table, 1);
}

enum { ENTRY_UNIT = 1, ENTRY_FUNCTION, LANGUAGE_C99 = 0x0c };

static SectionId add_abbreviations(Object *object) {
    enum { TAG_UNIT = 0x11, TAG_FUNCTION = 0x2e };
    enum { NAME = 0x03, LINES = 0x10, LOW = 0x11, HIGH = 0x12, LANGUAGE = 0x13, PRODUCER = 0x25, RANGES = 0x55 };
    enum { FILE_NUMBER = 0x3a, LINE_NUMBER = 0x3b, IS_EXTERNAL = 0x3f };
    enum { ADDRESS = 0x01, STRING = 0x08, BYTE = 0x0b, FLAG = 0x0c, NUMBER = 0x0f, OFFSET = 0x17 };
    // clang-format off
    static const uint8_t abbreviations[] = {
        ENTRY_UNIT, TAG_UNIT, true,
        NAME, STRING, PRODUCER, STRING, LANGUAGE, BYTE, LINES, OFFSET, LOW, ADDRESS, RANGES, OFFSET, 0, 0,
        ENTRY_FUNCTION, TAG_FUNCTION, false,
        NAME, STRING, IS_EXTERNAL, FLAG, FILE_NUMBER, NUMBER, LINE_NUMBER, NUMBER, LOW, ADDRESS, HIGH, NUMBER, 0, 0,
        0};
    // clang-format on
    Table table = new_table(object, ".debug_abbrev", 0);
    text_bytes(&table.bytes, (const char *)abbreviations, sizeof abbreviations);
    return finish_table(&table, 1);
}

void add_line_tables(Object *object, const char *module_name) {
    if (!object->functions.count) return;
    SectionId lines = add_lines(object, module_name), ranges = add_ranges(object),
              abbreviations = add_abbreviations(object);
    Table table = new_table(object, ".debug_info", 0);
    Text *out = &table.bytes;
    size_t start = begin_length(out);
    encode_number(out, DWARF_VERSION, 2);
    encode_start_of(&table, abbreviations);
    text_char(out, ADDRESS_BYTES);

    text_char(out, ENTRY_UNIT);
    encode_string(out, source_file_name(object->module, 0, module_name));
    encode_string(out, "Lanewise");
    text_char(out, LANGUAGE_C99);
    encode_start_of(&table, lines);
    encode_number(out, 0, ADDRESS_BYTES);
    encode_start_of(&table, ranges);
    FOR_EACH (const ObjectFunction, function, object->functions) {
        const Symbol *symbol = symbol_at(object->module, function->symbol);
        text_char(out, ENTRY_FUNCTION);
        encode_string(out, symbol->name);
        encode_number(out, symbol->linkage != LINKAGE_INTERNAL, 1);
        encode_unsigned(out, symbol->source_file + 1);
        encode_unsigned(out, symbol->line);
        encode_address(&table, location_of(object, function->symbol));
        encode_unsigned(out, object->definitions[function->symbol].size);
    }
    text_char(out, 0);
    end_length(out, start);
    finish_table(&table, 1);
}
