#include "kmiso/core/shared_memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <random>

#include "kmiso/core/device.hpp"

namespace kmiso::detail {

SharedMemory::SharedMemory(std::size_t bytes) : bytes_(bytes) {
  // No other host will have memory of this name.
  std::random_device random;
  const std::string name =
      fmt::format("/kmiso.{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  const int descriptor = shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600);
  if (descriptor < 0) return;
  name_ = name;
  // A container has little such memory, and MPI needs some. A page without room would be a SIGBUS.
  struct statvfs room {};
  constexpr std::size_t left_for_others = std::size_t{256} << 20;
  if (fstatvfs(descriptor, &room) == 0 && room.f_bavail * room.f_frsize > bytes + left_for_others &&
      posix_fallocate(descriptor, 0, static_cast<off_t>(bytes)) == 0) {
    map(descriptor);
  }
  close(descriptor);
  if (in_kernels_ == nullptr) drop_name();
}

SharedMemory::SharedMemory(const std::string& name, std::size_t bytes) : bytes_(bytes) {
  const int descriptor = name.empty() ? -1 : shm_open(name.c_str(), O_RDWR, 0);
  if (descriptor < 0) return;
  map(descriptor);
  close(descriptor);
}

SharedMemory::~SharedMemory() {
  drop_name();
  if (on_host_ == nullptr) return;
  hide_from_kernels(on_host_);
  munmap(on_host_, bytes_);
}

void SharedMemory::drop_name() {
  if (!name_.empty()) shm_unlink(name_.c_str());
  name_.clear();
}

void SharedMemory::map(int descriptor) {
  void* const address = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (address == MAP_FAILED) return;
  in_kernels_ = static_cast<std::byte*>(show_to_kernels(address, bytes_));
  if (in_kernels_ == nullptr) {
    munmap(address, bytes_);
  } else {
    on_host_ = address;
  }
}

}  // namespace kmiso::detail
