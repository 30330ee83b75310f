foreach name : [
  'base',
  'blocks',
  'diagnose',
  'judge',
  'merge',
  'metrics',
  'plan',
  'scores',
  'sensors',
  'standards',
  'steps',
  'timer',
]
  test(name, executable('test_' + name, name + '.c', dependencies: core_dependency), timeout: 300)
endforeach

mpfr = dependency('mpfr', required: false)
if mpfr.found()
  test('references', executable('test_references', 'references.c', dependencies: [core_dependency, mpfr]), timeout: 900)
endif
