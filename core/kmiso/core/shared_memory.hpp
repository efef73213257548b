#pragma once

#include <cstddef>
#include <string>

namespace kmiso::detail {

/// Memory that other processes of this host can open by its name, and that kernels can reach.
/// Each process keeps it for as long as its own object lives. If it cannot be had, it is empty.
class SharedMemory {
 public:
  /// New memory.
  explicit SharedMemory(std::size_t bytes);
  /// That of another process.
  SharedMemory(const std::string& name, std::size_t bytes);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  /// For kernels; null if empty.
  std::byte* data() const { return in_kernels_; }
  /// Empty unless others can open it.
  const std::string& name() const { return name_; }
  /// After this no process can open it, and none that is killed leaves it behind.
  void drop_name();

 private:
  void map(int descriptor);

  std::size_t bytes_;
  std::string name_;
  void* on_host_ = nullptr;
  std::byte* in_kernels_ = nullptr;
};

}  // namespace kmiso::detail
