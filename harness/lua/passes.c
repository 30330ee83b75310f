// pass, and the samplers and windows that it takes.
#include "lua/arguments.h"

#include "base/files.h"
#include "model/plan/kernel_text.h"

#define BINDING "sampled() or window()"

enum { MOST_KERNEL_BYTES = 1 << 20, MOST_LINES_SOUGHT = 20, MOST_SUBGROUP_LANES = 128 };

static int make_sampled(lua_State *lua) {
    static const char *const filters[] = {"nearest", "linear", NULL};
    static const char *const edges[] = {"clamp", "repeat", NULL};
    vet_argument_begin(lua, 3, "sampled(IMAGE, FILTER, EDGE)");
    vet_binding binding = {.buffer = vet_argument_buffer(lua, 1, "the first argument")};
    binding.sampler.filter = VET_NEAREST + vet_argument_choice(lua, 2, "filter", filters);
    binding.sampler.edge = lua_isnil(lua, 3) ? 0 : vet_argument_choice(lua, 3, "edge", edges);
    *(vet_binding *)lua_newuserdatauv(lua, sizeof binding, 0) = binding;
    luaL_setmetatable(lua, BINDING);
    return 1;
}

static int make_window(lua_State *lua) {
    const vet_draft *draft = vet_argument_begin(lua, 3, "window(BUFFER, FIRST, COUNT)");
    vet_binding binding = {.buffer = vet_argument_buffer(lua, 1, "the first argument")};
    double elements = (double)vet_shape_count(draft->buffers[binding.buffer].desc.shape);
    binding.first = (uint32_t)vet_argument_whole(lua, 2, "the first element", 0, elements - 1);
    binding.count = (uint32_t)elements - binding.first;
    if (!lua_isnil(lua, 3))
        binding.count = (uint32_t)vet_argument_whole(lua, 3, "the count", 1, binding.count);
    *(vet_binding *)lua_newuserdatauv(lua, sizeof binding, 0) = binding;
    luaL_setmetatable(lua, BINDING);
    return 1;
}

// Binds what is on top of the stack, by its own name if `name` is NULL.
static void bind(lua_State *lua, vet_dispatch *dispatch, const char *name, vet_access access) {
    const vet_binding *made = luaL_testudata(lua, -1, BINDING);
    vet_binding binding = made ? *made : (vet_binding){0};
    if (!made)
        binding.buffer = vet_argument_buffer(lua, lua_gettop(lua), "what a pass reads or writes");
    binding.name = name ? name : vet_draft_of(lua)->buffers[binding.buffer].desc.name;
    binding.access = access;
    size_t count = vet_dispatch_binding_count(dispatch);
    if (count == VET_MAX_BINDINGS)
        vet_raise(lua, "a pass has at most %d buffers", VET_MAX_BINDINGS);
    for (size_t i = 0; i < count; i++)
        if (dispatch->buffers[i].name == binding.name)
            vet_raise(lua, "%s is bound twice; a buffer that is read and written goes under update",
                      binding.name);
    dispatch->buffers[count] = binding;
}

static void read_bindings(lua_State *lua, vet_dispatch *dispatch, const char *key,
                          vet_access access) {
    int table = vet_argument_member(lua, 1, key);
    if (!table)
        return;
    if (lua_isuserdata(lua, table)) {
        bind(lua, dispatch, NULL, access);
        return;
    }
    if (!lua_istable(lua, table))
        vet_argument_refuse(lua, table, key, "a buffer or a table of them");
    const char *names[VET_MAX_BINDINGS];
    size_t count = vet_argument_names(lua, table, "buffers", true, names, VET_MAX_BINDINGS);
    for (size_t i = 1; i <= lua_rawlen(lua, table); i++) {
        lua_rawgeti(lua, table, (lua_Integer)i);
        bind(lua, dispatch, NULL, access);
    }
    for (size_t i = 0; i < count; i++) {
        vet_argument_member(lua, table, names[i]);
        bind(lua, dispatch, names[i], access);
    }
}

