// What the LLVM reader knows of a module and of the function that it is in.
//
// An LLVM value is held in one or more nodes, its parts:
//  - an integer of an odd width in the next wider lane, always extended with zeros;
//  - an integer of more than 64 bits in i64 limbs, lowest first, the last one extended with zeros;
//  - a vector of such integers in vectors of their limbs;
//  - a struct or array in the parts of its members, in order.
#pragma once

#include "ir/builder.h"
#include "ir/llvm/constructs.h"

enum {
    MAX_INTEGER_BITS = 4096,
    MAX_VECTOR_BITS = MAX_LANES * 128, // a product takes the square of a lane's limbs
    MAX_LIMBS = MAX_INTEGER_BITS / 64,
    MAX_PARTS = 4096,    // of a value; memory may hold larger aggregates
    MAX_NESTING = 200,   // of types and constants
    MUST_TAIL = 1 << 16, // among the flags of a call
    INVOKES = 1 << 17,
    MAY_TAIL = 1 << 18,
};

typedef struct {
    Type held;     // of the node or of each limb; LANE_VOID for void and aggregates
    uint32_t bits; // of one lane; for an aggregate, its number from 1
} LlvmType;

typedef struct {
    LlvmType type;
    union {
        Ref ref;
        Ref *parts; // if is_split(type)
    };
} Value;

// A member of an aggregate, or a part of a value.
typedef struct {
    LlvmType type;
    uint64_t offset;
    uint32_t first_part;
} Member;

typedef struct {
    bool is_array;
    bool has_scalable;    // then its size and offsets mean nothing
    bool has_wide_vector; // whose limbs do not lie one after the other in memory
    bool has_array;       // or is one
    Keyword long_float;   // x86_fp80 or fp128, if it stands for one
    bool has_fp80, has_fp128;
    uint64_t count, size;
    uint64_t longest_buffer; // the size of the longest array of i8 that it is, or has in its structs
    uint32_t alignment;
    uint32_t part_count; // any number past MAX_PARTS means too many
    Member *members;     // only the first one of an array
    Member *parts;       // listed on first use
} Aggregate;

// What the attributes of a parameter, argument or result say, and the words before a symbol's type.
typedef struct {
    uint16_t flags;
    uint8_t extension; // OP_ZEXT, OP_SEXT or 0
    uint8_t linkage, visibility, threading;
    uint8_t convention; // its row, from 1; 0 for that of C
    bool is_elsewhere : 1;
    bool is_scalar : 1, is_copy : 1; // see TREAT_SCALAR_MARK and TREAT_COPY_MARK
    bool is_scalable : 1;            // its type was, whatever it has become
    uint32_t alignment;              // 0 if not stated
    LlvmType copied;                 // by FLAG_BYVAL, and by FLAG_SRET in a foreign module
} Attributes;

// What follows the parameters of a function or call, or a variable's initializer. Zero is for what is not stated.
typedef struct {
    uint32_t attributes; // those of a Symbol
    uint32_t stated;     // which of them are said to be on or off
    uint32_t alignment, protected_size;
    Features features;    // if the machine follows the input
    uint16_t vector_bits; // of the widest register that its features have
    uint8_t protector;
    bool returns_twice, has_comdat, keeps_frames;
    const char *section, *comdat;
    Position personality;
} Properties;

typedef struct {
    Position definition, end;
    Properties *properties; // read on the first use
} Group;

typedef struct {
    const Construct *row;
    size_t length;
} KnownWord;

typedef struct Architecture Architecture;

// The system that the module was made for, beside the target. Without a triple or a target it is all zeros.
typedef struct {
    const char *target_triple;
    const Architecture *source, *target;
    const Architecture *named;  // by the triple, even without a target
    bool is_native, is_foreign; // neither, if one of them is no platform of C
    bool has_soft_floats, lacks_canary, lacks_probes, lacks_position_independence;
    bool marks_scalars; // a parameter without `noundef` is a part of a struct
    bool hides_copies;  // a pointer may be the copy of a struct, with no mark
    bool has_levels;    // each function may be for another level of the target
    bool is_program;    // the code is for no shared library
} Platform;

// A value that passes between this module and another.
typedef struct {
    LlvmType type;
    const Attributes *attributes;
    bool is_result, is_sent;
    Ref value; // of an argument
} Crossing;

typedef struct {
    const Crossing *crossings; // the result, then the arguments
    uint32_t count;
    unsigned vector_bits;
    const Construct *convention;
    bool is_variadic;
    const char *name; // of the function, as the text goes on from there; NULL for a call through a pointer
} Border;

typedef struct {
    LlvmType type;
    Attributes attributes;
    Token name; // TOKEN_END if it has none
} Parameter;

typedef struct {
    Parameter result; // named like the function
    ARRAY(Parameter) parameters;
    Properties properties;
    bool is_variadic;
} Header;

typedef struct {
    Value value; // void for metadata, whose word is in `condition`
    Attributes attributes;
    Keyword condition;
} Argument;

typedef struct Intrinsic Intrinsic;

