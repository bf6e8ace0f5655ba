// The API's names and data.
#include "driver/builder.h"

_Static_assert((int)LW_VISIBILITY_PROTECTED == VISIBILITY_PROTECTED && (int)LW_IS_VARIADIC == ATTRIBUTE_VARIADIC,
               "the API's numbers are the IR's");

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
    if (is_defined(symbol)) fail_at(failure, 0, 0, "@%.100s is defined twice", symbol->name);
    if (linkage == LW_INLINE) fail_at(failure, 0, 0, "only a function of this module can be inline");
    if (linkage == LW_COMMON) fail_at(failure, 0, 0, "only writable data without bytes can be common");
    if ((unsigned)linkage > LW_COMMON) fail_at(failure, 0, 0, "there is no linkage %d", (int)linkage);
    return symbol;
}

void set_linkage(Symbol *symbol, lw_linkage linkage) {
    static const Linkage linkages[] = {
        [LW_INTERNAL] = LINKAGE_INTERNAL, [LW_WEAK] = LINKAGE_WEAK, [LW_COMMON] = LINKAGE_COMMON};
    symbol->linkage = linkages[linkage];
    symbol->visibility = linkage == LW_HIDDEN ? VISIBILITY_HIDDEN : VISIBILITY_DEFAULT;
}

lw_status lw_module_declare(lw_module *module, const char *name, lw_linkage linkage) {
    CATCH_FAILURES(module->context, module->name);
    set_linkage(undefined_symbol(module, declare_symbol(module, name), linkage), linkage);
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
    bool is_common = linkage == LW_COMMON && !bytes && !read_only;
    Symbol *symbol = undefined_symbol(module, declare_symbol(module, name), is_common ? LW_EXPORTED : linkage);
    Data data = {size, alignment, read_only, .bytes = bytes ? arena_copy(&module->arena, bytes, size) : NULL};
    symbol->data = arena_copy(&module->arena, &data, sizeof data);
    set_linkage(symbol, linkage);
    return LW_OK;
}

static void add_relocation(lw_module *module, const char *name, Relocation relocation) {
    Failure *failure = &module->context->failure;
    const Symbol *symbol = name ? find_symbol(module->ir, name) : NULL;
    if (!symbol || !symbol->data) fail_at(failure, 0, 0, "there is no data @%.100s", name ? name : "");
    if (symbol->linkage == LINKAGE_COMMON) fail_at(failure, 0, 0, "common data can hold no address");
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

lw_status lw_module_add_alias(lw_module *module, const char *name, lw_linkage linkage, const char *target,
                              int64_t offset, uint64_t size) {
    CATCH_FAILURES(module->context, module->name);
    Alias alias = {declare_symbol(module, target), offset, size};
    const Symbol *named = symbol_at(module->ir, alias.target);
    if ((!named->function && !named->data) || named->linkage == LINKAGE_COMMON)
        fail_at(&module->context->failure, 0, 0, "@%.100s is no function or data that can have an alias", target);
    if (size > MAX_DATA_SIZE) fail_at(&module->context->failure, 0, 0, "an alias can be at most 1 TiB");
    Symbol *symbol = undefined_symbol(module, declare_symbol(module, name), linkage);
    symbol->alias = arena_copy(&module->arena, &alias, sizeof alias);
    set_linkage(symbol, linkage);
    return LW_OK;
}

// Why the symbol cannot have the properties, or NULL.
static const char *misfit(const Symbol *symbol, const lw_properties *wanted) {
    bool is_placed = wanted->section || wanted->comdat;
    if ((unsigned)wanted->visibility > LW_VISIBILITY_PROTECTED) return "there is no such visibility";
    if ((unsigned)wanted->threading > LW_INITIAL_EXEC) return "there is no such threading";
    if (wanted->threading && (symbol->function || symbol->linkage == LINKAGE_COMMON))
        return "neither a function nor common data can be thread-local";
    if (wanted->visibility && symbol->linkage == LINKAGE_INTERNAL) return "an internal symbol has no visibility";
    if ((is_placed || wanted->retain) && !symbol->function && !symbol->data)
        return "only a function or data of this module has a section or comdat, or is retained";
    if (is_placed && symbol->linkage == LINKAGE_COMMON) return "common data has no section or comdat";
    if ((wanted->section && !*wanted->section) || (wanted->comdat && !*wanted->comdat))
        return "a section or comdat needs a name";
    if ((wanted->alignment || wanted->attributes) && !symbol->function)
        return "only a function of this module has attributes, or an alignment apart from its data's";
    if (wanted->alignment && (!is_power_of_two(wanted->alignment) || wanted->alignment > MAX_DATA_ALIGNMENT))
        return "an alignment must be a power of two up to 1 GiB";
    return wanted->attributes >> ATTRIBUTE_COUNT ? "there is no such attribute" : NULL;
}

static const char *copy_name(lw_module *module, const char *name, const char *otherwise) {
    return name ? arena_copy(&module->arena, name, strlen(name) + 1) : otherwise;
}

lw_status lw_module_set_properties(lw_module *module, const char *name, const lw_properties *properties) {
    CATCH_FAILURES(module->context, module->name);
    SymbolId id = declare_symbol(module, name);
    Symbol symbol = *symbol_at(module->ir, id);
    const char *fault = misfit(&symbol, properties);
    if (fault) fail_at(&module->context->failure, 0, 0, "@%.100s: %s", name, fault);
    if (properties->visibility) symbol.visibility = (Visibility)properties->visibility;
    if (properties->threading) symbol.threading = (Threading)properties->threading;
    if (properties->alignment) symbol.alignment = properties->alignment;
    symbol.section = copy_name(module, properties->section, symbol.section);
    symbol.comdat = copy_name(module, properties->comdat, symbol.comdat);
    symbol.is_retained |= properties->retain;
    symbol.attributes |= properties->attributes;
    *symbol_at(module->ir, id) = symbol;
    return LW_OK;
}
