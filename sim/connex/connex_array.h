// The array of lanes behind ConnexMachine.h, and the checks that it makes on each instruction.
#ifndef CONNEX_ARRAY_H
#define CONNEX_ARRAY_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef CONNEX_ROWS
#define CONNEX_ROWS 1024
#endif

namespace connex_sim {

// clang-format off
enum Opcode {
    // These write a register. They read: two registers,
    op_add, op_sub, op_addc, op_subc, op_eq, op_lt, op_and, op_or, op_xor, op_shl, op_shra, op_shr, op_ult,
    // the left one,
    op_ishl, op_ishr, op_ishra, op_not, op_popcnt,
    // or something else.
    op_vload, op_ldix, op_ldsh, op_multlo, op_multhi, op_iread, op_read,
    // These write none.
    op_mult, op_cellshl, op_cellshr, op_write, op_iwrite, op_reduce,
    op_where, op_endwhere, op_nop, op_setlc, op_ijmpnzdec
};
// clang-format on

// Opincaa's simulator sets all three at once, but only the one that an instruction is meant for can be relied on.
enum Flag { flag_none, flag_eq, flag_lt, flag_carry };

enum { register_count = 32, most_lanes = 4096, longest_loop = 1022, most_trips = 1023, most_sums = 4096 };

// `right` is a register or an immediate.
struct Instruction {
    Opcode opcode;
    int dest, left, right;
};

struct Counters {
    unsigned long long instructions; // executed
    unsigned long long sent;         // by the host: the body of a loop counts once
    unsigned long long nops, rows_in, rows_out, kernel_runs;
};

inline Counters &counters() {
    static Counters all;
    return all;
}

inline void print_counters() {
    const Counters &all = counters();
    fprintf(stderr, "instructions: %llu\nsent: %llu\nnops: %llu\nrows in: %llu\nrows out: %llu\nkernel runs: %llu\n",
            all.instructions, all.sent, all.nops, all.rows_in, all.rows_out, all.kernel_runs);
}

[[noreturn]] inline void fail(const char *message) {
    fprintf(stderr, "connex: error: %s\n", message);
    exit(1);
}

inline void *resize(void *block, size_t size) {
    block = realloc(block, size);
    if (!block) fail("out of memory");
    return block;
}

class Array {
  public:
    explicit Array(int lane_count) {
        memset((void *)this, 0, sizeof *this);
        lanes = lane_count;
        if (lanes < 32 || lanes > most_lanes || lanes & (lanes - 1))
            fail("the number of lanes must be a power of two from 32 to 4096");
        size_t size = (CONNEX_ROWS + register_count) * row_bytes();
        registers = (uint16_t *)memset(resize(0, size), 0, size);
        rows = registers + register_count * lanes;
        just_written = -1;
        if (getenv("CONNEX_STATS")) atexit(print_counters);
    }
    ~Array() { free(registers); }

    size_t row_bytes() const { return (size_t)lanes * sizeof *rows; }

    uint16_t *rows_for_host(unsigned first, unsigned count) {
        if (is_unfenced || sums_read < sum_count) fail("a transfer may overtake a kernel whose last sum is unread");
        if (!count || count > CONNEX_ROWS || first > CONNEX_ROWS - count) fail("a transfer is outside the local store");
        return rows + first * lanes;
    }

    int take_sum() {
        if (sums_read == sum_count) fail("the host waits for a sum that never comes");
        int sum = sums[sums_read++];
        if (sums_read == sum_count) sums_read = sum_count = 0;
        return sum;
    }

    void run(const Instruction *program, unsigned count) {
        counters().kernel_runs++;
        counters().sent += count;
        unsigned body = 0; // where the open loop starts
        int trips_left = 0;
        for (unsigned next = 0; next < count;) {
            const Instruction &instruction = program[next++];
            step(instruction);
            if (instruction.opcode == op_setlc) {
                if (body) fail("loops are nested");
                if (instruction.right < 0 || instruction.right >= most_trips) fail("a loop must run 1 to 1023 times");
                body = next;
                trips_left = instruction.right;
            } else if (instruction.opcode == op_ijmpnzdec) {
                if (!body) fail("a loop ends that never began");
                if (next - 1 - body > longest_loop) fail("a loop is too long for the instruction queue");
                if (trips_left--)
                    next = body;
                else
                    body = 0;
            }
        }
        if (body) fail("a loop is never closed");
    }

  private:
    uint16_t *storage_of(int number) {
        if (number < 0 || number >= register_count) fail("there is no such register");
        return registers + number * lanes;
    }

    const uint16_t *source(int number) {
        const uint16_t *words = storage_of(number);
        if (!(ever_written >> number & 1)) fail("a register is read that was never written");
        return words;
    }

    // For the local store, which reads its operands a cycle early.
    const uint16_t *settled_source(int number) {
        if (number == just_written) fail("a register reaches the local store without a delay");
        return source(number);
    }

    uint16_t &cell(int row, int lane) {
        if (row < 0 || row >= CONNEX_ROWS) fail("a row is outside the local store");
        return rows[row * lanes + lane];
    }

    static int shift_count(int count) {
        if (count < 0 || count > 31) fail("a shift count is out of range");
        return count;
    }

