// Reads Nyuzi's instructions, and refuses what its own assembler refuses.
#include "sim/expression.h"
#include "sim/nyuzi/instruction.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPERANDS = 4, LOW_BITS = 13, LOW_MASK = (1 << LOW_BITS) - 1 };

typedef enum {
    CLASS_INTEGER,
    CLASS_FLOAT,
    CLASS_UNARY,
    CLASS_MOVE,
    CLASS_INTEGER_COMPARE,
    CLASS_FLOAT_COMPARE,
    CLASS_GETLANE,
    CLASS_SHUFFLE,
    CLASS_SCALAR_MEMORY,
    CLASS_BLOCK_MEMORY,
    CLASS_LANE_MEMORY,
    CLASS_JUMP,
    CLASS_BRANCH,
    CLASS_BARE,
    CLASS_CACHE,
    CLASS_SYSCALL,
    CLASS_RET,
    CLASS_MOVEHI,
    CLASS_LI,
    CLASS_LEA,
} Class;

// The operands that each class takes, without and with `_mask`. A letter is an operand: `s` a scalar register, `v` a
// vector register, `i` an expression, `m` memory at a scalar base, `g` memory at a vector of bases.
static const struct {
    const char *plain, *masked;
} forms[] = {
    [CLASS_INTEGER] = {"sss ssi vvv vvs vvi", "vsvv vsvs vsvi"},
    [CLASS_FLOAT] = {"sss vvv vvs", "vsvv vsvs"},
    [CLASS_UNARY] = {"ss vv vs", "vsv vss"},
    [CLASS_MOVE] = {"ss vv vs si vi", "vsv vss vsi"},
    [CLASS_INTEGER_COMPARE] = {"sss ssi svv svs svi", NULL},
    [CLASS_FLOAT_COMPARE] = {"sss svv svs", NULL},
    [CLASS_GETLANE] = {"svs svi", NULL},
    [CLASS_SHUFFLE] = {"vvv", "vsvv"},
    [CLASS_SCALAR_MEMORY] = {"sm", NULL},
    [CLASS_BLOCK_MEMORY] = {"vm", "vsm"},
    [CLASS_LANE_MEMORY] = {"vg", "vsg"},
    [CLASS_JUMP] = {"i s", NULL},
    [CLASS_BRANCH] = {"si", NULL},
    [CLASS_BARE] = {"", NULL},
    [CLASS_CACHE] = {"s", NULL},
    [CLASS_SYSCALL] = {"i", NULL},
    [CLASS_RET] = {"", NULL},
    [CLASS_MOVEHI] = {"si", NULL},
    [CLASS_LI] = {"si", NULL},
    [CLASS_LEA] = {"si sm", NULL},
};

typedef struct {
    const char *name;
    Opcode opcode;
    Class class;
} Mnemonic;

