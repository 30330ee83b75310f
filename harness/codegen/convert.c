// Buffers whose elements a portable kernel sees as another type than memory holds: narrow ones,
// which it computes with in 32 bits, and vectors of three, which are padded.
//
// A narrow element travels as plain bits, in a uint or a uvec2. Where the target cannot reach 8 or
// 16 bits by themselves, the buffer is one of words.
#include "codegen/writer.h"

enum { WORD_BYTES = sizeof(uint32_t), WORD_BITS = 32 };

bool vet_type_is_converted(vet_type type) {
    return vet_type_is_narrow(type) || vet_type_lanes(type) == 3;
}

bool vet_writer_shares_words(const vet_writer *writer, vet_type type) {
    size_t bytes = vet_type_bytes(type);
    unsigned needed = bytes == 1 ? VET_CAN_STORAGE8 : VET_CAN_STORAGE16;
    return writer->dialect->glsl && bytes < WORD_BYTES && !(writer->plan->caps.can & needed);
}

// What is loaded and stored.
static vet_type carrier_of(vet_type type) {
    if (!vet_type_is_narrow(type))
        return vet_type_vector(vet_type_scalar(type), vet_type_padded_lanes(type));
    return vet_type_bytes(type) > WORD_BYTES ? VET_UVEC2 : VET_UINT;
}

const char *vet_writer_memory_type(const vet_writer *writer, vet_type type) {
    size_t bytes = vet_type_bytes(type);
    if (bytes >= WORD_BYTES || vet_writer_shares_words(writer, type))
        return vet_type_name(carrier_of(type));
    if (writer->dialect->glsl)
        return bytes == 1 ? "uint8_t" : "uint16_t";
    return bytes == 1 ? "unsigned char" : "unsigned short";
}

static vet_type type_of(const vet_writer *writer, size_t binding) {
    return vet_binding_type(writer->plan, &writer->dispatch->buffers[binding]);
}

static bool binds_narrow(const vet_writer *writer) {
    for (size_t i = 0; i < vet_dispatch_binding_count(writer->dispatch); i++)
        if (vet_type_is_narrow(type_of(writer, i)))
            return true;
    return false;
}

static bool declares_longs(const vet_writer *writer) {
    return vet_dispatch_has_type(writer->plan, writer->dispatch, vet_type_is_long);
}

void vet_write_type_extensions(vet_writer *writer) {
    if (!writer->dialect->glsl)
        return;
    if (declares_longs(writer))
        vet_write(writer, "#extension GL_ARB_gpu_shader_int64 : require\n");
    for (size_t i = 0; i < vet_dispatch_binding_count(writer->dispatch); i++) {
        size_t bytes = vet_type_bytes(type_of(writer, i));
        if (bytes < WORD_BYTES && !vet_writer_shares_words(writer, type_of(writer, i)))
            vet_write(writer, "#extension GL_EXT_shader_%zubit_storage : require\n", 8 * bytes);
    }
}

static const char *const components[] = {".x", ".y", ".z", ".w"};

static void write_narrow_functions(vet_writer *writer, vet_type type) {
    const char *name = vet_type_name(type);
    const char *scalar = vet_type_name(vet_type_scalar(type));
    const char *wide = vet_type_name(vet_type_widened(type));
    const char *carrier = vet_type_name(carrier_of(type));
    unsigned lanes = vet_type_lanes(type);
    unsigned bits = 8 * (unsigned)vet_type_traits(type)->bytes;
    bool two_words = carrier_of(type) == VET_UVEC2;

    vet_write(writer, "VET_OVERLOAD %s vet_load_%s(%s vet_v) {\n    return %s(", wide, name,
              carrier, wide);
    for (unsigned lane = 0; lane < lanes; lane++)
        vet_write(writer, "%svet_from_%s(vet_v%s >> %uu)", lane ? ", " : "", scalar,
                  two_words ? components[lane * bits / WORD_BITS] : "", lane * bits % WORD_BITS);
    vet_write(writer, ");\n}\n");

    vet_write(writer, "VET_OVERLOAD %s vet_store_%s(%s vet_v) {\n    return %s(", carrier, name,
              wide, carrier);
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned shift = lane * bits % WORD_BITS;
        if (lane > 0)
            vet_write(writer, shift ? " | " : ", ");
        vet_write(writer, "(vet_to_%s(vet_v%s) << %uu)", scalar, lanes > 1 ? components[lane] : "",
                  shift);
    }
    vet_write(writer, ");\n}\n");
}

