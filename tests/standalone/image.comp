#version 310 es
layout(local_size_x = 8, local_size_y = 4) in;
layout(r32f, binding = 2) writeonly uniform highp image2D y;
uniform highp sampler2D x;
uniform vec3 a;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = imageSize(y);
    vec4 texel = textureLod(x, (vec2(at) + 0.5) / vec2(size), 0.0);
    imageStore(y, at, a.z * texel + float(at.y * size.x + at.x + size.x * size.y) + OFFSET);
}