static const Mnemonic mnemonics[] = {
    {"or", OP_OR, CLASS_INTEGER},
    {"and", OP_AND, CLASS_INTEGER},
    {"xor", OP_XOR, CLASS_INTEGER},
    {"add_i", OP_ADD_I, CLASS_INTEGER},
    {"sub_i", OP_SUB_I, CLASS_INTEGER},
    {"mull_i", OP_MULL_I, CLASS_INTEGER},
    {"mulh_i", OP_MULH_I, CLASS_INTEGER},
    {"mulh_u", OP_MULH_U, CLASS_INTEGER},
    {"shl", OP_SHL, CLASS_INTEGER},
    {"shr", OP_SHR, CLASS_INTEGER},
    {"ashr", OP_ASHR, CLASS_INTEGER},
    {"add_f", OP_ADD_F, CLASS_FLOAT},
    {"sub_f", OP_SUB_F, CLASS_FLOAT},
    {"mul_f", OP_MUL_F, CLASS_FLOAT},
    {"clz", OP_CLZ, CLASS_UNARY},
    {"ctz", OP_CTZ, CLASS_UNARY},
    {"sext_8", OP_SEXT_8, CLASS_UNARY},
    {"sext_16", OP_SEXT_16, CLASS_UNARY},
    {"itof", OP_ITOF, CLASS_UNARY},
    {"ftoi", OP_FTOI, CLASS_UNARY},
    {"reciprocal", OP_RECIPROCAL, CLASS_UNARY},
    {"move", OP_MOVE, CLASS_MOVE},
    {"cmpeq_i", OP_CMPEQ_I, CLASS_INTEGER_COMPARE},
    {"cmpne_i", OP_CMPNE_I, CLASS_INTEGER_COMPARE},
    {"cmpgt_i", OP_CMPGT_I, CLASS_INTEGER_COMPARE},
    {"cmpge_i", OP_CMPGE_I, CLASS_INTEGER_COMPARE},
    {"cmplt_i", OP_CMPLT_I, CLASS_INTEGER_COMPARE},
    {"cmple_i", OP_CMPLE_I, CLASS_INTEGER_COMPARE},
    {"cmpgt_u", OP_CMPGT_U, CLASS_INTEGER_COMPARE},
    {"cmpge_u", OP_CMPGE_U, CLASS_INTEGER_COMPARE},
    {"cmplt_u", OP_CMPLT_U, CLASS_INTEGER_COMPARE},
    {"cmple_u", OP_CMPLE_U, CLASS_INTEGER_COMPARE},
    {"cmpeq_f", OP_CMPEQ_F, CLASS_FLOAT_COMPARE},
    {"cmpne_f", OP_CMPNE_F, CLASS_FLOAT_COMPARE},
    {"cmpgt_f", OP_CMPGT_F, CLASS_FLOAT_COMPARE},
    {"cmpge_f", OP_CMPGE_F, CLASS_FLOAT_COMPARE},
    {"cmplt_f", OP_CMPLT_F, CLASS_FLOAT_COMPARE},
    {"cmple_f", OP_CMPLE_F, CLASS_FLOAT_COMPARE},
    {"getlane", OP_GETLANE, CLASS_GETLANE},
    {"shuffle", OP_SHUFFLE, CLASS_SHUFFLE},
    {"load_u8", OP_LOAD_U8, CLASS_SCALAR_MEMORY},
    {"load_s8", OP_LOAD_S8, CLASS_SCALAR_MEMORY},
    {"load_u16", OP_LOAD_U16, CLASS_SCALAR_MEMORY},
    {"load_s16", OP_LOAD_S16, CLASS_SCALAR_MEMORY},
    {"load_32", OP_LOAD_32, CLASS_SCALAR_MEMORY},
    {"load_sync", OP_LOAD_SYNC, CLASS_SCALAR_MEMORY},
    {"store_8", OP_STORE_8, CLASS_SCALAR_MEMORY},
    {"store_16", OP_STORE_16, CLASS_SCALAR_MEMORY},
    {"store_32", OP_STORE_32, CLASS_SCALAR_MEMORY},
    {"store_sync", OP_STORE_SYNC, CLASS_SCALAR_MEMORY},
    {"load_v", OP_LOAD_V, CLASS_BLOCK_MEMORY},
    {"store_v", OP_STORE_V, CLASS_BLOCK_MEMORY},
    {"load_gath", OP_LOAD_GATH, CLASS_LANE_MEMORY},
    {"store_scat", OP_STORE_SCAT, CLASS_LANE_MEMORY},
    {"b", OP_B, CLASS_JUMP},
    {"call", OP_CALL, CLASS_JUMP},
    {"bz", OP_BZ, CLASS_BRANCH},
    {"bnz", OP_BNZ, CLASS_BRANCH},
    {"ret", OP_B, CLASS_RET},
    {"nop", OP_NOP, CLASS_BARE},
    {"membar", OP_NOP, CLASS_BARE},
    {"break", OP_TRAP, CLASS_BARE},
    {"dflush", OP_DFLUSH, CLASS_CACHE},
    {"iinvalidate", OP_NOP, CLASS_CACHE},
    {"syscall", OP_TRAP, CLASS_SYSCALL},
    {"movehi", OP_MOVE, CLASS_MOVEHI},
    {"li", OP_MOVE, CLASS_LI},
    {"lea", OP_ADD_I, CLASS_LEA},
};

static const char *const supervisor_mnemonics[] = {"getcr",    "setcr",       "eret",       "dinvalidate",
                                                   "tlbinval", "tlbinvalall", "dtlbinsert", "itlbinsert"};

typedef enum { PART_WHOLE, PART_HI, PART_LO } AddressPart;

// An operand as it is written.
typedef struct {
    char letter; // as in `forms`
    unsigned register_number;
    Value value;
    AddressPart part;
    Word first_word; // of an expression; empty if it starts with punctuation
    Place place;
} Written;

static bool take_register(Lexer *lexer, Written *operand) {
    static const char *const special_names[] = {"gp", "fp", "sp", "ra"};
    Lexer ahead = *lexer;
    Word word = lexer_take_word(&ahead, "");
    if (word.size < 2) return false;
    bool is_vector = word.text[0] == 'v';
    uint64_t number = 0;
    if ((!is_vector && word.text[0] != 's') || !word_to_number((Word){word.text + 1, word.size - 1}, 10, &number)) {
        number = REGISTER_GP;
        while (number < REGISTER_COUNT && !word_is(word, special_names[number - REGISTER_GP])) number++;
    } else if ((word.size > 2 && word.text[1] == '0') || (!is_vector && number >= REGISTER_GP)) {
        return false;
    }
    if (number >= REGISTER_COUNT) return false;
    operand->letter = is_vector ? 'v' : 's';
    operand->register_number = (unsigned)number;
    *lexer = ahead;
    return true;
}

