// Loaded modules side by side: in their thousands, on several threads, and across a fork.
#include "test/driver/loading.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIVE_MODULES = 6000, LOADS = 6000, THREADS = 3, LOADS_A_THREAD = 500 };

static bool works(const lw_code *code, int addend) {
    return code && ((Caller *)lw_code_symbol(code, "f"))(unwind_fully, 1) == 1 + addend;
}

static uintptr_t page_of(const lw_code *code) {
    return (uintptr_t)lw_code_symbol(code, "f") / (uintptr_t)sysconf(_SC_PAGESIZE);
}

static int compare_pages(const void *first, const void *second) {
    uintptr_t a = *(const uintptr_t *)first, b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

// Some stay for a while, in the way of the others.
static void pages_are_used_again(void **state) {
    (void)state;
    enum { KEPT = 16 };
    static uintptr_t pages[LOADS];
    lw_context *context = lw_context_create(NULL);
    const lw_target *target = host_target(context);
    lw_code *kept[KEPT] = {0};
    for (int i = 0; i < LOADS; i++) {
        lw_code **place = &kept[i % 37 ? 0 : i / 37 % KEPT];
        lw_code_destroy(*place);
        *place = load_caller(context, target, i);
        assert_true(works(*place, i));
        pages[i] = page_of(*place);
    }
    for (int i = 0; i < KEPT; i++) lw_code_destroy(kept[i]);
    lw_context_destroy(context);
    qsort(pages, LOADS, sizeof *pages, compare_pages);
    unsigned different = 1;
    for (int i = 1; i < LOADS; i++) different += pages[i] != pages[i - 1];
    assert_in_range(different, KEPT, 64);
}

static void live_modules_take_few_mappings(void **state) {
    (void)state;
    static lw_code *codes[LIVE_MODULES];
    lw_context *context = lw_context_create(NULL);
    const lw_target *target = host_target(context);
    unsigned before = survey_mappings().count;
    for (int i = 0; i < LIVE_MODULES; i++) codes[i] = load_caller(context, target, i);
    for (int i = 0; i < LIVE_MODULES; i += 2) lw_code_destroy(codes[i]);
    assert_in_range(survey_mappings().count, 0, before + LIVE_MODULES / 20);
    for (int i = 0; i < LIVE_MODULES; i += 2) codes[i] = load_caller(context, target, i);
    assert_in_range(survey_mappings().count, 0, before + LIVE_MODULES / 20);
    assert_int_equal(survey_mappings().writable_code, 0);
    for (int i = 0; i < LIVE_MODULES; i++) {
        assert_true(works(codes[i], i));
        lw_code_destroy(codes[i]);
    }
    lw_context_destroy(context);
}

static struct {
    const lw_target *target;
    lw_code *steady;
    _Atomic(lw_code *) handed; // from one thread to another
    atomic_bool stops;
    atomic_int faults;
} shared;

static void *run_steady_code(void *unused) {
    while (!shared.stops) shared.faults += !works(shared.steady, 100);
    return unused;
}

static void *load_and_swap(void *tells_debugger) {
    lw_context *context = lw_context_create(NULL);
    lw_context_set_option(context, LW_TELL_DEBUGGER, tells_debugger != NULL);
    for (int i = 0; i < LOADS_A_THREAD; i++) {
        lw_code *own = load_caller(context, shared.target, i);
        lw_code *other = atomic_exchange(&shared.handed, load_caller(context, shared.target, 3));
        shared.faults += !works(own, i) || (other && !works(other, 3));
        lw_code_destroy(own);
        lw_code_destroy(other);
    }
    lw_context_destroy(context);
    return NULL;
}

static void loading_disturbs_no_other_thread(void **state) {
    (void)state;
    lw_context *context = lw_context_create(NULL);
    shared.target = host_target(context);
    shared.steady = load_caller(context, shared.target, 100);
    pthread_t runner, loaders[THREADS];
    assert_int_equal(pthread_create(&runner, NULL, run_steady_code, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&loaders[i], NULL, load_and_swap, i ? &shared : NULL), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(loaders[i], NULL);
    shared.stops = true;
    pthread_join(runner, NULL);
    assert_int_equal(shared.faults, 0);
    lw_code_destroy(shared.handed);
    lw_code_destroy(shared.steady);
    lw_context_destroy(context);
}

static bool churn(lw_context *context, const lw_target *target) {
    bool is_sound = true;
    for (int i = 0; i < 200; i++) {
        lw_code *code = load_caller(context, target, i);
        is_sound &= works(code, i);
        lw_code_destroy(code);
    }
    return is_sound;
}

// The child destroys a module and fills its pages with others, while the parent keeps it.
static void a_child_has_code_of_its_own(void **state) {
    (void)state;
    lw_context *context = lw_context_create(NULL);
    const lw_target *target = host_target(context);
    lw_code *code = load_caller(context, target, 1000);
    pid_t child = fork();
    if (!child) {
        bool is_inherited = works(code, 1000);
        lw_code_destroy(code);
        _exit(!is_inherited || !churn(context, target));
    }
    assert_true(churn(context, target));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(works(code, 1000));
    lw_code_destroy(code);
    lw_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_are_used_again),
        cmocka_unit_test(a_child_has_code_of_its_own),
        cmocka_unit_test(live_modules_take_few_mappings),
        cmocka_unit_test(loading_disturbs_no_other_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
