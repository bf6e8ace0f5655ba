// C++ exceptions and the cancellation of a thread pass through our frames.
// RUN: OTHER_FLAGS='-x c++' both-halves x86-avx2 %s
// RUN: OTHER_FLAGS='-x c++' both-halves x86-avx2 %s -fno-asynchronous-unwind-tables
#ifdef UNDER_TEST
int apply(int (*function)(int), int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += function(i);
    return sum;
}
#else
#include <pthread.h>
extern "C" int apply(int (*function)(int), int count);

static int destroyed;
struct Witness {
    ~Witness() { destroyed++; }
};

static void *be_cancelled(void *) {
    Witness witness;
    apply([](int) { return pthread_cancel(pthread_self()), pthread_testcancel(), 0; }, 1);
    return nullptr;
}

int main() {
    pthread_t thread;
    pthread_create(&thread, nullptr, be_cancelled, nullptr);
    pthread_join(thread, nullptr);
    try {
        apply([](int i) { return i == 3 ? throw 7 : i; }, 10);
    } catch (int thrown) {
        return thrown != 7 || destroyed != 1;
    }
    return 1;
}
#endif
