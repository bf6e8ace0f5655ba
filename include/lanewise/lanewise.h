// Lanewise: reads, transforms, compiles and interprets vector IR. lanewise/build.h makes IR without text, and
// lanewise/load.h compiles into memory.
//
// Everything belongs to a context. One thread at a time may use a context and what it owns; different contexts share
// nothing. A call that fails returns why, and first sends diagnostics to the context's handler. A callback must not
// use the context that calls it.
#ifndef LANEWISE_LANEWISE_H
#define LANEWISE_LANEWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LW_API __attribute__((visibility("default")))

typedef struct lw_context lw_context;
typedef struct lw_target lw_target;
typedef struct lw_module lw_module;
typedef struct lw_pipeline lw_pipeline;

typedef enum { LW_OK, LW_BAD_INPUT, LW_OUT_OF_MEMORY, LW_INTERNAL_ERROR, LW_WRITE_FAILED } lw_status;

// "major.minor.patch"
LW_API const char *lw_version(void);

// Contexts

// With LW_JOBS above 1, several threads call these at once.
typedef struct {
    void *(*allocate)(void *user, size_t size); // aligned as by malloc; NULL if there is no memory
    void (*release)(void *user, void *block);
    void *user;
} lw_allocator;

// `allocator` may be NULL for malloc. Returns NULL if there is no memory.
LW_API lw_context *lw_context_create(const lw_allocator *allocator);
// Its modules and pipelines must be destroyed first. Every destroy function accepts NULL.
LW_API void lw_context_destroy(lw_context *context);

typedef enum { LW_ERROR, LW_REMARK } lw_severity;

// Its strings last only until the handler returns.
typedef struct {
    lw_severity severity;
    const char *file;      // the name of a module or pipeline, or NULL
    uint32_t line, column; // from 1; 0 if unknown
    const char *message;
} lw_diagnostic;

typedef void lw_diagnostic_handler(void *user, const lw_diagnostic *diagnostic);
LW_API void lw_context_set_handler(lw_context *context, lw_diagnostic_handler *handler, void *user);

// Where text goes, piece by piece. Returning false ends the call with LW_WRITE_FAILED and no diagnostic.
typedef struct {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} lw_output;

// Those marked "serial" make the context use one thread, whatever LW_JOBS says. Switches start as 0.
typedef enum {
    LW_JOBS,             // threads that compile functions; 1 at first. The output does not depend on it
    LW_SOURCE_LINES,     // printed IR, assembly and objects name their source lines
    LW_VERIFY_EACH,      // run the verifier after each pass
    LW_CHECK_ALLOCATION, // check the register allocator's work
    LW_REMARKS,          // serial: passes report slow code, as diagnostics
    LW_TIME_STEPS,       // serial: see lw_context_timing
    LW_PRINT_AFTER_ALL,  // serial: the function as read, and after each pass, goes to the trace
    LW_TRACE_RULES,      // serial: each rule that fires goes to the trace
    LW_RULE_LIMIT,       // serial: no combine fires once this many rules have; UINT64_MAX at first
    LW_STEP_LIMIT,       // the most instructions that lw_interpret runs; 1,000,000,000 at first, 0 for no limit
    LW_LANES,            // the machine's size in modules made later, if their target has several; 0 for its usual one
    LW_FREEZE_SEED,      // picks the bits that `freeze` chooses in lw_interpret; 1 at first. 0 leaves them unspecified
    LW_TELL_DEBUGGER,    // lw_module_load makes names and lines known to gdb
    LW_PERF_MAP,         // it adds names to /tmp/perf-PID.map
    LW_PERF_JITDUMP,     // it adds names, lines and code to jit-PID.dump, in $JITDUMPDIR or /tmp
    LW_VECTOR_BITS,      // for lw_interpret, and new modules of a target that scales: a multiple of 128, or 0
} lw_option;

LW_API lw_status lw_context_set_option(lw_context *context, lw_option option, uint64_t value);
LW_API void lw_context_set_trace(lw_context *context, lw_output trace);
// The name of one step that LW_TIME_STEPS has timed, and its total processor time; NULL past the last.
LW_API const char *lw_context_timing(const lw_context *context, size_t index, uint64_t *nanoseconds);

// Targets

