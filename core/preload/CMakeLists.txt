# The library that is preloaded into a build's processes.
cuatlas_guest_library(cuatlas-preload)
