foreach name : [
  'allowed',
  'base',
  'blocks',
  'change_points',
  'diagnose',
  'generated',
  'health',
  'judge',
  'merge',
  'metrics',
  'plan',
  'standards',
  'timer',
]
  test(name, executable('test_' + name, name + '.c', dependencies: core_dependency), timeout: 300)
endforeach

# It simulates a hundred thousand fleets, so only `scripts/test --full` runs it.
test('scores', executable('test_scores', 'scores.c', dependencies: core_dependency), suite: 'full', timeout: 300)

if have_vulkan
  test('vulkan_memory', executable('test_vulkan_memory', 'vulkan_memory.c', dependencies: core_dependency))
endif

# Linked in, it is the NVML that the sensors find.
stub_nvml = shared_library('nvidia-ml', '../stubs/nvml.c', soversion: 1, include_directories: includes)
test(
  'sensors',
  executable('test_sensors', 'sensors.c', dependencies: core_dependency, link_with: stub_nvml, link_args: '-Wl,--undefined=nvmlInit_v2'),
)

# Linked in, it is the libcuda.so.1 that the backend finds.
stub_cuda = shared_library(
  'cuda',
  '../stubs/cuda.c',
  '../stubs/cuda_rest.c',
  soversion: 1,
  include_directories: [includes, '..'],
)
test(
  'standalone',
  executable('test_standalone', 'standalone.c', dependencies: core_dependency, include_directories: '..', link_with: stub_cuda),
  workdir: meson.project_source_root() / 'tests' / 'standalone',
  timeout: 300,
)

mpfr = dependency('mpfr', required: false)
if mpfr.found()
  test('references', executable('test_references', 'references.c', dependencies: [core_dependency, mpfr]), timeout: 900)
endif
if mpfr.found() and mpfr.version().version_compare('>=4.2')
  test('builtin_references', executable('test_builtin_references', 'builtin_references.c', dependencies: [core_dependency, mpfr]), timeout: 900)
endif
