// The API's names and data.
#include "driver/builder.h"

_Static_assert((int)LW_WEAK == LINKAGE_WEAK, "the API's numbers are the IR's");

SymbolId declare_symbol(lw_module *module, const char *name) {
    require_whole(module);
    if (!name || !*name) fail_at(&module->context->failure, 0, 0, "a symbol needs a name");
    module->is_broken = true;
    SymbolId id = module_symbol(module->ir, name, strlen(name));
    module->is_broken = false;
    return id;
}

Symbol *undefined_symbol(const lw_module *module, SymbolId id, lw_linkage linkage) {
    Failure *failure = &module->context->failure;
    Symbol *symbol = symbol_at(module->ir, id);
    if (symbol->function || symbol->data) fail_at(failure, 0, 0, "@%.100s is defined twice", symbol->name);
    if (linkage == LW_INLINE) fail_at(failure, 0, 0, "only a function of this module can be inline");
    if ((unsigned)linkage > LW_WEAK) fail_at(failure, 0, 0, "there is no linkage %d", (int)linkage);
    return symbol;
}

lw_status lw_module_declare(lw_module *module, const char *name, lw_linkage linkage) {
    CATCH_FAILURES(module->context, module->name);
    undefined_symbol(module, declare_symbol(module, name), linkage)->linkage = (Linkage)linkage;
    return LW_OK;
}

lw_status lw_module_add_data(lw_module *module, const char *name, lw_linkage linkage, const void *bytes, size_t size,
                             uint32_t alignment, bool read_only) {
    CATCH_FAILURES(module->context, module->name);
    Failure *failure = &module->context->failure;
    if (!is_power_of_two(alignment) || alignment > MAX_DATA_ALIGNMENT)
        fail_at(failure, 0, 0, "an alignment must be a power of two up to %d, not %u", MAX_DATA_ALIGNMENT, alignment);
    if (size > (bytes ? INT32_MAX : MAX_DATA_SIZE))
        fail_at(failure, 0, 0, "data must be smaller than 2 GiB, or at most 1 TiB of zeros");
    Symbol *symbol = undefined_symbol(module, declare_symbol(module, name), linkage);
    Data data = {size, alignment, read_only, .bytes = bytes ? arena_copy(&module->arena, bytes, size) : NULL};
    symbol->data = arena_copy(&module->arena, &data, sizeof data);
    symbol->linkage = (Linkage)linkage;
    return LW_OK;
}

static void add_relocation(lw_module *module, const char *name, Relocation relocation) {
    Failure *failure = &module->context->failure;
    const Symbol *symbol = name ? find_symbol(module->ir, name) : NULL;
    if (!symbol || !symbol->data) fail_at(failure, 0, 0, "there is no data @%.100s", name ? name : "");
    Data *data = symbol->data;
    unsigned bytes = pointer_bits(module->ir) / 8;
    if (data->size > INT32_MAX) fail_at(failure, 0, 0, "data with an address in it must be smaller than 2 GiB");
    if (relocation.offset > data->size || data->size - relocation.offset < bytes)
        fail_at(failure, 0, 0, "the address would lie past the end of @%.100s", name);
    if (data->relocations.count &&
        relocation.offset < data->relocations.items[data->relocations.count - 1].offset + bytes)
        fail_at(failure, 0, 0, "an address in @%.100s must come after the one before it", name);
    if (!data->bytes) data->bytes = arena_zeroed(&module->arena, data->size);
    PUSH(&module->arena, data->relocations, relocation);
    // The layout now depends on the size.
    module->ir->pointer_bits = 8 * bytes;
}

lw_status lw_module_add_relocation(lw_module *module, const char *data, size_t offset, const char *symbol,
                                   int64_t addend) {
    CATCH_FAILURES(module->context, module->name);
    add_relocation(module, data, (Relocation){offset, declare_symbol(module, symbol), addend});
    return LW_OK;
}
