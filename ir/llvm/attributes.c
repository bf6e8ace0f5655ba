// Attributes, linkages and calling conventions, each treated as its row of constructs.def says.
#include "ir/features.h"
#include "ir/llvm/state.h"

#include <stdlib.h>

enum { MAX_REALIGNMENT = 16, PAGE_BYTES = 4096 };

APART static const Construct *find_word(Reader *reader) {
    const Token *word = peek(reader);
    const Construct *row = NULL;
    for (ConstructKind kind = KIND_ATTRIBUTE; !row && kind <= KIND_CONVENTION; kind++)
        row = ll_find_construct(kind, word->name, word->length);
    if (is_refused(row)) ll_refuse_construct(&reader->lexer, KIND_ATTRIBUTE, row, word);
    return row;
}

// A few words make up nearly all attributes.
static inline const Construct *row_of_word(Reader *reader) {
    const Token *word = peek(reader);
    KnownWord *known = &reader->known_words[hash_word(word->name, word->length) % COUNT_OF(reader->known_words)];
    if (known->length != word->length || memcmp(known->row->name, word->name, word->length) != 0)
        *known = (KnownWord){find_word(reader), word->length};
    return known->row;
}

static Token expect_string(Reader *reader) {
    Token string = *peek(reader);
    if (!accept(reader, TOKEN_STRING)) ll_fail_expecting(&reader->lexer, "a string");
    return string;
}

const char *ll_name_of(Reader *reader, const Token *token) {
    char *bytes = arena_allocate(reader->arena, token->length + 1);
    size_t length = ll_unescape(token, bytes);
    if (memchr(bytes, 0, length)) ll_fail_at(&reader->lexer, token->start, "a name cannot hold a zero byte");
    bytes[length] = 0;
    return length ? bytes : NULL;
}

Token ll_read_comdat_name(Reader *reader) {
    Token name = *peek(reader);
    if (*name.start != '$') ll_fail_expecting(&reader->lexer, "the name of a comdat");
    advance(reader);
    name.name++;
    return --name.length ? name : expect_string(reader);
}

static _Noreturn void refuse_setting(Reader *reader, const Construct *row, const Token *value) {
    ll_fail_at(&reader->lexer, value->start, "%s %.*s is not supported", row->name, shown_length(value), value->name);
}

// As `align 8`, `align(8)` or, in a group, `align=8`.
static uint32_t read_stated_alignment(Reader *reader, bool is_promise) {
    bool is_bracketed = !accept(reader, '=') && accept(reader, '(');
    uint32_t alignment = is_promise ? ll_read_alignment(reader) : ll_read_wanted_alignment(reader);
    if (is_bracketed) expect(reader, ')');
    return alignment;
}

static void read_passing(Reader *reader, const Construct *row, Attributes *attributes) {
    attributes->flags |= row->value;
    // The type of a result matters only to another architecture, and may be one that nothing else could read.
    if (row->value == FLAG_NOALIAS || (row->value == FLAG_SRET && !reader->platform.is_foreign)) return;
    expect(reader, '(');
    attributes->copied = read_type(reader);
    expect(reader, ')');
}

static Threading read_threading(Reader *reader) {
    const char *model = peek(reader)->kind == '(' ? reader->lexer.next : "";
    bool is_early = skip_text(&model, "initialexec") || skip_text(&model, "localexec");
    return is_early || reader->platform.is_program ? THREAD_INITIAL_EXEC : THREAD_LOCAL;
}