    // Bit 16 of a sum or difference is its carry.
    unsigned compute(Opcode opcode, int a, int b, int lane) {
        switch (opcode) {
        case op_add: return (unsigned)(a + b);
        case op_sub: return (unsigned)(a - b);
        case op_addc: return (unsigned)(a + b + flags[lane]);
        case op_subc: return (unsigned)(a - b - flags[lane]);
        case op_eq: return a == b;
        case op_lt: return (int16_t)a < (int16_t)b;
        case op_ult: return a < b;
        case op_and: return (unsigned)(a & b);
        case op_or: return (unsigned)(a | b);
        case op_xor: return (unsigned)(a ^ b);
        case op_shl:
        case op_ishl: return (unsigned)a << shift_count(b);
        case op_shr:
        case op_ishr: return (unsigned)a >> shift_count(b);
        case op_shra:
        case op_ishra: return (unsigned)((int16_t)a >> shift_count(b));
        case op_not: return ~(unsigned)a;
        case op_popcnt: return (unsigned)__builtin_popcount((unsigned)a);
        case op_ldix: return (unsigned)lane;
        case op_ldsh: return shifted[lane];
        case op_multlo: return product[lane];
        case op_multhi: return product[lane] >> 16;
        case op_iread:
        case op_read: return cell(b, lane);
        default: return (unsigned)b;
        }
    }

    // Flags change in every lane, and registers only in the active ones.
    void write_register(const Instruction &instruction) {
        Opcode opcode = instruction.opcode;
        const uint16_t *left = opcode <= op_popcnt ? source(instruction.left) : 0;
        const uint16_t *right = opcode <= op_ult    ? source(instruction.right)
                                : opcode == op_read ? settled_source(instruction.right)
                                                    : 0;
        if ((opcode == op_addc || opcode == op_subc) && flag != flag_carry) fail("a carry is used that is not safe");
        if (opcode == op_ldsh && shift_steps_left) fail("the shift register is read before the shift has ended");
        uint16_t *dest = storage_of(instruction.dest);
        int flag_bit = opcode <= op_sub ? 16 : opcode == op_eq || opcode == op_lt ? 0 : -1;
        for (int lane = 0; lane < lanes; lane++) {
            unsigned result = compute(opcode, left ? left[lane] : 0, right ? right[lane] : instruction.right, lane);
            if (flag_bit >= 0) flags[lane] = result >> flag_bit & 1;
            if (active[lane]) dest[lane] = (uint16_t)result;
        }
        if (opcode <= op_shra)
            flag = opcode <= op_sub ? flag_carry : opcode == op_eq ? flag_eq : opcode == op_lt ? flag_lt : flag_none;
        ever_written |= 1U << instruction.dest;
    }

    // At each step, every lane whose count is not used up copies its neighbour.
    void shift_cells(const uint16_t *words, const uint16_t *counts, int direction) {
        int least = counts[0], most = counts[0];
        for (int lane = 0; lane < lanes; lane++) {
            if (counts[lane] < least) least = counts[lane];
            if (counts[lane] > most) most = counts[lane];
        }
        if (most > lanes) fail("a cell shift count is out of range");
        for (int lane = 0; lane < lanes; lane++) shifted[lane] = words[(lane + direction * least) & (lanes - 1)];
        for (int done = least; done < most; done++) {
            uint16_t before[most_lanes];
            memcpy(before, shifted, row_bytes());
            for (int lane = 0; lane < lanes; lane++)
                if (counts[lane] > done) shifted[lane] = before[(lane + direction) & (lanes - 1)];
        }
        shift_steps_left = most + 1;
    }

    void store(const Instruction &instruction) {
        const uint16_t *words = settled_source(instruction.left);
        const uint16_t *addresses = instruction.opcode == op_write ? settled_source(instruction.right) : 0;
        for (int lane = 0; lane < lanes; lane++) {
            uint16_t &word = cell(addresses ? addresses[lane] : instruction.right, lane);
            if (active[lane]) word = words[lane];
        }
    }

    void reduce(const uint16_t *words) {
        if (sum_count == most_sums) fail("too many sums are unread");
        int sum = 0;
        for (int lane = 0; lane < lanes; lane++) sum += active[lane] ? words[lane] : 0;
        sums[sum_count++] = sum;
    }

    void multiply(const uint16_t *left, const uint16_t *right) {
        for (int lane = 0; lane < lanes; lane++) product[lane] = (uint32_t)left[lane] * right[lane];
    }

    void step(const Instruction &instruction) {
        Opcode opcode = instruction.opcode;
        switch (opcode) {
        case op_mult: multiply(source(instruction.left), source(instruction.right)); break;
        case op_cellshl:
        case op_cellshr:
            shift_cells(source(instruction.left), source(instruction.right), opcode == op_cellshl ? 1 : -1);
            break;
        case op_write:
        case op_iwrite: store(instruction); break;
        case op_reduce: reduce(source(instruction.left)); break;
        case op_where:
            if (flag != instruction.right) fail("a where uses a flag that is not safe");
            if (is_flag_fresh) fail("a where follows its flag without a delay");
            memcpy(active, flags, (size_t)lanes);
            break;
        case op_endwhere: memset(active, 1, (size_t)lanes); break;
        case op_nop: counters().nops++; break;
        case op_setlc:
        case op_ijmpnzdec: break;
        default: write_register(instruction);
        }
        counters().instructions++;
        just_written = opcode <= op_read ? instruction.dest : -1;
        is_flag_fresh = opcode <= op_shra;
        is_unfenced = opcode != op_reduce;
        if (shift_steps_left) shift_steps_left--;
    }

    int lanes;
    uint16_t *registers, *rows;
    uint32_t product[most_lanes];
    uint16_t shifted[most_lanes];
    bool flags[most_lanes], active[most_lanes];
    int sums[most_sums], sum_count, sums_read;

    // For the checks.
    Flag flag;
    uint32_t ever_written;
    int just_written, shift_steps_left;
    bool is_flag_fresh, is_unfenced;
};

} // namespace connex_sim

#endif
