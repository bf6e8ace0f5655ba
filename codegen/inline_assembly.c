// Inline assembly is one instruction whose text is its template. The allocator picks its registers like any other's,
// and what it clobbers are results that nothing reads.
#include "codegen/selector.h"
#include "support/refusals.h"
#include "support/text.h"

enum { MAX_OPERANDS = 120, MAX_TEXT_BYTES = 60000 };

typedef struct {
    Selector *selector;
    const InlineAssembly *letters;
    Ref call;
    bool is_intel;
    const Refs *arguments;
    const Ref *results;
    uint32_t result_count, next_argument, next_result;
    ARRAY(Operand) operands; // those that the template can name come first, in the order of their constraints
    uint32_t named_count;
    Text template;                   // and after it, what reads the flags that are outputs
    ARRAY(Operand) moves_in;         // pairs of a def and a use
    unsigned wanted[2][REG_CLASSES]; // registers, to read and to write
    bool is_bracketed[MAX_OPERANDS]; // memory in Intel's syntax, given as the register with its address
} Statement;

typedef struct {
    const char *text, *codes, *end; // of the first alternative
    bool is_output, is_indirect, is_early;
} Constraint;

static _Noreturn void refuse(const Statement *statement, const char *what, const char *text, const char *end) {
    const Selector *selector = statement->selector;
    fail_at(selector->code->arena->failure, selector->builder.line, 0,
            "inline assembly (asm) with %s%.*s is not supported on %s", what, (int)min_of(end - text, 40), text,
            selector->target->machine.name);
}

static _Noreturn void refuse_constraint(const Statement *statement, const Constraint *constraint) {
    refuse(statement, "this operand for the constraint ", constraint->text, constraint->end);
}

static const AssemblyLetter *find_letter(const AssemblyLetter *letters, char letter) {
    for (unsigned i = 0; i < MAX_LETTERS && letters[i].letter; i++)
        if (letters[i].letter == letter) return &letters[i];
    return NULL;
}

// 0 if the target has none of that name. `start` is its opening brace.
static Reg find_register(const Statement *statement, const char *start) {
    Text name = {.arena = statement->selector->code->arena};
    const char *rest = start + 1;
    for (unsigned i = 0; i < COUNT_OF(statement->letters->other_names) && rest == start + 1; i++) {
        const char *const *pair = statement->letters->other_names[i];
        if (!pair[0] || strncmp(rest, pair[0], strlen(pair[0])) != 0) continue;
        text_string(&name, pair[1]);
        rest += strlen(pair[0]);
    }
    for (; *rest && *rest != '}'; rest++) text_char(&name, (char)(*rest | (*rest >= 'A' && *rest <= 'Z') << 5));
    const char *wanted = text_finish(&name);
    for (unsigned class = 1; class < REG_CLASSES && *wanted; class ++)
        for (unsigned view = 0; view < MAX_VIEWS; view++)
            for (unsigned number = 0; number < REGS_PER_CLASS; number++)
                if (!strncmp(class_at(statement->selector->target, class)->views[view].names[number], wanted,
                             REGISTER_NAME_SIZE))
                    return make_reg(class, number);
    return 0;
}

static bool is_allocatable(const Target *target, Reg reg) {
    return reg && set_of(class_at(target, reg_class(reg))->allocatable) & reg_bit(reg);
}

static Type type_for_class(const Selector *selector, unsigned class, unsigned bits) {
    Lane lane = bits <= 32 ? LANE_I32 : LANE_I64;
    if (class_for(selector->target, lane) == class) return lane;
    if (class_for(selector->target, LANE_F64) == class) return lane == LANE_I32 ? LANE_F32 : LANE_F64;
    return selector->target->machine.most_vscale ? scalable_of(LANE_I1, GRANULE_BITS / 8) : vector_of(LANE_I1, bits);
}

