// Parses a command's words by its tables of options, and prints its help.
#include "cli/cli.h"

#include "base/interrupt.h"
#include "base/progress.h"
#include "base/units.h"
#include "report/text/table.h"

const vet_option vet_format_options[] = {
    {"format", "table|json", VET_OPTION_TEXT, "the format of what goes to stdout"},
    {0},
};

const vet_option vet_debug_options[] = {
    {"debug", "", VET_OPTION_SWITCH,
     "turn on the APIs' own checks and kernels' print, and show what drivers say"},
    {"kernels", "DIR", VET_OPTION_TEXT, "take kernel files from here where it has them"},
    {0},
};

vet_exit vet_cli_refuse(const vet_error *error) {
    vet_interrupt_deliver();
    vet_notice("%s", error->text);
    return error->kind == VET_ERROR_UNAVAILABLE ? VET_EXIT_UNAVAILABLE : VET_EXIT_USAGE;
}

static const vet_option *find_option(const vet_cli_command *command, const char *flag,
                                     vet_error *error) {
    json_auto_t *flags = json_array(); // owns the names
    vet_scoped vet_names names = {0};
    VET_EACH_OPTION (option, command->options) {
        json_t *known = json_sprintf("--%s", option->name);
        json_array_append_new(flags, known);
        if (vet_same(json_string_value(known), flag))
            return option;
        VET_APPEND(names, json_string_value(known));
    }
    vet_fail_unknown(error, "flag", flag, &names);
    return NULL;
}

// Returns how many words it took, or 0.
static int read_option(const vet_cli_command *command, int count, char *const *words, json_t *given,
                       vet_error *error) {
    const char *equals = strchr(words[0], '=');
    vet_scoped char *flag = vet_format("%.*s", (int)strcspn(words[0], "="), words[0]);
    const vet_option *option = find_option(command, flag, error);
    if (!option)
        return 0;
    bool takes_value = option->kind != VET_OPTION_SWITCH;
    bool ok;
    if (!takes_value)
        ok = equals ? vet_fail(error, "it takes no value")
                    : vet_option_store(option, "", given, error);
    else if (!equals && count < 2)
        ok = vet_fail(error, "it needs a value: %s", option->value);
    else if (!equals && vet_starts_with(words[1], "--"))
        ok = vet_fail(error,
                      "it needs a value: %s. If that is %.100s, join the two with =", option->value,
                      words[1]);
    else
        ok = vet_option_store(option, equals ? equals + 1 : words[1], given, error);
    if (!ok)
        vet_error_prefix(error, "--%s", option->name);
    return !ok ? 0 : takes_value && !equals ? 2 : 1;
}

static bool add_operand(const vet_cli_command *command, const char *word, json_t *given,
                        vet_error *error) {
    static const vet_option operand = {"operands", "", VET_OPTION_REPEATED};
    if (!command->operands)
        return vet_fail(error, "%s takes only flags, not '%.100s'", command->name, word);
    if (vet_option_store(&operand, word, given, error))
        return true;
    vet_error_prefix(error, "%s", command->operands);
    return false;
}

json_t *vet_cli_parse(const vet_cli_command *command, int count, char *const *words,
                      vet_error *error) {
    json_auto_t *given = json_object();
    bool only_operands = false;
    for (int at = 0, taken; at < count; at += taken) {
        const char *word = words[at];
        if (only_operands || word[0] != '-' || !word[1])
            taken = add_operand(command, word, given, error);
        else if (vet_same(word, "--"))
            taken = only_operands = true;
        else if (vet_same(word, "--help") || vet_same(word, "-h"))
            taken = json_object_set_new(given, "help", json_true()) == 0 ? count : 0;
        else
            taken = read_option(command, count - at, words + at, given, error);
        if (taken == 0)
            return NULL;
    }
    return json_incref(given);
}

static json_t *flag_of(const char *name, const json_t *value) {
    if (json_is_true(value))
        return json_sprintf("--%s", name);
    if (json_is_string(value))
        return json_sprintf("--%s=%s", name, json_string_value(value));
    return json_sprintf("--%s=%s", name, vet_label_exact(json_number_value(value)).text);
}

json_t *vet_cli_flags(const json_t *given, const vet_option *const *tables, const char *except) {
    json_t *flags = json_array();
    VET_EACH_OPTION (option, tables) {
        const json_t *value = json_object_get(given, option->name);
        if (!value || vet_has_word(except, option->name))
            continue;
        if (!json_is_array(value))
            json_array_append_new(flags, flag_of(option->name, value));
        VET_JSON_EACH (item, value)
            json_array_append_new(flags, flag_of(option->name, item));
    }
    return flags;
}

void vet_cli_help(const vet_cli_command *command) {
    enum { COLUMN = 26 };
    vet_print_wrapped(0, 2, "usage: gpuvet %s%s%s [FLAG]...\n\n", command->name,
                      command->operands ? " " : "", command->operands ? command->operands : "");
    vet_print_wrapped(0, 0, "%s\n\n", command->summary);
    VET_EACH_OPTION (option, command->options) {
        vet_scoped char *flag = vet_format("--%s %s", option->name, option->value);
        vet_print_wrapped(2, COLUMN, "%-*s%s%s", COLUMN, flag,
                          strlen(flag) + 2 > COLUMN ? "\n" : "", option->help);
    }
}