// A count of 0 stands for one element per invocation, until the group's size is settled.
static void read_shared(lua_State *lua, vet_kernel *kernel) {
    const char *names[VET_MAX_SHARED];
    int table = vet_argument_member(lua, 1, "shared");
    size_t count = vet_argument_names(lua, table, "shared arrays", false, names, VET_MAX_SHARED);
    for (size_t i = 0; i < count; i++) {
        int index = vet_argument_member(lua, table, names[i]);
        kernel->shared[i].name = names[i];
        if (lua_istable(lua, index)) {
            lua_rawgeti(lua, index, 2);
            kernel->shared[i].count =
                (uint32_t)vet_argument_whole(lua, -1, "the length in { TYPE, LENGTH }", 1, 1 << 24);
            lua_rawgeti(lua, index, 1);
        }
        kernel->shared[i].type = vet_argument_type(lua, lua_gettop(lua));
    }
}

static void read_defines(lua_State *lua, vet_draft *draft, vet_kernel *kernel) {
    const char *names[VET_MAX_DEFINES];
    int table = vet_argument_member(lua, 1, "defines");
    size_t count = vet_argument_names(lua, table, "defines", false, names, VET_MAX_DEFINES);
    for (size_t i = 0, kept = 0; i < count; i++) {
        int index = vet_argument_member(lua, table, names[i]);
        if (lua_type(lua, index) == LUA_TNUMBER)
            lua_tostring(lua, index);
        if (!lua_isboolean(lua, index))
            kernel->defines[kept++] =
                vet_script_take(draft->script, vet_format("%s=%s", names[i],
                                                          vet_argument_text(lua, index, names[i])));
        else if (lua_toboolean(lua, index))
            kernel->defines[kept++] = names[i];
    }
}

// A portable kernel finds includes beside its own file, as a standalone one does.
static void read_folders(lua_State *lua, vet_draft *draft, vet_kernel *kernel, const char *file) {
    size_t count = 0;
    if (!vet_kernel_is_standalone(kernel))
        kernel->include_folders[count++] =
            vet_script_take(draft->script, vet_path_beside(file, "."));
    int index = vet_argument_member(lua, 1, "include");
    if (index && !lua_istable(lua, index))
        kernel->include_folders[count++] = vet_argument_path(lua, index, "include");
    for (size_t i = 1; index && lua_istable(lua, index) && i <= lua_rawlen(lua, index); i++) {
        if (i == VET_MAX_INCLUDE_FOLDERS)
            vet_raise(lua, "a pass has at most %d include folders", VET_MAX_INCLUDE_FOLDERS - 1);
        lua_rawgeti(lua, index, (lua_Integer)i);
        kernel->include_folders[count++] = vet_argument_path(lua, lua_gettop(lua), "include");
    }
}

// Where a source begins in the script. One that the script has put together is placed by its first
// line that stands there just once, and `skipped` is the number of lines before that.
static const char *find_source(const char *script, const char *source, size_t *skipped) {
    const char *found = strstr(script, source);
    const char *end = script + strlen(script);
    while (!found && *source && *skipped < MOST_LINES_SOUGHT) {
        size_t length = strcspn(source, "\n");
        found = length ? memmem(script, (size_t)(end - script), source, length) : NULL;
        if (found && memmem(found + 1, (size_t)(end - found - 1), source, length))
            found = NULL;
        *skipped += !found;
        source += length + (source[length] == '\n');
    }
    return found;
}

// Blank lines go first, so that a compiler counts lines as the script does.
static const char *in_place(vet_draft *draft, const char *source) {
    size_t skipped = 0;
    const char *found = find_source(draft->script->text, source, &skipped);
    vet_text text = {0};
    size_t lines = 0;
    for (const char *c = draft->script->text; found && c < found; c++)
        if (*c == '\n' && ++lines > skipped)
            vet_text_add_bytes(&text, c, 1);
    vet_text_add(&text, "%s", source);
    return vet_script_take(draft->script, text.data);
}

