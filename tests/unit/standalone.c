// Standalone kernels, from tests/standalone, on the software drivers and through NVRTC. Each
// computes y = a * x + OFFSET + the element's number + the number of invocations.
#include "base/files.h"
#include "base/process.h"
#include "debug.h"
#include "stubs/cuda.h"

#include "expect.h"
#include "running.h"

enum { WIDTH = 40, HEIGHT = 12, COUNT = WIDTH * HEIGHT, X = 0, Y = 1 };

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < span.count; i++)
        vet_scalar_set(span.type, span.data, i, (double)((span.first + i) * 7 % 100));
}

static void expect_answer(const vet_answer *answer) {
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++)
        wrong += vet_scalar_get(VET_FLOAT, answer->outputs[0].data, i) !=
                 2.5 * (double)(i * 7 % 100) + 3 + (double)i + COUNT;
    EXPECT(wrong == 0);
}

static void expect_nothing(const vet_answer *answer) {
}

static vet_dispatch pass_of(const char *file, const char *entry) {
    vet_dispatch pass = {
        {file, .entry = entry, .language = vet_language_of_file(file),
         .constants = {{"SIDE", VET_INT, {8}}}, .shared = {{"tile", VET_FLOAT, 32}},
         .defines = {"OFFSET=3.0f"}, .include_folders = {"absent", "common ü"}},
        {{"x", X, VET_READ}, {"y", Y, VET_WRITE}},
        {{"spare", VET_INT, {1}}, {"width", VET_INT, {WIDTH}}, {"a", VET_FLOAT, {2.5}}},
    };
    if (pass.kernel.language == VET_NATIVE_SPIRV)
        pass.kernel.defines[0] = NULL;
    return pass;
}

static vet_dispatch grouped(const char *file, const char *entry) {
    vet_dispatch pass = pass_of(file, entry);
    pass.kernel.group = VET_SHAPE(8, 4);
    return pass;
}

// The pass runs first with another `a`, so that one program serves two sets of values.
static vet_plan plan_of(const vet_session *session, vet_dispatch pass, vet_type type,
                        vet_image_format image) {
    vet_plan plan = {.caps = session->caps};
    vet_shape shape = VET_SHAPE(WIDTH, HEIGHT);
    vet_plan_buffer(&plan, (vet_buffer_desc){"x", type, shape, .fill = fill, .image = image});
    vet_plan_buffer(&plan, (vet_buffer_desc){"y", type, shape, .output = true, .image = image});
    vet_dispatch before = pass;
    before.values[2].lanes[0] = 1;
    vet_plan_dispatch(&plan, &before);
    vet_plan_dispatch(&plan, &pass);
    return plan;
}

static void expect_run(vet_session *session, vet_dispatch pass, vet_image_format image) {
    vet_error error = {0};
    vet_plan plan = plan_of(session, pass, VET_FLOAT, image);
    int before = failures;
    EXPECT(run_plan(session, &plan, session->caps.gpu ? expect_nothing : expect_answer, &error));
    if (failures > before)
        fprintf(stderr, "%s on %s: %s\n", pass.kernel.file, session->backend->name, error.text);
}

typedef enum { MISTAKE, SKIP } refusal;

static void expect_plan_refused(vet_session *session, vet_plan plan, refusal kind,
                                const char *words) {
    vet_error error = {0};
    EXPECT(!run_plan(session, &plan, expect_nothing, &error));
    EXPECT_TEXT(error.text, words);
    EXPECT((error.kind == VET_ERROR_UNAVAILABLE) == (kind == SKIP));
}

static void expect_refused(vet_session *session, vet_dispatch pass, refusal kind,
                           const char *words) {
    expect_plan_refused(session, plan_of(session, pass, VET_FLOAT, VET_NO_IMAGE), kind, words);
}

static void test_mistakes(vet_session *session, vet_dispatch right, const char *broken_line) {
    vet_dispatch pass = right;
    pass.values[2].name = "b";
    expect_refused(session, pass, MISTAKE, "argument a is missing; give the pass a value named a");
    pass = right;
    pass.values[2].type = VET_INT;
    expect_refused(session, pass, MISTAKE, "argument a is of type float, and was given int");
    pass = right;
    pass.values[1].type = VET_FLOAT;
    expect_refused(session, pass, MISTAKE, "was given float; give it as an integer");
    pass = right;
    pass.buffers[X].name = "input";
    pass.values[0].name = "x";
    expect_refused(session, pass, MISTAKE, "argument x is a buffer, and was given a value");
    pass = right;
    pass.buffers[X].access = VET_WRITE;
    expect_refused(session, pass, MISTAKE, "writes x, which the kernel declares read-only");
    expect_plan_refused(session, plan_of(session, right, VET_INT, VET_NO_IMAGE), MISTAKE,
                        "has elements of float, and was given int");
    expect_plan_refused(session, plan_of(session, right, VET_FLOAT, VET_R32F), MISTAKE,
                        "is a buffer, and was given an image");
    pass = right;
    pass.kernel.entry = "grit";
    expect_refused(session, pass, MISTAKE, "unknown entry 'grit'");
    pass = right;
    pass.kernel.defines[1] = "BROKEN";
    expect_refused(session, pass, MISTAKE, broken_line);
    pass = right;
    pass.kernel.file = "absent";
    expect_refused(session, pass, MISTAKE, "absent");
}

