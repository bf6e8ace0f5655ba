// Reads VE's instructions.
#include "sim/expression.h"
#include "sim/ve/instruction.h"

#include <ctype.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A letter is an operand: `s`, `v` and `m` a scalar, vector or mask register; `y` a scalar register or -64..63; `z` one
// or an M-immediate; `n` one or 0..127; `r` one or 0; `Y`, `Z` and `N` the same or a vector; `a` an address; `t` a
// label; `e` an element; `k` the governing mask, which may be left out, and `K` one that may not.
typedef struct {
    const char *name, *operands;
    Opcode opcode;
    const char *types; // the suffixes that may name its type, one of which it then needs
    unsigned traits, size;
} Mnemonic;

// Besides the instruction's traits: whether it has a packed form, spelled with a `p` in front.
enum { PACKS = 1 << 12, V = IS_VECTOR, PV = V | PACKS, U = IS_UNSIGNED, FOLDS = V | IS_REDUCTION, UP = ONLY_UPPER };

// clang-format off
static const Mnemonic mnemonics[] = {
    {"adds", "syz", OP_ADD, "lw", 0, 0},        {"addu", "syz", OP_ADD, "lw", U, 0},      {"fadd", "syz", OP_ADD, "ds", 0, 0},
    {"subs", "syz", OP_SUB, "lw", 0, 0},        {"subu", "syz", OP_SUB, "lw", U, 0},      {"fsub", "syz", OP_SUB, "ds", 0, 0},
    {"muls", "syz", OP_MUL, "lw", 0, 0},        {"mulu", "syz", OP_MUL, "lw", U, 0},      {"fmul", "syz", OP_MUL, "ds", 0, 0},
    {"divs", "syz", OP_DIV, "lw", 0, 0},        {"divu", "syz", OP_DIV, "lw", U, 0},      {"fdiv", "syz", OP_DIV, "ds", 0, 0},
    {"cmps", "syz", OP_CMP, "lw", 0, 0},        {"cmpu", "syz", OP_CMP, "lw", U, 0},      {"fcmp", "syz", OP_CMP, "ds", 0, 0},
    {"maxs", "syz", OP_MAX, "lw", 0, 0},        {"fmax", "syz", OP_MAX, "ds", 0, 0},
    {"mins", "syz", OP_MIN, "lw", 0, 0},        {"fmin", "syz", OP_MIN, "ds", 0, 0},
    {"and", "syz", OP_AND, "", 0, 0},           {"or", "syz", OP_OR, "", 0, 0},           {"xor", "syz", OP_XOR, "", 0, 0},
    {"eqv", "syz", OP_EQV, "", 0, 0},           {"nnd", "syz", OP_NND, "", 0, 0},
    {"sll", "szn", OP_SLL, "", 0, 0},           {"srl", "szn", OP_SRL, "", 0, 0},
    {"sla", "szn", OP_SLL, "lw", 0, 0},         {"sra", "szn", OP_SRA, "lw", 0, 0},
    {"ldz", "sz", OP_LDZ, "", 0, 0},            {"pcnt", "sz", OP_PCNT, "", 0, 0},        {"brv", "sz", OP_BRV, "", 0, 0},
    {"bswp", "szn", OP_BSWP, "", 0, 0},         {"cmov", "szy", OP_CMOV, "lwds", 0, 0},   {"cvt", "sy", OP_CVT, "lwds", 0, 0},
    {"ld", "sa", OP_LOAD, "", 0, 8},            {"ldu", "sa", OP_LOAD, "", UP, 4},        {"ldl", "sa", OP_LOAD, "", 0, 4},
    {"ld2b", "sa", OP_LOAD, "", 0, 2},          {"ld1b", "sa", OP_LOAD, "", 0, 1},        {"lea", "sa", OP_LEA, "", 0, 0},
    {"st", "sa", OP_STORE, "", 0, 8},           {"stu", "sa", OP_STORE, "", UP, 4},       {"stl", "sa", OP_STORE, "", 0, 4},
    {"st2b", "sa", OP_STORE, "", 0, 2},         {"st1b", "sa", OP_STORE, "", 0, 1},
    {"b", "a", OP_JUMP, "l", 0, 0},             {"br", "t", OP_JUMP, "lwds", 0, 0},       {"bsic", "sa", OP_BSIC, "", 0, 0},
    {"sic", "s", OP_SIC, "", 0, 0},             {"nop", "", OP_NOP, "", 0, 0},            {"svob", "", OP_NOP, "", 0, 0},
    {"monc", "", OP_SYSTEM, "", 0, 0},          {"shm", "sa", OP_SYSTEM, "l", 0, 0},
    {"lvl", "y", OP_LVL, "", 0, 0},             {"svl", "s", OP_SVL, "", 0, 0},           {"smvl", "s", OP_SMVL, "", 0, 0},
    {"lvs", "se", OP_LVS, "", 0, 0},            {"lsv", "ez", OP_LSV, "", 0, 0},
    {"lvm", "mnz", OP_LVM, "", 0, 0},           {"svm", "smn", OP_SVM, "", 0, 0},
    {"andm", "mmm", OP_AND, "", IS_ON_MASKS, 0},    {"orm", "mmm", OP_OR, "", IS_ON_MASKS, 0},
    {"xorm", "mmm", OP_XOR, "", IS_ON_MASKS, 0},    {"eqvm", "mmm", OP_EQV, "", IS_ON_MASKS, 0},
    {"nndm", "mmm", OP_NND, "", IS_ON_MASKS, 0},    {"negm", "mm", OP_EQV, "", IS_ON_MASKS, 0},
    {"pcvm", "sm", OP_PCVM, "", V, 0},          {"lzvm", "sm", OP_LZVM, "", V, 0},        {"tovm", "sm", OP_TOVM, "", V, 0},
    {"vfmk", "mvk", OP_FMK, "lwds", PV, 0},
    {"vadds", "vYvk", OP_ADD, "lw", PV, 0},     {"vaddu", "vYvk", OP_ADD, "lw", PV | U, 0},
    {"vsubs", "vYvk", OP_SUB, "lw", PV, 0},     {"vsubu", "vYvk", OP_SUB, "lw", PV | U, 0},
    {"vmuls", "vYvk", OP_MUL, "lw", V, 0},      {"vmulu", "vYvk", OP_MUL, "lw", V | U, 0},
    {"vdivs", "vYYk", OP_DIV, "lw", V, 0},      {"vdivu", "vYYk", OP_DIV, "lw", V | U, 0},
    {"vcmps", "vYvk", OP_CMP, "lw", PV, 0},     {"vcmpu", "vYvk", OP_CMP, "lw", PV | U, 0},
    {"vmaxs", "vYvk", OP_MAX, "lw", PV, 0},     {"vmins", "vYvk", OP_MIN, "lw", PV, 0},
    {"vand", "vZvk", OP_AND, "", PV, 0},        {"vor", "vZvk", OP_OR, "", PV, 0},
    {"vxor", "vZvk", OP_XOR, "", PV, 0},        {"veqv", "vZvk", OP_EQV, "", PV, 0},
    {"vsll", "vvNk", OP_SLL, "", PV, 0},        {"vsrl", "vvNk", OP_SRL, "", PV, 0},
    {"vsla", "vvNk", OP_SLL, "lw", PV, 0},      {"vsra", "vvNk", OP_SRA, "lw", PV, 0},    {"vsfa", "vvyzk", OP_SFA, "", V, 0},
    {"vldz", "vvk", OP_LDZ, "", PV, 0},         {"vpcnt", "vvk", OP_PCNT, "", PV, 0},     {"vbrv", "vvk", OP_BRV, "", PV, 0},
    {"vfadd", "vYvk", OP_ADD, "ds", PV, 0},     {"vfsub", "vYvk", OP_SUB, "ds", PV, 0},
    {"vfmul", "vYvk", OP_MUL, "ds", PV, 0},     {"vfdiv", "vYYk", OP_DIV, "ds", V, 0},
    {"vfmax", "vYvk", OP_MAX, "ds", PV, 0},     {"vfmin", "vYvk", OP_MIN, "ds", PV, 0},
    {"vfmad", "vYYvk", OP_MAD, "ds", PV, 0},    {"vfmsb", "vYYvk", OP_MSB, "ds", PV, 0},
    {"vfnmad", "vYYvk", OP_NMAD, "ds", PV, 0},  {"vfnmsb", "vYYvk", OP_NMSB, "ds", PV, 0},
    {"vfcmp", "vYvk", OP_CMP, "ds", PV, 0},     {"vfsqrt", "vvk", OP_SQRT, "ds", V, 0},   {"vcvt", "vvk", OP_CVT, "lwds", PV, 0},
    {"vrcp", "vvk", OP_ESTIMATE, "ds", PV, 0},  {"vrsqrt", "vvk", OP_ESTIMATE, "ds", PV, 0},
    {"vbrd", "vyk", OP_COPY, "", PV, 0},        {"vbrdl", "vyk", OP_COPY, "", V | IS_PACKED | ONLY_LOWER, 0},
    {"vseq", "vk", OP_SEQ, "", PV, 0},          {"vbrdu", "vyk", OP_COPY, "", V | IS_PACKED | UP, 0},
    {"vmrg", "vYvK", OP_MRG, "", V, 0},         {"vshf", "vvvn", OP_SHF, "", V, 0},       {"vmv", "vnvk", OP_MV, "", V, 0},
    {"vcp", "vvk", OP_CP, "", V, 0},            {"vex", "vvk", OP_EX, "", V, 0},
    {"vsum", "vvk", OP_ADD, "lw", FOLDS, 0},    {"vfsum", "vvk", OP_ADD, "ds", FOLDS, 0},
    {"vrand", "vvk", OP_AND, "", FOLDS, 0},     {"vror", "vvk", OP_OR, "", FOLDS, 0},     {"vrxor", "vvk", OP_XOR, "", FOLDS, 0},
    {"vrmaxs", "vvk", OP_MAX, "lw", FOLDS, 0},  {"vrmins", "vvk", OP_MIN, "lw", FOLDS, 0},
    {"vfrmax", "vvk", OP_MAX, "ds", FOLDS, 0},  {"vfrmin", "vvk", OP_MIN, "ds", FOLDS, 0},
    {"vld", "vyr", OP_LOAD, "", V, 8},          {"vldu", "vyr", OP_LOAD, "", V | UP, 4},  {"vldl", "vyr", OP_LOAD, "", V, 4},
    {"vst", "vyrk", OP_STORE, "", V, 8},        {"vstu", "vyrk", OP_STORE, "", V | UP, 4},
    {"vstl", "vyrk", OP_STORE, "", V, 4},       {"vgt", "vvyrk", OP_GATHER, "", V, 8},
    {"vgtu", "vvyrk", OP_GATHER, "", V | UP, 4},    {"vgtl", "vvyrk", OP_GATHER, "", V, 4},
    {"vsc", "vvyrk", OP_SCATTER, "", V, 8},     {"vscu", "vvyrk", OP_SCATTER, "", V | UP, 4},
    {"vscl", "vvyrk", OP_SCATTER, "", V, 4},
};
// clang-format on

