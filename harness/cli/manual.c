// Writes roff and bash from the commands' tables.
#include "cli/manual.h"

#include "backend.h"
#include "model/case/case.h"
#include "runner/select/suite.h"
#include "version.h"

const char vet_cli_purpose[] = "runs the same workloads through every GPU API, checks each answer, "
                               "and times those that are right";

const char *const vet_exit_meanings[] = {
    [VET_EXIT_PASS] = "all passed",
    [VET_EXIT_FAILURE] = "a failure or regression",
    [VET_EXIT_USAGE] = "bad usage or input",
    [VET_EXIT_UNAVAILABLE] = "something could not run or be written",
    [VET_EXIT_UNDECIDED] = "too little evidence to judge",
};

// Writes `markup` as it is, and then `text` so that roff shows it as it is.
static void put_roff(const char *markup, const char *text) {
    static const char *const escapes[256] = {['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq",
                                             ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    fputs(markup, stdout);
    for (const char *c = text; *c; c++) {
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        const char *escape = escapes[(unsigned char)*c];
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*c);
    }
}

static void put_command(const vet_cli_command *command) {
    put_roff(".SS gpuvet ", command->name);
    put_roff(command->operands ? " " : "", command->operands ? command->operands : "");
    put_roff("\n", command->summary);
    VET_EACH_OPTION (option, command->options) {
        put_roff("\n.TP\n\\fB\\-\\-", option->name);
        put_roff(*option->value ? "\\fR \\fI" : "", option->value);
        put_roff("\\fR\n", option->help);
    }
    putchar('\n');
}

void vet_cli_print_man_page(const vet_cli_command *const *commands, size_t count) {
    put_roff(
        ".TH GPUVET 1 \"\" \"gpuvet " VET_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
        ".SH NAME\ngpuvet \\- benchmark and conformance suite for GPU APIs\n"
        ".SH SYNOPSIS\n\\fBgpuvet\\fR \\fICOMMAND\\fR [\\fIFLAG\\fR]...\n.br\n"
        "\\fBgpuvet\\fR \\fB\\-\\-help\\fR | \\fB\\-\\-version\\fR | \\fB\\-\\-man\\-page\\fR | "
        "\\fB\\-\\-bash\\-completion\\fR\n"
        ".SH DESCRIPTION\ngpuvet ",
        vet_cli_purpose);
    puts(".\nResults go to stdout, and progress and errors to stderr.\n.SH COMMANDS");
    for (size_t i = 0; i < count; i++)
        put_command(commands[i]);
    puts(".SH EXIT STATUS");
    for (size_t i = 0; i < VET_COUNT(vet_exit_meanings); i++)
        printf(".TP\n.B %zu\n%s\n", i, vet_exit_meanings[i]);
    puts(".SH SEE ALSO\nThe full manual is installed in \\fIshare/doc/gpuvet\\fR, beside the "
         "\\fIbin\\fR that has the program.");
}

// The words that may stand where the help says `called`, after a flag or, if that is "", alone.
static char *choices(const char *flag, const char *called) {
    vet_text words = {0};
    for (const vet_case *const *each = vet_cases; *each && strstr(called, "CASE"); each++)
        vet_text_add(&words, " %s", (*each)->name);
    for (const vet_backend *const *each = vet_backends; *each && vet_same(flag, "backend"); each++)
        vet_text_add(&words, " %s", (*each)->name);
    json_auto_t *suites = vet_same(called, "SUITE") ? vet_suite_names() : NULL;
    VET_JSON_EACH (name, suites)
        vet_text_add(&words, " %s", json_string_value(name));
    for (const char *c = called; *c && *flag && strchr(called, '|'); c++)
        vet_text_add(&words, "%c", *c == '|' ? ' ' : *c);
    return vet_text_take(&words);
}

// Ends a branch of the function below.
static void put_choices(const char *flag, const char *called) {
    vet_scoped char *words = choices(flag, called);
    bool files = strstr(called, "FILE") || strstr(called, ".json") || vet_same(called, "SUITE");
    if (*words)
        printf(" words='%s'", vet_trim(words));
    printf("%s ;;\n", files ? " paths=-f" : strstr(called, "DIR") ? " paths=-d" : "");
}

static void put_completions(const vet_cli_command *command) {
    vet_scoped vet_text flags = {0};
    VET_EACH_OPTION (option, command->options) {
        vet_text_add(&flags, " --%s", option->name);
        if (option->kind == VET_OPTION_SWITCH)
            continue;
        printf("    %s:--%s:*)", command->name, option->name);
        put_choices(option->name, option->value);
    }
    printf("    %s:*:-*) words='--help%s' ;;\n    %s:*)", command->name,
           flags.data ? flags.data : "", command->name);
    put_choices("", command->operands ? command->operands : "");
}

void vet_cli_print_completion(const vet_cli_command *const *commands, size_t count) {
    puts("# bash completion for gpuvet, from `gpuvet --bash-completion`.\n"
         "_gpuvet() {\n"
         "    local word=$2 before=$3 command=${COMP_WORDS[1]} words='' paths='' lead='' each\n"
         "    # bash parts --flag=value at the sign.\n"
         "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
         "    if ((COMP_CWORD == 1)); then command=help; fi\n"
         "    if [[ $before == --backend && $word == *,* ]]; then\n"
         "        lead=${word%,*}, word=${word##*,}\n"
         "    fi\n"
         "    case $command:$before:$word in");
    for (size_t i = 0; i < count; i++)
        put_completions(commands[i]);
    fputs("    help:*:-*) words='--help --version' ;;\n    help:*) words='help", stdout);
    for (size_t i = 0; i < count; i++)
        printf(" %s", commands[i]->name);
    puts("' ;;\n"
         "    esac\n"
         "    COMPREPLY=()\n"
         "    for each in $words; do\n"
         "        if [[ $each == \"$word\"* ]]; then COMPREPLY+=(\"$lead$each\"); fi\n"
         "    done\n"
         "    if [[ $paths ]]; then\n"
         "        compopt -o filenames 2>/dev/null\n"
         "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen \"$paths\" -- "
         "\"$word\")\n"
         "    fi\n"
         "}\n"
         "complete -F _gpuvet gpuvet");
}
