project(
  'gpuvet',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # A reference must round the same way wherever it is built.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wno-missing-braces',
  ),
  language: 'c',
)

includes = include_directories('.', 'harness', 'backends')
dependencies = [
  dependency('fontconfig').partial_dependency(compile_args: true), # it is opened at run time
  dependency('hwloc', version: '>=2.0'),
  dependency('jansson', version: '>=2.13'),
  dependency('libpng', version: '>=1.6'),
  dependency('inih'),
  dependency('lua5.4', 'lua-5.4', 'lua', version: ['>=5.4', '<5.5']),
  dependency('openmp'),
  dependency('threads'),
  cc.find_library('m'),
  cc.find_library('dl', required: false),
  cc.find_library('rt', required: false),
]
config = configuration_data()
sources = []
embedded = []
link_args = []

subdir('backends')
subdir('cases')
subdir('kernels')
subdir('shaders')
subdir('results')
subdir('harness')

sources += configure_file(output: 'config.h', configuration: config)
sources += custom_target(
  input: embedded,
  output: 'embedded_files.c',
  command: [find_program('python3'), files('scripts/embed.py'), meson.project_source_root(), '@OUTPUT@', '@INPUT@'],
)

core = static_library('vet', sources, version_header, include_directories: includes, dependencies: dependencies)
core_dependency = declare_dependency(
  sources: version_header,
  link_with: core,
  link_args: link_args,
  include_directories: includes,
  dependencies: dependencies,
)
program = executable('gpuvet', 'harness/cli/main.c', dependencies: core_dependency, install: true)

if left_out_notice != ''
  custom_target(
    output: 'left-out-told',
    command: ['sh', '-c', 'tee "$0" <"$1"', '@OUTPUT@', left_out_file],
    depends: program,
    build_by_default: true,
    build_always_stale: true,
  )
endif

# The program writes these, so a cross build has them only if it can run what it builds.
if meson.can_run_host_binaries()
  custom_target(
    output: 'gpuvet.1',
    command: [program, '--man-page'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  custom_target(
    output: 'gpuvet.bash',
    command: [program, '--bash-completion'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endif
doc_folder = get_option('datadir') / 'doc/gpuvet'
install_data('README.md', 'LICENSE', install_dir: doc_folder)
install_subdir('docs', install_dir: doc_folder)
# The manual links to these.
install_subdir('results/published', install_dir: doc_folder / 'results')
install_subdir('results/expectations', install_dir: doc_folder / 'results')
install_subdir('results/expectations', install_dir: get_option('datadir') / 'gpuvet')

subdir('harness/python')
subdir('tests/unit')
subdir('tests/fuzz')
