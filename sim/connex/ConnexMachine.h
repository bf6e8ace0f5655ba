// A stand-in for Opincaa, the assembler library of Connex-S, that runs kernels in this process. It is stricter than
// Opincaa's simulator: what would go wrong on a pipelined machine ends the program with a message.
// With CONNEX_STATS in the environment, it prints its counters to standard error at exit.
#ifndef CONNEX_STAND_IN_H
#define CONNEX_STAND_IN_H

// Opincaa's header brings these along. They take longer to compile than all the rest.
#ifndef CONNEX_WITHOUT_STL
#include <algorithm>
#include <string>
#include <vector>
#endif

#include "connex_array.h"

__attribute__((weak)) int CONNEX_VECTOR_LENGTH = 128;

namespace connex_sim {

// A C string or a std::string.
struct Name {
    const char *text;
    Name(const char *name) : text(name) {}
    Name(char *name) : text(name) {}
    template <class String>
    Name(const String &name) : text(name.c_str()) {}
};

struct Program {
    Instruction *items;
    unsigned count, capacity;
    void clear() { count = 0; }
};

} // namespace connex_sim

class Kernel {
  public:
    explicit Kernel(connex_sim::Name given) : name(strdup(given.text)), next(), program() {}
    unsigned size() const { return program.count; }
    connex_sim::Program &getInstructions() { return program; }
    void append(connex_sim::Opcode opcode, int dest = 0, int left = 0, int right = 0) {
        if (program.count == program.capacity) {
            program.capacity = program.capacity * 2 + 64;
            program.items =
                (connex_sim::Instruction *)connex_sim::resize(program.items, program.capacity * sizeof *program.items);
        }
        program.items[program.count++] = {opcode, dest, left, right};
    }

    char *name;
    Kernel *next;

  private:
    connex_sim::Program program;
};

namespace connex_sim {

// What stands to the right of `=`.
struct Value {
    Opcode opcode;
    int left, right;
};

struct Register {
    Kernel *kernel;
    int number;

    void operator=(Value value) const { kernel->append(value.opcode, number, value.left, value.right); }
    void operator=(const Register &from) const { kernel->append(op_ishl, number, from.number, 0); }
    void operator=(short constant) const { kernel->append(op_vload, number, 0, constant); }
    Value with(Opcode opcode, int right = 0) const { return {opcode, number, right}; }
    Value operator~() const { return with(op_not); }
    Value operator==(const Register &right) const { return with(op_eq, right.number); }
    Value operator<(const Register &right) const { return with(op_lt, right.number); }
    Value operator<<(int count) const { return with(op_ishl, count); }
    Value operator>>(int count) const { return with(op_ishr, count); }
    void operator<<=(int count) const { *this = *this << count; }
    void operator>>=(int count) const { *this = *this >> count; }
    Value operator*(const Register &right) const {
        kernel->append(op_mult, 0, number, right.number);
        return {op_multlo, 0, 0};
    }
#define CONNEX_OPERATOR(sign, assigning, opcode)                                                                       \
    Value operator sign(const Register &right) const { return with(opcode, right.number); }                            \
    void operator assigning(const Register &right) const { *this = with(opcode, right.number); }
    CONNEX_OPERATOR(+, +=, op_add)
    CONNEX_OPERATOR(-, -=, op_sub)
    CONNEX_OPERATOR(&, &=, op_and)
    CONNEX_OPERATOR(|, |=, op_or)
    CONNEX_OPERATOR(^, ^=, op_xor)
    CONNEX_OPERATOR(<<, <<=, op_shl)
    CONNEX_OPERATOR(>>, >>=, op_shr)
#undef CONNEX_OPERATOR
};

// Only a register can be stored; Opincaa would take anything else, and do the wrong thing.
struct Row : Value {
    Kernel *kernel;
    void operator=(const Register &from) const {
        kernel->append(opcode == op_iread ? op_iwrite : op_write, 0, from.number, right);
    }
};

struct LocalStore {
    Kernel *kernel;
    Row row(Opcode opcode, int address) const {
        Row made;
        made.opcode = opcode, made.left = 0, made.right = address, made.kernel = kernel;
        return made;
    }
    Row operator[](int number) const { return row(op_iread, number); }
    Row operator[](const Register &numbers) const { return row(op_read, numbers.number); }
};

} // namespace connex_sim

class ConnexMachine {
    typedef connex_sim::Name Name;

  public:
    // The paths of Opincaa's pipes are ignored.
    ConnexMachine(Name, Name, Name, Name, Name = "") : array(CONNEX_VECTOR_LENGTH) {}