// Reads `(register)`, which makes the operand an address.
static bool take_base(Lexer *lexer, Written *operand) {
    Lexer ahead = *lexer;
    if (!lexer_take(&ahead, "(") || !take_register(&ahead, operand)) return false;
    lexer_expect(&ahead, ")");
    operand->letter = operand->letter == 'v' ? 'g' : 'm';
    *lexer = ahead;
    return true;
}

// Reads `hi(symbol)` or `lo(symbol)`.
static bool take_address_part(Assembler *assembler, Written *operand) {
    Lexer ahead = assembler->lexer;
    Word word = lexer_take_word(&ahead, "");
    if ((!word_is(word, "hi") && !word_is(word, "lo")) || !lexer_take(&ahead, "(")) return false;
    Symbol *symbol = symbols_get(assembler->run, &assembler->symbols, lexer_expect_name(&ahead), 0);
    lexer_expect(&ahead, ")");
    operand->part = word_is(word, "hi") ? PART_HI : PART_LO;
    operand->value = (Value){assembler_symbol_address(assembler, symbol, operand->place), true, 1};
    assembler->lexer = ahead;
    return true;
}

static Written read_operand(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    Written operand = {.letter = 'i', .place = lexer_place(lexer)};
    if (take_register(lexer, &operand) || take_base(lexer, &operand) || take_address_part(assembler, &operand))
        return operand;
    int first = lexer_peek(lexer);
    Lexer ahead = *lexer;
    operand.first_word = lexer_take_word(&ahead, "");
    operand.value = read_expression(assembler);
    if (isdigit(first) || first == '-' || first == '+') take_base(lexer, &operand);
    return operand;
}

static bool is_listed(const char *form, const char *list) {
    for (;; list++) {
        size_t size = strcspn(list, " ");
        if (word_is((Word){list, size}, form)) return true;
        list += size;
        if (!*list) return false;
    }
}

static const Mnemonic *find_mnemonic(const Assembler *assembler, Word word, bool *is_masked) {
    size_t suffix_size = strlen("_mask");
    *is_masked = word.size > suffix_size && word_is((Word){word.text + word.size - suffix_size, suffix_size}, "_mask");
    Word stem = {word.text, word.size - (*is_masked ? suffix_size : 0)};
    for (size_t i = 0; i < sizeof mnemonics / sizeof *mnemonics; i++)
        if (word_is(stem, mnemonics[i].name) && (!*is_masked || forms[mnemonics[i].class].masked)) return &mnemonics[i];
    for (size_t i = 0; i < sizeof supervisor_mnemonics / sizeof *supervisor_mnemonics; i++)
        if (word_is(word, supervisor_mnemonics[i]))
            run_fail(assembler->run, assembler->statement, "'%.*s' is for the supervisor, which is not simulated",
                     WORD_ARGS(word));
    run_fail(assembler->run, assembler->statement, "unknown instruction '%.*s'", WORD_ARGS(word));
}

static Operand immediate(uint64_t value) { return (Operand){OPERAND_IMMEDIATE, (uint32_t)value}; }

static Operand register_of(const Written *operand) {
    return (Operand){operand->letter == 'v' || operand->letter == 'g' ? OPERAND_VECTOR : OPERAND_SCALAR,
                     operand->register_number};
}

static int64_t constant_of(const Assembler *assembler, const Written *operand, int64_t least, int64_t most) {
    return require_constant(assembler, operand->place, operand->value, least, most);
}

static Operand signed_field(const Assembler *assembler, const Written *operand, unsigned bits) {
    int64_t limit = INT64_C(1) << (bits - 1);
    return immediate((uint64_t)constant_of(assembler, operand, -limit, limit - 1));
}

static Operand last_source(const Assembler *assembler, const Written *operand, bool is_masked) {
    if (operand->letter != 'i') return register_of(operand);
    if (operand->part == PART_LO && !is_masked) return immediate(operand->value.bits & LOW_MASK);
    return signed_field(assembler, operand, is_masked ? 9 : 14);
}

static uint64_t address_of(const Assembler *assembler, const Written *operand) {
    if (!operand->value.addresses || operand->part != PART_WHOLE)
        run_fail(assembler->run, operand->place, "expected a label");
    return operand->value.bits;
}

// The real assembler tries `offset(base)` first, and gives up on all that does not start with a plain name.
static uint64_t lea_address(const Assembler *assembler, const Written *operand) {
    Word word = operand->first_word;
    if (word.size == 0 || isdigit((unsigned char)word.text[0]) ||
        (word.size == 3 && strncasecmp(word.text, "got", 3) == 0))
        run_fail(assembler->run, operand->place, "'lea' takes a plain name other than 'got'; use hi() and lo()");
    return address_of(assembler, operand);
}

