// Starts a C program on the MPS3 AN547 board. Files go through semihosting, and the MPU stands in for page protection.
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_SIZE = 4096, MAX_GUARDS = 8, FAULT_STATUS = 4 };

typedef struct {
    uint32_t control, number, base, limit;
} Mpu;

typedef struct {
    uintptr_t start, end;
} Guard;

static Guard guards[MAX_GUARDS];
static unsigned guard_count;

void fault(void);
void fault(void) { _exit(FAULT_STATUS); }

// The reset handler turns on the floating-point and vector unit.
__asm__(".pushsection .vectors, \"a\"\n.word 0x20080000, reset\n.rept 14\n.word fault\n.endr\n.popsection\n"
        ".pushsection .text\n.thumb_func\n"
        "reset: movw r0, #0xed88\nmovt r0, #0xe000\nmov r1, #0xf00000\nstr r1, [r0]\nisb\nb _start\n.popsection");

// An access faults where two regions overlap.
static void load_guards(void) {
    volatile Mpu *mpu = (volatile Mpu *)0xe000ed94; // NOLINT(performance-no-int-to-ptr)
    mpu->control = 0;
    for (unsigned region = 0; region < 2 * guard_count; region++) {
        mpu->number = region;
        mpu->base = guards[region / 2].start | 2;
        mpu->limit = (guards[region / 2].end - 32) | 1;
    }
    mpu->control = 5;
}

// Access can be given back only in the middle of the latest range that lost it.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
int mprotect(void *address, size_t size, int protection) {
    Guard range = {(uintptr_t)address, (uintptr_t)address + size};
    if (guard_count == MAX_GUARDS) return -1;
    if (protection != PROT_NONE) {
        Guard *around = &guards[guard_count - 1], above = {range.end, around->end};
        around->end = range.start;
        range = above;
    }
    guards[guard_count++] = range;
    load_guards();
    return 0;
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    (void)address, (void)flags, (void)file, (void)offset;
    char *pages = memalign(PAGE_SIZE, size + PAGE_SIZE);
    return pages && (protection != PROT_NONE || !mprotect(pages, size, protection)) ? pages : MAP_FAILED;
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    return lseek(file, offset, SEEK_SET) < 0 ? -1 : read(file, bytes, size);
}

// The script that starts the board limits its time.
unsigned alarm(unsigned seconds) { return seconds; }

// The library's own version wants the stack above the heap.
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void *_sbrk(ptrdiff_t more);  // NOLINT(bugprone-reserved-identifier)
void *_sbrk(ptrdiff_t more) { // NOLINT(bugprone-reserved-identifier)
    extern char end[];
    static char *top = end;
    return (top += more) - more;
}
