// As much of this header as the tests' runners use; see ../board.c.
#pragma once

#include <sys/types.h>

enum { PROT_NONE, PROT_READ, PROT_WRITE };
enum { MAP_PRIVATE = 1, MAP_ANONYMOUS };
#define MAP_FAILED ((void *)-1)

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);
int mprotect(void *address, size_t size, int protection);
