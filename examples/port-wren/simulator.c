// Assembles and runs Wren's code. sim/ has the labels, directives and memory; docs/porting.md has the instructions.
#include "sim/expression.h"
#include "sim/literal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LANES = 8, INSTRUCTION_SIZE = 4, MAX_IMMEDIATE = 2047, STACK_SIZE = 1 << 20, CALLER = 0x100 };
enum { ARGUMENT_REGISTERS = 6, FIRST_SAVED_SCALAR = 8, FP = 12, SP = 14, LR, V0, FIRST_SAVED_VECTOR = V0 + 12 };
enum { REGISTER_COUNT = V0 + 16 };

// clang-format off
typedef enum {
    MOV = 1, ADD, SUB, MUL, MULH, MULHU, AND, OR, XOR, SHL, SHR, SAR, MIN, MAX, MINU, MAXU, EQ, LT, LTU,
    FADD, FSUB, FMUL, FDIV, FSQRT, FEQ, FLT, FLE, ITOF, FTOI, PERM, BITS, LI,
    LEA, LD8, LD16, LD32, ST8, ST16, ST32, JUMP, CALL, TRAP, NOP, OPCODE_COUNT
} Opcode;

static const char *const mnemonics[OPCODE_COUNT] = {
    "", "mov", "add", "sub", "mul", "mulh", "mulhu", "and", "or", "xor", "shl", "shr", "sar", "min", "max", "minu",
    "maxu", "eq", "lt", "ltu", "fadd", "fsub", "fmul", "fdiv", "fsqrt", "feq", "flt", "fle", "itof", "ftoi", "perm",
    "bits", "li", "lea", "ld8", "ld16", "ld32", "st8", "st16", "st32", "jump", "call", "trap", "nop"};
// clang-format on

typedef enum { NUMBER, REGISTER, LANE, ADDRESS } OperandKind;

typedef struct {
    OperandKind kind;
    unsigned reg;
    uint32_t number; // also the lane, or the offset of an address
} Operand;

typedef struct {
    Opcode opcode;
    Operand destination, source;
    Operand condition; // a register, or else the number 0
    bool runs_if;      // what the low bit of the condition must be
    Place place;
} Instruction;

typedef struct {
    Memory memory;
    uint32_t registers[REGISTER_COUNT][LANES]; // a scalar is the same in every lane
    uint32_t pc;
} Machine;

static unsigned read_register(Assembler *assembler) {
    static const char *const special[] = {"fp", "at", "sp", "lr"};
    Place place = lexer_place(&assembler->lexer);
    lexer_expect(&assembler->lexer, "%");
    Word name = lexer_expect_name(&assembler->lexer);
    for (unsigned reg = FP; reg < V0; reg++)
        if (word_is(name, special[reg - FP])) return reg;
    uint64_t number;
    if (name.size > 1 && word_to_number((Word){name.text + 1, name.size - 1}, 10, &number)) {
        if (*name.text == 'r' && number < FP) return (unsigned)number;
        if (*name.text == 'v' && number < REGISTER_COUNT - V0) return V0 + (unsigned)number;
    }
    run_fail(assembler->run, place, "unknown register '%.*s'", WORD_ARGS(name));
}

static uint32_t read_immediate(Assembler *assembler) {
    return (uint32_t)read_constant(assembler, -MAX_IMMEDIATE - 1, MAX_IMMEDIATE);
}

static Operand read_address(Assembler *assembler) {
    lexer_expect(&assembler->lexer, "[");
    unsigned base = read_register(assembler);
    lexer_expect(&assembler->lexer, ",");
    uint32_t offset = read_immediate(assembler);
    lexer_expect(&assembler->lexer, "]");
    return (Operand){ADDRESS, base, offset};
}

// A register, or one lane of it.
static Operand read_variable(Assembler *assembler) {
    unsigned reg = read_register(assembler);
    if (reg < V0 || !lexer_take(&assembler->lexer, "[")) return (Operand){REGISTER, reg, 0};
    uint32_t lane = (uint32_t)read_constant(assembler, 0, LANES - 1);
    lexer_expect(&assembler->lexer, "]");
    return (Operand){LANE, reg, lane};
}

static Operand read_source(Assembler *assembler, Opcode opcode) {
    if (opcode >= LEA && opcode <= ST32) return read_address(assembler);
    if (lexer_peek(&assembler->lexer) == '%') return read_variable(assembler);
    return (Operand){.number = opcode >= LI ? (uint32_t)read_expression(assembler).bits : read_immediate(assembler)};
}

