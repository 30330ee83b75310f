# The loader is opened at run time, so only its headers are needed here.
have_opencl = cc.has_header('CL/cl.h', required: get_option('opencl'))
if not have_opencl and get_option('opencl').auto()
  left_out += {'OpenCL': 'opencl-c-headers'}
endif
backends += {'opencl': have_opencl}
sources += files('description.c')
if have_opencl
  sources += files('api.c', 'enumerate.c', 'image.c', 'opencl.c', 'program.c', 'spirv.c')
  sources += files('reflect.c', 'reproduce.c')
  embedded += files('reproducer.c.in')
endif