    static Kernel *getKernel(Name name) {
        Kernel *kernel = kernels();
        while (kernel && strcmp(kernel->name, name.text)) kernel = kernel->next;
        return kernel;
    }
    static void addKernel(Kernel *kernel) {
        if (getKernel(kernel->name) && !strstr(kernel->name, "allowOverwrite"))
            connex_sim::fail("two kernels have the same name");
        kernel->next = kernels();
        kernels() = kernel;
    }
    void executeKernel(Name name) {
        Kernel *kernel = getKernel(name);
        if (!kernel) connex_sim::fail("there is no kernel of that name");
        array.run(kernel->getInstructions().items, kernel->size());
    }
    int readReduction() { return array.take_sum(); }
    void readMultiReduction(int count, void *sums) {
        for (int i = 0; i < count; i++) ((int *)sums)[i] = array.take_sum();
    }
    void writeDataToConnex(const void *buffer, unsigned rows, unsigned first) {
        memcpy(array.rows_for_host(first, rows), buffer, rows * array.row_bytes());
        connex_sim::counters().rows_in += rows;
    }
    void readDataFromConnex(void *buffer, unsigned rows, unsigned first) {
        memcpy(buffer, array.rows_for_host(first, rows), rows * array.row_bytes());
        connex_sim::counters().rows_out += rows;
    }

  private:
    static Kernel *&kernels() {
        static Kernel *newest;
        return newest;
    }
    connex_sim::Array array;
};

#define BEGIN_KERNEL(name)                                                                                             \
    {                                                                                                                  \
        Kernel *__kernel = new Kernel(name);
#define END_KERNEL(name)                                                                                               \
    ConnexMachine::addKernel(__kernel);                                                                                \
    }

// As in Opincaa, several of these end in a semicolon, and REPEAT does not parenthesise its argument.
// clang-format off
#define EXECUTE_IN_ALL(code)    __kernel->append(connex_sim::op_endwhere); code
#define EXECUTE_WHERE_EQ(code)  __kernel->append(connex_sim::op_where, 0, 0, connex_sim::flag_eq); code
#define EXECUTE_WHERE_LT(code)  __kernel->append(connex_sim::op_where, 0, 0, connex_sim::flag_lt); code
#define EXECUTE_WHERE_CRY(code) __kernel->append(connex_sim::op_where, 0, 0, connex_sim::flag_carry); code
#define NOP                     __kernel->append(connex_sim::op_nop);
#define REPEAT(times)           NOP __kernel->append(connex_sim::op_setlc, 0, 0, times - 1);
#define REPEAT_X_TIMES(times)   REPEAT(times)
#define END_REPEAT              __kernel->append(connex_sim::op_ijmpnzdec); NOP
#define REDUCE(a)               __kernel->append(connex_sim::op_reduce, 0, (a).number);
#define CELL_SHL(a, b)          __kernel->append(connex_sim::op_cellshl, 0, (a).number, (b).number);
#define CELL_SHR(a, b)          __kernel->append(connex_sim::op_cellshr, 0, (a).number, (b).number);
#define ADDC(a, b)              (a).with(connex_sim::op_addc, (b).number);
#define SUBC(a, b)              (a).with(connex_sim::op_subc, (b).number);
#define ULT(a, b)               (a).with(connex_sim::op_ult, (b).number);
#define SHRA(a, b)              (a).with(connex_sim::op_shra, (b).number);
#define ISHRA(a, count)         (a).with(connex_sim::op_ishra, count);
#define POPCNT(a)               (a).with(connex_sim::op_popcnt);
#define MULT_LOW()              (connex_sim::Value{connex_sim::op_multlo, 0, 0})
#define MULT_HIGH()             (connex_sim::Value{connex_sim::op_multhi, 0, 0})
#define INDEX                   (connex_sim::Value{connex_sim::op_ldix, 0, 0})
#define SHIFT_REG               (connex_sim::Value{connex_sim::op_ldsh, 0, 0})
#define LS                      (connex_sim::LocalStore{__kernel})
#define R(number)               (connex_sim::Register{__kernel, number})
// clang-format on
#define R0 R(0)
#define R1 R(1)
#define R2 R(2)
#define R3 R(3)
#define R4 R(4)
#define R5 R(5)
#define R6 R(6)
#define R7 R(7)
#define R8 R(8)
#define R9 R(9)
#define R10 R(10)
#define R11 R(11)
#define R12 R(12)
#define R13 R(13)
#define R14 R(14)
#define R15 R(15)
#define R16 R(16)
#define R17 R(17)
#define R18 R(18)
#define R19 R(19)
#define R20 R(20)
#define R21 R(21)
#define R22 R(22)
#define R23 R(23)
#define R24 R(24)
#define R25 R(25)
#define R26 R(26)
#define R27 R(27)
#define R28 R(28)
#define R29 R(29)
#define R30 R(30)
#define R31 R(31)

#endif
