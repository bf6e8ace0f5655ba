// From an idiom to a function, and a loop that calls it on many inputs.
#include "ir/parse.h"
#include "support/text.h"
#include "test/coverage/idioms.h"
#include "test/fuzz/generate.h"

#include <ctype.h>

// Each trip moves the inputs on by a word. Variables lie apart within the zone of their lanes.
enum { MAX_TRIPS = 64, INPUT_STEP = 8, VARIABLE_DISTANCE = 72, VARIABLES = 7 };
enum { LEAST_OUTPUT_STEP = 64, SCALABLE_BYTES = 1024 };

typedef struct {
    Text body;
    const char *at;
    unsigned values;
} Writer;

static const char *new_value(Writer *writer) {
    Text name = {.arena = writer->body.arena};
    text_format(&name, "%%v%u", writer->values++);
    return text_finish(&name);
}

// Such as `a`, `B` or `c:v4i8`. A second mention is the same value.
static const char *write_variable(Writer *writer, const char *word, Type type) {
    if (tolower(*word) == 'm') type = with_lane(type, LANE_I1);
    if (word[1] == ':') type = parse_type_name(word + 2, strlen(word + 2));
    Text name = {.arena = writer->body.arena};
    text_format(&name, "%%%c.%s", *word, type_name(type).text);
    const char *value = text_finish(&name);
    Text definition = {.arena = writer->body.arena};
    text_format(&definition, "  %s = ", value);
    if (strstr(text_finish(&writer->body), text_finish(&definition))) return value;
    unsigned offset = zone_of(type) + (unsigned)(tolower(*word) - 'a') % VARIABLES * VARIABLE_DISTANCE;
    text_format(&writer->body, "  %s.at = ptradd ptr %%p, %u\n", value, offset);
    if (islower(*word))
        text_format(&writer->body, "  %s.loaded = load %s %s.at\n  %s = opaque %s %s.loaded\n", value,
                    type_name(type).text, value, value, type_name(type).text, value);
    else
        text_format(&writer->body, "  %s = load %s %s.at\n", value, type_name(type).text, value);
    return value;
}

static const char *write_expression(Writer *writer, Type type);

static const char *write_operation(Writer *writer, const char *head, Type type) {
    const char *last_word = strrchr(head, ' ');
    Type stated = last_word ? parse_type_name(last_word + 1, strlen(last_word + 1)) : 0;
    Text line = {.arena = writer->body.arena};
    text_format(&line, "%s %s", head, stated ? "" : type_name(type).text);
    do {
        text_string(&line, *writer->at++ == '(' ? " " : ", ");
        text_string(&line, write_expression(writer, stated ? stated : type));
    } while (*writer->at == ',');
    writer->at += *writer->at == ')';
    bool stores = !strncmp(head, "store", strlen("store")) || !strncmp(head, "scatter", strlen("scatter"));
    const char *value = stores ? NULL : new_value(writer);
    text_format(&writer->body, "  %s%s%s\n", stores ? "" : value, stores ? "" : " = ", text_finish(&line));
    return value;
}

// Returns an operand as .vir has it, or NULL for a store.
static const char *write_expression(Writer *writer, Type type) {
    static const char *const settings[] = {"mask ", "len ", "else "};
    Arena *arena = writer->body.arena;
    writer->at += strspn(writer->at, " ");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (strncmp(writer->at, settings[i], strlen(settings[i])) != 0) continue;
        writer->at += strlen(settings[i]);
        Text setting = {.arena = arena};
        text_format(&setting, "%s%s", settings[i], write_expression(writer, type));
        return text_finish(&setting);
    }
    size_t length = strcspn(writer->at, "[(,)");
    if (writer->at[length] == '[') length += strcspn(writer->at + length, "]") + 1;
    const char *word = arena_string(arena, writer->at, length);
    writer->at += strlen(word);
    if (*writer->at == '(') return write_operation(writer, word, type);
    return isalpha(*word) && (!word[1] || word[1] == ':') ? write_variable(writer, word, type) : word;
}

// Volatile stores keep it a branch.
static void write_branch(Writer *writer, const char *condition) {
    text_format(&writer->body,
                "  branch %s, yes, no\nyes:\n  store volatile i8 1, %%q\n  ret\nno:\n  store volatile i16 2, %%q\n",
                condition);
}

const char *program_of(const Idiom *idiom, uint64_t seed, Arena *arena) {
    static const char branch_mark[] = "if ";
    size_t length = strcspn(idiom->text, ":");
    Type type = parse_type_name(idiom->text, length);
    Writer writer = {.body.arena = arena, .at = idiom->text + length + strspn(idiom->text + length, ": ")};
    bool branches = !strncmp(writer.at, branch_mark, strlen(branch_mark));
    writer.at += branches ? strlen(branch_mark) : 0;
    const char *value = write_expression(&writer, type);
    if (branches)
        write_branch(&writer, value);
    else if (value)
        text_format(&writer.body, "  store %s %s, %%q\n", type_name(type).text, value);

    unsigned step = (unsigned)round_up(is_scalable(type) ? SCALABLE_BYTES : type_bytes(type), LEAST_OUTPUT_STEP);
    unsigned trips = (unsigned)min_of(MAX_TRIPS, (BUFFER_SIZE - WITNESS_SIZE) / step);
    unsigned long long name = seed;
    Text program = {.arena = arena};
    text_format(&program, "internal func @p%llu.idiom(%%in: ptr, %%p: ptr, %%q: ptr) {\n%s%s  ret\n}\n", name,
                text_finish(&writer.body), writer.at);
    text_format(
        &program,
        "func @p%llu(%%in: ptr, %%out: ptr) {\n  %%first = ptradd ptr %%out, %u\n  jump trip(%%in, %%first, %u)\n"
        "trip(%%p: ptr, %%q: ptr, %%left: i32):\n  call @p%llu.idiom(%%in, %%p, %%q)\n"
        "  %%next_p = ptradd ptr %%p, %u\n  %%next_q = ptradd ptr %%q, %u\n  %%rest = sub i32 %%left, 1\n"
        "  %%more = icmp ne i32 %%rest, 0\n  branch %%more, trip(%%next_p, %%next_q, %%rest), done\n"
        "done:\n  ret\n}\n",
        name, WITNESS_SIZE, trips, name, INPUT_STEP, step);
    return text_finish(&program);
}
