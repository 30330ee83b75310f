# wgpu-native is opened at run time and needs no headers. glslang comes with the vulkan backend.
backends += {'webgpu': have_vulkan}
sources += files('description.c')
if have_vulkan
  embedded += files('copy_bytes.wgsl')
  sources += files(
    'api.c',
    'batch.c',
    'copy.c',
    'device.c',
    'enumerate.c',
    'memory.c',
    'program.c',
    'reflect.c',
    'wgsl.c',
  )
endif