static const Mnemonic conditional_branch = {"br", "yrt", OP_BRANCH, "lwds", 0, 0};

// By the set of outcomes.
static const char *const conditions[] = {"af",  "gt",    "lt",    "ne",    "eq",    "ge",    "le",    "num",
                                         "nan", "gtnan", "ltnan", "nenan", "eqnan", "genan", "lenan", "at"};

static int position_in(Word word, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (word_is(word, names[i])) return (int)i;
    return -1;
}

// The text up to the next dot, which is then passed.
static Word take_part(Word *rest) {
    const char *dot = memchr(rest->text, '.', rest->size);
    Word part = {rest->text, dot ? (size_t)(dot - rest->text) : rest->size};
    size_t passed = part.size + (dot != NULL);
    *rest = (Word){rest->text + passed, rest->size - passed};
    return part;
}

static const Mnemonic *find_mnemonic(Word name, Instruction *instruction) {
    if (word_starts_with(name, "pv")) {
        name = (Word){name.text + 1, name.size - 1};
        instruction->traits = IS_PACKED;
    }
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
        if (word_is(name, mnemonics[i].name))
            return !instruction->traits || mnemonics[i].traits & PACKS ? &mnemonics[i] : NULL;
    if (!word_starts_with(name, "br")) return NULL;
    int condition = position_in((Word){name.text + 2, name.size - 2}, conditions, COUNT_OF(conditions));
    instruction->condition = (unsigned)condition;
    return condition < 0 ? NULL : &conditional_branch;
}

