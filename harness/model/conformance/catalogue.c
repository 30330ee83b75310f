// Lists the families' tests, and picks them by glob.
#include "model/conformance/catalogue.h"

vet_catalogue vet_catalogue_all(void) {
    vet_catalogue all = {0};
    for (const vet_family *const *family = vet_families; *family; family++) {
        for (size_t i = 0; i < (*family)->count; i++) {
            vet_listed_test listed = {*family, (*family)->tests[i]};
            VET_SET(listed.name, "%s/%s%s", (*family)->topic, listed.test->name,
                    (*family)->suffix ? (*family)->suffix : "");
            VET_APPEND(all, listed);
        }
    }
    return all;
}

static bool matches(const json_t *pattern, const vet_listed_test *listed) {
    return vet_glob_matches(json_string_value(pattern), listed->name) ||
           vet_same(json_string_value(pattern), listed->family->topic);
}

bool vet_catalogue_choose(const json_t *patterns, vet_catalogue *chosen, vet_error *error) {
    vet_scoped vet_catalogue all = vet_catalogue_all();
    *chosen = (vet_catalogue){0};
    VET_EACH (listed, all) {
        bool wanted = json_array_size(patterns) == 0;
        VET_JSON_EACH (pattern, patterns)
            wanted |= matches(pattern, listed);
        if (wanted)
            VET_APPEND(*chosen, *listed);
    }
    VET_JSON_EACH (pattern, patterns) {
        bool found = false;
        vet_scoped vet_names names = {0};
        VET_EACH (listed, all) {
            found |= matches(pattern, listed);
            VET_APPEND(names, listed->family->topic);
            VET_APPEND(names, listed->name);
        }
        if (!found)
            return vet_fail_unknown(error, "test", json_string_value(pattern), &names);
    }
    return true;
}

bool vet_catalogue_keep_quick(vet_catalogue *tests, vet_error *error) {
    size_t kept = 0;
    VET_EACH (listed, *tests)
        if (!listed->family->thorough)
            tests->items[kept++] = *listed;
    tests->count = kept;
    return kept > 0 || vet_fail(error, "--quick leaves out every test that was named");
}

vet_api vet_api_of(const vet_target *target, vet_spec spec, bool es) {
    // Where the API's version names a compiler, that one's version decides what is promised.
    const char *version = target->api_version;
    const char *compiler = strstr(version, "NVRTC ");
    return (vet_api){
        .spec = spec,
        .version = (int)lround(10 * strtod(compiler ? compiler + strlen("NVRTC ") : version, NULL)),
        .es = es || strstr(version, "embedded"),
        .caps = target->caps,
        .memory_bytes = (double)target->memory_bytes,
    };
}
