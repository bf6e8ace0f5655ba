// A module's pages hold, in this order: its code, a stub for each name that it reaches through one, the instructions
// for unwinding, its constants, and the Code itself with its table of names. Its variables lie apart.
#include "codegen/load/load.h"
#include "ir/features.h"

#include <stdlib.h>

void __cxa_finalize(void *handle); // NOLINT(bugprone-reserved-identifier)

enum { NO_PRIORITY = 1 << 16 };

// The address at the end of a stub also serves the instructions that load it.
static size_t stub_size(const Linking *linking) { return linking->stub_bytes + sizeof(uint64_t); }

typedef void Hook(void);

typedef struct {
    const char *name; // NULL in an empty bucket
    void *address;
} Export;

struct Code {
    Pages pages;
    DebuggerEntry *const *debugger_entry; // among the variables, as it comes after the pages are sealed; or NULL
    ThreadData *thread_data;              // likewise
    Hook *const *finalizers;
    size_t finalizer_count, export_mask;
    bool has_handle; // C++ may have registered destructors under the Code's address
    bool retires;
    bool stays; // threads may yet run its destructors
    Export exports[];
};

typedef struct {
    uint64_t size, alignment;
} Area;

typedef enum { PART_CODE, PART_SIGNED_WITH_B_KEY, PART_CONSTANTS, PART_THREADS, PART_VARIABLES, PART_UNLOADED } Part;

// Where a name that the module does not define comes from.
typedef enum { ORIGIN_HOST, ORIGIN_HANDLE, ORIGIN_SECTION_START, ORIGIN_SECTION_END } Origin;

typedef struct {
    uint64_t address;         // for the bounds of a section, its id at first
    uint32_t stub;            // from 1; 0 for none
    uint32_t thread_variable; // likewise
    uint8_t origin;
} Binding;

typedef struct {
    Object *object;
    const Linking *linking;
    Load *load;
    Failure *failure;
    Binding *bindings; // by SymbolId
    Area sealed, writable;
    uint8_t *sealed_start, *writable_start;
    uint64_t stubs, unwind_program, finalizers, names, header, debugger_entry; // offsets
    uint64_t exception_tables, thread_bytes, thread_variables, thread_data;
    uint32_t stub_count, thread_variable_count;
    Area per_thread;
    PageTables page_tables;
    Code code;
} Linker;

Features host_features(const Target *target) {
    return target->encoder && target->encoder->linking->host_features ? target->encoder->linking->host_features() : 0;
}

void require_host(const Target *target, Failure *failure) {
    const char *name = target->machine.name;
    if (!target->encoder || !target->encoder->linking->missing_feature)
        fail_at(failure, 0, 0, "code for %s cannot be loaded: it is not this machine's target", name);
    const char *feature = target->encoder->linking->missing_feature();
    Features lacking = target->machine.features ? target->machine.features & ~host_features(target) : 0;
    if (!feature && lacking) feature = feature_name(&target->machine, lacking);
    if (feature) fail_at(failure, 0, 0, "code for %s cannot be loaded: this processor lacks %s", name, feature);
}

static Part part_of(const ObjectSection *section) {
    uint32_t flags = section->kind.flags;
    if (!(flags & SECTION_ALLOC)) return PART_UNLOADED;
    if (flags & SECTION_EXECUTE) return section->signs_with_b_key ? PART_SIGNED_WITH_B_KEY : PART_CODE;
    if (flags & SECTION_TLS) return PART_THREADS;
    return flags & SECTION_WRITE ? PART_VARIABLES : PART_CONSTANTS;
}

