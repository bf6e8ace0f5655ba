// Makes functions without text, and passes of one's own. Operations, flags and their meanings are those of .vir.
//
// A builder remembers its first error. From then on its functions do nothing and return 0, and lw_function_end returns
// that error; so there is only one result to check. It folds constants and shares equal values as it goes.
#ifndef LANEWISE_BUILD_H
#define LANEWISE_BUILD_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_builder lw_builder;
typedef uint32_t lw_type;
typedef uint32_t lw_value; // 0 is none
typedef uint32_t lw_block;

// Types

enum { LW_VOID, LW_I1, LW_I8, LW_I16, LW_I32, LW_I64, LW_F16, LW_BF16, LW_F32, LW_F64, LW_PTR };
enum { LW_SCALABLE = 0 };

// `count` is from 1 to 4096, or LW_SCALABLE; else the result is LW_VOID.
LW_API lw_type lw_vector_type(lw_type lane, uint32_t count);
// vx16i8, vx4f32 and the like: `count` lanes, from 1 to 128, for each 128 bits of the target's registers.
LW_API lw_type lw_scalable_type(lw_type lane, uint32_t count);
LW_API lw_type lw_lane_type(lw_type type);
// 1 for a scalar, and LW_SCALABLE for every scalable type.
LW_API uint32_t lw_lane_count(lw_type type);

// Functions and data

// LW_INLINE is for a function: it is internal, and the `inline` pass replaces its calls.
// LW_COMMON is for writable zeros. LW_HIDDEN is short for LW_EXPORTED with LW_VISIBILITY_HIDDEN.
typedef enum { LW_EXPORTED, LW_HIDDEN, LW_INTERNAL, LW_WEAK, LW_INLINE, LW_COMMON } lw_linkage;
enum { LW_ENTRY = 0 }; // the first block, whose parameters are the function's

// The builder starts in LW_ENTRY. Several may be open at once.
LW_API lw_status lw_function_begin(lw_module *module, const char *name, lw_linkage linkage, const lw_type *results,
                                   size_t result_count, lw_builder **builder);
// Verifies the function and adds it to the module. Frees the builder, also after an error.
LW_API lw_status lw_function_end(lw_builder *builder);
// Frees the builder, which may be NULL, and adds nothing. The name can still be defined.
LW_API void lw_function_abandon(lw_builder *builder);
// LW_OK, or its first error.
LW_API lw_status lw_builder_status(const lw_builder *builder);
// `bytes` may be NULL for zeros.
LW_API lw_status lw_module_add_data(lw_module *module, const char *name, lw_linkage linkage, const void *bytes,
                                    size_t size, uint32_t alignment, bool read_only);
// Makes the pointer-sized field at `offset` in some data hold the address of `symbol`, plus `addend`. Its fields must
// come by rising offset. A module without a target gets 64-bit pointers from this, unless its text has said otherwise.
LW_API lw_status lw_module_add_relocation(lw_module *module, const char *data, size_t offset, const char *symbol,
                                          int64_t addend);
// Gives a name that is defined elsewhere its linkage. The address of a weak one is 0 if nothing defines it.
LW_API lw_status lw_module_declare(lw_module *module, const char *name, lw_linkage linkage);
// Another name for the `size` bytes at `offset` in a function or data that is already defined.
LW_API lw_status lw_module_add_alias(lw_module *module, const char *name, lw_linkage linkage, const char *target,
                                     int64_t offset, uint64_t size);

typedef enum { LW_VISIBILITY_DEFAULT, LW_VISIBILITY_HIDDEN, LW_VISIBILITY_PROTECTED } lw_visibility;

enum {
    LW_FRAME_POINTER = 1 << 0,
    LW_FRAME_POINTER_IF_CALLS = 1 << 1,
    LW_STACK_PROTECTOR = 1 << 2,
    LW_BRANCH_TARGETS = 1 << 3,
    LW_SIGN_RETURN = 1 << 4,
    LW_SIGN_RETURN_IF_CALLS = 1 << 5,
    LW_SIGN_WITH_B_KEY = 1 << 6,
    LW_UNWIND_TABLES = 1 << 7,
    LW_REALIGN_STACK = 1 << 8,
    LW_NO_RED_ZONE = 1 << 9,
    LW_SHADOW_STACK = 1 << 10,
    LW_NO_JUMP_TABLES = 1 << 11,
    LW_IS_VARIADIC = 1 << 12,
};

// The operation "thread_address" gives the address of such data. LW_INITIAL_EXEC is faster, but not for a library
// that dlopen loads.
typedef enum { LW_THREADS_SHARE, LW_THREAD_LOCAL, LW_INITIAL_EXEC } lw_threading;

