// The system's C++ compiler: $CXX, or else `c++`, `g++` or `clang++`.
#pragma once

#include "module.h"

extern const vet_compiler vet_cxx;

// The flags that make a module for this processor, as a new list.
vet_names vet_cxx_flags(vet_math math);
