// Runs vcheck as a user does, on files in the working directory.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include <cmocka.h>

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

// An empty `message` means that nothing may be printed.
static void expect(const char *arguments, const char *patterns, const char *input, int status, const char *message) {
    write_file("patterns", patterns);
    write_file("input", input);
    char command[4096], said[4096];
    snprintf(command, sizeof command, "'%s' %s <input 2>&1", VCHECK, arguments);
    FILE *pipe = popen(command, "r"); // NOLINT(bugprone-command-processor)
    assert_non_null(pipe);
    said[fread(said, 1, sizeof said - 1, pipe)] = '\0';
    int result = pclose(pipe);
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status || (*message ? !strstr(said, message) : *said != '\0'))
        fail_msg("patterns:\n%s\nwanted status %d and '%s', got %d and:\n%s", patterns, status, message,
                 WEXITSTATUS(result), said);
}

static void passes(const char *patterns, const char *input) { expect("patterns", patterns, input, 0, ""); }
static void fails(const char *patterns, const char *input, const char *message) {
    expect("patterns", patterns, input, 1, message);
}

#define TEST(name) static void name(void **state __attribute__((unused)))

TEST(matches_in_order) {
    passes("; CHECK: a.b\n// CHECK: (c)", "x a.b\n(c)\n");
    passes("--CHECK: add  s0, s1", "\tadd\ts0,   s1\n");
    passes("\xEF\xBB\xBF"
           "CHECK: {{^}}a{{$}}\r\nCHECK-EMPTY:\r\nCHECK-NEXT: b\r\n",
           "\xEF\xBB\xBF"
           "a\r\n\r\nb\r\n");
    fails("CHECK: a.b", "axb", "not found");
    fails("CHECK: b\nCHECK: a", "a\nb\n", "patterns:2:8: error");
}

TEST(next_same_and_empty) {
    passes("CHECK: a\nCHECK-SAME: b\nCHECK-NEXT: c\nCHECK-EMPTY:\nCHECK-EMPTY:\nCHECK-NEXT: d", "a b\nc\n\n\nd");
    fails("CHECK: a\nCHECK-NEXT: b", "a b\n", "not on the next line");
    fails("CHECK: a\nCHECK-NEXT: b", "a\n\nb\n", "not on the next line");
    fails("CHECK: a\nCHECK-SAME: b", "a\nb\n", "not on the same line");
    fails("CHECK: a\nCHECK-EMPTY:", "a\nb\n\n", "not empty");
    fails("CHECK: a\nCHECK-EMPTY:", "a\n", "no next line");
}

TEST(exclusions) {
    passes("CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x");
    fails("CHECK: a\nCHECK-NOT: y\nCHECK-NOT: x\nCHECK: b", "a x b", "<stdin>:1:3: note: the match is here");
    fails("CHECK: a\nCHECK-NOT: x", "a\nx", "excluded");
    fails("CHECK-NOT: x\nCHECK-LABEL: f", "x f", "excluded");
    expect("--implicit-check-not=x patterns", "CHECK: x1", "x1 y", 0, "");
    expect("--implicit-check-not x patterns", "CHECK: x1", "x1 x2", 1, "excluded");
}

TEST(any_order) {
    passes("CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c");
    passes("CHECK-DAG: a\nCHECK-DAG: a", "a a");
    fails("CHECK-DAG: a\nCHECK-DAG: a", "a b", "patterns:2:12: error");
    fails("CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a c b", "not found");
    fails("CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", "not found");
    fails("CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: c\nCHECK-DAG: b", "a x b c", "excluded");
}

TEST(labels) {
    const char *patterns = "CHECK-LABEL: f:\nCHECK-NEXT: one\nCHECK-LABEL: g:\nCHECK: two";
    passes(patterns, "f:\none\ng:\ntwo\n");
    fails(patterns, "f:\ng:\none\ntwo\n", "patterns:2:13: error");
    fails(patterns, "f:\ng:\n", "patterns:4:8: error");
    fails("CHECK-LABEL: [[X:a]]", "a", "cannot hold variables");
}

TEST(counts) {
    passes("CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na\n");
    fails("CHECK-COUNT-3: a", "a a", "found 2 of 3");
    fails("CHECK-COUNT-0: a", "a", "needs a count");
    fails("CHECK-COUNT-2x: a", "a a", "needs a count");
}

TEST(regular_expressions) {
    passes("CHECK: x{{a|b}}y {{[0-9]{2}}} {{[{]}}", "xby 12 {");
    passes("CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}");
    fails("CHECK: x{{a|b}}y", "xa", "not found");
    fails("CHECK: a{{.*}}b", "a\nb", "not found");
    fails("CHECK: a\nCHECK: {{^}}b", "ab", "not found");
    fails("CHECK: {{(}}", "(", "bad regular expression");
    fails("CHECK: a {{b", "a", "patterns:1:10: error: '{{' is not closed");
}