// 0 for one that is never allocated, which holds nothing of ours unless it is the return address.
static Reg clobbered_register(const Statement *statement, const char *name, const char *end) {
    Reg reg = find_register(statement, name);
    for (const char *const *unused = statement->letters->unused_names; !reg && *unused; unused++)
        if (!strncmp(name + 1, *unused, strlen(*unused))) return 0;
    if (!reg) refuse(statement, "the clobber ", name, end);
    statement->selector->code->has_calls |= reg == statement->letters->return_address;
    return is_allocatable(statement->selector->target, reg) ? reg : 0;
}

static void add_clobber(Statement *statement, const char *name, const char *end) {
    Selector *selector = statement->selector;
    Reg reg = clobbered_register(statement, name, end);
    if (!reg) return;
    FOR_EACH (const Operand, operand, statement->operands)
        if (operand->reg == reg && operand->role != ROLE_USE) return;
    bool is_read = false;
    FOR_EACH (const Operand, operand, statement->operands) is_read |= operand->reg == reg;
    Operand clobber = register_operand(selector, new_vreg(selector, type_for_class(selector, reg_class(reg), 64)),
                                       is_read ? ROLE_DEF : ROLE_EARLY_DEF);
    clobber.reg = reg;
    selector->code->named[reg_class(reg)] |= reg_bit(reg);
    statement->wanted[0][reg_class(reg)] += !is_read;
    statement->wanted[1][reg_class(reg)]++;
    PUSH(selector->code->arena, statement->operands, clobber);
}

// A value of another class of registers is moved across.
static Operand in_register(Statement *statement, const Constraint *constraint, Ref value, unsigned class) {
    Selector *selector = statement->selector;
    Type type = selected_node(selector, value)->type;
    OperandRole role = !constraint->is_output ? ROLE_USE : constraint->is_early ? ROLE_EARLY_DEF : ROLE_DEF;
    VReg own = vreg_for(selector, value);
    statement->wanted[0][class] += role != ROLE_DEF;
    statement->wanted[1][class] += role != ROLE_USE;
    if (class_for(selector->target, type) == class) return register_operand(selector, own, role);
    Type moved = type_for_class(selector, class, type_bits(type));
    if (type_bits(type) > 64 || is_scalable(type) || is_mask(type) || is_mask(moved))
        refuse_constraint(statement, constraint);
    VReg other = new_vreg(selector, moved);
    Operand move[] = {register_operand(selector, constraint->is_output ? own : other, ROLE_DEF),
                      register_operand(selector, constraint->is_output ? other : own, ROLE_USE)};
    if (constraint->is_output) memcpy(add_inst(selector, INST_MOVE, 2), move, sizeof move);
    for (unsigned i = 0; !constraint->is_output && i < 2; i++)
        PUSH(selector->code->arena, statement->moves_in, move[i]);
    return register_operand(selector, other, role);
}

static Operand tie(Statement *statement, const Constraint *constraint, Ref value) {
    uint32_t number = 0;
    for (const char *digit = constraint->codes; digit < constraint->end && number < MAX_OPERANDS; digit++)
        number = number * 10 + (uint32_t)(*digit - '0');
    if (constraint->is_output || number >= statement->operands.count) refuse_constraint(statement, constraint);
    Operand *output = &statement->operands.items[number];
    if (output->kind == OPERAND_ADDRESS) return *output; // the value is there already
    if (output->kind != OPERAND_REGISTER || output->role == ROLE_USE || output->tied)
        refuse_constraint(statement, constraint);
    output->tied = (uint8_t)(statement->operands.count + 1);
    unsigned class = statement->selector->code->vregs.items[output->vreg].class;
    statement->wanted[0][class] -= output->role == ROLE_EARLY_DEF; // the two are one register
    return in_register(statement, constraint, value, class);
}

static bool allows(const Constraint *constraint, const char *letters) {
    return constraint->codes + strcspn(constraint->codes, letters) < constraint->end;
}

static Operand in_memory(Statement *statement, const Constraint *constraint, Ref address) {
    Selector *selector = statement->selector;
    if (!allows(constraint, "moQX")) refuse_constraint(statement, constraint);
    Operand operand = address_at(selector, BASE_REGISTER, 0);
    operand.vreg = vreg_for(selector, address);
    statement->wanted[0][class_for(selector->target, operand.type)]++;
    if (!statement->is_intel) return operand;
    statement->is_bracketed[statement->operands.count] = true;
    return register_operand(selector, operand.vreg, ROLE_USE);
}

