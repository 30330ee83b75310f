// Pointers and `goto`, in the languages that have them.
#include "word.h"

#define CLAUSES(c_section, cpp_section)                                                            \
    {                                                                                              \
        [VET_CPP] = cpp_section, [VET_CUDA] = ("C++17: " cpp_section),                             \
        [VET_OPENCL] = ("C99: " c_section), [VET_VULKAN] = VET_NO_SECTION,                         \
        [VET_GLSL] = VET_NO_SECTION,                                                               \
    }

vet_family vet_pointer_tests = {
    .topic = "control",
    .thorough = true,
    WORD_FAMILY,
    .clauses = CLAUSES("Address and indirection operators", "[expr.unary.op]"),
};

#define TEST(...)                                                                                  \
    WORD_TEST(vet_pointer_tests, __VA_ARGS__, .test.scope = in_c, .test.program = WITH_POINTERS)

TEST("pointer-chooses-variable",
     "uint one = b, other = c;\n"
     "uint *chosen = a % 2u == 0u ? &one : &other;\n"
     "*chosen += d;\n"
     "r = one + 3u * other;") {
    return IS(b + 3 * c + (a % 2 ? 3 * d : d));
}

TEST("pointer-arguments",
     "uint words[3] = {b, c, d};\n"
     "swap_words(words, words + a % 3u);\n"
     "r = words[0] + 3u * words[1] + 5u * words[2];") {
    const uint64_t sums[] = {b + 3 * c + 5 * d, c + 3 * b + 5 * d, d + 3 * c + 5 * b};
    return IS(sums[a % 3]);
}

TEST("pointers-alias",
     "uint words[2];\n"
     "r = store_both(&words[a % 2u], &words[b % 2u]);") {
    return IS(a % 2 == b % 2 ? 2 : 1);
}

// An invocation's inputs lie in a row.
TEST("pointer-walks-buffer",
     "VET_GLOBAL const uint *first = &x_at(at), *next = first;\n"
     "while (next < first + a % 4u)\n"
     "    r += *++next;\n"
     "r += uint(next - first);") {
    const uint64_t sums[] = {0, b, b + c, b + c + d};
    return IS(sums[a % 4] + a % 4);
}

TEST("pointer-to-bytes",
     "uint word = b;\n"
     "unsigned char *bytes = (unsigned char *)&word;\n"
     "bytes[a % 4u] = (unsigned char)c;\n"
     "r = word;") {
    uint32_t word = (uint32_t)b;
    ((uint8_t *)&word)[a % 4] = (uint8_t)c;
    return IS(word);
}

TEST("pointers-in-list",
     "struct Node last = {d, 0}, middle = {c, &last}, head = {b, &middle};\n"
     "struct Node **link = a % 2u == 0u ? &head.next : &middle.next;\n"
     "*link = (*link)->next;\n"
     "for (struct Node *node = &head; node; node = node->next)\n"
     "    r = 3u * r + node->value;") {
    return IS(3 * b + (a % 2 ? c : d));
}

static const char *const on_goto[VET_SPECS] = CLAUSES("The goto statement", "[stmt.goto]");

TEST("goto-leaves-nested-loops",
     "for (uint n = 0u; n < 5u; n++)\n"
     "    for (uint k = 0u; k < 5u; k++) {\n"
     "        if (n == a % 8u && k == b % 5u)\n"
     "            goto found;\n"
     "        r++;\n"
     "    }\n"
     "r = c;\n"
     "found:\n"
     "r += d;",
     .test.clauses = on_goto) {
    return IS((a % 8 < 5 ? 5 * (a % 8) + b % 5 : c) + d);
}

TEST("goto-makes-loop",
     "uint n = 0u;\n"
     "again:\n"
     "r += b;\n"
     "if (n++ < a % 8u)\n"
     "    goto again;",
     .test.clauses = on_goto) {
    return IS((a % 8 + 1) * b);
}

TEST("goto-into-branch",
     "if (a % 2u == 0u)\n"
     "    goto inside;\n"
     "if (b % 2u == 0u) {\n"
     "    r = c;\n"
     "inside:\n"
     "    r += d;\n"
     "}",
     .test.clauses = on_goto) {
    if (a % 2 == 0)
        return IS(d);
    return IS(b % 2 ? 0 : c + d);
}

// The loop has two entries. OpenCL C lets a compiler refuse that.
static const vet_scope in_cpp[VET_SPECS] = {
    [VET_CPP] = VET_DEFINED,      [VET_CUDA] = VET_DEFINED,   [VET_OPENCL] = VET_UNDEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_UNDEFINED,
};

WORD_TEST(vet_pointer_tests, "goto-into-loop",
          "uint n = 0u;\n"
          "if (a % 2u == 0u)\n"
          "    goto middle;\n"
          "do {\n"
          "    r += c;\n"
          "middle:\n"
          "    r += d;\n"
          "} while (n++ < b % 4u);",
          .test.scope = in_cpp, .test.program = WITH_POINTERS, .test.clauses = on_goto) {
    return IS((b % 4 + 1) * (c + d) - (a % 2 ? 0 : c));
}
