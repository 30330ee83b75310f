sources += files(
  'arguments.c', 'check.c', 'declare.c', 'draft.c', 'draw.c', 'elements.c', 'formats.c', 'npy.c',
  'params.c', 'passes.c', 'replay.c', 'sandbox.c', 'script.c', 'steps.c', 'values.c',
)
