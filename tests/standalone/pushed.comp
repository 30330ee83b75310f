#version 450
#extension GL_GOOGLE_include_directive : require
#include "combine.h"
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint SIDE = 1;
layout(set = 2, binding = 5) buffer Outputs { float y[]; };
layout(set = 0, binding = 1) readonly buffer Inputs { float x[]; };
layout(set = 0, binding = 1) readonly buffer Bits { uint bits[]; };
layout(push_constant) uniform Pushed { uint width; layout(offset = 16) float a; } pushed;
#define A (pushed.a * float(SIDE) / 8.0 + float(bits[0] - floatBitsToUint(x[0])))
#define WIDTH pushed.width
#define X x
#define Y y
#include "grid.glsl"
