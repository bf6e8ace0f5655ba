// Bump allocation. Blocks never move and are released all together, so a pointer into an array that has since
// grown still reads its old contents.
#pragma once

#include "support/bits.h"
#include "support/failure.h"

#include <stddef.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;
typedef struct ChunkCache ChunkCache;

typedef struct {
    void *(*allocate)(void *user, size_t size); // NULL means malloc and free
    void (*release)(void *user, void *block);
    void *user;
    ChunkCache *cache; // may be NULL
} Allocator;

typedef struct {
    char *next, *end;
    ArenaChunk *used, *spare;
    ArenaChunk *large; // each of these holds just one block
    Allocator allocator;
    Failure *failure;
} Arena;

void arena_init(Arena *arena, Allocator allocator, Failure *failure);
// Forgets every allocation, and keeps the memory of the small ones for the next.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);
// Says that a block need last only as long as those of `to`, which must have the same allocator.
void arena_hand_over(Arena *from, Arena *to, const void *block);
RARE void *arena_refill(Arena *arena, size_t size);

static inline void *arena_allocate(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= (size_t)(arena->end - arena->next)) return arena_refill(arena, size);
    void *block = arena->next;
    arena->next += size;
    return block;
}

static inline void *arena_zeroed(Arena *arena, size_t size) { return memset(arena_allocate(arena, size), 0, size); }
static inline void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}
char *arena_string(Arena *arena, const char *text, size_t length);

#define NEW_ARRAY(arena, Item, count) ((Item *)arena_allocate(arena, sizeof(Item) * (size_t)(count)))
#define NEW_ZEROED(arena, Item, count) ((Item *)arena_zeroed(arena, sizeof(Item) * (size_t)(count)))

// A growing array; all zeros is empty.
#define ARRAY(Item)                                                                                                    \
    struct {                                                                                                           \
        Item *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        uint32_t count, capacity;                                                                                      \
    }

// Starts an array over, with room for `size` items.
#define RESERVE(arena, array, size)                                                                                    \
    ((array).count = 0, (array).capacity = (size),                                                                     \
     (array).items = arena_allocate(arena, (array).capacity * sizeof *(array).items))

// An empty array may have no items, and C allows no arithmetic on that null pointer.
#define FOR_EACH(Item, item, array) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                   \
    for (Item *item = (array).items; (item) && (item) < (array).items + (array).count; (item)++)

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

#define PUSH(arena, array, ...)                                                                                        \
    do {                                                                                                               \
        if ((array).count == (array).capacity)                                                                         \
            (array).items = arena_grow(arena, (array).items, &(array).capacity, sizeof *(array).items);                \
        (array).items[(array).count] = (__VA_ARGS__);                                                                  \
        (array).count++;                                                                                               \
    } while (0)
