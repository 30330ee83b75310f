# The browser is found at run time, so this needs nothing to be built.
backends += {'webgl': true}
embedded += files('page.js')
sources += files(
  'browser.c',
  'commands.c',
  'context.c',
  'description.c',
  'enumerate.c',
  'keeper.c',
  'memory.c',
)
