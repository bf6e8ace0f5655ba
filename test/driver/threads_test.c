// Contexts on different threads share nothing. The tsan preset runs this under ThreadSanitizer.
#include "test/driver/fixture.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 20 };

typedef struct {
    pthread_t thread;
    const lw_target *target;
    Transcript output;
    lw_status status;
} User;

static void *use_library(void *argument) {
    User *user = argument;
    for (unsigned round = 0; round < ROUNDS && !user->status; round++) {
        lw_context *context = lw_context_create(NULL);
        lw_context_set_option(context, LW_JOBS, 1 + round % 3);
        user->output.length = 0;
        user->status = use_everything(context, user->target, output_to(&user->output));
        lw_context_destroy(context);
    }
    return NULL;
}

static void contexts_are_independent(void **state) {
    static User alone, users[THREADS];
    (void)state;
    for (size_t t = 0; (alone.target = lw_target_at(t)); t++) {
        use_library(&alone);
        assert_int_equal(alone.status, LW_OK);
        for (User *user = users; user < users + THREADS; user++) {
            user->target = alone.target;
            assert_int_equal(pthread_create(&user->thread, NULL, use_library, user), 0);
        }
        for (User *user = users; user < users + THREADS; user++) pthread_join(user->thread, NULL);
        for (User *user = users; user < users + THREADS; user++) {
            assert_int_equal(user->status, LW_OK);
            assert_string_equal(user->output.text, alone.output.text);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contexts_are_independent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
