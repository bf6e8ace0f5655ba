// usage: loaders TRIPLE PROCESSOR ROUNDS FILE.ll...
// Prints the microseconds from a file's text to the address of its `kernel`, with all freed again: for Lanewise, and
// for LLVM's ORC at -O2 and -O0. Each is the mean over the files in the fastest round.
#include <dlfcn.h>
#include <lanewise/load.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MUST(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

typedef struct {
    char *bytes;
    size_t size; // without the zero byte after them
} Source;

typedef struct {
    lw_context *context; // or else
    LLVMOrcLLJITRef orc;
    double fastest;
} Loader;

static void *find_in_process(void *unused, const char *name) { return dlsym(RTLD_DEFAULT, name); }

static void load_ourselves(lw_context *context, Source source) {
    const lw_target *host;
    lw_module *module;
    lw_code *code;
    MUST(!lw_target_find(context, NULL, &host));
    MUST(!lw_module_create(context, host, NULL, &module));
    MUST(!lw_module_read(module, LW_FORMAT_LLVM, source.bytes, source.size + 1));
    MUST(!lw_module_load(module, NULL, find_in_process, NULL, &code));
    lw_module_destroy(module);
    MUST(lw_code_symbol(code, "kernel"));
    lw_code_destroy(code);
}

// From LLVM 21 the thread-safe context no longer hands out its own.
static LLVMOrcThreadSafeContextRef new_context(LLVMContextRef *plain) {
#if LLVM_VERSION_MAJOR >= 21
    return LLVMOrcCreateNewThreadSafeContextFromLLVMContext(*plain = LLVMContextCreate());
#else
    LLVMOrcThreadSafeContextRef context = LLVMOrcCreateNewThreadSafeContext();
    *plain = LLVMOrcThreadSafeContextGetContext(context);
    return context;
#endif
}

static void load_with_orc(LLVMOrcLLJITRef orc, Source source) {
    LLVMContextRef plain;
    LLVMOrcThreadSafeContextRef context = new_context(&plain);
    LLVMModuleRef module;
    MUST(!LLVMParseIRInContext(plain, LLVMCreateMemoryBufferWithMemoryRange(source.bytes, source.size, "", true),
                               &module, NULL));
    LLVMOrcResourceTrackerRef resources = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(orc));
    MUST(!LLVMOrcLLJITAddLLVMIRModuleWithRT(orc, resources, LLVMOrcCreateNewThreadSafeModule(module, context)));
    LLVMOrcDisposeThreadSafeContext(context);
    LLVMOrcExecutorAddress kernel;
    MUST(!LLVMOrcLLJITLookup(orc, &kernel, "kernel"));
    MUST(!LLVMOrcResourceTrackerRemove(resources));
    LLVMOrcReleaseResourceTracker(resources);
}

static Loader start_orc(const char *triple, const char *processor, LLVMCodeGenOptLevel level) {
    LLVMTargetRef target;
    MUST(!LLVMGetTargetFromTriple(triple, &target, NULL));
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, processor, "", level, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder,
                                                  LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
    Loader loader = {.fastest = INFINITY};
    MUST(!LLVMOrcCreateLLJIT(&loader.orc, builder));
    return loader;
}

static Source read_source(const char *path) {
    FILE *file = fopen(path, "r");
    MUST(file && !fseek(file, 0, SEEK_END));
    Source source = {.size = (size_t)ftell(file)};
    rewind(file);
    MUST((source.bytes = calloc(source.size + 1, 1)) && fread(source.bytes, 1, source.size, file) == source.size);
    fclose(file);
    return source;
}

int main(int argc, char **argv) {
    int count = argc - 4;
    MUST(count > 0);
    Source sources[count];
    for (int i = 0; i < count; i++) sources[i] = read_source(argv[4 + i]);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    Loader loaders[] = {{.context = lw_context_create(NULL), .fastest = INFINITY},
                        start_orc(argv[1], argv[2], LLVMCodeGenLevelDefault),
                        start_orc(argv[1], argv[2], LLVMCodeGenLevelNone)};
    for (int turn = 0; turn < 3 * atoi(argv[3]); turn++) {
        Loader *loader = &loaders[turn % 3];
        clock_t start = clock();
        for (int i = 0; i < count; i++)
            loader->context ? load_ourselves(loader->context, sources[i]) : load_with_orc(loader->orc, sources[i]);
        loader->fastest = fmin(loader->fastest, (double)(clock() - start));
    }
    for (int i = 0; i < 3; i++) printf("%f\n", loaders[i].fastest * 1e6 / CLOCKS_PER_SEC / count);
    return 0;
}