static Ref next_value(Statement *statement, const Constraint *constraint) {
    bool is_result = constraint->is_output && !constraint->is_indirect;
    if (is_result ? statement->next_result == statement->result_count
                  : statement->next_argument == statement->arguments->count)
        refuse(statement, "no operand for the constraint ", constraint->text, constraint->end);
    if (is_result) return statement->results[statement->next_result++];
    return selected_node(statement->selector, statement->arguments->items[statement->next_argument++])->args[0];
}

static void add_numbered(Text *out, const char *text, uint32_t number) {
    for (; *text; text++) {
        if (*text == '#')
            text_unsigned(out, number);
        else
            text_char(out, *text);
    }
}

// As in `={@ccne}`.
static Operand from_flag(Statement *statement, const Constraint *constraint, Ref value) {
    const char *condition = constraint->codes + strlen("{@cc");
    size_t length = strspn(condition, "abcdefghijklmnopqrstuvwxyz");
    if (!constraint->is_output || constraint->is_indirect || statement->is_intel || condition[length] != '}')
        refuse_constraint(statement, constraint);
    text_char(&statement->template, '\n');
    add_numbered(&statement->template, statement->letters->read_flag[0], statement->operands.count);
    text_bytes(&statement->template, condition, length);
    add_numbered(&statement->template, statement->letters->read_flag[1], statement->operands.count);
    return in_register(statement, constraint, value, class_for(statement->selector->target, LANE_I32));
}

static Operand operand_for(Statement *statement, const Constraint *constraint) {
    Selector *selector = statement->selector;
    Ref value = next_value(statement, constraint);
    const Node *node = selected_node(selector, value);
    if (!strncmp(constraint->codes, "{@cc", strlen("{@cc"))) return from_flag(statement, constraint, value);
    if (*constraint->codes == '{') {
        bool is_dropped = constraint->is_output && !constraint->is_indirect && !selector->vreg_of[value];
        if (is_dropped && !clobbered_register(statement, constraint->codes, constraint->end))
            return (Operand){.kind = OPERAND_NONE};
        Reg reg = find_register(statement, constraint->codes);
        if (constraint->is_indirect || !is_allocatable(selector->target, reg)) refuse_constraint(statement, constraint);
        Operand operand = in_register(statement, constraint, value, reg_class(reg));
        selector->code->named[reg_class(reg)] |= reg_bit(operand.reg = reg);
        return operand;
    }
    if (*constraint->codes >= '0' && *constraint->codes <= '9') return tie(statement, constraint, value);
    if (constraint->is_indirect) return in_memory(statement, constraint, value);
    bool is_number = node->op == OP_CONST && is_integer(node->type) && !is_vector(node->type);
    if (is_number && allows(constraint, "inX")) {
        if (fits_signed(const_signed(node), 32) || !allows(constraint, "r")) return number_operand(const_signed(node));
    }
    for (const char *code = constraint->codes; code < constraint->end && *code != '^' && *code != '@'; code++) {
        const AssemblyLetter *letter = find_letter(statement->letters->constraints, *code);
        if (!letter) continue;
        Operand operand = in_register(statement, constraint, value, reg_class(letter->reg));
        operand.subset = letter->subset & 3;
        return operand;
    }
    // The front end has checked the range of such a number. All but `e` are for those without a sign.
    if (!is_number || !allows(constraint, "IJKLMNOZe")) refuse_constraint(statement, constraint);
    return number_operand(allows(constraint, "LNZ") ? (int64_t)const_bits(node) : const_signed(node));
}

