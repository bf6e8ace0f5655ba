// The unwinder knows loaded code by the page (see unwinder.c), so each page with a call that catches has an exception
// table, and a common entry that names its personality.
#include "codegen/load/load.h"

enum { COMMON_ENTRY_ROOM = 48, ENTRY_ALIGNMENT = 8 };

static size_t room_for(const PageTable *page) {
    return COMMON_ENTRY_ROOM + round_up(page->table.bytes.length, ENTRY_ALIGNMENT);
}

// A pad of 0 is none, so they count from the byte before the code.
static void finish_page(const Object *object, PageTables *tables, Catchers *catchers) {
    if (!catchers->count) return;
    PageTable *page = &tables->pages.items[tables->pages.count - 1];
    uint32_t start = (uint32_t)(page->page * page_size());
    CoveredCode code = {catchers->items, catchers->count, start, start + (uint32_t)page_size(), true, UINT32_MAX};
    page->table = make_exception_table(object->module, &code, object->arena);
    fill_in_distances(&page->table);
    tables->size += room_for(page);
    catchers->count = 0;
}

// A call is looked up by its last byte.
PageTables plan_exception_tables(const Object *object) {
    PageTables tables = {0};
    Catchers catchers = {0};
    FOR_EACH (const ObjectFunction, function, object->functions)
        FOR_EACH (const Catcher, catcher, function->catchers) {
            const Symbol *symbol = symbol_at(object->module, function->symbol);
            uint32_t start = (uint32_t)address_of(object, function->symbol), last = start + catcher->end - 1;
            PageTable page = {last / page_size(), function->signs_with_b_key, .personality = symbol->personality};
            if (!tables.pages.count || tables.pages.items[tables.pages.count - 1].page != page.page) {
                finish_page(object, &tables, &catchers);
                PUSH(object->arena, tables.pages, page);
            }
            if (tables.pages.items->personality != page.personality)
                fail_at(object->arena->failure, symbol->line, 1,
                        "@%.100s cannot be loaded: another function has another personality", symbol->name);
            PUSH(object->arena, catchers,
                 (Catcher){last, last + 1, start + catcher->pad, catcher->clause_count, catcher->clauses});
        }
    finish_page(object, &tables, &catchers);
    return tables;
}

void write_exception_tables(const Object *object, const PageTables *tables, const uint8_t *code, PageEntry *entries,
                            uint8_t *to) {
    FOR_EACH (const PageTable, page, tables->pages) {
        size_t personality =
            encode_common_entry(&(Text){.bytes = (char *)to, .capacity = SIZE_MAX}, object->target->unwinding,
                                POINTER_IS_ADDRESS, page->signs_with_b_key, true);
        write_little_endian(to + personality, address_of(object, page->personality - 1), sizeof(uint64_t));
        uint8_t *table = memcpy(to + COMMON_ENTRY_ROOM, page->table.bytes.bytes, page->table.bytes.length);
        write_little_endian(table + PAD_BASE_OFFSET, (uintptr_t)code - 1, sizeof(uint64_t));
        FOR_EACH (const TableField, field, page->table.fields)
            if (field->symbol)
                write_little_endian(table + field->offset,
                                    address_of(object, field->symbol - 1) - (uintptr_t)(table + field->offset),
                                    TABLE_FIELD_BYTES);
        give_exception_table(&entries[page->page], to, table);
        to += room_for(page);
    }
}