static ValueType type_named(char letter) {
    return letter == 'l' ? TYPE_I64 : letter == 'w' ? TYPE_I32 : letter == 'd' ? TYPE_F64 : TYPE_F32;
}

static bool apply_suffix(const Mnemonic *mnemonic, Word suffix, Instruction *instruction) {
    static const char *const roundings[] = {"rn", "rz", "rp", "rm", "ra"};
    static const char *const hints[] = {"t", "nt", "nc", "zx", "fst", "lst"};
    int condition = position_in(suffix, conditions, COUNT_OF(conditions));
    int rounding = position_in(suffix, roundings, COUNT_OF(roundings));
    if (suffix.size == 1 && strchr(mnemonic->types, *suffix.text))
        *(instruction->type ? &instruction->source_type : &instruction->type) = type_named(*suffix.text);
    else if (condition >= 0 && (mnemonic->opcode == OP_CMOV || mnemonic->opcode == OP_FMK))
        instruction->condition = (unsigned)condition;
    else if (rounding >= 0 && mnemonic->opcode == OP_CVT)
        instruction->rounding = (Rounding)rounding;
    else if (word_is(suffix, "sx"))
        instruction->traits |= EXTENDS_SIGN;
    else if (word_is(suffix, "sl") && mnemonic->opcode == OP_LEA)
        instruction->traits |= SHIFTS_LEFT;
    else if (word_is(suffix, "w") && mnemonic->opcode == OP_MRG)
        instruction->traits |= IS_PACKED;
    else if ((word_is(suffix, "up") || word_is(suffix, "lo")) && instruction->traits & IS_PACKED)
        instruction->traits |= *suffix.text == 'u' ? ONLY_UPPER : ONLY_LOWER;
    else
        return position_in(suffix, hints, COUNT_OF(hints)) >= 0;
    return true;
}

