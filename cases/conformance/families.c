// The families of conformance tests, in the order in which they run.
#include "model/conformance/test.h"

extern vet_family vet_math_tests, vet_math_f64_tests, vet_float_tests, vet_integer_tests,
    vet_convert_tests, vet_control_tests, vet_memory_tests, vet_group_tests, vet_atomic_tests,
    vet_dispatch_tests, vet_limits_tests, vet_timer_tests, vet_subgroup_tests, vet_image_tests,
    vet_sampling_tests, vet_compiler_tests, vet_compiler_group_tests;
extern vet_family vet_device_ordering_tests, vet_workgroup_ordering_tests,
    vet_shared_ordering_tests;

const vet_family *const vet_families[] = {
    &vet_math_tests,
    &vet_math_f64_tests,
    &vet_float_tests,
    &vet_integer_tests,
    &vet_convert_tests,
    &vet_control_tests,
    &vet_memory_tests,
    &vet_group_tests,
    &vet_subgroup_tests,
    &vet_atomic_tests,
    &vet_device_ordering_tests,
    &vet_workgroup_ordering_tests,
    &vet_shared_ordering_tests,
    &vet_compiler_tests,
    &vet_compiler_group_tests,
    &vet_dispatch_tests,
    &vet_image_tests,
    &vet_sampling_tests,
    &vet_limits_tests,
    &vet_timer_tests,
    NULL,
};