static void read_code(lua_State *lua, vet_draft *draft, vet_kernel *kernel) {
    int source = vet_argument_member(lua, 1, "source");
    int file = vet_argument_member(lua, 1, "file");
    if (!source == !file)
        vet_raise(lua, "a pass needs one of source = [[ KERNEL { ... } ]] and file = \"NAME\"");
    if (source) {
        kernel->file = draft->script->of.name;
        kernel->text = in_place(draft, vet_argument_text(lua, source, "source"));
    } else {
        vet_input input = vet_argument_file(lua, file, "file");
        kernel->file = input.path;
        kernel->language = vet_language_of_file(kernel->file);
        if (kernel->language == VET_NATIVE_SPIRV &&
            vet_spirv_is_for_opencl(input.bytes, input.length))
            kernel->language = VET_NATIVE_OPENCL_SPIRV;
    }
    read_folders(lua, draft, kernel, source ? draft->script->path : kernel->file);
    if (vet_kernel_is_standalone(kernel))
        return;
    if (file) {
        vet_error error;
        char *text = vet_file_read_text(kernel->file, MOST_KERNEL_BYTES, &error);
        if (!text)
            vet_raise(lua, "%s", error.text);
        kernel->text = vet_script_take(draft->script, text);
    }
    if (!vet_kernel_text_has(kernel->text, "KERNEL") &&
        !vet_kernel_text_has(kernel->text, "#include"))
        vet_raise(lua,
                  "a portable kernel is written as KERNEL { ... }; one in an API's own "
                  "language goes in a file that ends in %s",
                  vet_language_extensions());
}

// As macros these would replace the components of vectors in what gpuvet writes around the kernel.
static void refuse_lane_names(lua_State *lua, const char *key) {
    int table = vet_argument_member(lua, 1, key);
    for (const char *lane = "xyzw"; table && *lane; lane++)
        if (vet_argument_member(lua, table, (char[]){*lane, 0}))
            vet_raise(lua, "%s become macros, and %c is a vector's component; write it in capitals",
                      key, *lane);
}

static void read_kernel(lua_State *lua, vet_draft *draft, vet_kernel *kernel) {
    static const char *const kinds[] = {"map", "group", NULL};
    read_code(lua, draft, kernel);
    read_defines(lua, draft, kernel);
    read_shared(lua, kernel);
    kernel->halves = vet_argument_flag(lua, 1, "halves");
    kernel->subgroups = vet_argument_flag(lua, 1, "subgroups");
    if (vet_argument_member(lua, 1, "entry"))
        kernel->entry = vet_argument_text(lua, lua_gettop(lua), "entry");
    if (vet_argument_member(lua, 1, "group"))
        kernel->group = vet_argument_shape(lua, lua_gettop(lua), "group");
    if (vet_argument_member(lua, 1, "subgroup_size"))
        kernel->subgroup_size = (uint32_t)vet_argument_whole(lua, lua_gettop(lua), "subgroup_size",
                                                             1, MOST_SUBGROUP_LANES);
    if (kernel->subgroup_size & (kernel->subgroup_size - 1))
        vet_raise(lua, "subgroup_size must be a power of two, not %u", kernel->subgroup_size);
    if (vet_argument_member(lua, 1, "options"))
        kernel->options = vet_argument_text(lua, lua_gettop(lua), "options");
    if (kernel->options && !vet_kernel_is_standalone(kernel))
        vet_raise(lua, "each API's compiler has its own options, so a portable kernel takes none; "
                       "try --set math=strict or fast");
    if (kernel->shared[0].name || kernel->subgroups || vet_kernel_is_standalone(kernel))
        kernel->kind = VET_GROUP;
    if (vet_argument_member(lua, 1, "kind"))
        kernel->kind = (vet_kernel_kind)vet_argument_choice(lua, lua_gettop(lua), "kind", kinds);
    if (kernel->kind == VET_GROUP && vet_shape_rank(kernel->group) == 0 &&
        (kernel->shared[0].name || !vet_kernel_is_standalone(kernel)))
        vet_raise(lua, "this kernel needs a workgroup size, such as group = 64");
}