static void check_section(const ObjectSection *section, Failure *failure) {
    static const char *const startup_sections[] = {".preinit_array", ".ctors", ".dtors", ".init", ".fini"};
    const char *name = section->kind.name;
    if (section->kind.flags & SECTION_WRITE && section->kind.flags & SECTION_EXECUTE)
        fail_at(failure, section->line, 1, "the section %.100s cannot be loaded: it is both writable and executable",
                name);
    for (size_t i = 0; i < COUNT_OF(startup_sections); i++)
        if (is_in_family(name, startup_sections[i]))
            fail_at(failure, section->line, 1,
                    "the section %.100s cannot be loaded: only .init_array and .fini_array are run", name);
}

// Linkers define these names for a section; 0 if `name` is none of them.
static SectionId section_bounded_by(const Linker *linker, const Symbol *symbol, const char *prefix) {
    if (strncmp(symbol->name, prefix, strlen(prefix)) != 0) return 0;
    SectionId found = 0;
    for (SectionId id = 1; id <= linker->object->sections.count; id++) {
        if (strcmp(section_at(linker->object, id)->kind.name, symbol->name + strlen(prefix)) != 0) continue;
        if (found)
            fail_at(linker->failure, symbol->line, 1, "@%.100s cannot be loaded: its section holds things of two kinds",
                    symbol->name);
        found = id;
    }
    return found;
}

// That of its declaration, or else of the first thing that names it.
static uint32_t line_of_import(const Module *module, const Symbol *import) {
    if (import->line) return import->line;
    SymbolId id = (SymbolId)(import - module->symbols.items);
    FOR_EACH (const Symbol, user, module->symbols) {
        for (uint32_t i = 0; user->data && i < user->data->relocations.count; i++)
            if (user->data->relocations.items[i].symbol == id) return user->line;
        for (Ref ref = 1; user->function && ref < user->function->nodes.count; ref++) {
            const Node *node = node_at(user->function, ref);
            if (node->op == OP_SYMBOL && node->aux == id) return node->line ? node->line : user->line;
        }
    }
    return 0;
}

static Binding bind(Linker *linker, const Symbol *symbol) {
    const Load *load = linker->load;
    if (!strcmp(symbol->name, "__dso_handle")) {
        linker->code.has_handle = true;
        return (Binding){.origin = ORIGIN_HANDLE};
    }
    linker->code.stays |= !strncmp(symbol->name, "__cxa_thread_atexit", strlen("__cxa_thread_atexit"));
    if (symbol->threading)
        fail_at(linker->failure, line_of_import(linker->object->module, symbol), 0,
                "@%.100s cannot be loaded: it is thread-local data that the module does not define", symbol->name);
    if (!strcmp(symbol->name, THREAD_DATA_FINDER)) return (Binding){.address = (uintptr_t)find_thread_variable};
    SectionId section;
    if ((section = section_bounded_by(linker, symbol, "__start_")))
        return (Binding){section, .origin = ORIGIN_SECTION_START};
    if ((section = section_bounded_by(linker, symbol, "__stop_")))
        return (Binding){section, .origin = ORIGIN_SECTION_END};
    void *address = load->resolve ? load->resolve(load->user, symbol->name) : NULL;
    if (!address) address = runtime_address(symbol->name);
    if (!address && symbol->linkage != LINKAGE_WEAK)
        fail_at(linker->failure, line_of_import(linker->object->module, symbol), 0, "cannot resolve the name @%.300s",
                symbol->name);
    return (Binding){.address = (uintptr_t)address};
}

static void bind_names(Linker *linker) {
    const Object *object = linker->object;
    for (SymbolId id = 0; id < object->module->symbols.count; id++)
        if (object->definitions[id].is_used && !object->definitions[id].section)
            linker->bindings[id] = bind(linker, symbol_at(object->module, id));
    FOR_EACH (const ObjectSection, section, object->sections)
        FOR_EACH (const ObjectRelocation, relocation, section->relocations) {
            if (relocation->is_to_section || linker->bindings[relocation->target].stub) continue;
            Reference reference = linker->linking->reference_of(relocation->type);
            if (reference == REFERENCE_THREAD && !linker->bindings[relocation->target].thread_variable)
                linker->bindings[relocation->target].thread_variable = ++linker->thread_variable_count;
            if (reference == REFERENCE_SLOT ||
                (reference == REFERENCE_CALL && !object->definitions[relocation->target].section))
                linker->bindings[relocation->target].stub = ++linker->stub_count;
        }
}