// NULL past the last target of this build.
LW_API const lw_target *lw_target_at(size_t index);
// By name or triple; NULL means the machine that the library was built for.
LW_API lw_status lw_target_find(lw_context *context, const char *name, const lw_target **target);
// `base` with optional extensions too, such as "avx512vnni,avx512vbmi". With "input" among them, each function also
// gets those of its LLVM `target-features`. The result lasts as long as the context, and so does that of the name
// "native".
LW_API lw_status lw_target_with_features(lw_context *context, const lw_target *base, const char *list,
                                         const lw_target **target);
// The names that the target takes, in LLVM's spelling; NULL past the last one.
LW_API const char *lw_target_feature_at(const lw_target *target, size_t index);
LW_API bool lw_target_has_feature(const lw_target *target, const char *name);
LW_API const char *lw_target_name(const lw_target *target);
// The size of a vector register, and so of vx16i8, vx4i32 and vx2f64.
LW_API uint32_t lw_target_vector_bits(const lw_target *target);
// Its default pipeline, as YAML.
LW_API const char *lw_target_pipeline(const lw_target *target);
// Writes a Markdown table of the types on which each operation is native, expanded, done lane by lane or refused.
LW_API lw_status lw_target_print_operations(lw_context *context, const lw_target *target, lw_output output);

// Modules

// An empty module. `name` is the file in its diagnostics. Without a target it cannot be legalized or compiled.
LW_API lw_status lw_module_create(lw_context *context, const lw_target *target, const char *name, lw_module **module);
LW_API void lw_module_destroy(lw_module *module);

typedef enum { LW_FORMAT_DETECT, LW_FORMAT_VIR, LW_FORMAT_LLVM } lw_format;

// Adds the text's functions and data, and checks them. The text is not kept; it is copied for the time of the call
// unless `size` counts a zero byte at its end. After a failure, the module can only be destroyed.
LW_API lw_status lw_module_read(lw_module *module, lw_format format, const char *text, size_t size);
LW_API lw_status lw_module_verify(lw_module *module);
// Writes .vir text.
LW_API lw_status lw_module_print(lw_module *module, lw_output output);
// Replaces each function with what the pipeline's passes make of it.
LW_API lw_status lw_module_transform(lw_module *module, const lw_pipeline *pipeline);
// Writes assembly, and leaves the module as it is. `pipeline` may be NULL for the target's default.
LW_API lw_status lw_module_compile(lw_module *module, const lw_pipeline *pipeline, lw_output output);
// The same, but writes a relocatable ELF file. A target that has only assembly is LW_BAD_INPUT.
LW_API lw_status lw_module_compile_object(lw_module *module, const lw_pipeline *pipeline, lw_output output);

// Pipelines

// `yaml` may be NULL for the target's default. `name` is the file in diagnostics. `target` may be NULL.
LW_API lw_status lw_pipeline_create(lw_context *context, const lw_target *target, const char *name, const char *yaml,
                                    size_t size, lw_pipeline **pipeline);
LW_API void lw_pipeline_destroy(lw_pipeline *pipeline);
// Writes YAML that lists every pass.
LW_API lw_status lw_pipeline_print(const lw_pipeline *pipeline, lw_output output);
// Writes a Markdown table of the passes that the context knows, with their options.
LW_API lw_status lw_context_print_passes(lw_context *context, lw_output output);

// Interpreting

// The first of `literal`, `lanes` and `buffer` that is not NULL counts.
typedef struct {
    const char *literal;   // as in .vir: "-3", "1.5", "[1, 2, 3, 4]"; a scalar stands for its splat
    const uint64_t *lanes; // the bits of each lane
    void *buffer;          // for a pointer: memory that the function may read and write
    size_t size;           // of the buffer
    void *unspecified;     // NULL, or `size` bytes whose bits mark those of the buffer that could be anything
} lw_argument;

typedef struct {
    const char *text; // as a literal
    uint32_t lane_count;
    const uint64_t *lanes;
    const uint64_t *unspecified; // for each lane, the bits that could be anything
} lw_result;

// The results last until the next call that uses the context.
typedef struct {
    const lw_result *results;
    size_t result_count;
    uint64_t instructions;
    bool followed_unspecified; // unspecified bits chose a branch, an address or a frozen value, so compiled code may
                               // differ
} lw_outcome;

// Undefined behaviour, an access outside the buffers and LW_STEP_LIMIT are LW_BAD_INPUT.
LW_API lw_status lw_interpret(lw_module *module, const char *function, const lw_argument *arguments,
                              size_t argument_count, lw_outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif
