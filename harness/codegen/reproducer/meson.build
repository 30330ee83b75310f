sources += files('data.c', 'folder.c', 'macros.c', 'steps.c', 'template.c', 'trim.c', 'write.c')
embedded += files(
  'templates/common.h.in',
  'templates/data.h.in',
  'templates/main.in',
  'templates/opening.in',
  'templates/report.md.in',
  'templates/run.sh.in',
)
