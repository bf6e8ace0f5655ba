// A few chunks that arenas have released, for the next ones to take: a small module then asks the system for nothing.
#pragma once

#include "support/arena.h"

#include <pthread.h>

struct ChunkCache {
    pthread_mutex_t lock;
    ArenaChunk *chunks; // the latest first, as it may still be in the processor's cache
    unsigned count;
};

// Gives the chunks of `allocator->cache` back.
void empty_chunk_cache(const Allocator *allocator);