typedef struct {
    uint32_t symbol_number; // the SymbolId plus 1; 0 until something needs the symbol
    bool is_declared, is_defined;
    bool has_body;         // here, further down or further up
    bool is_address_taken; // so that any module may call it
    bool is_retained;
    bool is_predicated; // a vp. intrinsic
    uint8_t visibility; // of a declaration
    const Intrinsic *intrinsic;
    const Construct *construct; // of an intrinsic that builds nothing
    Position header_position;
    const Header *header; // read on the first call
    uint32_t line_count;  // of its body
    const char *first_use;
    Interner taken_labels; // the address of a label is its id here
} Global;

typedef struct {
    Position definition;
    LlvmType type;
    bool is_read, is_scalable;
} NamedType;

typedef struct {
    const char *text;
    uint32_t line; // the source line, once it is known
} Metadata;

// An internal function that only this module's direct calls can reach rightly.
typedef struct {
    const Global *global;
    const char *at;
    const char *difference;      // from ll_border_difference, or else
    const Construct *convention; // one whose registers it does not keep
} Homebound;

typedef struct {
    BlockId block;
    uint32_t slot;
    bool starts; // a lifetime, or else ends it
} Marker;

typedef struct {
    char kind; // 'i', 'f' or 'v'
    uint32_t bits, alignment;
} AlignmentRule;

typedef struct {
    Value value;    // void until it is defined
    uint32_t label; // from 1, if the name is a block's
    BlockId block;  // that defines the value
} Local;

// A use of a value from another block, which can only be checked once all edges are known.
typedef struct {
    BlockId defined_in, used_in;
    const char *at;
} DistantUse;

// What an `invoke` gives its landing pad.
typedef struct {
    Ref call, exception, selector;
} Landing;

// An entry of llvm.global_ctors or llvm.global_dtors that belongs with another symbol.
typedef struct {
    SymbolId entry, key;
} KeyedEntry;

// Where the platform's va_list has each part; the pairs are for integers and floats.
typedef struct {
    uint8_t size, stack, saved[2], taken[2];
    int16_t limits[2]; // of `taken`, which counts from `saved`
} VaList;

// The state of the function being read; all of it is in the scratch arena.
typedef struct {
    ARRAY(Local) numbered, named;
    Interner names;
    uint64_t next_number; // of the next value or block that has no name
    ARRAY(DistantUse) distant_uses;
    struct {
        Ref whole, fields[4];
        unsigned count;
    } interleaved;             // the latest scalable vector of records
    ARRAY(Argument) arguments; // of the present call
    uint32_t source_line;      // the latest from debug information; 0 without it
    uint32_t source_file;      // likewise, that of the first line
    unsigned vector_bits;      // see Properties
    bool has_tail_call;
    bool is_invoking;        // the edges of an `invoke` come next
    Landing landing;         // its call is 0 if it cannot throw
    Value tail_result;       // of the `musttail` call before the coming `ret`, as it is passed
    ARRAY(uint32_t) allocas; // their slots
    ARRAY(Marker) markers;
    bool keeps_slots_apart, keeps_frames;
    Ref pinning_slot; // see constrained.c
    Ref mode_slot;    // see mode_slot_of
    bool has_array;   // these two are of all allocas; see Aggregate
    uint64_t longest_buffer;
} Scope;

// There is a division for each power of two from 128 bits to MAX_INTEGER_BITS.
typedef enum { HELPER_COPY, HELPER_FILL, HELPER_DIVIDE, HELPER_COUNT = HELPER_DIVIDE + 6 } Helper;

typedef struct {
    Lexer lexer;
    Builder builder;
    Scope scope;
    const char *statement; // where errors of meaning point
    Ref predicate;         // for lane-wise operations, inside a vp. intrinsic
    unsigned nesting;
    Module *module;
    const Machine *machine;
    Arena *arena, *scratch;
    Interner global_names, type_names, aggregate_keys;
    ARRAY(Global *) globals;
    ARRAY(NamedType) named_types;
    ARRAY(Aggregate *) aggregates;
    ARRAY(LlvmType) type_stack;
    ARRAY(Metadata) metadata;
    ARRAY(Group) groups;
    ARRAY(Homebound) homebound;
    ARRAY(KeyedEntry) keyed_entries;
    Interner caught_types; // their ids are their numbers in clauses
    bool is_surveying;     // see survey.c
    Interner ungrouped;    // the comdats that keep every copy
    Position module_flags;
    uint32_t default_attributes, helper_attributes;
    Platform platform;
    KnownWord known_words[64];
    Token last_features;
    Properties of_last_features;
    ARRAY(bool) widened_tables; // by symbol; see read_relative_table
    ARRAY(AlignmentRule) alignments;
    uint32_t scalable_lanes; // the N of every <vscale x N x T>, if they become vxT
    uint32_t vscale;         // if they become fixed types
    bool keeps_scalable;     // they become vxNT
    bool has_chosen_vscale;
    uint8_t vscale_unit; // ll_vscale_per_granule

    bool has_read_scalable;             // set by each such type; whoever asks clears it first
    uint32_t named_parameters;          // of the latest function type; UINT32_MAX unless it is variadic
    uint32_t helper_line[HELPER_COUNT]; // of the first use; 0 if there is none
} Reader;
