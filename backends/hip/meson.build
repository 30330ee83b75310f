# It runs on the cuda backend's code. The runtime and hiprtc are opened at run time.
backends += {'hip': have_cuda}
sources += files('description.c')
if have_cuda
  sources += files('api.c', 'compile.c', 'enumerate.c', 'hip.c')
endif