TEST(string_variables) {
    passes("CHECK: {{(x)}} [[R:s[0-9]]], [[R]]\nCHECK: [[[R]]]", "x s1, s2\nx s3, s3\n[s3]");
    fails("CHECK: [[R:a.]]\nCHECK: [[R]]", "a. ax", "with 'R' equal to 'a.'");
    fails("CHECK-NOT: [[R]]", "a", "undefined variable 'R'");
    expect("-DR=s1 '-D#N=4' patterns", "CHECK: [[R]] [[#N+1]]", "s1 5", 0, "");
}

TEST(numeric_variables) {
    passes("CHECK: r[[#N:]]\nCHECK: r[[#N + 1]] [[#mul(N, 2) - (1 + 1)]] [[#]]", "r9\nr10 16 77");
    passes("CHECK: [[#%#.4x,A:]]\nCHECK: [[#A+1]] [[#%X,A]] [[#%d,A-256]]", "0x00ff\n0x0100 FF -1");
    passes("CHECK: [[#N:]]\nCHECK-COUNT-2: [[#N:N+1]]\nCHECK: [[#max(N,div(4,2))]]", "1 2 3 3");
    passes("\nCHECK: [[@LINE+1]] [[#@LINE]]", "3 2");
    fails("CHECK: [[#N:]]\nCHECK: r[[#N+1]]", "1 r3", "equal to '2'");
    fails("CHECK: [[#N:]] [[#N+1]]", "1 2", "the pattern that defines it");
    fails("CHECK: [[#N:]]", "99999999999999999999", "does not fit");
    fails("CHECK: [[#div(1,0)]]", "1", "division by zero");
    fails("CHECK: [[#1-2]]", "-1", "negative");
    fails("CHECK: [[#%q,N:]]", "1", "expected a format");
}

TEST(prefixes) {
    expect("--check-prefix A patterns", "A: a\nCHECK: z\nNOT-A: z\nA-AVX: z", "a", 0, "");
    expect("--check-prefixes=A,A-B patterns", "A: a\nA-B-NEXT: b", "a\nc", 1, "patterns:2:");
    expect("--check-prefix A --check-prefix B patterns", "A: a", "a", 1, "no directive has the prefix 'B'");
    passes("RUN: x CHECK: z\nCOM: CHECK: z\n; the CHECK lines\nCHECK: a", "a");
}

TEST(tests_that_check_nothing) {
    fails("nothing", "a", "patterns:1:1: error: no directive");
    fails("", "a", "no directive");
    fails("CHECK: a\n; CHECK b", "a", "patterns:2:8: error: 'CHECK' lacks its colon");
    fails("CHECK: a\n; CHECK-NEXT b", "a", "lacks its colon");
    fails("CHECK: a\nret ; CHECK-NOT : b", "a", "lacks its colon");
    fails("CHECK: a\nCHECK-NETX: b", "a", "did you mean 'CHECK-NEXT'");
    fails("CHECK: a\nCHECK_NOT: b", "a", "did you mean 'CHECK-NOT'");
    fails("CHECK: a\nCHECK-DAG-NOT: b", "a", "unknown directive");
    fails("CHECK:", "a", "the pattern is empty");
    fails("CHECK-NEXT: a", "\na", "no earlier match");
    fails("CHECK-NOT: a", "", "the input is empty");
    expect("--allow-empty patterns", "CHECK-NOT: a", "", 0, "");
}

TEST(a_failure_explains_itself) {
    fails("CHECK: f:\nCHECK:   add s0, s2", "f:\n\tret\n\tadd   s0, s1\n",
          "patterns:2:10: error: CHECK: the pattern is not found\nCHECK:   add s0, s2\n         ^\n"
          "<stdin>:1:3: note: the search began here\nf:\n  ^\n"
          "<stdin>:3:2: note: the nearest miss is here\n\tadd   s0, s1\n\t^\n");
}

TEST(command_line) {
    expect("--help", "", "", 0, "usage: vcheck");
    expect("--version", "", "", 0, "vcheck ");
    expect("--input-file patterns patterns", "CHECK: CHECK", "", 0, "");
    expect("", "", "", 2, "missing argument");
    expect("--frob patterns", "", "", 2, "unknown option '--frob'");
    expect("patterns --check-prefix", "", "", 2, "missing value");
    expect("--check-prefix=A, patterns", "", "", 2, "invalid prefix");
    expect("absent", "", "", 1, "cannot read 'absent'");
    expect("--check-prefx=A patterns", "", "", 2, "did you mean '--check-prefix'?");
    expect("--update=no patterns", "", "", 2, "unexpected value");
    fails("\xff\xfe"
          "C",
          "a", "patterns:1:1: error: this file is in UTF-16");
    fails("CHECK: a\rCHECK: b", "a", "a carriage return alone");
    fails("CHECK: b", "\033[2Ja", "?[2Ja");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_in_order),
        cmocka_unit_test(next_same_and_empty),
        cmocka_unit_test(exclusions),
        cmocka_unit_test(any_order),
        cmocka_unit_test(labels),
        cmocka_unit_test(counts),
        cmocka_unit_test(regular_expressions),
        cmocka_unit_test(string_variables),
        cmocka_unit_test(numeric_variables),
        cmocka_unit_test(prefixes),
        cmocka_unit_test(tests_that_check_nothing),
        cmocka_unit_test(a_failure_explains_itself),
        cmocka_unit_test(command_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
