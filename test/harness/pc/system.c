// Just enough of Linux for a static program on a bare PC. The ROM starts with a tar archive of the program's files,
// and what it writes becomes another one, which the emulator's debugger saves.
#include <asm/prctl.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// NOLINTBEGIN(performance-no-int-to-ptr): memory here is a map of addresses
enum { PAGE = 4096, BLOCK = 512, MAX_FILES = 32, FIRST_FILE = 3, PRESENT = 3, FAULT_STATUS = 139 };
enum { DIRECTORY = 0x3000, GATES = 0x7000, STATE = 0x8000, PRINTED = 0x10000, PRINTED_LIMIT = 0x70000 };
enum { PAGE_TABLES = 0x100000, STACK_TOP = 0x400000, MAPPED = 0x1000000, ARCHIVE = 0x2000000, FS_BASE = 0x100 };
static const uintptr_t rom = 0xffe00000;

typedef struct {
    char name[100], mode[8], owners[16], size[12], time[12], checksum[8], rest[356];
} Header;

typedef struct {
    const char *bytes;
    size_t size, position;
} File;

typedef struct {
    File files[MAX_FILES];
    size_t file_count, printed, mapped;
    Header *written; // the last file of the new archive; only that one can grow
    size_t written_size;
} State;

typedef struct {
    uintptr_t number, args[6];
} Call;

typedef struct {
    uintptr_t entry, *stack;
} Start;

extern const char on_fault[] __attribute__((visibility("hidden")));
Start load_program(void);
long serve(const Call *call);
_Noreturn void report_fault(const uintptr_t *frame);