static void read_constraints(Statement *statement, const char *text) {
    for (const char *end; *text; text = end + (*end == ',')) {
        end = text + strcspn(text, ",");
        if (statement->operands.count >= MAX_OPERANDS) refuse(statement, "so many operands", "", "");
        if (*text == '~') {
            add_clobber(statement, text + 1, end);
            continue;
        }
        Constraint constraint = {text, text + strspn(text, "=*&%"), text + strcspn(text, ",|"),
                                 .is_output = *text == '='};
        constraint.is_indirect = memchr(text, '*', (size_t)(constraint.codes - text));
        constraint.is_early = memchr(text, '&', (size_t)(constraint.codes - text));
        if (statement->named_count < statement->operands.count) refuse_constraint(statement, &constraint);
        Operand operand = operand_for(statement, &constraint);
        PUSH(statement->selector->code->arena, statement->operands, operand);
        statement->named_count++;
    }
    if (statement->next_argument < statement->arguments->count || statement->next_result < statement->result_count)
        refuse(statement, "an operand that no one register holds", "", "");
}

static bool allocates_stack(const Function *function) {
    FOR_EACH (const Node, node, function->nodes)
        if (node->op == OP_STACK_ALLOCATE) return true;
    return false;
}

// Of the first class, the frame and the copies of a value that is read twice take a few more.
static void require_registers(const Statement *statement) {
    enum { SPARE = 2, SPARE_WITH_DYNAMIC_STACK = 5 };
    const Selector *selector = statement->selector;
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        int64_t left = __builtin_popcountll(set_of(class_at(selector->target, class)->allocatable)) -
                       max_of(statement->wanted[0][class], statement->wanted[1][class]);
        if (left < (class == 1 ? SPARE : 0) ||
            (class == 1 && left < SPARE_WITH_DYNAMIC_STACK && allocates_stack(source_of(selector))))
            refuse(statement, "so many registers", "", "");
    }
}

static void spell_operand(Statement *statement, Text *out, uint32_t number, char modifier, const char *at,
                          const char *end) {
    const InlineAssembly *letters = statement->letters;
    const AssemblyLetter *letter = find_letter(letters->modifiers, modifier);
    if (number >= statement->named_count || statement->operands.items[number].kind == OPERAND_NONE)
        refuse(statement, "no operand for ", at, end);
    const Operand *operand = &statement->operands.items[number];
    if (operand->kind == OPERAND_NUMBER) {
        bool is_bare = modifier == 'c' || modifier == 'n' || modifier == 'P';
        if (modifier && !letter && !is_bare) refuse(statement, "the modifier of ", at, end);
        if (letter && !operand->number && letters->zeros[0]) {
            text_string(out, letters->zeros[letter->width > 3]);
            return;
        }
        if (!is_bare && !statement->is_intel) text_string(out, letters->number_prefix);
        text_signed(out, modifier == 'n' ? (int64_t) - (uint64_t)operand->number : operand->number);
        return;
    }
    if (modifier && !letter) refuse(statement, "the modifier of ", at, end);
    unsigned width = FORM_OWN_WIDTH;
    if (operand->kind == OPERAND_REGISTER) {
        width = letter ? letter->width : letters->widths[statement->selector->code->vregs.items[operand->vreg].class];
        if (!width) width = 1 + floor_log2(ceil_power_of_two(type_bytes(operand->type)));
    }
    if (statement->is_bracketed[number]) width = 1 + floor_log2(type_bytes(operand->type));
    text_format(out, statement->is_bracketed[number] ? "[%c%c%c]" : "%c%c%c", FORM_OPERAND, (char)(number + 1),
                (char)width);
}

// From after a dollar sign: `1`, `{1}`, `{1:w}` or `{:uid}`. Returns its end.
static const char *spell_reference(Statement *statement, Text *out, const char *text) {
    const char *start = text - 1;
    if (!strncmp(text, "{:uid}", strlen("{:uid}"))) {
        text_format(out, "%u%07u", source_of(statement->selector)->symbol + 1, statement->call);
        return text + strlen("{:uid}");
    }
    bool has_braces = *text == '{';
    const char *digits = text += has_braces;
    uint32_t number = 0;
    for (; *text >= '0' && *text <= '9' && number < MAX_OPERANDS; text++)
        number = number * 10 + (uint32_t)(*text - '0');
    bool has_number = text > digits;
    char modifier = 0;
    if (has_braces && *text == ':' && text[1]) {
        modifier = text[1];
        text += 2;
    }
    if (!has_number || (has_braces && *text != '}'))
        refuse(statement, "the reference ", start, start + strcspn(start, " \t\n,"));
    spell_operand(statement, out, number, modifier, start, text + has_braces);
    return text + has_braces;
}

