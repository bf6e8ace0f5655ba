#include "ir/rule_log.h"

#include "support/text.h"

void fail_rule_loop(const RuleLog *log, const Builder *builder) {
    Text names = {.arena = builder->scratch};
    for (unsigned i = 0; log && i < RECENT_RULES; i++) {
        const Rule *rule = &log->recent[(log->fired + i) % RECENT_RULES];
        if (rule->name)
            text_format(&names, "%s%s (%s:%u)", names.length ? ", " : "; the latest were ", rule->name, rule->file,
                        rule->line);
    }
    fail_internally(builder->scratch->failure, builder->line, "rules do not terminate%s", text_finish(&names));
}

bool log_rule(Builder *builder, const char *name, const char *file, bool is_optional, uint32_t line) {
    RuleLog *log = builder->log;
    if (is_optional && log->fired >= log->combine_limit) return false;
    Rule *rule = &log->recent[log->fired++ % RECENT_RULES];
    *rule = (Rule){name, file, is_optional, line};
    if (log->fired > log->budget) fail_rule_loop(log, builder);
    if (log->observe) log->observe(log->user, rule, builder->line);
    return true;
}