static const Mnemonic *read_mnemonic(Word word, Instruction *instruction) {
    const Mnemonic *mnemonic = find_mnemonic(take_part(&word), instruction);
    if (!mnemonic) return NULL;
    instruction->opcode = mnemonic->opcode;
    instruction->traits |= mnemonic->traits & ~PACKS;
    instruction->size = mnemonic->size;
    while (word.size)
        if (!apply_suffix(mnemonic, take_part(&word), instruction)) return NULL;
    if (!instruction->type && instruction->traits & IS_PACKED)
        instruction->type = *mnemonic->types == 'd' ? TYPE_F32 : TYPE_I32;
    if (!instruction->type && *mnemonic->types) return NULL;
    if (!instruction->type) instruction->type = TYPE_I64;
    return mnemonic->opcode == OP_CVT && !instruction->source_type ? NULL : mnemonic;
}

// After the percent sign.
static Operand read_register(Assembler *assembler) {
    static const char *const aliases[] = {"sl", "fp", "lr", "sp", "outer", "", "tp", "got", "plt", "info"};
    Place place = lexer_place(&assembler->lexer);
    Word name = lexer_take_word(&assembler->lexer, "");
    int alias = name.size ? position_in(name, aliases, COUNT_OF(aliases)) : -1;
    if (alias >= 0) return (Operand){.kind = OPERAND_SCALAR, .reg = (uint8_t)(REGISTER_SL + alias)};
    OperandKind kind = word_starts_with(name, "vm")  ? OPERAND_MASK
                       : word_starts_with(name, "v") ? OPERAND_VECTOR
                       : word_starts_with(name, "s") ? OPERAND_SCALAR
                                                     : OPERAND_NONE;
    size_t prefix = kind == OPERAND_MASK ? 2 : 1;
    uint64_t number = 0;
    if (!kind || !word_to_number((Word){name.text + prefix, name.size - prefix}, 10, &number) ||
        number >= (kind == OPERAND_MASK ? MASK_COUNT : REGISTER_COUNT))
        run_fail(assembler->run, place, "unknown register '%%%.*s'", WORD_ARGS(name));
    return (Operand){.kind = kind, .reg = (uint8_t)number};
}

static uint8_t read_scalar(Assembler *assembler) {
    Place place = lexer_place(&assembler->lexer);
    lexer_expect(&assembler->lexer, "%");
    Operand operand = read_register(assembler);
    if (operand.kind != OPERAND_SCALAR) run_fail(assembler->run, place, "expected a scalar register");
    return operand.reg;
}

static bool is_at_run(Lexer lexer) {
    return lexer_take(&lexer, "(") && lexer_take_word(&lexer, "").size && lexer_take(&lexer, ")") &&
           isdigit(lexer_peek(&lexer));
}

static Operand read_run(Assembler *assembler) {
    lexer_expect(&assembler->lexer, "(");
    uint64_t rest = UINT64_MAX >> read_constant(assembler, 0, 63);
    lexer_expect(&assembler->lexer, ")");
    return (Operand){.kind = OPERAND_RUN, .bits = read_constant(assembler, 0, 1) ? ~rest : rest};
}