static void write_padding_functions(vet_writer *writer, vet_type type) {
    const char *name = vet_type_name(type);
    const char *carrier = vet_type_name(carrier_of(type));
    vet_write(writer,
              "VET_OVERLOAD %s vet_load_%s(%s vet_v) { return %s(vet_v.x, vet_v.y, vet_v.z); }\n",
              name, name, carrier, name);
    vet_write(
        writer,
        "VET_OVERLOAD %s vet_store_%s(%s vet_v) { return %s(vet_v.x, vet_v.y, vet_v.z, 0); }\n",
        carrier, name, name, carrier);
}

bool vet_write_conversions(vet_writer *writer, vet_error *error) {
    if (declares_longs(writer) && !vet_write_file(writer, "kernels/prelude/int64.kernel", error))
        return false;
    if (binds_narrow(writer) && !vet_write_file(writer, "kernels/prelude/narrow.kernel", error))
        return false;
    bool written[VET_TYPES] = {false};
    for (size_t i = 0; i < vet_dispatch_binding_count(writer->dispatch); i++) {
        vet_type type = type_of(writer, i);
        if (written[type] || !vet_type_is_converted(type))
            continue;
        written[type] = true;
        if (vet_type_is_narrow(type))
            write_narrow_functions(writer, type);
        else
            write_padding_functions(writer, type);
    }
    return true;
}

// Other invocations may be storing to the same word, so each changes its own bits by atomics.
static void write_word_access(vet_writer *writer, const vet_binding *binding, unsigned bits) {
    const char *name = binding->name;
    unsigned each = WORD_BITS / bits;
    vet_write(writer,
              "uint vet_fetch_%s(int vet_i) {\n"
              "    return vet_buffer_%s[uint(vet_i) / %uu] >> (uint(vet_i) %% %uu * %uu);\n}\n",
              name, name, each, each, bits);
    if (!(binding->access & VET_WRITE))
        return;
    vet_write(writer,
              "void vet_deposit_%s(int vet_i, uint vet_v) {\n"
              "    uint vet_word = uint(vet_i) / %uu, vet_shift = uint(vet_i) %% %uu * %uu;\n"
              "    atomicAnd(vet_buffer_%s[vet_word], ~(%#xu << vet_shift));\n"
              "    atomicOr(vet_buffer_%s[vet_word], vet_v << vet_shift);\n}\n",
              name, each, each, bits, name, (1U << bits) - 1, name);
}

// Defines vet_fetch_NAME(index) and vet_deposit_NAME(index, carrier).
static void write_memory_access(vet_writer *writer, const vet_binding *binding, vet_type type) {
    const char *name = binding->name;
    bool small = vet_type_bytes(type) < WORD_BYTES;
    if (vet_writer_shares_words(writer, type)) {
        write_word_access(writer, binding, 8 * (unsigned)vet_type_bytes(type));
        return;
    }
    vet_write(writer, "#define vet_fetch_%s(vet_i) %s(vet_buffer_%s[vet_i])\n", name,
              small ? "uint" : "", name);
    vet_write(writer, "#define vet_deposit_%s(vet_i, vet_v) (vet_buffer_%s[vet_i] = %s(vet_v))\n",
              name, name,
              small && writer->dialect->glsl ? vet_writer_memory_type(writer, type) : "");
}

void vet_write_converted_accessors(vet_writer *writer, const vet_binding *binding) {
    const char *name = binding->name;
    vet_type type = vet_binding_type(writer->plan, binding);
    vet_shape shape = vet_binding_shape(writer->plan, binding);
    write_memory_access(writer, binding, type);
    vet_write(writer, "#define %s_at(", name);
    vet_write_coordinates(writer, shape, "vet_");
    vet_write(writer, ") vet_load_%s(vet_fetch_%s(int(", vet_type_name(type), name);
    vet_write_element_index(writer, shape);
    vet_write(writer, ")))\n");
    if (!(binding->access & VET_WRITE))
        return;
    vet_write(writer, "#define %s_store(", name);
    vet_write_coordinates(writer, shape, "vet_");
    vet_write(writer, ", vet_value) vet_deposit_%s(int(", name);
    vet_write_element_index(writer, shape);
    vet_write(writer, "), vet_store_%s(vet_value))\n", vet_type_name(type));
    vet_write(writer, "#define %s_put(vet_value) %s_store(", name, name);
    vet_write_coordinates(writer, shape, "global_");
    vet_write(writer, ", vet_value)\n");
}