// A field that is zero leaves the symbol as it is.
typedef struct {
    lw_visibility visibility;
    const char *section, *comdat; // of a function or data
    bool retain;                  // likewise
    uint32_t alignment;           // of a function
    uint32_t attributes;          // likewise: LW_FRAME_POINTER and so on
    lw_threading threading;       // of data, here or elsewhere, and of its aliases
} lw_properties;

// Comes after the symbol is defined or declared.
LW_API lw_status lw_module_set_properties(lw_module *module, const char *name, const lw_properties *properties);

enum {
    LW_NSW = 1 << 0,
    LW_NUW = 1 << 1,
    LW_NNAN = 1 << 2,
    LW_NINF = 1 << 3,
    LW_NSZ = 1 << 4,
    LW_ARCP = 1 << 5,
    LW_CONTRACT = 1 << 6,
    LW_REASSOC = 1 << 7,
    LW_AFN = 1 << 8,
    LW_VOLATILE = 1 << 9,
    LW_UNORDERED = 1 << 10,
    LW_NOALIAS = 1 << 11, // this and the next four: see lw_passing
    LW_BYVAL = 1 << 12,
    LW_SRET = 1 << 13,
    LW_VARIADIC = 1 << 14,
    LW_RECORD = 1 << 15,
    LW_SIGNED_OFFSETS = 1 << 16, // gather, scatter
    LW_SIGN_EXTENDS = 1 << 17,   // a gather from narrower lanes
    LW_MUST_TAIL = 1 << 18,      // this and the next: see lw_call_flagged
    LW_RETURNS_TWICE = 1 << 19,
};

// How a parameter of LW_ENTRY, or an argument of a call, is passed. All zeros is the plain way.
//
//   LW_NOALIAS   a pointer to memory that the function reaches in no other way
//   LW_BYVAL     a pointer to `size` bytes, of which the callee gets a copy
//   LW_SRET      a pointer to where the result goes
//   LW_RECORD    the first of the `size` members of one struct
//   LW_VARIADIC  the first argument past the named ones
typedef struct {
    uint32_t flags;
    uint32_t size, alignment; // for LW_BYVAL and LW_RECORD
} lw_passing;

LW_API lw_block lw_add_block(lw_builder *builder);
LW_API lw_value lw_add_parameter(lw_builder *builder, lw_block block, lw_type type, uint32_t flags);
// Adds one to LW_ENTRY.
LW_API lw_value lw_add_parameter_passed(lw_builder *builder, lw_type type, lw_passing passing);
// Where instructions go from now on.
LW_API void lw_set_block(lw_builder *builder, lw_block block);
// The source line that they get, for diagnostics.
LW_API void lw_set_line(lw_builder *builder, uint32_t line);
// Names appear in printed IR and in diagnostics. Any string will do, and it is copied. The first returns `value`.
LW_API lw_value lw_name_value(lw_builder *builder, lw_value value, const char *name);
LW_API void lw_name_block(lw_builder *builder, lw_block block, const char *name);

// Values

// The same bits in every lane.
LW_API lw_value lw_constant(lw_builder *builder, lw_type type, uint64_t bits);
LW_API lw_value lw_float(lw_builder *builder, lw_type type, double value);
LW_API lw_value lw_lanes(lw_builder *builder, lw_type type, const uint64_t *bits);
LW_API lw_value lw_undef(lw_builder *builder, lw_type type);
// The address of a function or data, which is external unless the module defines it.
LW_API lw_value lw_symbol(lw_builder *builder, const char *name);
// The address of new stack memory.
LW_API lw_value lw_slot(lw_builder *builder, uint32_t size, uint32_t alignment);

// Leave what does not apply as zeros.
typedef struct {
    const char *op; // "fadd"
    lw_type type;   // of the result: a mask for a compare, LW_VOID for a store
    // A gather or scatter through a vector of addresses has a constant integer offset in place of its base.
    lw_value operands[3];
    lw_value mask, length, otherwise;
    uint32_t flags;
    const char *variant;    // a compare's condition, a reduction's operation, an ordering, a prefetch's purpose
    const int16_t *shuffle; // a lane number for each lane of the result; -1 for any
    uint32_t first_lane;    // slice
    uint32_t alignment;     // accesses; 0 for that of one lane
    uint32_t scale;         // gather, scatter; 0 for 1
    lw_type memory_lane;    // gather, scatter, if narrower than the value's
} lw_instruction;