static vet_dispatch image_pass(const char *file) {
    vet_dispatch pass = pass_of(file, NULL);
    pass.buffers[X].sampler.filter = VET_NEAREST;
    pass.values[2] = (vet_value){"a", VET_VEC3, {0, 0, 2.5}};
    return pass;
}

static void test_opencl(vet_session *session) {
    expect_run(session, pass_of("grid.cl", "grid"), VET_NO_IMAGE);
    expect_run(session, grouped("grid.cl", "grid"), VET_NO_IMAGE);
    expect_run(session, pass_of("grid.cl", "staged"), VET_NO_IMAGE);
    expect_run(session, image_pass("image.cl"), VET_R32F);
    test_mistakes(session, pass_of("grid.cl", "grid"), "grid.cl:24:");
    expect_refused(session, pass_of("grid.cl", NULL), MISTAKE,
                   "name one as the entry: grid, staged");
    vet_dispatch pass = pass_of("grid.cl", "staged");
    pass.values[1].lanes[0] = 65536;
    expect_refused(session, pass, MISTAKE, "width is of type uint16, which cannot hold 65536");
    pass.kernel.shared[0].name = NULL;
    expect_refused(session, pass, MISTAKE, "give the pass a shared array named tile");
    expect_refused(session, pass_of("block.comp", NULL), SKIP, "only vulkan, gl and gles");
}

static void test_glsl(vet_session *session) {
    bool vulkan = session->caps.can & VET_CAN_SPIRV;
    expect_run(session, pass_of("block.comp", NULL), VET_NO_IMAGE);
    expect_run(session, image_pass("image.comp"), VET_R32F);
    if (session->caps.can & VET_CAN_GLSL)
        expect_run(session, pass_of("uniforms.comp", NULL), VET_NO_IMAGE);
    else
        expect_refused(session, pass_of("uniforms.comp", NULL), SKIP, "`#version 430`");
    if (vulkan)
        expect_run(session, grouped("pushed.comp", NULL), VET_NO_IMAGE);
    EXPECT(!vulkan || vet_debug_complaints() == 0);
    if (!vulkan && (session->caps.can & VET_CAN_GLSL))
        expect_refused(session, grouped("pushed.comp", NULL), SKIP, "only vulkan knows");
    test_mistakes(session, pass_of("block.comp", NULL), "grid.glsl:6");
    vet_dispatch pass = pass_of("block.comp", NULL);
    pass.region = VET_SHAPE(8, 1 << 30);
    expect_refused(session, pass, SKIP, "workgroups along one axis in one launch");
    pass = pass_of("block.comp", NULL);
    pass.kernel.group = VET_SHAPE(32);
    expect_refused(session, pass, MISTAKE, "declares workgroups of 8 x 4 x 1");
    expect_plan_refused(session, plan_of(session, image_pass("image.comp"), VET_UINT, VET_RGBA8),
                        MISTAKE, "is an image of r32f, and was given one of rgba8");
    expect_refused(session, pass_of("grid.cl", "grid"), SKIP, "only opencl");
}

static void test_spirv(vet_session *session) {
    vet_error error = {0};
    vet_text log = {0};
    char *folder = vet_folder_make_temporary(&error);
    char *path = vet_format("%s/pushed.spv", folder);
    const char *command[] = {
        "glslangValidator", "--target-env", "vulkan1.2", "-Icommon ü", "-DOFFSET=3.0",
        "pushed.comp",      "-o",           path,        NULL,         NULL};
    EXPECT(vet_process_run(command, &log, &error));
    vet_dispatch pass = grouped(path, NULL);
    expect_run(session, pass, VET_NO_IMAGE);
    pass.kernel.constants[0].name = "SIDES";
    expect_refused(session, pass, MISTAKE, "no specialization constant SIDES");

    command[8] = "-g0"; // no names
    EXPECT(vet_process_run(command, &log, &error));
    pass.kernel.constants[0].name = "constant2";
    pass.buffers[X].name = "binding1";
    pass.buffers[Y].name = "set2_binding5";
    pass.values[1].name = "offset0";
    pass.values[2].name = "offset16";
    expect_run(session, pass, VET_NO_IMAGE);

    size_t bytes = 0;
    char *module = vet_file_read(path, 1 << 20, &bytes, &error);
    EXPECT(module && vet_file_write(path, module, bytes / 8 * 4, &error));
    expect_refused(session, pass, MISTAKE, "not valid");
    EXPECT(vet_file_write(path, "#version 450\n", 13, &error));
    expect_refused(session, pass, MISTAKE, "no binary SPIR-V");
    vet_folder_remove(folder);
    free(module);
    free(log.data);
    free(path);
    free(folder);
}

