// What the description and the rules need from C.
//
// An i32 is always extended with its sign, and an i1 is 0 or 1. An i8 or i16 has junk above it.
#pragma once

#include "codegen/convention.h"
#include "codegen/finalize.h"
#include "codegen/select.h"
#include "codegen/syntax.h"

enum { GENERAL_CLASS = 1, FLOAT_CLASS = 2, VECTOR_CLASS = 3 };
enum { IMMEDIATE_BITS = 12, SMALL_IMMEDIATE_BITS = 5, WORD_BYTES = 8, SAVED_ARGUMENT_BYTES = 64 };

// The values of `frm`, and of a conversion's own field.
enum { TO_NEAREST, TOWARD_ZERO, DOWNWARD, UPWARD, AWAY_FROM_ZERO };

typedef enum { LENGTH_UNKNOWN, LENGTH_CONSTANT, LENGTH_SCALED, LENGTH_IN_REGISTER } LengthKind;

// What vsetvli sets.
typedef union {
    struct {
        uint32_t count : 13; // a number of lanes, that for each unit of vscale, or a Reg
        uint32_t length : 2; // a LengthKind
        uint32_t width : 2;  // the log2 of a lane's bytes
        uint32_t ratio : 3;  // the log2 of a lane's bits over the group's size, which follows from the lane count alone
        uint32_t keeps_tail : 1, keeps_masked : 1, is_valid : 1, unused : 9;
    };
    uint32_t bits;
} Setting;

// How an instruction depends on its setting.
enum {
    ANY_WIDTH = 1 << 0,
    ANY_RATIO = 1 << 1,
    ANY_LENGTH = 1 << 2,
    MORE_WIDTH = 1 << 3,
    MORE_LANES = 1 << 4,
    ONE_LANE = 1 << 5, // is enough
    KEEPS_TAIL = 1 << 6,
    SHORTENS = 1 << 7,  // it need compute no more lanes than its users read
    READS_ALL = 1 << 8, // of its first vector, whatever the length is
    ROUNDS = 1 << 9,    // by vxrm
    SETS_LENGTH = 1 << 10,
    IS_IDLE = 1 << 11, // it only tells how many lanes are read
    KEEPS_MASKED = 1 << 12,

    EACH_LANE = MORE_LANES | SHORTENS,
    EACH_BIT = EACH_LANE | ANY_WIDTH | ANY_RATIO,
    ANY_SETTING = ANY_WIDTH | ANY_RATIO | ANY_LENGTH,
};

// A vector instruction has one operand that `is_length`. Its number holds these two.
static inline int64_t pack_wish(Setting setting, unsigned needs) { return (int64_t)needs << 32 | setting.bits; }
static inline Setting setting_of(const Operand *wish) { return (Setting){.bits = (uint32_t)wish->number}; }
static inline unsigned needs_of(const Operand *wish) { return (unsigned)(wish->number >> 32); }

static inline Operand *wish_of(const Inst *inst) {
    for (Operand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++)
        if (operand->is_length) return operand;
    return NULL;
}

static inline bool is_result(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && operand->role != ROLE_USE;
}
static inline Operand word_in(Reg reg) { return sized_register(reg, 64); }

// operands.c
// For all lanes of the type.
Operand whole_wish(const Machine *machine, Type shape, unsigned needs);
Operand type_wish(Selector *selector, Type shape, unsigned needs);
// With the length and the policies of the node's predicate.
Operand node_wish(Selector *selector, const Node *node, Type shape, unsigned needs);
Operand records_wish(Selector *selector, const Node *access);
bool may_be_empty(const Builder *builder, const Node *node);
// In v0; or nothing, if the node needs no mask.
Operand predicate_suffix(Selector *selector, const Node *node);
Operand unprinted_mask(Selector *selector, Ref mask);
Operand mask_suffix(Selector *selector, Ref mask);
Operand mask_of_lane(Selector *selector, Type shape, unsigned lane);
// The register `zero` for 0.
Operand integer_operand(Selector *selector, Ref value);
// The same, where only the bits of the value's own type matter.
Operand low_bits_operand(Selector *selector, Ref value);
Operand unnamed_arguments(Selector *selector);

