// `gpuvet list`: describes the cases, their parameters and the suites.
#include "cli/planned.h"

#include "base/units.h"
#include "model/conformance/trial.h"
#include "model/target_json.h"
#include "report/text/table.h"
#include "runner/select/options.h"
#include "runner/select/suite.h"

#include <limits.h>

static json_t *value_to_json(const vet_param *param, double value) {
    return param->kind == VET_CHOICE ? json_string(param->choices[(size_t)value])
                                     : vet_json_number(value);
}

// 0 if the size leaves the parameter at its default.
static double value_at_size(const vet_param *param, vet_size size) {
    return size == VET_TINY && param->tiny != 0 ? param->tiny : param->sizes[size];
}

static json_t *param_to_json(const vet_param *param) {
    static const char *const kinds[] = {"real", "whole", "choice"};
    json_t *json = json_pack("{s:s, s:s, s:s}", "name", param->name, "help", param->help, "kind",
                             kinds[param->kind]);
    for (size_t i = 0; i < VET_MAX_CHOICES && param->choices[i]; i++)
        json_array_append_new(vet_json_array_at(json, "choices"), json_string(param->choices[i]));
    if (param->kind != VET_CHOICE) {
        vet_json_set_real(json, "min", param->min);
        vet_json_set_real(json, "max", param->max);
    }
    json_t *sizes = json_object();
    for (vet_size size = 0; size < VET_SIZES; size++)
        vet_json_set_known_real(sizes, vet_size_names[size], value_at_size(param, size));
    if (json_object_size(sizes) < VET_SIZES && !param->each)
        json_object_set_new(json, "default", value_to_json(param, param->value));
    json_object_set_new(json, "sizes", sizes);
    return json;
}

static json_t *case_to_json(const vet_case *of) {
    json_t *json = json_pack("{s:s, s:s, s:i, s:s+}", "name", of->name, "summary", of->summary,
                             "version", of->version, "unit", of->unit, "/s");
    for (size_t i = 0; i < vet_case_variant_count(of); i++)
        json_array_append_new(
            vet_json_array_at(json, "variants"),
            json_pack("{s:s, s:s}", "name", of->variants[i].name, "help", of->variants[i].help));
    for (size_t i = 0; i < vet_case_param_count(of); i++)
        json_array_append_new(vet_json_array_at(json, "params"), param_to_json(&of->params[i]));
    return json;
}

static json_t *suites_to_json(void) {
    json_auto_t *names = vet_suite_names();
    json_t *suites = json_array();
    VET_JSON_EACH (name, names) {
        vet_error error;
        json_auto_t *suite = vet_suite_read(json_string_value(name), "", &error);
        json_t *cases = json_array();
        VET_JSON_EACH (entry, json_object_get(suite, "entries"))
            if (!vet_json_has_text(cases, vet_json_text(entry, "case")))
                json_array_append(cases, json_object_get(entry, "case"));
        json_array_append_new(suites, json_pack("{s:O, s:s, s:o}", "name", name, "summary",
                                                vet_json_text(suite, "summary"), "cases", cases));
    }
    return suites;
}

