// The C library has room for thread-local data only in what it has loaded itself. So a module has a key, under which
// each thread keeps its copy. A copy is freed when its thread ends or the code is destroyed, whichever comes first.
#include "codegen/load/load.h"

#include <stdlib.h>

typedef struct ThreadCopy ThreadCopy;

struct ThreadCopy {
    ThreadCopy *next;
    uint8_t *bytes;
    ThreadData *data;
    pthread_t thread;
    unsigned rounds_left;
};

// A thread may end while its code is destroyed, so the list of all copies outlives any module.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ThreadCopy *all_copies;

// The destructors of other keys may still use the data, so it goes in the last of the rounds that POSIX promises.
enum { DESTRUCTOR_ROUNDS = 4 };

static void free_copy(ThreadCopy **link) {
    ThreadCopy *copy = *link;
    *link = copy->next;
    free(copy->bytes);
    free(copy);
}

static void end_thread(void *value) {
    pthread_mutex_lock(&lock);
    ThreadCopy **link = &all_copies;
    while (*link && ((*link)->bytes != value || !pthread_equal((*link)->thread, pthread_self()))) link = &(*link)->next;
    if (*link && (!--(*link)->rounds_left || pthread_setspecific((*link)->data->key, value))) free_copy(link);
    pthread_mutex_unlock(&lock);
}

void open_thread_data(ThreadData *data, Failure *failure) {
    if (pthread_key_create(&data->key, end_thread))
        fail_at(failure, 0, 0, "thread-local data cannot be loaded: the process has no key left for it");
}

void close_thread_data(ThreadData *data) {
    pthread_mutex_lock(&lock);
    pthread_key_delete(data->key);
    for (ThreadCopy **link = &all_copies; *link;) {
        if ((*link)->data == data)
            free_copy(link);
        else
            link = &(*link)->next;
    }
    pthread_mutex_unlock(&lock);
}

// The code that asks has no way to hear of a failure. Without memory it traps, as under the C library's loader.
RARE static uint8_t *add_copy(ThreadData *data) {
    ThreadCopy *copy = malloc(sizeof *copy);
    uint8_t *bytes = aligned_alloc(data->alignment, round_up(data->size, data->alignment));
    if (!copy || !bytes || pthread_setspecific(data->key, bytes)) __builtin_trap();
    pthread_mutex_lock(&lock);
    *copy = (ThreadCopy){all_copies, bytes, data, pthread_self(), DESTRUCTOR_ROUNDS};
    all_copies = copy;
    pthread_mutex_unlock(&lock);
    return memcpy(bytes, data->first_bytes, data->size);
}

void *find_thread_variable(const ThreadVariable *variable) {
    uint8_t *bytes = pthread_getspecific(variable->data->key);
    return (bytes ? bytes : add_copy(variable->data)) + variable->offset;
}

intptr_t find_past_thread_pointer(const ThreadVariable *variable) {
    return (intptr_t)find_thread_variable(variable) - (intptr_t)__builtin_thread_pointer();
}
