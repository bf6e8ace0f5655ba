// Instructions as C++ statements, each with what it reads, writes and depends on.
#include "codegen/targets/connex/output.h"

typedef struct {
    const char *word;
    unsigned traits;
} Keyword;

// A statement of the array has the traits of every word in its form.
static const Keyword keywords[] = {
    {" + ", SETS_FLAGS},
    {" - ", SETS_FLAGS},
    {" & ", SETS_FLAGS},
    {" | ", SETS_FLAGS},
    {" ^ ", SETS_FLAGS},
    {" == ", SETS_FLAGS},
    {" < ", SETS_FLAGS},
    {"= SHRA", SETS_FLAGS},
    {"ADDC", SETS_FLAGS | READS_CARRY},
    {"SUBC", SETS_FLAGS | READS_CARRY},
    {"EXECUTE_WHERE", OPENS_WHERE},
    {"EXECUTE_IN_ALL", CLOSES_WHERE},
    {"MULT_", USES_HIDDEN},
    {"CELL_", USES_HIDDEN},
    {"SHIFT_REG", USES_HIDDEN},
    {"LS[", IS_ORDERED},
    {"LS[R", REACHES_ROW},
    {"lw::table", IS_ORDERED},
    {"lw::sweep", IS_CALL},
    {"REDUCE", IS_ORDERED},
};

static bool starts_with(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }

static unsigned traits_of(const Statement *statement) {
    const char *text = statement->text;
    if (starts_with(text, "lw::wait")) return IS_WAIT | USES_HIDDEN;
    RegSet sources = statement->reads[ARRAY_CLASS];
    if (!sources && !statement->writes[ARRAY_CLASS] && !starts_with(text, "EXECUTE"))
        return strstr(text, "lw::") || strstr(text, "spilled") ? IS_ORDERED : 0;
    unsigned traits = ON_ARRAY | (starts_with(text, "LS[") ? REACHES_ROW : 0);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strstr(text, keywords[i].word)) traits |= keywords[i].traits;
    if (strstr(text, " << R")) traits |= SETS_FLAGS;
    // Without a register to read, an operator is the host's.
    return sources && !(traits & IS_ORDERED) ? traits : traits & ~(unsigned)SETS_FLAGS;
}

static void spell_number(Text *out, int64_t number) {
    if (fits_signed(number, 32)) {
        text_signed(out, number);
        return;
    }
    text_string(out, "0x");
    text_hex(out, (uint64_t)number);
}

void spell_operand(Writer *writer, Text *out, const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (reg_class(operand->reg) == HOST_CLASS) writer->variables |= reg_bit(operand->reg);
        text_char(out, reg_class(operand->reg) == HOST_CLASS ? 's' : 'R');
        text_unsigned(out, reg_number(operand->reg));
        break;
    case OPERAND_NUMBER: spell_number(out, operand->number); break;
    case OPERAND_SYMBOL:
        text_string(out, "(uint64_t)&");
        print_name(writer->printer->module, out, operand->id);
        break;
    default: text_string(out, operand->text);
    }
}

// Only what comes first in a statement is assigned to.
static void note_register(Statement *statement, Reg reg, bool is_first) {
    (is_first ? statement->writes : statement->reads)[reg_class(reg)] |= reg_bit(reg);
}

// The line of a form that starts at `*form`, which moves to its end. The text is NULL if an operand is absent.
static Statement read_statement(Writer *writer, const Inst *inst, const char **form) {
    Statement statement = {.line = writer->line};
    Text text = {.arena = writer->function->arena};
    bool is_absent = false;
    const char *at = *form;
    for (; *at && *at != '\n'; at++) {
        if (*at != FORM_OPERAND) {
            if (starts_with(at, "R31")) note_register(&statement, make_reg(ARRAY_CLASS, SCRATCH_REGISTER), at == *form);
            text_char(&text, *at);
            continue;
        }
        const Operand *operand = &inst->operands[(unsigned char)at[1] - 1];
        if (operand->kind == OPERAND_REGISTER) note_register(&statement, operand->reg, at == *form);
        if (operand->kind == OPERAND_NUMBER) statement.wait = (unsigned)operand->number;
        is_absent |= operand->kind == OPERAND_TEXT && !operand->text;
        if (!is_absent) spell_operand(writer, &text, operand);
        at += 2;
    }
    *form = at;
    if (!is_absent) statement.text = text_finish(&text);
    return statement;
}

const char *spell_form(Writer *writer, const Inst *inst, const char *form) {
    return read_statement(writer, inst, &form).text;
}

static void add_template(Writer *writer, const Inst *inst, const char *form) {
    do {
        Statement statement = read_statement(writer, inst, &form);
        if (!statement.text) continue;
        statement.traits = traits_of(&statement);
        if (!(statement.traits & IS_WAIT)) statement.wait = 0;
        PUSH(writer->function->arena, writer->statements, statement);
    } while (*form++);
}

void add_fixed_statement(Writer *writer, const char *text) {
    PUSH(writer->function->arena, writer->statements,
         (Statement){.text = text, .traits = IS_CALL, .line = writer->line});
}

// In a form of its own, the first and the second operand.
#define FIRST "\1\1\17"
#define SECOND "\1\2\17"

// A spill or a reload, or an argument or a result that has no register.
static void add_copy(Writer *writer, const Inst *inst) {
    static const char *const forms[2][2][2] = {
        {{FIRST " = lw::passed[" SECOND "]", "lw::passed[" SECOND "] = " FIRST},
         {FIRST " = spilled[" SECOND "]", "spilled[" SECOND "] = " FIRST}},
        {{FIRST " = LS[lw::from_host(lw::passed + " SECOND ")]", "LS[lw::to_host(lw::passed + " SECOND ")] = " FIRST},
         {FIRST " = LS[frame.reload(" SECOND ")]", "LS[frame.spill(" SECOND ")] = " FIRST}},
    };
    const MFunction *function = writer->function;
    const Operand *address = &inst->operands[1];
    unsigned class = reg_class(inst->operands[0].reg);
    Operand operands[2] = {inst->operands[0],
                           {.kind = OPERAND_NUMBER, .number = address->number / (int64_t)sizeof(uint64_t)}};
    if (address->base == BASE_SPILL) {
        int64_t offset = function->vregs.items[address->id].spill_offset + address->number;
        operands[1].number = intern(&writer->spill_slots[class], function->arena, &offset, sizeof offset) - 1;
    } else if (address->number >= PASSED_BYTES) {
        fail_at(function->arena->failure, function->source->line, 1,
                "too many vectors are passed to or from a function");
    }
    add_template(writer, &(Inst){.operands = operands},
                 forms[class == ARRAY_CLASS][address->base == BASE_SPILL][inst->kind == INST_STORE]);
}

void add_statements(Writer *writer, const Inst *inst) {
    if (inst->line) writer->line = inst->line;
    switch (inst->kind) {
    case INST_FORM: add_template(writer, inst, inst->form->text); break;
    case INST_MOVE:
        if (inst->operands[0].reg != inst->operands[1].reg) add_template(writer, inst, FIRST " = " SECOND);
        break;
    case INST_LOAD:
    case INST_STORE: add_copy(writer, inst); break;
    case INST_ENTRY: add_entry(writer); break;
    case INST_CALL: add_call(writer, inst); break;
    case INST_RETURN: add_return(writer); break;
    default: break;
    }
}