static void print_param(const vet_param *param) {
    vet_scoped vet_text text = {0};
    size_t choices = 0;
    for (; choices < VET_MAX_CHOICES && param->choices[choices]; choices++)
        vet_text_add(&text, "%s%s", choices ? "|" : "", param->choices[choices]);
    if (param->kind != VET_CHOICE && param->max < VET_UNBOUNDED)
        vet_text_add(&text, "%s to %s", vet_label_exact(param->min).text,
                     vet_label_exact(param->max).text);
    else if (param->kind != VET_CHOICE)
        vet_text_add(&text, "a %snumber", param->kind == VET_WHOLE ? "whole " : "");
    if (param->max >= VET_UNBOUNDED && param->min > -VET_UNBOUNDED)
        vet_text_add(&text, " from %s", vet_label_exact(param->min).text);
    vet_scoped char *usual = vet_param_format(param, param->value);
    if (param->sizes[VET_TINY] == 0)
        vet_text_add(&text, "; default %s", param->each ? "each" : usual);
    if (param->on_request > 0)
        vet_text_add(&text, " up to %s", param->choices[choices - param->on_request - 1]);
    if (param->doubles_from > 0)
        vet_text_add(&text, "; by default it doubles from %s up to that of the size",
                     vet_label_exact(param->doubles_from).text);
    for (vet_size size = 0; size < VET_SIZES; size++) {
        double value = value_at_size(param, size);
        if (value != 0)
            vet_text_add(&text, "%s %s %s", size ? "," : ";", vet_size_names[size],
                         vet_label_exact(value).text);
    }
    vet_print_wrapped(4, 13, "%-12s %s%s(%s)", param->name, param->help, *param->help ? " " : "",
                      text.data);
}

static void print_case(const vet_case *of) {
    printf("%s: %s, in %s/s\n  variants, by preference:\n", of->name, of->summary, of->unit);
    for (size_t i = 0; i < vet_case_variant_count(of); i++)
        vet_print_wrapped(4, 13, "%-13s%s", of->variants[i].name, of->variants[i].help);
    puts("  parameters:");
    for (size_t i = 0; i < vet_case_param_count(of); i++)
        print_param(&of->params[i]);
    if (!vet_case_has_param(of, "group"))
        puts("    group        invocations along x in a workgroup; group_y is the same along "
             "y");
    puts("    math         what the compiler may do to arithmetic: strict, default or fast");
    puts("    cache        warm, or cold to empty the device's caches before each sample");
}

static void print_overview(const json_t *listing) {
    vet_table table = {"lll", 2};
    vet_table_line(&table, VET_BOLD, "cases");
    VET_JSON_EACH (entry, json_object_get(listing, "cases")) {
        vet_scoped vet_text variants = {0};
        VET_JSON_EACH (variant, json_object_get(entry, "variants"))
            vet_text_add_item(&variants, " ", "%s", vet_json_text(variant, "name"));
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(entry, "name"));
        vet_table_text(&table, vet_json_text(entry, "summary"));
        vet_table_text(&table, variants.data);
    }
    vet_table_print(&table);
    vet_table_line(&table, VET_BOLD, "suites");
    VET_JSON_EACH (suite, json_object_get(listing, "suites")) {
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(suite, "name"));
        vet_table_text(&table, vet_json_text(suite, "summary"));
    }
    vet_table_print(&table);
    puts("`gpuvet list CASE` shows a case's parameters.");
}

static vet_exit describe(const vet_selection *selection, const json_t *given) {
    bool named = json_object_get(given, "operands");
    json_auto_t *listing = json_pack("{s:[], s:o}", "cases", "suites", suites_to_json());
    for (const vet_case *const *of = vet_cases_known(); *of; of++) {
        if ((named || json_object_get(given, "suite")) &&
            !vet_json_find(selection->entries, "case", (*of)->name))
            continue;
        json_array_append_new(json_object_get(listing, "cases"), case_to_json(*of));
        if (named && !vet_wants_json(given))
            print_case(*of);
    }
    if (vet_wants_json(given))
        vet_json_print(listing);
    else if (!named)
        print_overview(listing);
    return VET_EXIT_PASS;
}