static uint64_t reserve(Area *area, uint64_t size, uint64_t alignment) {
    uint64_t offset = (area->size + alignment - 1) & -alignment;
    area->size = offset + size;
    if (alignment > area->alignment) area->alignment = alignment;
    return offset;
}

// For now, their addresses are offsets in their areas.
static void lay_out_part(Linker *linker, Part part, Area *area) {
    FOR_EACH (ObjectSection, section, linker->object->sections) {
        if (part_of(section) != part) continue;
        // The unwinder has one entry for a page, and so one key.
        if (part == PART_SIGNED_WITH_B_KEY) reserve(area, 0, page_size());
        section->address = reserve(area, section->size, section->alignment);
        if (section->kind.type == SECTION_FINI_ARRAY) linker->code.finalizer_count += section->size / sizeof(Hook *);
    }
}

typedef struct {
    uint64_t address;
    ObjectFunction function;
} PlacedFunction;

static int compare_addresses(const void *first, const void *second) {
    return (((const PlacedFunction *)first)->address > ((const PlacedFunction *)second)->address) * 2 - 1;
}

// They are in order already unless they lie in several sections.
static void sort_functions(Object *object) {
    ObjectFunction *functions = object->functions.items;
    uint32_t count = object->functions.count, sorted = 1;
    while (sorted < count &&
           address_of(object, functions[sorted - 1].symbol) < address_of(object, functions[sorted].symbol))
        sorted++;
    if (sorted >= count) return;
    PlacedFunction *placed = NEW_ARRAY(object->arena, PlacedFunction, count);
    for (uint32_t i = 0; i < count; i++)
        placed[i] = (PlacedFunction){address_of(object, functions[i].symbol), functions[i]};
    qsort(placed, count, sizeof *placed, compare_addresses);
    for (uint32_t i = 0; i < count; i++) functions[i] = placed[i].function;
}

// Its first bytes lie among the constants.
static void lay_out_thread_data(Linker *linker) {
    lay_out_part(linker, PART_THREADS, &linker->per_thread);
    linker->thread_bytes = reserve(&linker->sealed, linker->per_thread.size, 1);
    if (!linker->thread_variable_count) return;
    linker->thread_variables =
        reserve(&linker->sealed, linker->thread_variable_count * sizeof(ThreadVariable), _Alignof(ThreadVariable));
    linker->thread_data = reserve(&linker->writable, sizeof(ThreadData), _Alignof(ThreadData));
}

// Thread-local data has no one address.
static bool is_exported(const Object *object, SymbolId id) {
    const Symbol *symbol = symbol_at(object->module, id);
    return object->definitions[id].section && symbol->linkage != LINKAGE_INTERNAL && !symbol->threading;
}

static void lay_out(Linker *linker) {
    const Object *object = linker->object;
    Area *sealed = &linker->sealed;
    lay_out_part(linker, PART_CODE, sealed);
    lay_out_part(linker, PART_SIGNED_WITH_B_KEY, sealed);
    linker->stubs =
        reserve(sealed, (uint64_t)linker->stub_count * stub_size(linker->linking), stub_size(linker->linking));
    linker->unwind_program = reserve(sealed, unwind_program_size(object), 1);
    if (sealed->size + sealed->alignment > INT32_MAX) fail_at(linker->failure, 0, 0, "the code is too large to load");
    sort_functions(linker->object);
    linker->page_tables = plan_exception_tables(object);
    linker->exception_tables = reserve(sealed, linker->page_tables.size, sizeof(uint64_t));
    lay_out_part(linker, PART_CONSTANTS, sealed);
    lay_out_part(linker, PART_VARIABLES, &linker->writable);
    lay_out_thread_data(linker);
    if (linker->load->tells_debugger)
        linker->debugger_entry = reserve(&linker->writable, sizeof(void *), sizeof(void *));

    uint64_t export_count = 0, name_bytes = 0;
    for (SymbolId id = 0; id < object->module->symbols.count; id++) {
        if (!is_exported(object, id)) continue;
        export_count++;
        name_bytes += strlen(symbol_at(object->module, id)->name) + 1;
    }
    uint64_t buckets = ceil_power_of_two(2 * export_count);
    linker->code.export_mask = buckets - 1;
    linker->header = reserve(sealed, sizeof(Code) + buckets * sizeof(Export), _Alignof(Code));
    linker->finalizers = reserve(sealed, linker->code.finalizer_count * sizeof(Hook *), sizeof(Hook *));
    linker->names = reserve(sealed, name_bytes, 1);
}

