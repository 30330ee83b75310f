#version 310 es
#extension GL_GOOGLE_include_directive : require
#include <combine.h>
layout(local_size_x = SIDE, local_size_y = 4) in;
layout(std430, binding = 3) readonly buffer Inputs { float data[]; } x;
layout(std430, binding = 0) writeonly buffer Outputs { float data[]; } y;
struct Shape { int width; };
layout(std140, binding = 0) uniform Settings { float padding; Shape shape; float a; } settings;
#define A settings.a
#define WIDTH settings.shape.width
#define X x.data
#define Y y.data
#include "grid.glsl"