static Operand read_number(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    Value value = read_expression(assembler);
    if (!lexer_take(lexer, "@"))
        return (Operand){.kind = OPERAND_NUMBER, .bits = value.bits, .has_symbols = value.has_symbols};
    bool is_high = lexer_take(lexer, "hi");
    if (!is_high) lexer_expect(lexer, "lo");
    return (Operand){.kind = OPERAND_NUMBER, .bits = (uint64_t)(int32_t)(value.bits >> (is_high ? 32 : 0))};
}

// A number, a label, or `displacement(index, base)` with any part left out.
static Operand read_address(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    Operand operand = lexer_peek(lexer) == '(' ? (Operand){0} : read_number(assembler);
    operand.reg = operand.index = NO_REGISTER;
    if (!lexer_take(lexer, "(")) return operand;
    operand.kind = OPERAND_ADDRESS;
    if (lexer_peek(lexer) == '%')
        operand.index = read_scalar(assembler);
    else if (lexer_peek(lexer) != ',')
        operand.small_index = read_constant(assembler, -64, 63);
    if (lexer_take(lexer, ",")) operand.reg = read_scalar(assembler);
    lexer_expect(lexer, ")");
    return operand;
}

static Operand read_operand(Assembler *assembler) {
    Lexer *lexer = &assembler->lexer;
    if (is_at_run(*lexer)) return read_run(assembler);
    if (!lexer_take(lexer, "%")) return read_address(assembler);
    Operand operand = read_register(assembler);
    if (operand.kind != OPERAND_VECTOR || !lexer_take(lexer, "(")) return operand;
    operand.kind = OPERAND_ELEMENT;
    operand.index = lexer_peek(lexer) == '%' ? read_scalar(assembler) : NO_REGISTER;
    if (operand.index == NO_REGISTER) operand.bits = (uint64_t)read_constant(assembler, 0, 127);
    lexer_expect(lexer, ")");
    return operand;
}

static bool is_within(const Operand *operand, int64_t least, int64_t most) {
    return !operand->has_symbols && (int64_t)operand->bits >= least && (int64_t)operand->bits <= most;
}

static bool suits(const Operand *operand, char letter) {
    switch (operand->kind) {
    case OPERAND_SCALAR: return strchr("syznrYZN", letter);
    case OPERAND_VECTOR: return strchr("vYZN", letter);
    case OPERAND_MASK: return strchr("mkK", letter);
    case OPERAND_RUN: return strchr("zZ", letter);
    case OPERAND_ELEMENT: return letter == 'e';
    case OPERAND_ADDRESS: return letter == 'a' && is_within(operand, INT32_MIN, INT32_MAX);
    default:
        if (letter == 'a') return is_within(operand, INT32_MIN, INT32_MAX);
        if (strchr("yY", letter)) return is_within(operand, -64, 63);
        if (strchr("nN", letter)) return is_within(operand, 0, 127);
        return letter == 't' ? operand->has_symbols : letter == 'r' && is_within(operand, 0, 0);
    }
}

static void read_instruction(Assembler *assembler, Word word) {
    Lexer *lexer = &assembler->lexer;
    Instruction instruction = {.place = assembler->statement, .condition = ALWAYS};
    const Mnemonic *mnemonic = read_mnemonic(word, &instruction);
    if (!mnemonic) run_fail(assembler->run, assembler->statement, "unknown instruction '%.*s'", WORD_ARGS(word));
    bool is_constant_mask = mnemonic->opcode == OP_FMK && instruction.condition % ALWAYS == 0;
    const char *letters = is_constant_mask ? "mk" : mnemonic->operands;
    for (size_t i = 0; letters[i] && (letters[i] != 'k' || lexer_peek(lexer) != '\n'); i++) {
        if (i > 0) lexer_expect(lexer, ",");
        Place place = lexer_place(lexer);
        Operand operand = read_operand(assembler);
        if (!suits(&operand, letters[i]) || (i == 0 && operand.kind == OPERAND_MASK && operand.reg == 0))
            run_fail(assembler->run, place, "invalid operand for '%.*s'", WORD_ARGS(word));
        if (tolower(letters[i]) == 'k')
            instruction.mask = operand.reg;
        else
            instruction.operands[i] = operand;
    }
    *(Instruction *)assembler_add_instruction(assembler) = instruction;
}

static void add_nop(Assembler *assembler) {
    *(Instruction *)assembler_add_instruction(assembler) =
        (Instruction){.opcode = OP_NOP, .place = assembler->statement};
}

const Dialect ve_dialect = {
    .address_size = 8,
    .instruction_size = INSTRUCTION_SIZE,
    .record_size = sizeof(Instruction),
    .read_instruction = read_instruction,
    .add_nop = add_nop,
};