static uint64_t size_with_slack(Area area, uint64_t given_alignment) {
    return area.size + (area.alignment > given_alignment ? area.alignment - given_alignment : 0);
}

static uint8_t *aligned_for(Area area, uint8_t *start) { return start + (-(uintptr_t)start & (area.alignment - 1)); }

static uint8_t *stub_of(const Linker *linker, const Binding *binding) {
    return linker->sealed_start + linker->stubs + (size_t)(binding->stub - 1) * stub_size(linker->linking);
}

static uint64_t final_address(const Linker *linker, SymbolId id) {
    const Binding *binding = &linker->bindings[id];
    if (linker->object->definitions[id].section) return address_of(linker->object, id);
    if (binding->origin == ORIGIN_HOST) return binding->address;
    if (binding->origin == ORIGIN_HANDLE) return (uintptr_t)linker->sealed_start + linker->header;
    const ObjectSection *section = section_at(linker->object, (SectionId)binding->address);
    return section->address + (binding->origin == ORIGIN_SECTION_END ? section->size : 0);
}

static uint8_t *start_of(const Linker *linker, Part part) {
    return part == PART_VARIABLES ? linker->writable_start
                                  : linker->sealed_start + (part == PART_THREADS ? linker->thread_bytes : 0);
}

static ThreadData *thread_data_of(const Linker *linker) {
    return linker->thread_variable_count ? (ThreadData *)(linker->writable_start + linker->thread_data) : NULL;
}

static ThreadVariable *thread_variable_of(const Linker *linker, const Binding *binding) {
    return (ThreadVariable *)(linker->sealed_start + linker->thread_variables) + binding->thread_variable - 1;
}

static void place(Linker *linker) {
    const Object *object = linker->object;
    Pages *pages = &linker->load->pages;
    *pages = take_pages(object->target, size_with_slack(linker->sealed, page_size()),
                        size_with_slack(linker->writable, DATA_ALIGNMENT), linker->failure);
    linker->sealed_start = aligned_for(linker->sealed, pages->code);
    linker->writable_start = aligned_for(linker->writable, pages->data);
    FOR_EACH (ObjectSection, section, object->sections)
        if (part_of(section) != PART_UNLOADED) section->address += (uintptr_t)start_of(linker, part_of(section));
    for (SymbolId id = 0; id < object->module->symbols.count; id++) {
        Binding *binding = &linker->bindings[id];
        binding->address = final_address(linker, id);
        if (binding->thread_variable) {
            ThreadVariable *variable = thread_variable_of(linker, binding);
            *variable = (ThreadVariable){find_past_thread_pointer, thread_data_of(linker),
                                         binding->address - (uintptr_t)start_of(linker, PART_THREADS)};
            binding->address = (uintptr_t)variable;
        }
        if (!binding->stub) continue;
        memcpy(stub_of(linker, binding), linker->linking->stub, linker->linking->stub_bytes);
        memcpy(stub_of(linker, binding) + linker->linking->stub_bytes, &binding->address, sizeof binding->address);
    }
}