static void read_instruction(Assembler *assembler, Word mnemonic) {
    Lexer *lexer = &assembler->lexer;
    Instruction instruction = {.opcode = MOV, .place = assembler->statement};
    while (!word_is(mnemonic, mnemonics[instruction.opcode]))
        if (++instruction.opcode == OPCODE_COUNT)
            run_fail(assembler->run, instruction.place, "unknown instruction '%.*s'", WORD_ARGS(mnemonic));
    if (instruction.opcode < JUMP) {
        instruction.destination = read_variable(assembler);
        lexer_expect(lexer, ",");
    }
    if (instruction.opcode < TRAP) instruction.source = read_source(assembler, instruction.opcode);
    instruction.runs_if = lexer_take(lexer, "if");
    if (instruction.runs_if || lexer_take(lexer, "unless")) instruction.condition = read_variable(assembler);
    *(Instruction *)assembler_add_instruction(assembler) = instruction;
}

static void add_nop(Assembler *assembler) {
    *(Instruction *)assembler_add_instruction(assembler) = (Instruction){.opcode = NOP};
}

typedef union {
    uint32_t bits;
    int32_t integer;
    float real;
} Lane;

static uint32_t of_real(float real) { return (Lane){.real = real}.bits; }
static uint32_t of_truth(bool truth) { return truth ? UINT32_MAX : 0; }

static uint32_t compute(Opcode opcode, Lane d, Lane s) {
    switch (opcode) {
    case ADD: return d.bits + s.bits;
    case SUB: return d.bits - s.bits;
    case MUL: return d.bits * s.bits;
    case MULH: return (uint32_t)((int64_t)d.integer * s.integer >> 32);
    case MULHU: return (uint32_t)((uint64_t)d.bits * s.bits >> 32);
    case AND: return d.bits & s.bits;
    case OR: return d.bits | s.bits;
    case XOR: return d.bits ^ s.bits;
    case SHL: return d.bits << s.bits % 32;
    case SHR: return d.bits >> s.bits % 32;
    case SAR: return (uint32_t)(d.integer >> s.bits % 32);
    case MIN: return d.integer < s.integer ? d.bits : s.bits;
    case MAX: return d.integer > s.integer ? d.bits : s.bits;
    case MINU: return d.bits < s.bits ? d.bits : s.bits;
    case MAXU: return d.bits > s.bits ? d.bits : s.bits;
    case EQ: return of_truth(d.bits == s.bits);
    case LT: return of_truth(d.integer < s.integer);
    case LTU: return of_truth(d.bits < s.bits);
    case FADD: return of_real(d.real + s.real);
    case FSUB: return of_real(d.real - s.real);
    case FMUL: return of_real(d.real * s.real);
    case FDIV: return of_real(d.real / s.real);
    case FSQRT: return of_real(sqrtf(s.real));
    case FEQ: return of_truth(d.real == s.real);
    case FLT: return of_truth(d.real < s.real);
    case FLE: return of_truth(d.real <= s.real);
    case ITOF: return of_real((float)s.integer);
    case FTOI: return fabsf(s.real) < 0x1p31F ? (uint32_t)(int32_t)s.real : UINT32_C(1) << 31;
    default: return s.bits;
    }
}

static uint32_t value_of(const Machine *machine, const Operand *operand, unsigned lane) {
    if (operand->kind == NUMBER) return operand->number;
    if (operand->kind == LANE) return machine->registers[operand->reg][operand->number];
    return machine->registers[operand->reg][lane] + operand->number;
}

static bool is_on(const Machine *machine, const Instruction *instruction, unsigned lane) {
    return (value_of(machine, &instruction->condition, lane) & 1) == instruction->runs_if;
}

static bool is_vector(const Operand *operand) { return operand->kind == REGISTER && operand->reg >= V0; }

// A vector's elements follow each other from a scalar base, and each has its own address in a vector base.
static uint32_t access(Machine *machine, const Instruction *instruction, unsigned lane, uint32_t value) {
    bool stores = instruction->opcode >= ST8;
    unsigned size = 1U << (instruction->opcode - (stores ? ST8 : LD8));
    uint32_t address = value_of(machine, &instruction->source, lane) + (instruction->source.reg < V0 ? lane * size : 0);
    if (!stores) return (uint32_t)memory_load(&machine->memory, instruction->place, address, size);
    memory_store(&machine->memory, instruction->place, address, size, value);
    return value;
}

