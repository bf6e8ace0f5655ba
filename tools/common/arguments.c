#include "tools/common/arguments.h"

#include "support/nearest.h"
#include "tools/common/files.h"
#include "tools/common/report.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_flag(const char *name, const char *value, const char *help) {
    int used = printf("  %s %s", name, value ? value : "");
    printf("%*s%s\n", 25 - used, "", help);
}

static _Noreturn void answer(const Command *command, bool wants_help) {
    if (wants_help) {
        printf("usage: %s [OPTION...] %s\n\n%s\n\nOptions:\n", command->name, command->operands, command->summary);
        for (const Flag *flag = command->flags; flag->name; flag++) print_flag(flag->name, flag->value, flag->help);
        print_flag("--help", NULL, "print this text");
        print_flag("--version", NULL, "print the version");
        puts("\nExits with 0, with 1 for bad input, or with 2 for bad usage.");
    } else {
        printf("%s (Lanewise) %s\n", command->name, lw_version());
    }
    flush_standard_output();
    exit(EXIT_SUCCESS);
}

static const Flag *find_flag(const Command *command, const char *name, size_t length) {
    for (const Flag *flag = command->flags; flag->name; flag++)
        if (!strncmp(flag->name, name, length) && !flag->name[length]) return flag;
    Nearest nearest = {.wanted = name, .length = length};
    for (const Flag *flag = command->flags; flag->name; flag++) offer_name(&nearest, flag->name);
    offer_name(&nearest, "--help");
    offer_name(&nearest, "--version");
    die_of_usage("unknown option '%.*s'%s", (int)length, name, suggest(likely_name(&nearest)).text);
}

static uint64_t read_number(const Flag *flag, const char *text) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        die_of_usage("expected a whole number after '%s', not '%s'", flag->name, text);
    return number;
}

// "-" is a file, and "-1", "-.5", "-inf" and "-nan" are literals.
static bool is_operand(const char *word) {
    return word[0] != '-' || !word[1] || isdigit((unsigned char)word[1]) || word[1] == '.' ||
           !strncmp(word, "-inf", 4) || !strncmp(word, "-nan", 4);
}

int read_arguments(const Command *command, int argc, char **argv) {
    set_tool_name(command->name);
    // These become errors of the write that causes them.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int count = 0;
    bool only_operands = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (only_operands || is_operand(word)) {
            argv[count++] = word;
            continue;
        }
        only_operands = !strcmp(word, "--");
        if (only_operands) continue;
        if (!strcmp(word, "--help") || !strcmp(word, "-h")) answer(command, true);
        if (!strcmp(word, "--version")) answer(command, false);

        size_t length = strcspn(word, "=");
        const Flag *flag = find_flag(command, word, length);
        if (flag->on) {
            if (word[length]) die_of_usage("'%s' takes no value", flag->name);
            *flag->on = true;
            continue;
        }
        if (!word[length] && ++i == argc) die_of_usage("expected %s after '%s'", flag->value, flag->name);
        const char *value = word[length] ? word + length + 1 : argv[i];
        if (flag->text)
            *flag->text = value;
        else
            *flag->number = read_number(flag, value);
    }
    return count;
}
