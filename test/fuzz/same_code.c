// Compares our object with the assembler's. Equal bytes are the same instructions, and no longer.
#include "test/fuzz/fuzz.h"

#include <elf.h>

typedef struct {
    const uint8_t *bytes;
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols, *symbols_end;
    const char *names;
    unsigned section_count;
} ElfFile;

typedef struct {
    const uint8_t *bytes;
    const Elf64_Rela **relocations; // by offset in the function; the assembler lists those of jumps last
    bool *is_branch;                // by offset too
} Body;

static ElfFile read_elf(const void *bytes) {
    const Elf64_Ehdr *header = bytes;
    ElfFile file = {.bytes = bytes, .section_count = header->e_shnum};
    file.sections = (const Elf64_Shdr *)(file.bytes + header->e_shoff);
    const Elf64_Shdr *table = file.sections;
    while (table->sh_type != SHT_SYMTAB) table++;
    file.symbols = (const Elf64_Sym *)(file.bytes + table->sh_offset);
    file.symbols_end = file.symbols + table->sh_size / sizeof *file.symbols;
    file.names = (const char *)file.bytes + file.sections[table->sh_link].sh_offset;
    return file;
}

// The assembler for RISC-V fills in a branch, and still lists it for the linker.
static bool is_settled_branch(const ElfFile *file, const Elf64_Rela *relocation) {
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    return ((const Elf64_Ehdr *)file->bytes)->e_machine == EM_RISCV &&
           (type == R_RISCV_BRANCH || type == R_RISCV_JAL || type == R_RISCV_RVC_BRANCH || type == R_RISCV_RVC_JUMP);
}

static Body body_of(const ElfFile *file, const Elf64_Sym *function, Arena *arena) {
    Body body = {file->bytes + file->sections[function->st_shndx].sh_offset + function->st_value,
                 NEW_ZEROED(arena, const Elf64_Rela *, function->st_size),
                 NEW_ZEROED(arena, bool, function->st_size + 4)};
    for (const Elf64_Shdr *section = file->sections; section < file->sections + file->section_count; section++) {
        if (section->sh_type != SHT_RELA || section->sh_info != function->st_shndx) continue;
        const Elf64_Rela *next = (const Elf64_Rela *)(file->bytes + section->sh_offset);
        for (const Elf64_Rela *end = next + section->sh_size / sizeof *next; next < end; next++) {
            uint64_t at = next->r_offset - function->st_value;
            if (at >= function->st_size) continue;
            if (is_settled_branch(file, next))
                memset(body.is_branch + at, true, 4);
            else
                body.relocations[at] = next;
        }
    }
    return body;
}

// Each file has its constants and its internal names in places of its own.
static bool refer_alike(const ElfFile files[2], const Elf64_Rela *ours, const Elf64_Rela *theirs) {
    if (!ours || !theirs) return ours == theirs;
    const Elf64_Sym *our = &files[0].symbols[ELF64_R_SYM(ours->r_info)],
                    *their = &files[1].symbols[ELF64_R_SYM(theirs->r_info)];
    if (ELF64_ST_BIND(their->st_info) == STB_LOCAL) return ELF64_ST_BIND(our->st_info) == STB_LOCAL;
    return ELF64_R_TYPE(ours->r_info) == ELF64_R_TYPE(theirs->r_info) && ours->r_addend == theirs->r_addend &&
           !strcmp(files[0].names + our->st_name, files[1].names + their->st_name);
}

// The offset of the first difference, or UINT64_MAX.
static uint64_t first_difference(const ElfFile files[2], const Elf64_Sym *ours, const Elf64_Sym *theirs) {
    Arena arena = new_arena();
    Body our = body_of(&files[0], ours, &arena), their = body_of(&files[1], theirs, &arena);
    uint64_t at = 0;
    while (at < ours->st_size && at < theirs->st_size && our.bytes[at] == their.bytes[at] &&
           refer_alike(files, our.relocations[at], their.relocations[at]))
        at++;
    // That assembler leaves a branch long if it would reach only once it is short.
    bool is_shorter = ours->st_size < theirs->st_size && their.is_branch[at];
    arena_release(&arena);
    return is_shorter || (at == ours->st_size && at == theirs->st_size) ? UINT64_MAX : at;
}

void compare_code(Case *one, const void *our_object, const void *assembled) {
    const ElfFile files[] = {read_elf(our_object), read_elf(assembled)};
    for (const Elf64_Sym *ours = files[0].symbols; ours < files[0].symbols_end; ours++) {
        if (ELF64_ST_TYPE(ours->st_info) != STT_FUNC) continue;
        const char *name = files[0].names + ours->st_name;
        const Elf64_Sym *theirs = files[1].symbols;
        while (theirs < files[1].symbols_end && strcmp(files[1].names + theirs->st_name, name) != 0) theirs++;
        uint64_t same = theirs < files[1].symbols_end ? first_difference(files, ours, theirs) : 0;
        if (same == UINT64_MAX) continue;
        fail_case(one, "the code differs from the assembler's at @%s+%#llx", name, (unsigned long long)same);
        return;
    }
}
