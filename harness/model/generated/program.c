// The names of the generator's features, and programs as they travel to a worker.
#include "model/generated/program.h"

#include "base/fields.h"

static const char *const feature_names[VET_FEATURES] = {
    [VET_FEATURE_FOR] = "for",
    [VET_FEATURE_WHILE] = "while",
    [VET_FEATURE_DO] = "do",
    [VET_FEATURE_STRIDES] = "strides",
    [VET_FEATURE_TRAPS] = "traps",
    [VET_FEATURE_BREAK] = "break",
    [VET_FEATURE_CONTINUE] = "continue",
    [VET_FEATURE_SWITCH] = "switch",
    [VET_FEATURE_FALL_THROUGH] = "fall-through",
    [VET_FEATURE_NESTED_SWITCH] = "nested-switch",
    [VET_FEATURE_CONTINUE_IN_SWITCH] = "continue-in-switch",
    [VET_FEATURE_RETURN] = "return",
    [VET_FEATURE_CALLS] = "calls",
    [VET_FEATURE_GROUPS] = "groups",
    [VET_FEATURE_BARRIERS] = "barriers",
    [VET_FEATURE_NESTED_BARRIERS] = "nested-barriers",
    [VET_FEATURE_SHARED] = "shared",
    [VET_FEATURE_ATOMICS] = "atomics",
    [VET_FEATURE_SIGNED] = "signed",
    [VET_FEATURE_FLOATS] = "floats",
    [VET_FEATURE_VECTORS] = "vectors",
    [VET_FEATURE_ARRAYS] = "arrays",
    [VET_FEATURE_STRUCTS] = "structs",
};

const char *vet_feature_name(vet_feature feature) {
    return feature_names[feature];
}

static bool add_feature(const char *name, unsigned *features, vet_error *error) {
    vet_scoped vet_names known = {0};
    for (unsigned feature = 0; feature < VET_FEATURES; feature++) {
        if (vet_same(name, feature_names[feature])) {
            *features |= 1U << feature;
            return true;
        }
        VET_APPEND(known, feature_names[feature]);
    }
    // They are too many for the usual message to list, and no command shows them.
    vet_scoped vet_text all = {0};
    VET_EACH (feature, known)
        vet_text_add_item(&all, ", ", "%s", *feature);
    vet_error unknown;
    vet_fail_unknown(&unknown, "feature", name, &known);
    return vet_fail(error, "%s (of %s)", unknown.text, all.data);
}

bool vet_features_parse(const json_t *names, unsigned *features, vet_error *error) {
    *features = 0;
    VET_JSON_EACH (name, names)
        if (!add_feature(json_string_value(name), features, error))
            return false;
    return true;
}

vet_generated vet_generated_copy(const vet_generated *program) {
    vet_generated copy = *program;
    copy.tree = (vet_tree){0};
    vet_tree_add_copy(&copy.tree, program->tree.items);
    return copy;
}

static const vet_field fields[] = {
    VET_FIELD(vet_generated, is_group),    VET_FIELD(vet_generated, group_size),
    VET_FIELD(vet_generated, groups),      VET_FIELD(vet_generated, input_stride),
    VET_FIELD(vet_generated, input_start), VET_FIELD(vet_generated, uniforms[0]),
    VET_FIELD(vet_generated, uniforms[1]), {0},
};

json_t *vet_generated_to_json(const vet_generated *program) {
    json_t *json = vet_fields_write(fields, program, json_object());
    json_t *nodes = vet_json_array_at(json, "nodes");
    VET_EACH (node, program->tree)
        json_array_append_new(nodes, json_pack("[iiII]", node->op, node->type,
                                               (json_int_t)node->value, (json_int_t)node->size));
    return json;
}

vet_generated vet_generated_from_json(const json_t *json) {
    vet_generated program = {0};
    vet_fields_read(fields, &program, json);
    VET_JSON_EACH (entry, json_object_get(json, "nodes")) {
        int op = 0;
        int type = 0;
        json_int_t value = 0;
        json_int_t size = 0;
        json_unpack(entry, "[iiII]", &op, &type, &value, &size);
        VET_APPEND(program.tree, (vet_node){op, type, (uint32_t)value, (uint32_t)size});
    }
    return program;
}
