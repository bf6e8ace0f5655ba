// Before version 13, libgcc keeps registered tables in a list, which every throw and every deregistration walks. So a
// table is registered once for a whole chunk, with one entry for each page, whatever the page will hold. The unwinder
// sorts entries by their addresses, which never change, and reads the rest of one only when it unwinds through its
// page. Loading a module stretches the entries of its pages: their augmentation, which the unwinder skips, then reaches
// up to instructions that lie with the code. Those describe one function after another.
#include "codegen/load/unwinder.h"

// NOLINTBEGIN(bugprone-reserved-identifier): libgcc has no header for these
void __register_frame_info(const void *table, void *state);
void *__deregister_frame_info(const void *table);
const void *_Unwind_Find_FDE(const void *address, void *bases);
// NOLINTEND(bugprone-reserved-identifier)

enum { COMMON_ENTRY_BYTES = 32, COMMON_ENTRIES_BYTES = 2 * COMMON_ENTRY_BYTES };
enum { CFA_SET_ADDRESS = 0x01, CFA_REMEMBER_STATE = 0x0a, CFA_RESTORE_STATE = 0x0b, BRACKET_BYTES = 10 };

// A word of zeros ends it.
size_t unwind_table_size(size_t page_count) {
    return COMMON_ENTRIES_BYTES + page_count * sizeof(PageEntry) + sizeof(uint32_t);
}

static void point_entry(PageEntry *entry, size_t page, bool signs_with_b_key, const uint8_t *start,
                        const uint8_t *end) {
    entry->length = (uint32_t)(end - (uint8_t *)&entry->common_entry);
    entry->common_entry = (uint32_t)(page * sizeof *entry + offsetof(PageEntry, common_entry) +
                                     (signs_with_b_key ? COMMON_ENTRY_BYTES : COMMON_ENTRIES_BYTES));
    uint64_t skipped = (uint64_t)(start - (uint8_t *)&entry->exception_table);
    for (size_t i = 0; i < sizeof entry->skipped; i++, skipped >>= 7)
        entry->skipped[i] = (uint8_t)((skipped & 0x7f) | (i + 1 < sizeof entry->skipped) << 7);
}

// Only with these lengths can the table be read from front to back.
static PageEntry *blank_entries(const Registration *registration) {
    PageEntry *entries = (PageEntry *)(registration->table + COMMON_ENTRIES_BYTES);
    for (size_t page = 0; page < registration->page_count; page++)
        point_entry(&entries[page], page, false, (uint8_t *)&entries[page + 1], (uint8_t *)&entries[page + 1]);
    return entries;
}

PageEntry *register_pages(Registration *registration, const Unwinding *unwinding, uint8_t *table, const uint8_t *code,
                          size_t page_count, size_t page_size) {
    *registration = (Registration){.table = table, .page_count = page_count};
    for (size_t key = 0; key < 2; key++) {
        uint8_t *entry = table + key * COMMON_ENTRY_BYTES;
        encode_common_entry(&(Text){.bytes = (char *)entry, .capacity = SIZE_MAX}, unwinding, POINTER_IS_ADDRESS, key,
                            false);
        write_little_endian(entry, COMMON_ENTRY_BYTES - sizeof(uint32_t), sizeof(uint32_t));
    }
    PageEntry *entries = blank_entries(registration);
    for (size_t page = 0; page < page_count; page++) {
        entries[page].start = (uintptr_t)code + page * page_size;
        entries[page].size = page_size;
    }
    __register_frame_info(table, registration->unwinder_state);
    void *bases[3];
    _Unwind_Find_FDE(code, bases); // it reads the whole table at its first search
    return entries;
}

void deregister_pages(Registration *registration) {
    blank_entries(registration);
    __deregister_frame_info(registration->table);
}

void give_exception_table(PageEntry *entry, const uint8_t *common_entry, const uint8_t *table) {
    entry->common_entry = (uint32_t)((uint8_t *)&entry->common_entry - common_entry);
    entry->exception_table = (uintptr_t)table;
}

size_t unwind_program_size(const Object *object) {
    size_t size = 0;
    FOR_EACH (const ObjectFunction, function, object->functions) size += function->unwind_size + 2 * BRACKET_BYTES;
    return size;
}

static uint8_t *write_bracket(uint8_t *to, uint64_t address, uint8_t instruction) {
    *to++ = CFA_SET_ADDRESS;
    to = write_little_endian(to, address, sizeof address);
    *to++ = instruction;
    return to;
}

// Between functions, and so in stubs, the state is that of a function's entry.
void describe_pages(const Object *object, PageEntry *entries, size_t first_page, size_t code_size, uint8_t *program) {
    const uint8_t *end = program + unwind_program_size(object);
    size_t page = 0, page_count = round_up(code_size, entries->size) / entries->size;
    FOR_EACH (const ObjectFunction, function, object->functions) {
        uint64_t start = address_of(object, function->symbol), size = object->definitions[function->symbol].size;
        for (; page < page_count && entries[page].start < start + size; page++)
            point_entry(&entries[page], first_page + page, function->signs_with_b_key, program, end);
        program = write_bracket(program, start, CFA_REMEMBER_STATE);
        memcpy(program, function->unwind, function->unwind_size);
        program = write_bracket(program + function->unwind_size, start + size, CFA_RESTORE_STATE);
    }
    for (; page < page_count; page++) point_entry(&entries[page], first_page + page, false, end, end);
}
