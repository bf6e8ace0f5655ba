#include "codegen/sections.h"

#include "support/text.h"

static const Section code = {".text", NULL, SECTION_PROGBITS, SECTION_ALLOC | SECTION_EXECUTE},
                     constants = {".rodata", NULL, SECTION_PROGBITS, SECTION_ALLOC},
                     relocated = {".data.rel.ro", NULL, SECTION_PROGBITS, SECTION_ALLOC | SECTION_WRITE},
                     variables = {".data", NULL, SECTION_PROGBITS, SECTION_ALLOC | SECTION_WRITE},
                     zeros = {".bss", NULL, SECTION_NOBITS, SECTION_ALLOC | SECTION_WRITE},
                     thread_variables = {".tdata", NULL, SECTION_PROGBITS, SECTION_ALLOC | SECTION_WRITE | SECTION_TLS},
                     thread_zeros = {".tbss", NULL, SECTION_NOBITS, SECTION_ALLOC | SECTION_WRITE | SECTION_TLS},
                     exception_tables = {".gcc_except_table", NULL, SECTION_PROGBITS, SECTION_ALLOC};

// Linkers know these by name, also with a dot and anything after it, and expect this type and at least these flags.
static const Section special_sections[] = {
    {".text", NULL, SECTION_PROGBITS, SECTION_EXECUTE},
    {".data", NULL, SECTION_PROGBITS, SECTION_WRITE},
    {".bss", NULL, SECTION_NOBITS, SECTION_WRITE},
    {".sbss", NULL, SECTION_NOBITS, SECTION_WRITE},
    {".lbss", NULL, SECTION_NOBITS, SECTION_WRITE},
    {".tbss", NULL, SECTION_NOBITS, SECTION_WRITE},
    {".note", NULL, SECTION_NOTE, 0},
    {".init_array", NULL, SECTION_INIT_ARRAY, SECTION_WRITE},
    {".fini_array", NULL, SECTION_FINI_ARRAY, SECTION_WRITE},
    {".preinit_array", NULL, SECTION_PREINIT_ARRAY, SECTION_WRITE},
};

bool is_in_family(const char *name, const char *family) {
    size_t length = strlen(family);
    return !strncmp(name, family, length) && (!name[length] || name[length] == '.');
}

static bool has_contents(const Symbol *symbol) {
    const Data *data = symbol->data;
    if (!data || data->relocations.count) return true;
    for (uint64_t i = 0; data->bytes && i < data->size; i++)
        if (data->bytes[i]) return true;
    return false;
}

static Section usual_section(const Symbol *symbol, bool relocates_at_load) {
    const Data *data = symbol->data;
    if (!data) return code;
    if (symbol->threading) return has_contents(symbol) ? thread_variables : thread_zeros;
    if (data->read_only) return data->relocations.count && relocates_at_load ? relocated : constants;
    return data->bytes || data->relocations.count ? variables : zeros;
}

static Section named_section(const Symbol *symbol, uint32_t flags, Failure *failure) {
    Section section = {symbol->section, NULL, SECTION_PROGBITS, flags};
    for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
        if (!is_in_family(section.name, special_sections[i].name)) continue;
        section.type = special_sections[i].type;
        section.flags |= special_sections[i].flags;
    }
    bool is_per_thread =
        !symbol->threading && (is_in_family(section.name, ".tdata") || is_in_family(section.name, ".tbss"));
    if (is_per_thread || (section.type == SECTION_NOBITS && has_contents(symbol)))
        fail_at(failure, symbol->line, 1, "@%.100s cannot be in the section %.100s, which holds only %s", symbol->name,
                section.name, is_per_thread ? "thread-local data" : "zeros");
    return section;
}

// A name of its own is not needed, but assemblers are slow to tell many sections of one name apart.
static Section in_group_of(const Symbol *symbol, Section section, Arena *arena) {
    if (!symbol->comdat) return section;
    if (section.name != symbol->section) {
        Text name = {.arena = arena};
        text_format(&name, "%s.%s", section.name, symbol->comdat);
        section.name = text_finish(&name);
    }
    section.group = symbol->comdat;
    section.flags |= SECTION_GROUP;
    return section;
}

Section section_of(const Symbol *symbol, bool relocates_at_load, Arena *arena) {
    Section section = usual_section(symbol, relocates_at_load);
    if (symbol->section) section = named_section(symbol, section.flags, arena->failure);
    if (symbol->is_retained) section.flags |= SECTION_RETAIN;
    return in_group_of(symbol, section, arena);
}

Section section_of_tables(const Symbol *function, Arena *arena) { return in_group_of(function, constants, arena); }

Section section_of_exception_table(const Symbol *function, Arena *arena) {
    return in_group_of(function, exception_tables, arena);
}

Section section_of_pool(void) { return constants; }