static void relocate(const Linker *linker, const ObjectSection *section, uint8_t *bytes,
                     const ObjectRelocation *relocation) {
    const Object *object = linker->object;
    const Linking *linking = linker->linking;
    uint64_t place = section->address + relocation->offset, addend = (uint64_t)relocation->addend;
    uint8_t *field = bytes + relocation->offset;
    if (relocation->is_to_section) {
        const ObjectSection *target = section_at(object, relocation->target);
        if (linking->apply(field, relocation->type, place, target->address + addend)) return;
        fail_at(linker->failure, 0, 0, "the module is too large to load: %.100s is out of reach", target->kind.name);
    }
    const Binding *binding = &linker->bindings[relocation->target];
    Reference reference = linking->reference_of(relocation->type);
    if (reference == REFERENCE_MARK) return;
    if (reference != REFERENCE_SLOT && linking->apply(field, relocation->type, place, binding->address + addend))
        return;
    if (reference != REFERENCE_DIRECT && binding->stub) {
        uint8_t *through = stub_of(linker, binding) + (reference == REFERENCE_SLOT ? linker->linking->stub_bytes : 0);
        if (linking->apply(field, relocation->type, place, (uintptr_t)through + addend)) return;
    }
    const Symbol *symbol = symbol_at(object->module, relocation->target);
    fail_at(linker->failure, symbol->line, symbol->line != 0,
            "the module is too large to load: @%.100s is out of reach", symbol->name);
}

// Afterwards each section is one run, or has no bytes if a debugger can read them from memory.
static void fill_sections(const Linker *linker, SectionId unwind_tables) {
    Object *object = linker->object;
    for (SectionId id = 1; id <= object->sections.count; id++) {
        ObjectSection *section = section_at(object, id);
        bool is_loaded = part_of(section) != PART_UNLOADED;
        uint8_t *bytes = is_loaded ? as_pointer(section->address) : arena_zeroed(object->arena, section->size);
        copy_section(section, bytes);
        FOR_EACH (const ObjectRelocation, relocation, section->relocations)
            relocate(linker, section, bytes, relocation);
        section->runs.count = 0;
        if (!is_loaded || id == unwind_tables) PUSH(object->arena, section->runs, (ByteRun){0, section->size, bytes});
    }
}

typedef struct {
    unsigned long priority;
    const ObjectSection *section;
} HookList;

static int compare_hook_lists(const void *first, const void *second) {
    const HookList *a = first, *b = second;
    return a->priority != b->priority ? (a->priority > b->priority) * 2 - 1 : (a->section > b->section) * 2 - 1;
}

typedef ARRAY(Hook *) Hooks;

// In the order of a linker: by the number after a section's name, and those without one last.
static Hooks hooks_of(const Object *object, SectionType type) {
    ARRAY(HookList) lists = {0};
    FOR_EACH (const ObjectSection, section, object->sections) {
        if (section->kind.type != type) continue;
        const char *suffix = strchr(section->kind.name + 1, '.');
        bool has_priority = suffix && suffix[1] >= '0' && suffix[1] <= '9';
        PUSH(object->arena, lists, (HookList){has_priority ? strtoul(suffix + 1, NULL, 10) : NO_PRIORITY, section});
    }
    if (lists.count) qsort(lists.items, lists.count, sizeof *lists.items, compare_hook_lists);
    Hooks hooks = {0};
    FOR_EACH (const HookList, list, lists)
        for (uint64_t at = 0; at + sizeof(Hook *) <= list->section->size; at += sizeof(Hook *)) {
            Hook *hook;
            memcpy(&hook, as_pointer(list->section->address + at), sizeof hook);
            PUSH(object->arena, hooks, hook);
        }
    return hooks;
}

// The bucket that has the name, or the empty one where it would go.
static size_t find_export(const Code *code, const char *name) {
    size_t bucket = hash_bytes(name, strlen(name)) & code->export_mask;
    while (code->exports[bucket].name && strcmp(code->exports[bucket].name, name) != 0)
        bucket = (bucket + 1) & code->export_mask;
    return bucket;
}

