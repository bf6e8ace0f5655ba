// The process's pool of memory for loaded code.
#pragma once

#include "codegen/load/unwinder.h"

typedef struct Chunk Chunk;

enum { DATA_ALIGNMENT = 512 };

// What one module has: whole pages for its code and constants, and writable bytes within their reach.
typedef struct {
    Chunk *chunk; // NULL for nothing
    size_t first, count;
    uint8_t *code, *data;
    PageEntry *entries; // by page of `code`
} Pages;

size_t page_size(void);
// The bytes are zeros, and writable.
Pages take_pages(const Target *target, size_t code_size, size_t data_size, Failure *failure);
// Makes the code executable, and no longer writable. `size` bytes of it are instructions.
void seal_pages(const Pages *pages, size_t size, Failure *failure);
// If it `retires` them, their memory is freed but their addresses are never used again.
void return_pages(const Pages *pages, bool retires);

// For all that the loader keeps for the whole process. A fork waits until it is free.
void lock_loader(void);
void unlock_loader(void);