// Each backend's specification has a clause for it, if it defines what is tested.
static json_t *test_to_json(const vet_listed_test *listed) {
    json_t *json = json_pack("{s:s, s:s*, s:[], s:{}}", "name", listed->name, "kernel",
                             listed->test->code, "needs", "clauses");
    for (unsigned bit = 1; bit != 0; bit <<= 1)
        if (listed->test->needs & bit)
            json_array_append_new(json_object_get(json, "needs"),
                                  json_string(vet_capability_name(bit)));
    const vet_scope *scope = listed->test->scope;
    for (const vet_backend *const *backend = vet_backends; *backend; backend++) {
        vet_api api = {.spec = (*backend)->spec, .es = (*backend)->es};
        vet_scoped char *clause = vet_test_clause(listed, &api);
        api.caps.can = (*backend)->dialect->fragment ? 0 : UINT_MAX; // the most that it can have
        bool defined = !scope || scope[api.spec] == VET_DEFINED;
        if (defined && vet_family_is_for(listed->family, &api))
            vet_json_set_text(json_object_get(json, "clauses"), (*backend)->name, clause);
    }
    return json;
}

static void print_test(const json_t *test) {
    puts(vet_json_text(test, "name"));
    if (*vet_json_text(test, "kernel"))
        puts("  kernel:");
    vet_print_lines(4, VET_PLAIN, vet_json_text(test, "kernel"));
    VET_JSON_EACH (capability, json_object_get(test, "needs"))
        printf("  needs capability %s\n", json_string_value(capability));
    puts("  checked against:");
    VET_JSON_MEMBERS (backend, clause, json_object_get(test, "clauses"))
        vet_print_wrapped(4, 15, "%-15s%s", backend, json_string_value(clause));
}

static vet_exit describe_tests(const json_t *given, vet_error *error) {
    vet_scoped vet_catalogue tests = {0};
    if (!vet_catalogue_choose(json_object_get(given, "operands"), &tests, error))
        return VET_EXIT_REFUSED;
    json_auto_t *listing = json_object();
    VET_EACH (listed, tests) {
        json_t *test = test_to_json(listed);
        json_array_append_new(vet_json_array_at(listing, "tests"), test);
        if (!vet_wants_json(given))
            print_test(test);
    }
    if (vet_wants_json(given))
        vet_json_print(listing);
    return VET_EXIT_PASS;
}

static vet_exit list_planned_tests(const json_t *given, vet_error *error) {
    vet_scoped_tests chosen = {0};
    if (!vet_cli_plan_tests(&chosen, given, error))
        return VET_EXIT_REFUSED;
    json_auto_t *listing = json_pack("{s:[]}", "planned");
    VET_EACH (test, chosen.planned)
        json_array_append_new(json_object_get(listing, "planned"),
                              json_pack("{s:s, s:s, s:s, s:s*}", "name", test->listed->name,
                                        "target", test->target->id, "clause", test->clause, "skip",
                                        test->skip));
    if (vet_wants_json(given))
        vet_json_print(listing);
    else
        vet_cli_print_tests(chosen.planned);
    return vet_cli_tell_absent(&chosen.selection, chosen.planned.count) ? VET_EXIT_UNAVAILABLE
                                                                        : VET_EXIT_PASS;
}

static vet_exit run(const json_t *given, vet_error *error) {
    bool narrowed = false;
    VET_JSON_MEMBERS (key, value, given)
        narrowed |= !vet_has_word("operands suite format", key);
    if (vet_catalogue_is_meant(json_object_get(given, "operands"))) {
        narrowed |= json_object_get(given, "suite") != NULL;
        return narrowed ? list_planned_tests(given, error) : describe_tests(given, error);
    }
    vet_scoped_selection selection = {0};
    if (!vet_selection_read(&selection, given, "core", error))
        return VET_EXIT_REFUSED;
    if (!narrowed)
        return describe(&selection, given);
    if (!vet_cli_plan(&selection, error))
        return VET_EXIT_REFUSED;
    return vet_cli_print_planned(&selection, vet_wants_json(given));
}

const vet_cli_command vet_command_list = {
    .name = "list",
    .operands = "[CASE | FILE.lua | TEST]...",
    .summary = "Show the cases and suites, a case's parameters, or a conformance test.\n"
               "With a flag that chooses sizes or targets, show the results that `run` would make.",
    .options = {vet_work_options, vet_target_options, vet_format_options},
    .run = run,
};
