/* For OpenGL: uniforms outside a block, and binding points that are left to the host.
#include "absent.h"
*/
#version 430
#include "combine.h"
layout(local_size_x = 8, local_size_y = 4) in;
layout(std430) buffer Outputs { float y[]; };
layout(std430) readonly buffer Inputs { float x[]; };
uniform float a;
uniform uint width;
#define A a
#define WIDTH width
#define X x
#define Y y
#include "grid.glsl"