// Returns whether the word is one for a value or for the start of a definition. What follows it has been read then.
static inline bool read_value_word(Reader *reader, const Construct *row, Attributes *attributes) {
    switch (row->treatment) {
    case TREAT_COPY_MARK: attributes->is_copy = true; return true;
    case TREAT_ALIGNMENT:
    case TREAT_STACK_ALIGNMENT: attributes->alignment = read_stated_alignment(reader, true); return true;
    case TREAT_EXTENSION: attributes->extension = (uint8_t)row->value; return true;
    case TREAT_PASSING: read_passing(reader, row, attributes); return true;
    case TREAT_ELSEWHERE: attributes->is_elsewhere = true; // fall through
    case TREAT_LINKAGE: attributes->linkage = (uint8_t)row->value; return true;
    case TREAT_VISIBILITY: attributes->visibility = (uint8_t)row->value; return true;
    case TREAT_THREAD_LOCAL: attributes->threading = (uint8_t)read_threading(reader); return true;
    case TREAT_C_CONVENTION: return true;
    case TREAT_HARD_FLOAT:
    case TREAT_SOFT_FLOAT:
    case TREAT_KEEPS_MORE:
        attributes->convention = (uint8_t)(row - ll_constructs[KIND_CONVENTION].rows + 1);
        return true;
    default: return ll_treatments[row->treatment].verdict == DROPPED;
    }
}

static void skip_word_arguments(Reader *reader) {
    if (peek(reader)->kind == '(') ll_skip_group(&reader->lexer);
}

static _Noreturn void refuse_misplaced(Reader *reader, const Construct *row, const char *at) {
    ll_fail_at(&reader->lexer, at, "%s cannot stand here", row->name);
}

static bool is_off(const Construct *row, const Token *value) {
    if (spells(value, "false")) return true;
    return row && row->value == OFF_AT_ZERO &&
           (spells(value, "0") || spells(value, "skip") || spells(value, "xray-never"));
}

// Returns NULL if the string asks for nothing.
static const Construct *read_string(Reader *reader, Token *value) {
    Token key = expect_string(reader);
    *value = accept(reader, '=') ? expect_string(reader) : (Token){.start = key.start, .name = ""};
    const Construct *row = ll_find_construct(KIND_STRING, key.name, key.length);
    if (!is_refused(row)) return ll_treatments[row->treatment].verdict == DROPPED ? NULL : row;
    if (!is_off(row, value)) ll_refuse_construct(&reader->lexer, KIND_STRING, row, &key);
    return NULL;
}

Attributes ll_read_attributes(Reader *reader) {
    Attributes attributes = {0};
    for (const Token *token = peek(reader);;) {
        const char *at = token->start;
        if (accept_keyword(reader, KEYWORD_NOUNDEF)) {
            attributes.is_scalar = true;
        } else if (is_attribute_word(token)) {
            const Construct *row = row_of_word(reader);
            if (row->treatment == TREAT_PROMISE && ll_skip_word_and_parentheses(&reader->lexer)) continue;
            advance(reader);
            if (!read_value_word(reader, row, &attributes)) refuse_misplaced(reader, row, at);
            skip_word_arguments(reader);
        } else if (token->kind == TOKEN_STRING) {
            const Construct *row = read_string(reader, &(Token){0});
            if (row) refuse_misplaced(reader, row, at);
        } else {
            return attributes;
        }
    }
}

// A limit on registers or instructions is about the module's own architecture; hardening is wanted on any.
static void note_feature(Reader *reader, const Token *feature, Properties *properties) {
    const Construct *row = ll_find_construct(KIND_FEATURE, feature->name, feature->length);
    if (row->treatment == TREAT_VECTOR_BITS)
        properties->vector_bits = (uint16_t)max_of(properties->vector_bits, row->value);
    if (reader->machine && reader->machine->follows_input && !reader->platform.is_foreign && *feature->name == '+')
        properties->features |= feature_named(reader->machine, feature->name + 1, feature->length - 1);
    if (!is_refused(row) || !reader->machine) return;
    if (row->treatment == TREAT_HARDENING || ll_heeds_limit(reader, feature))
        ll_refuse_construct(&reader->lexer, KIND_FEATURE, row, feature);
}

static void note_features(Reader *reader, const Token *list, Properties *properties) {
    Token *last = &reader->last_features; // all the groups of a module tend to have the same
    if (!last->name || last->length != list->length || memcmp(last->name, list->name, list->length) != 0) {
        Properties found = {0};
        for (const char *at = list->name, *end = at + list->length, *next; at < end; at = next + 1) {
            for (next = at; next < end && *next != ',';) next++;
            note_feature(reader, &(Token){.start = at, .name = at, .length = (size_t)(next - at)}, &found);
        }
        *last = *list;
        reader->of_last_features = found;
    }
    properties->vector_bits = (uint16_t)max_of(properties->vector_bits, reader->of_last_features.vector_bits);
    properties->features |= reader->of_last_features.features;
}

