#include "kmiso/core/device.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "kmiso/core/device_faults.hpp"
#include "kmiso/core/error.hpp"
#include "kmiso/core/host.hpp"

namespace kmiso {

#if defined(KOKKOS_ENABLE_CUDA)

namespace {

#ifdef __CUDA_ARCH_LIST__
constexpr int built_architectures[] = {__CUDA_ARCH_LIST__};
#else
constexpr int built_architectures[] = {0};
#endif
constexpr int built_capability = built_architectures[0] / 10;

}  // namespace

Device query_device(const ExecutionSpace& space) {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, space.cuda_device());
  int driver = 0;
  int runtime = 0;
  cudaDriverGetVersion(&driver);
  cudaRuntimeGetVersion(&runtime);
  const int capability = 10 * properties.major + properties.minor;
  Device device{properties.name,
                fmt::format("sm_{}", capability),
                space.cuda_device(),
                "",
                static_cast<double>(properties.totalGlobalMem),
                properties.multiProcessorCount,
                detail::cuda_version_text(driver),
                detail::cuda_version_text(runtime),
                ""};
  for (const char byte : properties.uuid.bytes)
    device.identity += fmt::format("{:02x}", byte & 0xff);
  if (built_capability > 0 && built_capability < capability) {
    device.caution = fmt::format("this build is for sm_{}, and may be slower on this sm_{} GPU",
                                 built_capability, capability);
  }
  return device;
}

double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return static_cast<double>(free);
}

void* detail::show_to_kernels(void* on_host, std::size_t bytes) {
  void* address = nullptr;
  if (cudaHostRegister(on_host, bytes, cudaHostRegisterMapped) == cudaSuccess) {
    cudaHostGetDevicePointer(&address, on_host, 0);
  } else {
    // Kokkos would take the error for one of its own.
    cudaGetLastError();
  }
  return address;
}

void detail::hide_from_kernels(void* on_host) {
  cudaDeviceSynchronize();
  cudaHostUnregister(on_host);
}

int detail::choose_device(int rank_on_host) {
  CudaFacts facts;
  facts.built_capability = built_capability;
  facts.runtime_version = CUDART_VERSION;
  cudaDriverGetVersion(&facts.driver_version);
  cudaError_t status = cudaGetDeviceCount(&facts.device_count);
  facts.driver_is_too_old = status == cudaErrorInsufficientDriver;
  if (status == cudaErrorStubLibrary) facts.driver_version = 0;
  if (status != cudaSuccess) facts.device_count = 0;
  if (const char* const list = std::getenv("CUDA_VISIBLE_DEVICES")) facts.visible_devices = list;

  bool user_chooses = false;
  for (const char* name :
       {"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY", "KOKKOS_VISIBLE_DEVICES"}) {
    user_chooses = user_chooses || std::getenv(name) != nullptr;
  }
  const int number =
      facts.device_count > 0 && !user_chooses ? rank_on_host % facts.device_count : -1;
  if (number >= 0) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, number);
    facts.device_name = properties.name;
    facts.device_capability = 10 * properties.major + properties.minor;
    status = cudaSetDevice(number);
  } else {
    facts.built_capability = 0;
  }
  if (status != cudaSuccess && status != cudaErrorNoDevice)
    facts.error = cudaGetErrorString(status);
  if (const std::string fault = cuda_fault(facts); !fault.empty()) throw RunError(fault);
  return number;
}

std::string detail::wait_for_device(const ExecutionSpace& space) {
  const cudaError_t status = cudaStreamSynchronize(space.cuda_stream());
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

#else

void* detail::show_to_kernels(void* on_host, std::size_t /*bytes*/) {
  return on_device ? nullptr : on_host;
}
void detail::hide_from_kernels(void* /*on_host*/) {}

int detail::choose_device(int /*rank_on_host*/) { return -1; }

std::string detail::wait_for_device(const ExecutionSpace& space) {
  fence("kmiso::watch", space);
  return "";
}

#if defined(KOKKOS_ENABLE_HIP)

Device query_device(const ExecutionSpace& space) {
  hipDeviceProp_t properties{};
  static_cast<void>(hipGetDeviceProperties(&properties, space.hip_device()));
  int driver = 0;
  static_cast<void>(hipDriverGetVersion(&driver));
  return {
      properties.name,
      properties.gcnArchName,
      space.hip_device(),
      fmt::format("{}:{}:{}", properties.pciDomainID, properties.pciBusID, properties.pciDeviceID),
      static_cast<double>(properties.totalGlobalMem),
      properties.multiProcessorCount,
      std::to_string(driver),
      std::to_string(HIP_VERSION),
      ""};
}

double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  static_cast<void>(hipMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

#elif defined(KOKKOS_ENABLE_SYCL)

Device query_device(const ExecutionSpace& space) {
  namespace info = sycl::info::device;
  const sycl::device device = space.sycl_queue().get_device();
  return {device.get_info<info::name>(),
          device.get_info<info::version>(),
          Kokkos::device_id(),
          std::to_string(Kokkos::device_id()),
          static_cast<double>(device.get_info<info::global_mem_size>()),
          static_cast<int>(device.get_info<info::max_compute_units>()),
          device.get_info<info::driver_version>(),
          "",
          ""};
}

double free_device_bytes() { return query_device(ExecutionSpace()).total_bytes; }

#else

Device query_device(const ExecutionSpace& /*space*/) {
  Device device;
  device.name = host::processor_name();
  device.architecture = host::architecture();
  device.total_bytes = host::total_bytes();
  device.multiprocessors = host::usable_cores();
  return device;
}

double free_device_bytes() { return HUGE_VAL; }

#endif
#endif

}  // namespace kmiso
