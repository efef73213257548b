// Kokkos calls three functions of the NVIDIA driver's library, so on a node without a driver the
// loader would refuse the whole program. These look them up at their first call instead. kmiso can
// then say what is missing, and the commands that need no GPU work on a login node.
#ifdef KMISO_LATE_DRIVER

#include <cuda.h>
#include <dlfcn.h>

namespace {

template <auto& Function>
auto driver_function(const char* name) {
  static void* const found = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  return reinterpret_cast<decltype(&Function)>(found);
}

}  // namespace

CUresult cuCtxGetDevice(CUdevice* device) {
  return driver_function<cuCtxGetDevice>("cuCtxGetDevice")(device);
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_function<cuCtxPushCurrent>("cuCtxPushCurrent_v2")(context);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return driver_function<cuStreamGetCtx>("cuStreamGetCtx")(stream, context);
}

#endif