static State *state(void) { return (State *)STATE; }
static size_t round_to(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static void copy(void *to, const void *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

static bool is_same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

static File find_file(const char *name) {
    for (const Header *header = (const Header *)rom; *header->name;) {
        size_t size = 0;
        for (const char *digit = header->size; *digit; digit++) size = size * 8 + (size_t)(*digit - '0');
        if (is_same(header->name, name)) return (File){(const char *)(header + 1), size, 0};
        header += 1 + round_to(size, BLOCK) / BLOCK;
    }
    return (File){0};
}

static void write_octal(char *field, size_t digits, size_t number) {
    for (; digits--; number /= 8) field[digits] = (char)('0' + number % 8);
}

// Returns the end of the archive.
static Header *end_file(void) {
    Header *header = state()->written;
    if (!header) return (Header *)ARCHIVE;
    write_octal(header->mode, sizeof header->mode - 1, 0644);
    write_octal(header->size, sizeof header->size - 1, state()->written_size);
    size_t sum = sizeof header->checksum * ' ';
    for (size_t i = 0; i < sizeof *header; i++) sum += ((const uint8_t *)header)[i];
    write_octal(header->checksum, sizeof header->checksum - 1, sum);
    return header + 1 + round_to(state()->written_size, BLOCK) / BLOCK;
}

static void begin_file(const char *name) {
    state()->written = end_file();
    state()->written_size = 0;
    copy(state()->written->name, name, length_of(name));
}

static long append(const void *bytes, size_t size) {
    copy((char *)(state()->written + 1) + state()->written_size, bytes, size);
    state()->written_size += size;
    return (long)size;
}

static long print(const void *bytes, size_t size) {
    if (state()->printed + size > PRINTED_LIMIT) return -ENOSPC;
    copy((char *)PRINTED + state()->printed, bytes, size);
    state()->printed += size;
    return (long)size;
}

static _Noreturn void finish(long status) {
    begin_file(".printed");
    append((const void *)PRINTED, state()->printed);
    begin_file(".status");
    append((const char[]){(char)status}, 1);
    for (;;) __asm__ volatile("xchg %%bx, %%bx" : : "a"((uintptr_t)(end_file() + 2) - ARCHIVE) : "memory");
}

// Some faults push a small code after the address.
_Noreturn void report_fault(const uintptr_t *frame) {
    char text[] = "a fault at 0x00000000\n";
    uintptr_t address = frame[frame[0] < STACK_TOP];
    for (char *digit = text + sizeof text - 3; *digit == '0'; address /= 16)
        *digit-- = "0123456789abcdef"[address % 16];
    print(text, sizeof text - 1);
    finish(FAULT_STATUS);
}

static long open_file(const char *name, uintptr_t flags) {
    if (state()->file_count == MAX_FILES) return -EMFILE;
    if (flags & O_WRONLY)
        begin_file(name);
    else if (!(state()->files[state()->file_count] = find_file(name)).bytes)
        return -ENOENT;
    return FIRST_FILE + (long)state()->file_count++;
}

static long read_file(File *file, void *bytes, size_t size, size_t position) {
    if (position >= file->size) return 0;
    if (size > file->size - position) size = file->size - position;
    copy(bytes, file->bytes + position, size);
    file->position = position + size;
    return (long)size;
}

static long protect(uintptr_t start, size_t size, uintptr_t access) {
    uint64_t flags = access & PROT_WRITE ? PRESENT : access != PROT_NONE;
    for (uintptr_t page = start; page < start + size; page += PAGE)
        ((uint64_t *)PAGE_TABLES)[page / PAGE] = page | flags;
    __asm__ volatile("mov %%cr3, %%rax; mov %%rax, %%cr3" : : : "rax", "memory");
    return 0;
}

static long map(size_t size, uintptr_t access) {
    uintptr_t start = MAPPED + state()->mapped;
    if (start + size > ARCHIVE) return -ENOMEM;
    state()->mapped += round_to(size, PAGE);
    protect(start, size, access);
    return (long)start;
}

long serve(const Call *call) {
    const uintptr_t *args = call->args;
    File *file = &state()->files[(args[0] - FIRST_FILE) % MAX_FILES];
    switch (call->number) {
    case SYS_openat: return open_file((const char *)args[1], args[2]);
    case SYS_read: return read_file(file, (void *)args[1], args[2], file->position);
    case SYS_pread64: return read_file(file, (void *)args[1], args[2], args[3]);
    case SYS_write: return (args[0] < FIRST_FILE ? print : append)((const void *)args[1], args[2]);
    case SYS_mmap: return map(args[1], args[2]);
    case SYS_mprotect: return protect(args[0], args[1], args[2]);
    case SYS_arch_prctl:
        if (args[0] != ARCH_SET_FS) return -EINVAL;
        __asm__ volatile("wrmsr" : : "c"(0xc0000000 + FS_BASE), "a"(args[1]), "d"(0));
        return 0;
    case SYS_brk:
    case SYS_close:
    case SYS_munmap: return 0;
    case SYS_exit_group: finish((long)args[0]);
    default: return -ENOSYS;
    }
}

// Small pages as far as the new archive, so that they can be protected; the first one faults.
static void prepare_processor(void) {
    protect(PAGE, ARCHIVE - PAGE, PROT_WRITE);
    for (size_t i = 0; i < ARCHIVE >> 21; i++) ((uint64_t *)DIRECTORY)[i] = PAGE_TABLES + i * PAGE + PRESENT;
    uintptr_t handler = (uintptr_t)on_fault;
    for (size_t i = 0; i < 32; i++)
        ((uint64_t *)GATES)[2 * i] = (handler >> 16) << 48 | 0x8e00ULL << 32 | 24 << 16 | (handler & 0xffff);
    __asm__ volatile("lidt %0" : : "m"(*(const uint16_t(*)[5])(const uint16_t[5]){32 * 16 - 1, GATES}) : "memory");
}

Start load_program(void) {
    prepare_processor();
    File arguments = find_file(".arguments"), program = find_file(arguments.bytes);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)program.bytes;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(program.bytes + header->e_phoff);
    for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum; segment++)
        if (segment->p_type == PT_LOAD)
            copy((void *)segment->p_vaddr, program.bytes + segment->p_offset, segment->p_filesz);
    uintptr_t *stack = (uintptr_t *)(STACK_TOP - PAGE), *next = stack + 1;
    for (const char *word = arguments.bytes; word < arguments.bytes + arguments.size; word += length_of(word) + 1)
        *next++ = (uintptr_t)word;
    *stack = (uintptr_t)(next - stack - 1);
    const uintptr_t facts[] = {AT_PHDR, (uintptr_t)segments, AT_PHNUM,         header->e_phnum, AT_PAGESZ,
                               PAGE,    AT_RANDOM,           (uintptr_t)header};
    copy(next + 2, facts, sizeof facts); // after the ends of the arguments and of the environment
    return (Start){header->e_entry, stack};
}
// NOLINTEND(performance-no-int-to-ptr)
