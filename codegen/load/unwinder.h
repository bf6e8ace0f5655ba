// Makes loaded code known to libgcc's unwinder, which exceptions, backtrace() and the cancelling of threads use.
#pragma once

#include "codegen/object/object.h"

// The entry of one page in a table for unwinding, in the format of `.eh_frame`.
typedef struct {
    uint32_t length, common_entry; // each is a distance from its own field
    uint64_t start, size;
    uint8_t skipped[8];       // LEB128: the size of its augmentation, after which its instructions lie
    uint64_t exception_table; // starts the augmentation, if its common entry has a personality
} PageEntry;

typedef struct {
    void *unwinder_state[16]; // libgcc's `struct object` has 6 or 7 words
    uint8_t *table;
    size_t page_count;
} Registration;

size_t unwind_table_size(size_t page_count);
// `table` is zeros, and lies before the code.
PageEntry *register_pages(Registration *registration, const Unwinding *unwinding, uint8_t *table, const uint8_t *code,
                          size_t page_count, size_t page_size);
void deregister_pages(Registration *registration);

// Makes a page that has been described use another common entry, which has a personality.
void give_exception_table(PageEntry *entry, const uint8_t *common_entry, const uint8_t *table);

size_t unwind_program_size(const Object *object);
// The functions must be in the order of their addresses.
// Writes the instructions for all of them at `program`, and points the entries of its pages there.
// `first_page` is the number of the first among those registered. Its code, stubs included, has `code_size` bytes.
void describe_pages(const Object *object, PageEntry *entries, size_t first_page, size_t code_size, uint8_t *program);