// What an instruction takes in the place of a vector, besides a scalar register. With AS_BITS a float constant is an
// integer, and with a HALVED form the value is of half as many bits.
typedef enum { NO_NUMBER, SIGNED_NUMBER, UNSIGNED_NUMBER, AS_BITS, HALVED_SIGNED, HALVED_UNSIGNED } SourceForm;
bool is_scalar_source(const Builder *builder, Ref value);
bool is_halved(Builder *builder, Ref value, SourceForm form);
// "v", "x", "f" or "i".
const char *source_letter(const Builder *builder, Ref value, SourceForm form);
Operand source_operand(Selector *selector, Ref value, SourceForm form);
bool is_pass_through(const Builder *builder, const Node *node, Ref value);
// Whether an instruction can overwrite the value's register without a copy, as far as one can tell before allocation.
bool is_last_use(const Builder *builder, Ref value);
unsigned registers_for(const Builder *builder, Type type);
unsigned multiple_of_vscale(const Builder *builder, const Node *node);
bool passes_vectors(const Builder *builder, const Node *call);
const char *spell_condition(Cond cond);

// lanes.c
Ref riscv_place_lanes(Builder *builder, Ref vector, const int16_t *lanes, unsigned count);
Ref fit_permute(Builder *builder, const Node *permute);
// For a scaled slice or concat, or a splice by a constant.
Ref move_by_slides(Builder *builder, const Node *node);
// Whether an insert is the last of one for each lane in turn, and the same vector from slides.
bool ends_chain(const Builder *builder, const Node *insert);
Ref slide_chain(Builder *builder, const Node *insert);
// Whether a constant mask has just the lanes from `first` on.
bool is_mask_from(const Builder *builder, Ref mask, int64_t first);
// Of a constant whose lanes are `start + i * step`; 0 for any other.
int64_t step_of_ramp(const Builder *builder, const Node *constant);
int64_t start_of_ramp(const Builder *builder, const Node *constant);

Ref accumulate_from_identity(Builder *builder, const Node *reduce);

// accesses.c
Ref access_unaligned(Builder *builder, const Node *access);
Ref fit_offsets(Builder *builder, const Node *access);

// lp64d.c
void classify_lp64d(CallSignature *signature);

// prepare.c, settings.c
void prepare_riscv_code(MFunction *function);
void add_vector_settings(MFunction *function);
void add_setting(Listing *listing, const FinalInst *pseudo);

// copies.c
// How many instructions build the number.
unsigned constant_cost(int64_t number);
void add_constant_to(Listing *listing, Reg reg, int64_t number);
// `to` = `from` + `number`. Overwrites t5 if they are the same and the number is large.
void add_offset_to(Listing *listing, Reg to, Reg from, int64_t number);
// t6 = `count` times a register's bytes. May overwrite t5.
void add_register_bytes(Listing *listing, int64_t count);
// `to` = the frame pointer, less the bytes of `depth` registers. Overwrites t5 and t6.
void add_scalable_address(Listing *listing, Reg to, int64_t depth);
void add_whole_access(Listing *listing, bool stores, Reg reg, unsigned size, Reg base);
void add_scalar_access(Listing *listing, bool stores, Reg reg, unsigned bytes, Operand address);
void add_riscv_copy(Listing *listing, const Inst *inst);
void reach_riscv_address(Listing *listing, const Inst *inst, Operand *address);
void expand_riscv_pseudo(Listing *listing, const FinalInst *pseudo);

// frames.c, syntax.c
extern const Frames riscv_frames;
extern const Syntax riscv_syntax;
// How many vector registers' worth lies between the frame pointer and the scalable area.
int64_t scalable_area_depth(const Listing *listing);