// Picks from `choices`, and declines the rest of them.
static void choose(Properties *properties, uint32_t choices, uint32_t chosen) {
    properties->stated |= choices;
    properties->attributes = (properties->attributes & ~choices) | chosen;
}

static void choose_scope(Reader *reader, const Construct *row, const Token *value, Properties *properties) {
    bool is_frame = row->treatment == TREAT_FRAME_POINTER;
    uint32_t always = is_frame ? ATTRIBUTE_FRAME_POINTER : ATTRIBUTE_SIGN_RETURN;
    uint32_t if_calls = is_frame ? ATTRIBUTE_FRAME_POINTER_IF_CALLS : ATTRIBUTE_SIGN_RETURN_IF_CALLS;
    bool is_always = spells(value, "all") || spells(value, "reserved");
    bool is_if_calls = spells(value, "non-leaf") || spells(value, "non-leaf-no-reserve");
    if (!is_always && !is_if_calls && !spells(value, "none")) refuse_setting(reader, row, value);
    choose(properties, always | if_calls, is_always ? always : is_if_calls ? if_calls : 0);
}

void ll_check_probes(Reader *reader, const Construct *row, const Token *value) {
    if (reader->platform.lacks_probes)
        ll_fail_at(&reader->lexer, value->start, "%s is not supported on %s", row->name, reader->machine->name);
    if (is_decimal_digit(*value->name) && strtoull(value->name, NULL, 10) < PAGE_BYTES)
        refuse_setting(reader, row, value);
}

static void read_string_property(Reader *reader, Properties *properties) {
    Token value;
    const Construct *row = read_string(reader, &value);
    switch (row ? row->treatment : TREAT_ALREADY_SO) {
    case TREAT_FRAME: choose(properties, row->value, spells(&value, "false") ? 0 : row->value); break;
    case TREAT_FRAME_POINTER:
    case TREAT_SIGNING: choose_scope(reader, row, &value, properties); break;
    case TREAT_SIGNING_KEY:
        if (!spells(&value, "a_key") && !spells(&value, "b_key")) refuse_setting(reader, row, &value);
        choose(properties, ATTRIBUTE_SIGN_WITH_B_KEY, *value.name == 'b' ? ATTRIBUTE_SIGN_WITH_B_KEY : 0);
        break;
    case TREAT_PROTECTED_SIZE:
        properties->protected_size = (uint32_t)max_of(min_of(strtoll(value.name, NULL, 10), INT32_MAX), 1);
        break;
    case TREAT_NO_TAIL_CALLS: properties->keeps_frames = !spells(&value, "false"); break;
    case TREAT_PROBES: ll_check_probes(reader, row, &value); break;
    case TREAT_FEATURES: note_features(reader, &value, properties); break;
    case TREAT_PROCESSOR: note_feature(reader, &value, properties); break;
    case TREAT_SECTION: properties->section = ll_name_of(reader, &value); break;
    default: break;
    }
}

// A type and a constant, which only an `invoke` needs.
static void skip_personality(Reader *reader) {
    read_type(reader);
    if (accept(reader, TOKEN_GLOBAL) || accept_keyword(reader, KEYWORD_NULL)) return;
    advance(reader);
    skip_word_arguments(reader);
}

