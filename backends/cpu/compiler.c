// Which C++ compiler the cpu backend runs, and with which flags.
#include "compiler.h"

const vet_compiler vet_cxx = {
    .variable = "CXX",
    .usual = {"c++", "g++", "clang++"},
    .missing = "no C++ compiler is installed (c++, g++ or clang++)",
};

static const char *const flags[] = {
#if defined(__x86_64__)
    "-march=native", "-mprefer-vector-width=512",
#elif defined(__aarch64__) || defined(__arm__) || defined(__powerpc64__)
    "-mcpu=native",
#endif
    "-fopenmp-simd", "-fno-math-errno",           "-fno-trapping-math", "-fno-exceptions",
};

vet_names vet_cxx_flags(vet_math math) {
    vet_names all = {0};
    for (size_t i = 0; i < VET_COUNT(flags); i++)
        VET_APPEND(all, flags[i]);
    vet_module_add_flags(&all, math);
    return all;
}