static Code *write_header(const Linker *linker) {
    const Object *object = linker->object;
    Code *code = (Code *)(linker->sealed_start + linker->header);
    *code = linker->code;
    code->pages = linker->load->pages;
    code->thread_data = thread_data_of(linker);
    code->retires = linker->load->writes_perf_map;
    if (linker->load->tells_debugger) code->debugger_entry = (void *)(linker->writable_start + linker->debugger_entry);
    Hooks finalizers = hooks_of(object, SECTION_FINI_ARRAY);
    if (finalizers.count)
        code->finalizers =
            memcpy(linker->sealed_start + linker->finalizers, finalizers.items, finalizers.count * sizeof(Hook *));
    char *names = (char *)linker->sealed_start + linker->names;
    for (SymbolId id = 0; id < object->module->symbols.count; id++) {
        if (!is_exported(object, id)) continue;
        const char *name = symbol_at(object->module, id)->name;
        code->exports[find_export(code, name)] = (Export){names, as_pointer(linker->bindings[id].address)};
        names = stpcpy(names, name) + 1;
    }
    return code;
}

const Code *load_object(Object *object, Load *load) {
    Linker linker = {.object = object,
                     .linking = linking_of(object),
                     .load = load,
                     .failure = object->arena->failure,
                     .bindings = NEW_ZEROED(object->arena, Binding, object->module->symbols.count),
                     .sealed.alignment = 1,
                     .writable.alignment = 1,
                     .per_thread.alignment = 1};
    FOR_EACH (const ObjectSection, section, object->sections) check_section(section, linker.failure);
    bind_names(&linker);
    SectionId unwind_tables = load->tells_debugger ? add_unwind_tables(object) : 0;
    if (load->tells_debugger) add_line_tables(object, load->module_name);
    lay_out(&linker);
    place(&linker);
    fill_sections(&linker, unwind_tables);
    const Code *code = write_header(&linker);

    uint8_t *program = linker.sealed_start + linker.unwind_program;
    size_t code_size = (size_t)(program - load->pages.code);
    describe_pages(object, load->pages.entries, load->pages.first, code_size, program);
    write_exception_tables(object, &linker.page_tables, linker.sealed_start,
                           load->pages.entries + (size_t)(linker.sealed_start - load->pages.code) / page_size(),
                           linker.sealed_start + linker.exception_tables);
    seal_pages(&load->pages, code_size, linker.failure);

    Hooks initializers = hooks_of(object, SECTION_INIT_ARRAY);
    if (load->writes_perf_map) write_perf_map(object);
    if (load->writes_jitdump) write_jitdump(object, load->module_name);
    if (code->thread_data) {
        *code->thread_data = (ThreadData){start_of(&linker, PART_THREADS), linker.per_thread.size,
                                          .alignment = linker.per_thread.alignment};
        open_thread_data(code->thread_data, linker.failure);
        load->thread_data = code->thread_data;
    }
    if (load->tells_debugger)
        *(DebuggerEntry **)(linker.writable_start + linker.debugger_entry) = tell_debugger(object);
    for (uint32_t i = 0; i < initializers.count; i++)
        if (initializers.items[i]) initializers.items[i]();
    return code;
}

void *find_in_code(const Code *code, const char *name) { return code->exports[find_export(code, name)].address; }

void unload_code(const Code *code) {
    for (size_t i = code->finalizer_count; i--;)
        if (code->finalizers[i]) code->finalizers[i]();
    if (code->has_handle) __cxa_finalize((void *)code);
    if (code->stays) return;
    if (code->debugger_entry) forget_in_debugger(*code->debugger_entry);
    if (code->thread_data) close_thread_data(code->thread_data);
    Pages pages = code->pages;
    return_pages(&pages, code->retires);
}
