# `--expect builtin` reads these.
embedded += files(
  'expectations/intel-opencl-2026.txt',
  'expectations/mesa-22.3.txt',
  'expectations/mesa-25.0.txt',
  'expectations/mesa-26.2.txt',
  'expectations/nvidia-580.txt',
  'expectations/pocl-3.1.txt',
  'expectations/pocl-6.0.txt',
  'expectations/pocl-7.1.txt',
  'expectations/swiftshader-5.0.txt',
  'expectations/wgpu-27.txt',
)