static uint32_t run_lane(Machine *machine, const Instruction *instruction, unsigned lane) {
    uint32_t old = value_of(machine, &instruction->destination, lane);
    uint32_t source = value_of(machine, &instruction->source, lane), bits = 0;
    if (!is_on(machine, instruction, lane)) return old;
    if (instruction->opcode >= LD8) return access(machine, instruction, lane, old);
    if (instruction->opcode == PERM) return value_of(machine, &instruction->destination, source % LANES);
    if (instruction->opcode != BITS) return compute(instruction->opcode, (Lane){old}, (Lane){source});
    for (unsigned i = 0; i < LANES; i++) bits |= (value_of(machine, &instruction->source, i) & 1) << i;
    return bits;
}

static void set_scalar(Machine *machine, unsigned reg, uint32_t value) {
    for (unsigned lane = 0; lane < LANES; lane++) machine->registers[reg][lane] = value;
}

static void execute(Machine *machine, const Instruction *instruction) {
    const Operand *to = &instruction->destination;
    if (instruction->opcode >= JUMP) {
        if (instruction->opcode == NOP || !is_on(machine, instruction, 0)) return;
        if (instruction->opcode == TRAP) run_fail(machine->memory.run, instruction->place, "trap");
        uint32_t target = value_of(machine, &instruction->source, 0);
        if (instruction->opcode == CALL) set_scalar(machine, LR, machine->pc);
        machine->pc = target;
    } else if (is_vector(to)) {
        uint32_t lanes[LANES];
        for (unsigned lane = 0; lane < LANES; lane++) lanes[lane] = run_lane(machine, instruction, lane);
        memcpy(machine->registers[to->reg], lanes, sizeof lanes);
    } else if (to->kind == LANE) {
        machine->registers[to->reg][to->number] = run_lane(machine, instruction, 0);
    } else {
        set_scalar(machine, to->reg, run_lane(machine, instruction, 0));
    }
}

static void prepare_call(Machine *machine, Run *run) {
    if (run->job->argument_count > ARGUMENT_REGISTERS) run_fail(run, (Place){0}, "more than 6 arguments");
    run_fill_with_junk(run, machine->registers, sizeof machine->registers);
    for (unsigned reg = 0; reg < V0; reg++) set_scalar(machine, reg, machine->registers[reg][0]);
    for (unsigned i = 0; i < run->job->argument_count; i++) {
        uint64_t address = 0;
        Literal value = {.lanes = &address};
        if (run->job->arguments[i].literal)
            value = literal_read(run, i, 32);
        else
            address = memory_map_buffer(&machine->memory, i);
        if (value.is_vector) run_fail(run, (Place){0}, "argument %u is no scalar", i + 1);
        set_scalar(machine, i, (uint32_t)*value.lanes);
    }
    set_scalar(machine, SP,
               (uint32_t)memory_map(&machine->memory, STACK_SIZE, 32, true, "the stack")->base + STACK_SIZE);
    set_scalar(machine, LR, CALLER);
}

static void simulate(Run *run) {
    static const Dialect dialect = {.address_size = 4,
                                    .instruction_size = INSTRUCTION_SIZE,
                                    .record_size = sizeof(Instruction),
                                    .read_instruction = read_instruction,
                                    .add_nop = add_nop};
    Machine machine = {.memory.run = run};
    Program program = assemble(&machine.memory, &dialect);
    prepare_call(&machine, run);
    const Machine before = machine;
    const Instruction *code = program.records;
    Place place = {0};
    for (machine.pc = (uint32_t)program.entry; machine.pc != CALLER;) {
        uint64_t index = (machine.pc - program.base) / INSTRUCTION_SIZE;
        if (machine.pc % INSTRUCTION_SIZE || index >= program.record_count || !code[index].opcode)
            run_fail(run, place, "there is no instruction at 0x%" PRIx32, machine.pc);
        place = code[index].place;
        machine.pc += INSTRUCTION_SIZE;
        run_count_steps(run, place, 1);
        execute(&machine, &code[index]);
    }
    for (unsigned reg = FIRST_SAVED_SCALAR; reg < REGISTER_COUNT; reg++)
        if ((reg <= FP || reg == SP || reg >= FIRST_SAVED_VECTOR) &&
            memcmp(machine.registers[reg], before.registers[reg], sizeof *before.registers) != 0)
            run_fail(run, place, "the function does not preserve register %u", reg);
    memory_write_back_buffers(&machine.memory);
    snprintf(run->outcome->result, sizeof run->outcome->result, "%" PRId32, (int32_t)machine.registers[0][0]);
}

const Simulator wren_simulator = {"wren", simulate};
