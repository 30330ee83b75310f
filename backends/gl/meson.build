epoxy = dependency('epoxy', version: '>=1.5', required: get_option('gl'))
have_gl = epoxy.found() and cc.has_header('EGL/eglplatform.h', required: get_option('gl'))
if not have_gl and get_option('gl').auto()
  left_out += {'OpenGL': 'libepoxy-dev libegl-dev'}
endif
backends += {'gl': have_gl, 'gles': have_gl, 'gl-fragment': have_gl, 'gles-fragment': have_gl}
sources += files('description.c')
if have_gl
  sources += files('reproduce.c', 'piglit.c')
  embedded += files('reproducer.c.in', 'reproducer_textures.in')
  sources += files(
    'context.c',
    'declarations.c',
    'draw.c',
    'enumerate.c',
    'gl.c',
    'memory.c',
    'program.c',
    'reflect.c',
    'standalone.c',
    'texture.c',
  )
  dependencies += epoxy
endif
