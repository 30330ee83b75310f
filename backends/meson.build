sources += files(
  'area.c',
  'backend.c',
  'blocks.c',
  'debug.c',
  'declared.c',
  'glsl_names.c',
  'loader.c',
  'lookup.c',
  'module.c',
  'patch.c',
  'signature.c',
  'signature_reproduce.c',
  'signature_write.c',
  'target.c',
)

# Each folder adds its sources, and its backends' names with whether they are built. The backend
# `a-b` is the C object `vet_backend_a_b`. Targets are listed in this order.
backends = {}
left_out = {} # for each API whose headers are missing, Debian's packages of them
subdir('cpu')
subdir('cuda')
subdir('hip')
subdir('opencl')
subdir('vulkan')
subdir('gl')
subdir('webgpu')
subdir('webgl')
subdir('sycl')

symbols = []
foreach name, built : backends
  symbols += 'vet_backend_' + name.underscorify()
  config.set10('VET_HAVE_' + name.underscorify().to_upper(), built)
endforeach
sources += configure_file(
  input: 'registry.c.in',
  output: 'registry.c',
  configuration: {'SYMBOLS': ', '.join(symbols), 'ADDRESSES': '&' + ', &'.join(symbols)},
)
summary(backends, section: 'Backends', bool_yn: true)

left_out_notice = ''
foreach api, packages : left_out
  left_out_notice += 'This build leaves @0@ out. For it, install (in Debian\'s names) @1@\n'.format(api, packages)
endforeach
left_out_file = configure_file(
  output: 'left-out.txt',
  command: ['printf', '%s', left_out_notice],
  capture: true,
)
summary(left_out, section: 'Left out, for want of these packages')
