// Once a text is refused, it is read again to find all that stands in its way. Each line is read by itself, and every
// local name is an unspecified value of the type that its use states. So no failure leads to another, and only
// refusals count.
#include "ir/llvm/reader.h"
#include "ir/llvm/state.h"

typedef struct {
    Reader reader;
    bool is_in_function;
    Refusals refusals;
    uint32_t count; // of all refusals, each time
} Survey;

static bool is_refusal(const Failure *failure) {
    const char *message = failure->message;
    return failure->kind == FAILURE_BAD_INPUT &&
           (strstr(message, " not supported") || strstr(message, " is supported only ") ||
            strstr(message, " differently;"));
}

static void begin_body(Survey *survey) {
    Reader *reader = &survey->reader;
    survey->is_in_function = true;
    reader->scope = (Scope){0};
    ll_begin_function(reader, 0, 0);
    Header header = ll_read_header(reader, reader->scratch);
    reader->scope.vector_bits = header.properties.vector_bits;
    survey->is_in_function = !header.result.attributes.is_elsewhere;
    if (!survey->is_in_function) return;
    ll_check_definition(reader, &header);
    ll_returned_type(reader, header.result.type, &header.result.attributes);
    FOR_EACH (const Parameter, parameter, header.parameters)
        if (is_aggregate(parameter->type)) ll_check_long_floats(reader, parameter->type);
}

static bool is_read_with_its_function(Keyword keyword) {
    return keyword == KEYWORD_PHI || keyword == KEYWORD_LANDINGPAD ||
           (keyword >= KEYWORD_BR && keyword <= KEYWORD_UNREACHABLE);
}

static void read_line(Survey *survey) {
    Reader *reader = &survey->reader;
    Position line = reader->lexer.counted;
    const char *first = line.at + strspn(line.at, " \t\r");
    if (*line.at == '}') survey->is_in_function = false;
    if (strchr("\n;}", *first) || (*first == '!' && is_decimal_digit(first[1]))) return;
    ll_seek(&reader->lexer, line);
    reader->statement = first;
    if (accept_keyword(reader, KEYWORD_DEFINE)) {
        arena_reset(reader->scratch);
        begin_body(survey);
    } else if (survey->is_in_function) {
        if (accept(reader, TOKEN_LOCAL)) expect(reader, '=');
        if (is_keyword_in(reader, KEYWORD_ADD, KEYWORD_CALLBR) && !is_read_with_its_function(peek(reader)->keyword))
            ll_read_instruction(reader, false);
    } else if (first == line.at && peek(reader)->keyword != KEYWORD_ATTRIBUTES) {
        arena_reset(reader->scratch);
        ll_read_entity(reader);
    }
}

static void index_text(Survey *survey) { ll_index_text(&survey->reader); }

// Returns false if the step has failed.
static bool attempt(Survey *survey, void (*step)(Survey *survey)) {
    Failure *failure = survey->reader.lexer.failure;
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    if (setjmp(failure->landing)) {
        memcpy(failure->landing, outer, sizeof outer);
        return false;
    }
    step(survey);
    memcpy(failure->landing, outer, sizeof outer);
    return true;
}

static void take_step(Survey *survey, void (*step)(Survey *survey)) {
    Reader *reader = &survey->reader;
    Failure *failure = reader->lexer.failure;
    if (attempt(survey, step)) return;
    if (failure->kind != FAILURE_BAD_INPUT) fail_again(failure, failure);
    if (is_refusal(failure)) count_refusal(&survey->refusals, refusal_of(failure));
    survey->count += is_refusal(failure);
    reader->nesting = reader->type_stack.count = reader->predicate = 0;
    if (reader->aggregates.count < reader->aggregate_keys.entries.count)
        PUSH(reader->arena, reader->aggregates,
             arena_copy(reader->arena, &(Aggregate){.alignment = 1}, sizeof(Aggregate)));
}

// Every line keeps its number.
static void empty_body(char *start, const char *end) {
    static const char word[] = "unreachable";
    for (char *at = start; at < end; at++) *at = *at == '\n' ? '\n' : ' ';
    for (size_t length; start < end; start += length + 1) {
        length = strcspn(start, "\n");
        if (length < strlen(word)) continue;
        memcpy(start, word, sizeof word - 1);
        return;
    }
}

Refusals list_llvm_refusals(Module *module, const char *text, size_t size, const Machine *machine, const char *triple,
                            Arena *scratch, const Failure *first, char *rest) {
    if (!is_refusal(first)) return (Refusals){0};
    Survey survey = {.reader = {.module = module,
                                .machine = machine,
                                .arena = module->arena,
                                .scratch = scratch,
                                .platform.target_triple = triple,
                                .is_surveying = true},
                     .refusals.arena = module->arena};
    Lexer *lexer = &survey.reader.lexer;
    count_refusal(&survey.refusals, (Refusal){first->message, first->line, first->column, .count = 0});
    module_symbol(module, "llvm.survey", strlen("llvm.survey"));
    ll_open_reader(&survey.reader, text, size);
    take_step(&survey, index_text);
    size_t body = 0;
    uint32_t before_body = 0;
    for (Position line = {lexer->text, 1}; line.at < lexer->end; line.line++) {
        if (*line.at == '}' && survey.is_in_function && survey.count > before_body)
            empty_body(rest + body, rest + (line.at - text));
        bool was_in_function = survey.is_in_function;
        lexer->counted = line;
        take_step(&survey, read_line);
        line.at += strcspn(line.at, "\n") + 1;
        if (was_in_function) continue;
        body = (size_t)(line.at - text);
        before_body = survey.count;
    }
    return survey.refusals;
}
