#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace kmiso {

/// Throws a RunError unless the disk has room for a file of this size. Call it before writing a
/// large file: HDF5 1.10 crashes at exit once it has failed to close one.
void require_disk_space(const std::filesystem::path& path, std::int64_t bytes);

/// One process' handle on an HDF5 file. Each failure throws a RunError that names file and cause.
class Hdf5File {
 public:
  enum class Mode { read, update, create };
  /// Sizes or indices, slowest axis first.
  using Shape = std::vector<std::int64_t>;

  Hdf5File(const std::filesystem::path& path, Mode mode);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  /// Flushes and closes the file. Unlike the destructor, it reports a failure.
  void close();

  void write_attribute(const char* name, std::int64_t value);
  void write_attribute(const char* name, double value);
  void write_attribute(const char* name, const std::string& value);

  bool has_dataset(const char* name) const;
  Shape shape(const char* name) const;

  template <class Real>
  void create_dataset(const char* name, const Shape& shape);
  /// Writes a dense array to the block of a dataset that starts at `first`.
  template <class Real>
  void write(const char* name, const Shape& first, const Shape& shape, const Real* values);
  /// Reads such a block, converting its values to Real.
  template <class Real>
  void read(const char* name, const Shape& first, const Shape& shape, Real* values) const;

 private:
  std::string path_;
  std::int64_t file_ = -1;
};

}  // namespace kmiso