static void test_cuda(vet_session *session) {
    const stub_launch *last = &stub_last_launch;
    stub_last_launch.arguments_wanted = 4;
    expect_run(session, grouped("grid.cu", "grid"), VET_NO_IMAGE);
    EXPECT(vet_same(last->function, "_Z4gridfPfmPKf"));
    EXPECT(memcmp(last->sizes, (unsigned[]){5, 3, 1, 8, 4, 1, 128}, sizeof last->sizes) == 0);
    EXPECT(last->arguments[0].f32 == 2.5 && last->arguments[2].u64 == WIDTH);
    EXPECT(last->arguments[1].u64 > last->arguments[3].u64 &&
           last->arguments[3].u64 >= STUB_FIRST_ADDRESS);
    expect_run(session, grouped("grid.cu", "plain"), VET_NO_IMAGE);
    EXPECT(vet_same(last->function, "plain"));
    EXPECT(last->arguments[2].f64 == 2.5 && last->arguments[3].u16 == WIDTH);
    expect_run(session, grouped("grid.cu", "space::general<float, 2>"), VET_NO_IMAGE);
    EXPECT(last->arguments[2].f32 == 2.5 && last->arguments[3].u64 == WIDTH);
    stub_last_launch.arguments_wanted = 0;

    test_mistakes(session, grouped("grid.cu", "grid"), "grid.cu(35)");
    expect_refused(session, grouped("grid.cu", NULL), MISTAKE,
                   "grid, plain, general, hidden, whole");
    expect_refused(session, grouped("grid.cu", "hidden"), MISTAKE, "a buffer named arg0");
    expect_refused(session, grouped("grid.cu", "whole"), MISTAKE, "give it as struct");
    vet_dispatch pass = pass_of("grid.cu", "grid");
    expect_refused(session, pass, MISTAKE, "needs a workgroup size");
    pass.kernel.group = VET_SHAPE(512);
    expect_refused(session, pass, SKIP, "past the limit for this kernel");
}

static void test_other(vet_session *session) {
    expect_refused(session, grouped("grid.cu", "grid"), SKIP, "only cuda");
    expect_refused(session, pass_of("block.comp", NULL), SKIP, "only vulkan, gl and gles");
    expect_refused(session, pass_of("any.spv", NULL), SKIP, "only vulkan");
}

static uint64_t digest_with(const char *folder, const char *header) {
    vet_error error = {0};
    char *path = vet_format("%s/combine.h", folder);
    EXPECT(vet_file_write(path, header, strlen(header), &error));
    vet_dispatch pass = pass_of("grid.cl", "grid");
    pass.kernel.include_folders[0] = folder;
    vet_plan plan = plan_of(&(vet_session){0}, pass, VET_FLOAT, VET_NO_IMAGE);
    uint64_t digest = 0;
    EXPECT(vet_source_digest(&plan, NULL, &digest, &error));
    vet_plan_clear(&plan);
    free(path);
    return digest;
}

static void test_digest_follows_content_and_not_place(void) {
    vet_error error;
    char *here = vet_folder_make_temporary(&error);
    char *there = vet_folder_make_temporary(&error);
    EXPECT(digest_with(here, "int a;\n") == digest_with(there, "\xef\xbb\xbfint a;\r\n"));
    EXPECT(digest_with(here, "int a;\n") != digest_with(here, "int b;\n"));
    vet_folder_remove(here);
    vet_folder_remove(there);
    free(here);
    free(there);
}

int main(void) {
    static const struct {
        const char *backend;
        void (*test)(vet_session *session);
    } tests[] = {{"vulkan", test_glsl}, {"vulkan", test_spirv},     {"gl", test_glsl},
                 {"gles", test_glsl},   {"opencl", test_opencl},    {"cuda", test_cuda},
                 {"cpu", test_other},   {"gl-fragment", test_other}};
    for (size_t i = 0; i < VET_COUNT(tests); i++) {
        vet_session session;
        if (open_target(tests[i].backend, tests[i].test == test_glsl && i == 0, &session))
            tests[i].test(&session);
        vet_session_close(&session);
    }
    test_digest_follows_content_and_not_place();
    return failures > 0;
}