static void read_word_property(Reader *reader, Properties *properties) {
    Token word = *peek(reader), value;
    const Construct *row = row_of_word(reader);
    advance(reader);
    switch (row->treatment) {
    case TREAT_RETURNS_TWICE: properties->returns_twice = true; break;
    case TREAT_FRAME: choose(properties, row->value, row->value); break;
    case TREAT_PROTECTOR: properties->protector = (uint8_t)max_of(properties->protector, row->value); break;
    case TREAT_VSCALE_RANGE: break; // scalable.c has found it in the text
    case TREAT_ALIGNMENT: properties->alignment = read_stated_alignment(reader, false); break;
    case TREAT_STACK_ALIGNMENT:
        if (read_stated_alignment(reader, false) > MAX_REALIGNMENT)
            ll_fail_at(&reader->lexer, word.start, "alignstack of more than %d is not supported", MAX_REALIGNMENT);
        choose(properties, ATTRIBUTE_REALIGN_STACK, ATTRIBUTE_REALIGN_STACK);
        break;
    case TREAT_SECTION:
        value = expect_string(reader);
        properties->section = ll_name_of(reader, &value);
        break;
    case TREAT_CODE_MODEL:
        value = expect_string(reader);
        if (!spells(&value, "tiny") && !spells(&value, "small")) refuse_setting(reader, row, &value);
        break;
    case TREAT_COMDAT:
        properties->has_comdat = true;
        if (!accept(reader, '(')) break;
        value = ll_read_comdat_name(reader);
        properties->comdat = ll_name_of(reader, &value);
        expect(reader, ')');
        break;
    case TREAT_PERSONALITY:
        properties->personality = position_of(reader);
        skip_personality(reader);
        break;
    default:
        if (ll_treatments[row->treatment].verdict != DROPPED) refuse_misplaced(reader, row, word.start);
    }
    skip_word_arguments(reader);
}

static void read_properties(Reader *reader, Properties *properties, bool takes_groups);

// A group that the text does not define is empty, as it is for LLVM.
static const Properties *group_numbered(Reader *reader, uint64_t number) {
    Group *group = number < reader->groups.count ? &reader->groups.items[number] : NULL;
    if (!group || !group->definition.at) return NULL;
    if (group->properties) return group->properties;
    Position here = position_of(reader);
    ll_seek(&reader->lexer, group->definition);
    expect(reader, '=');
    expect(reader, '{');
    group->properties = NEW_ZEROED(reader->arena, Properties, 1);
    read_properties(reader, group->properties, false);
    group->end = position_of(reader);
    expect(reader, '}');
    ll_seek(&reader->lexer, here);
    return group->properties;
}

void ll_add_properties(Properties *properties, const Properties *more) {
    choose(properties, more->stated, more->attributes);
    properties->returns_twice |= more->returns_twice;
    properties->keeps_frames |= more->keeps_frames;
    properties->protector = (uint8_t)max_of(properties->protector, more->protector);
    properties->features |= more->features;
    if (more->vector_bits) properties->vector_bits = more->vector_bits;
    if (more->protected_size) properties->protected_size = more->protected_size;
    if (more->alignment) properties->alignment = more->alignment;
    if (more->section) properties->section = more->section;
}

static void read_properties(Reader *reader, Properties *properties, bool takes_groups) {
    for (const Token *token = peek(reader);;) {
        if (takes_groups && token->kind == '#' && is_decimal_digit(*reader->lexer.next)) {
            uint64_t number;
            advance_to(reader, scan_digits(reader->lexer.next, &number));
            const Properties *group = group_numbered(reader, number);
            if (group) ll_add_properties(properties, group);
        } else if (is_attribute_word(token)) {
            read_word_property(reader, properties);
        } else if (token->kind == TOKEN_STRING) {
            read_string_property(reader, properties);
        } else {
            return;
        }
    }
}

void ll_read_properties(Reader *reader, Properties *properties) { read_properties(reader, properties, true); }

void ll_pass_group(Reader *reader) {
    expect(reader, '#');
    uint64_t number = read_count(reader);
    const Group *group = number < reader->groups.count ? &reader->groups.items[number] : NULL;
    if (!group || group->definition.at != peek(reader)->start)
        REFUSE(reader, "a group of attributes must start a line, and have a number of its own");
    if (group->properties) {
        ll_seek(&reader->lexer, group->end);
        advance(reader);
        return;
    }
    expect(reader, '=');
    ll_skip_group(&reader->lexer);
}

void ll_place_symbol(Reader *reader, SymbolId id, const Properties *properties) {
    Symbol *symbol = symbol_at(reader->module, id);
    symbol->section = properties->section;
    if (properties->has_comdat) symbol->comdat = properties->comdat ? properties->comdat : symbol->name;
}