// The reference has a script's numbers unrounded, so an answer in doubles needs them so too.
static void read_numbers(lua_State *lua, const vet_draft *draft, vet_dispatch *dispatch) {
    vet_type answer = draft->buffers[vet_dispatch_output(dispatch)->buffer].desc.type;
    vet_type fraction = vet_type_scalar(answer) == VET_DOUBLE ? VET_DOUBLE : VET_FLOAT;
    bool standalone = vet_kernel_is_standalone(&dispatch->kernel);
    vet_values_read(lua, "constants", fraction, standalone, dispatch->kernel.constants,
                    VET_MAX_CONSTANTS);
    vet_values_read(lua, "values", fraction, standalone, dispatch->values, VET_MAX_VALUES);
    if (!standalone) {
        refuse_lane_names(lua, "constants");
        refuse_lane_names(lua, "defines");
    }
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        for (size_t j = 0; j < vet_dispatch_binding_count(dispatch); j++)
            if (dispatch->values[i].name == dispatch->buffers[j].name)
                vet_raise(lua, "%s is both a buffer and a value; rename one",
                          dispatch->values[i].name);
}

static void read_offset(lua_State *lua, vet_dispatch *dispatch) {
    int index = vet_argument_member(lua, 1, "offset");
    if (index && !lua_istable(lua, index))
        dispatch->origin[0] =
            (uint32_t)vet_argument_whole(lua, index, "offset", 0, VET_MAX_ELEMENTS);
    if (!index || !lua_istable(lua, index))
        return;
    size_t rank = lua_rawlen(lua, index);
    if (rank < 1 || rank > 3)
        vet_argument_refuse(lua, index, "offset", "a number, {x, y} or {x, y, z}");
    for (size_t axis = 0; axis < rank; axis++) {
        lua_rawgeti(lua, index, (lua_Integer)axis + 1);
        dispatch->origin[axis] =
            (uint32_t)vet_argument_whole(lua, -1, "offset", 0, VET_MAX_ELEMENTS);
    }
}

static void read_grid(lua_State *lua, vet_dispatch *dispatch) {
    static const char *const parts[] = {"all", "interior", "rim", NULL};
    if (vet_argument_member(lua, 1, "over"))
        dispatch->region = vet_argument_shape(lua, lua_gettop(lua), "over");
    if (vet_argument_member(lua, 1, "part"))
        dispatch->part = (vet_part)vet_argument_choice(lua, lua_gettop(lua), "part", parts);
    read_offset(lua, dispatch);
    if (!vet_argument_member(lua, 1, "indirect"))
        return;
    if (vet_shape_rank(dispatch->region) > 0)
        vet_raise(lua, "an indirect pass takes its size from the buffer; leave over out");
    bind(lua, dispatch, "vet_indirect", VET_READ);
    dispatch->buffers[vet_dispatch_binding_count(dispatch) - 1].indirect = true;
    dispatch->region = VET_SHAPE(1);
}

static int declare_pass(lua_State *lua) {
    static const char *const keys[] = {
        "source",  "file",      "entry",    "read",    "write",     "update",
        "values",  "constants", "defines",  "include", "kind",      "group",
        "shared",  "over",      "part",     "halves",  "subgroups", "subgroup_size",
        "options", "offset",    "indirect", NULL};
    vet_draft *draft = vet_argument_begin(lua, 1, "pass { KEY = VALUE, ... }");
    vet_argument_keys(lua, 1, "a pass", keys);
    vet_step step = {VET_STEP_DISPATCH};
    vet_dispatch *dispatch = &step.dispatch;
    read_kernel(lua, draft, &dispatch->kernel);
    read_bindings(lua, dispatch, "read", VET_READ);
    read_bindings(lua, dispatch, "write", VET_WRITE);
    read_bindings(lua, dispatch, "update", VET_UPDATE);
    if (!vet_dispatch_output(dispatch))
        vet_raise(lua, "the pass writes nothing; name a buffer under write or update");
    read_numbers(lua, draft, dispatch);
    read_grid(lua, dispatch);
    vet_draft_add_step(lua, draft, &step);
    return 0;
}

void vet_declare_passes(lua_State *lua) {
    lua_register(lua, "pass", declare_pass);
    lua_register(lua, "sampled", make_sampled);
    lua_register(lua, "window", make_window);
    vet_argument_class(lua, BINDING);
}
