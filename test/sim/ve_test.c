#include "sim/sim.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// Leaves 0 to 7 in v1, and in vm1 whether each is above 4.
#define EIGHT "lvl 8\nvseq %v1\nvcmps.l %v2, 4, %v1\nvfmk.l.lt %vm1, %v2\n"

static SimOutcome run_body(const char *body) {
    char text[2048];
    int size = snprintf(text, sizeof text, "f: %s\nb.l.t (, %%s10)\n", body);
    SimOutcome outcome;
    sim_run(sim_find("ve"), &(SimJob){.text = text, .text_size = (size_t)size, .function = "f", .step_limit = 1000},
            &outcome);
    return outcome;
}

static int64_t result_of(const char *body) {
    SimOutcome outcome = run_body(body);
    if (outcome.error[0]) fail_msg("%s\n%s", body, outcome.error);
    return strtoll(outcome.result, NULL, 10);
}

static void returns(const char *body, int64_t expected) {
    if (result_of(body) != expected)
        fail_msg("%s\nwanted %lld, got %lld", body, (long long)expected, (long long)result_of(body));
}

// What is unconfirmed must not be the value that a program would hope for.
static void is_junk(const char *body, int64_t hoped) {
    if (result_of(body) == hoped) fail_msg("%s\ngave %lld", body, (long long)hoped);
}

static void fails(const char *body, const char *message) {
    SimOutcome outcome = run_body(body);
    if (!strstr(outcome.error, message)) fail_msg("%s\nwanted '%s', got '%s'", body, message, outcome.error);
}

TEST(scalars) {
    returns("or %s0, 0, (60)0", 15);
    returns("or %s0, 0, (62)1", -4);
    returns("lea %s1, -1\nlea.sl %s0, 2(, %s1)", 0x1ffffffff);
    returns("adds.w.sx %s0, 1, (33)0", INT32_MIN);
    returns("adds.w.zx %s0, -1, (0)1", UINT32_MAX);
    returns("lea %s1, 7\ncvt.s.w %s0, %s1\nsrl %s0, %s0, 32", 0x40e00000);
    returns("lea %s0, 1\nbrgt.w 0, %s0, 1f\nlea %s0, 2\n1:", 2);
    returns("lea %s1, 1\nfadd.d %s0, %s1, %s1", 0);
}

TEST(lengths_and_masks) {
    returns(EIGHT "svm %s0, %vm1, 0\nsrl %s0, %s0, 56", 7);
    returns(EIGHT "pcvm %s0, %vm1", 3);
    returns(EIGHT "lzvm %s0, %vm1", 5);
    returns(EIGHT "tovm %s0, %vm1", 8);
    returns(EIGHT "vbrd %v1, 9, %vm1\nvsum.l %v2, %v1\nlvs %s0, %v2(0)", 37);
    returns(EIGHT "lvl 2\nvbrd %v1, 9\nlvs %s0, %v1(2)", 2);
    returns(EIGHT "vmrg %v2, -1, %v1, %vm1\nvsum.l %v3, %v2\nlvs %s0, %v3(0)", 13);
}

TEST(moving_elements) {
    returns(EIGHT "vmv %v2, 3, %v1\nlvs %s0, %v2(1)", 4);
    returns(EIGHT "vcp %v2, %v1, %vm1\nlvs %s0, %v2(1)", 6);
    returns(EIGHT "vex %v2, %v1, %vm1\nlvs %s0, %v2(7)", 2);
    returns(EIGHT "vshf %v2, %v1, %v1, 4\nlvs %s0, %v2(3)", 0x300000000);
}

TEST(packed_mode) {
    returns("lvl 2\npvseq %v1\npvadds %v1, %v1, %v1\nlvs %s0, %v1(1)", 0x400000006);
    returns("lvl 1\nvbrd %v1, 0\nlvm %vm2, 0, (1)1\nlvm %vm3, 0, (0)1\npvbrd %v1, -1, %vm2\nlvs %s0, %v1(0)",
            -0x100000000);
}

TEST(unconfirmed_results_are_junk) {
    is_junk(EIGHT "svm %s0, %vm1, 1", 0);
    is_junk(EIGHT "vsum.l %v1, %v1\nlvs %s0, %v1(3)", 3);
    is_junk(EIGHT "negm %vm1, %vm0\nvsum.l %v2, %v1, %vm1\nlvs %s0, %v2(0)", 0);
    is_junk(EIGHT "vbrd %v2, %s11\nvgt %v1, %v2, 0, 0, %vm1\nlvs %s0, %v1(1)", 1);
    is_junk("lea %s1, 65\nsll %s0, (63)0, %s1", 2);
    is_junk("cmps.l %s0, 1, (0)1", 1);
    is_junk("cvt.s.w %s0, 0", 0);
}

TEST(unconfirmed_behaviour_faults) {
    fails("vseq %v0", "never set");
    fails("lvl 0\nvseq %v0", "length is 0");
    fails("lea %s0, 257\nlvl %s0", "257 is above 256");
    fails("lvl 2\nvld %v0, 0, %s11", "stride of 0");
    fails("lvl 2\nvld %v0, -8, %s11", "stride of -8");
    fails("lvl 2\nlea %s0, 2(, %s11)\nvldl.sx %v0, 4, %s0", "not aligned");
    fails(EIGHT "vmv %v1, 1, %v1", "within one register");
    fails(EIGHT "vdivs.l %v2, 1, %v1", "division by zero");
    fails(EIGHT "vrcp.d %v2, %v1", "estimate");
}

TEST(bad_programs) {
    fails("pvmuls %v0, %v1, %v2", "unknown instruction");
    fails("adds %s0, %s1, %s2", "unknown instruction");
    fails("adds.l %s0, 64, %s1", "invalid operand");
    fails("negm %vm0, %vm1", "invalid operand");
    fails("or %s64, 0, %s1", "unknown register");
    fails("lea %s18, 0", "does not preserve %s18");
    fails("b.l.t 0", "trapped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars),
        cmocka_unit_test(lengths_and_masks),
        cmocka_unit_test(moving_elements),
        cmocka_unit_test(packed_mode),
        cmocka_unit_test(unconfirmed_results_are_junk),
        cmocka_unit_test(unconfirmed_behaviour_faults),
        cmocka_unit_test(bad_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