// Of `$(one$|other$)`, the second is for Intel's syntax, in which `$$` only marks a number.
static Line spell_template(Statement *statement, const char *text) {
    Text out = {.arena = statement->selector->code->arena};
    int variant = -1;
    if (statement->is_intel) text_string(&out, ".intel_syntax noprefix\n");
    while (*text) {
        char c = *text++;
        size_t before = out.length;
        if (c == FORM_OPERAND || c == FORM_TARGET) refuse(statement, "a control character", "", "");
        if (c == '$' && (*text == '(' || *text == '|' || *text == ')')) {
            variant = *text == '(' ? 0 : *text == '|' ? variant + 1 : -1;
            text++;
        } else if (c == '$' && *text != '$') {
            text = spell_reference(statement, &out, text);
        } else {
            if (c != '$' || !statement->is_intel) text_char(&out, c);
            text += c == '$';
        }
        if (variant >= 0 && variant != statement->is_intel) out.length = before;
    }
    if (statement->is_intel) text_string(&out, "\n.att_syntax");
    if (out.length > MAX_TEXT_BYTES) refuse(statement, "so long a text", "", "");
    uint16_t length = (uint16_t)out.length;
    return (Line){.spelling = text_finish(&out), .length = length};
}

static void add_statement(Selector *selector, Ref call, const Refs *arguments, const Ref *results,
                          uint32_t result_count) {
    Arena *arena = selector->code->arena;
    const Node *node = selected_node(selector, call);
    const char *template = list_of_call(source_of(selector), node)->bytes;
    Statement statement = {selector, selector->target->inline_assembly, call, node->aux & CALL_INTEL_SYNTAX, arguments,
                           results,  .result_count = result_count};
    if (!statement.letters) refuse(&statement, "instructions", "", "");
    selector->code->has_calls |= node->aux & CALL_USES_STACK;
    statement.template.arena = arena;
    text_string(&statement.template, template);
    read_constraints(&statement, template + strlen(template) + 1);
    require_registers(&statement);
    Line line = spell_template(&statement, text_finish(&statement.template));
    Form form = {.lines = arena_copy(arena, &line, sizeof line), .line_count = 1};
    add_inst(selector, INST_FORM, 0);
    Inst *inst = &selector->reversed.items[selector->reversed.count - 1];
    inst->form = arena_copy(arena, &form, sizeof form);
    append_operands(selector, inst, statement.operands.items, statement.operands.count);
    for (uint32_t i = 0; i < statement.moves_in.count; i += 2)
        memcpy(add_inst(selector, INST_MOVE, 2), &statement.moves_in.items[i], 2 * sizeof(Operand));
}

// A statement that is refused is left out, so that the others are looked at too.
void select_assembly(Selector *selector, Ref call, const Refs *arguments, const Ref *results, uint32_t result_count) {
    Failure *failure = selector->code->arena->failure;
    uint32_t inst_count = selector->reversed.count;
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    if (!setjmp(failure->landing)) {
        add_statement(selector, call, arguments, results, result_count);
        memcpy(failure->landing, outer, sizeof outer);
        return;
    }
    memcpy(failure->landing, outer, sizeof outer);
    if (failure->kind != FAILURE_BAD_INPUT || !failure->refusals) fail_again(failure, failure);
    count_refusal(failure->refusals, refusal_of(failure));
    selector->reversed.count = inst_count;
    for (uint32_t i = 0; i < result_count; i++) {
        static const Form nothing = {0};
        if (!selector->vreg_of[results[i]]) continue;
        *add_inst(selector, INST_FORM, 1) = register_operand(selector, selector->vreg_of[results[i]], ROLE_DEF);
        selector->reversed.items[selector->reversed.count - 1].form = &nothing;
    }
}