static Operand branch_target(const Assembler *assembler, const Written *operand, unsigned bits) {
    if (operand->letter != 'i') return register_of(operand);
    uint64_t target = address_of(assembler, operand), reach = (uint64_t)INSTRUCTION_SIZE << (bits - 1);
    if (assembler->pass == PASS_FILL && target - assembler_address(assembler) + reach >= 2 * reach)
        run_fail(assembler->run, operand->place, "the label is out of the branch's range");
    return immediate(target);
}

static void add(Assembler *assembler, Instruction instruction) {
    instruction.place = assembler->statement;
    *(Instruction *)assembler_add_instruction(assembler) = instruction;
}

static void add_nop(Assembler *assembler) { add(assembler, (Instruction){.opcode = OP_NOP}); }

// `movehi` and `or`. The second is left out for a number that does not need it, but never for an address.
static void add_wide_move(Assembler *assembler, Operand destination, uint64_t value, bool is_address) {
    add(assembler, (Instruction){.opcode = OP_MOVE, .data = destination, .b = immediate(value & ~(uint64_t)LOW_MASK)});
    if (is_address || (value & LOW_MASK))
        add(assembler,
            (Instruction){.opcode = OP_OR, .data = destination, .a = destination, .b = immediate(value & LOW_MASK)});
}

static void add_written(Assembler *assembler, const Mnemonic *mnemonic, bool is_masked, const Written *operands,
                        size_t count) {
    const Written *last = &operands[count ? count - 1 : 0];
    Instruction instruction = {.opcode = mnemonic->opcode, .data = register_of(&operands[0])};
    if (is_masked) instruction.mask = register_of(&operands[1]);
    switch (mnemonic->class) {
    case CLASS_BARE:
    case CLASS_CACHE: break;
    case CLASS_SYSCALL: signed_field(assembler, last, 14); break;
    case CLASS_RET: instruction.b = (Operand){OPERAND_SCALAR, REGISTER_RA}; break;
    case CLASS_JUMP: instruction.b = branch_target(assembler, last, 25); break;
    case CLASS_BRANCH: instruction.b = branch_target(assembler, last, 20); break;
    case CLASS_SCALAR_MEMORY:
    case CLASS_BLOCK_MEMORY:
    case CLASS_LANE_MEMORY:
        instruction.a = register_of(last);
        instruction.b = signed_field(assembler, last, is_masked ? 10 : 15);
        break;
    case CLASS_MOVEHI:
        instruction.b = immediate(last->part == PART_HI
                                      ? last->value.bits & ~(uint64_t)LOW_MASK
                                      : (uint64_t)constant_of(assembler, last, 0, UINT32_MAX >> LOW_BITS) << LOW_BITS);
        break;
    case CLASS_LI: {
        int64_t number = constant_of(assembler, last, INT32_MIN, UINT32_MAX);
        instruction.b = immediate((uint64_t)number);
        if (number >= -(1 << LOW_BITS) && number < 1 << LOW_BITS) break;
        add_wide_move(assembler, instruction.data, (uint64_t)number, false);
        return;
    }
    case CLASS_LEA:
        if (last->letter == 'i') {
            add_wide_move(assembler, instruction.data, lea_address(assembler, last), true);
            return;
        }
        instruction.a = register_of(last);
        instruction.b = signed_field(assembler, last, 14);
        break;
    case CLASS_UNARY:
    case CLASS_MOVE: instruction.b = last_source(assembler, last, is_masked); break;
    default: instruction.a = register_of(last - 1); instruction.b = last_source(assembler, last, is_masked);
    }
    add(assembler, instruction);
}

static void read_instruction(Assembler *assembler, Word word) {
    bool is_masked = false;
    const Mnemonic *mnemonic = find_mnemonic(assembler, word, &is_masked);
    Written operands[MAX_OPERANDS] = {0};
    char form[MAX_OPERANDS + 1] = "";
    size_t count = 0;
    for (; count < MAX_OPERANDS && lexer_peek(&assembler->lexer) != '\n'; count++) {
        if (count > 0) lexer_expect(&assembler->lexer, ",");
        operands[count] = read_operand(assembler);
        form[count] = operands[count].letter;
    }
    if (!is_listed(form, is_masked ? forms[mnemonic->class].masked : forms[mnemonic->class].plain))
        run_fail(assembler->run, assembler->statement, "invalid operands for '%.*s'", WORD_ARGS(word));
    add_written(assembler, mnemonic, is_masked, operands, count);
}

const Dialect nyuzi_dialect = {
    .address_size = 4,
    .instruction_size = INSTRUCTION_SIZE,
    .record_size = sizeof(Instruction),
    .read_instruction = read_instruction,
    .add_nop = add_nop,
};
