# The library that the CUDA driver loads into a program under `cuatlas run`.
cuatlas_guest_library(cuatlas-recorder)