LW_API lw_value lw_build(lw_builder *builder, const lw_instruction *instruction);
// Short for lw_build. The result of a binary operation has the type of `a`; that of a test for overflow is a mask.
LW_API lw_value lw_unary(lw_builder *builder, const char *op, lw_type type, lw_value a);
LW_API lw_value lw_binary(lw_builder *builder, const char *op, lw_value a, lw_value b);
LW_API lw_value lw_compare(lw_builder *builder, const char *condition, lw_value a, lw_value b);
LW_API lw_value lw_select(lw_builder *builder, lw_value condition, lw_value a, lw_value b);
// These reach the elements of an array of the vector's lanes, from the unsigned `index` on. `index` and `length` may
// each be 0 for none. Lanes past the length are loaded as zeros. A mask's elements are bits: if it has an index, that
// and its lane count must be multiples of 8.
LW_API lw_value lw_load(lw_builder *builder, lw_type type, lw_value array, lw_value index, lw_value length);
LW_API void lw_store(lw_builder *builder, lw_value value, lw_value array, lw_value index, lw_value length);
// Fills `results` with one value for each of `result_types`.
LW_API void lw_call(lw_builder *builder, lw_value callee, const lw_value *arguments, size_t argument_count,
                    const lw_type *result_types, lw_value *results, size_t result_count);
// `passing` is NULL, or has an entry for each argument. A variadic function needs `is_variadic` even if no argument
// is LW_VARIADIC.
LW_API void lw_call_passing(lw_builder *builder, lw_value callee, const lw_value *arguments, const lw_passing *passing,
                            size_t argument_count, bool is_variadic, const lw_type *result_types, lw_value *results,
                            size_t result_count);
// The same, with any of LW_VARIADIC, LW_MUST_TAIL and LW_RETURNS_TWICE in `flags`.
LW_API void lw_call_flagged(lw_builder *builder, lw_value callee, const lw_value *arguments, const lw_passing *passing,
                            size_t argument_count, uint32_t flags, const lw_type *result_types, lw_value *results,
                            size_t result_count);

// Each block ends with one of these.

typedef struct {
    lw_block block;
    const lw_value *arguments; // one for each parameter of the block
    size_t argument_count;
} lw_edge;

LW_API void lw_jump(lw_builder *builder, lw_edge edge);
LW_API void lw_branch(lw_builder *builder, lw_value condition, lw_edge if_true, lw_edge if_false);
LW_API void lw_switch(lw_builder *builder, lw_value value, lw_edge otherwise, const uint64_t *cases,
                      const lw_edge *edges, size_t count);
LW_API void lw_return(lw_builder *builder, const lw_value *values, size_t count);
LW_API void lw_unreachable(lw_builder *builder);

// Variables, which lw_function_end turns into values and parameters of blocks. They work with any control flow.

typedef uint32_t lw_variable; // 0 is none

// It has the type of `initial`, and is set to that here. `name` may be NULL.
LW_API lw_variable lw_add_variable(lw_builder *builder, const char *name, lw_value initial);
LW_API lw_value lw_get(lw_builder *builder, lw_variable variable);
LW_API void lw_set(lw_builder *builder, lw_variable variable, lw_value value);
// Lanes that are off in `mask`, or past `length`, keep their values. Each may be 0 for none.
LW_API void lw_set_masked(lw_builder *builder, lw_variable variable, lw_value value, lw_value mask, lw_value length);

// `if` and `for`, which nest, and make their own blocks. lw_end closes the innermost. A part may end with its own exit.

typedef struct {
    lw_value index;  // of the trip's first element
    lw_value length; // how many elements it has: all of the lanes, except on the last trip
} lw_loop;

LW_API void lw_if(lw_builder *builder, lw_value condition);
LW_API void lw_else(lw_builder *builder);
// Goes over `count` elements, an unsigned i32 or i64, taking as many at a time as `type` has lanes.
LW_API lw_loop lw_for(lw_builder *builder, lw_value count, lw_type type);
LW_API void lw_end(lw_builder *builder);

// Looking at values

LW_API lw_type lw_type_of(const lw_builder *builder, lw_value value);
// False unless lw_build could have made the value.
LW_API bool lw_instruction_of(const lw_builder *builder, lw_value value, lw_instruction *instruction);
// False unless the value is a constant that has this lane.
LW_API bool lw_constant_lane(const lw_builder *builder, lw_value value, uint32_t lane, uint64_t *bits);

// Passes

// Sees each live instruction, after its operands. Returns 0 to keep it, or a value of the same type to stand in its
// place. It may look at values and make new ones, but no blocks, exits or symbols. With a target, pointers are
// integers.
typedef lw_value lw_rewriter(void *user, lw_builder *builder, const lw_instruction *instruction);

// Pipelines created from now on can name the pass. One that does runs on one thread.
LW_API lw_status lw_context_add_pass(lw_context *context, const char *name, lw_rewriter *rewriter, void *user);

#ifdef __cplusplus
}
#endif

#endif
