# The driver and NVRTC are opened at run time, and api.h declares what is used of them.
have_cuda = not get_option('cuda').disabled()
backends += {'cuda': have_cuda}
sources += files('description.c')
if have_cuda
  sources += files('reproduce.c')
  embedded += files('reproducer.cu.in')
  sources += files('api.c', 'compile.c', 'cuda.c', 'enumerate.c', 'image.c', 'parameters.c', 'rtc.c')
endif
