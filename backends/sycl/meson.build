# The user's SYCL compiler builds runtime.cpp when gpuvet runs, so this build needs none.
backends += {'sycl': true}
sources += files('compiler.c', 'description.c', 'enumerate.c', 'sycl.c')
embedded += files('runtime.cpp', 'runtime.h')
