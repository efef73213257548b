#include "kmiso/core/hdf5_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kmiso/core/error.hpp"

namespace kmiso {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>, "kmiso needs HDF5 1.10 or later");

/// Some calls to HDF5. It keeps the library from printing, and closes what the calls opened.
class Operation {
 public:
  Operation(const std::string& path, std::string action) : path_(path), action_(std::move(action)) {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Operation() {
    for (const hid_t object : opened_) H5Idec_ref(object);
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
  }
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  hid_t check(hid_t result) const {
    if (result >= 0) return result;
    std::string cause;
    const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error,
                                   void* text) -> herr_t {
      if (depth == 0) *static_cast<std::string*>(text) = error->desc;
      return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    throw RunError(fmt::format("{}: cannot {}: {}", path_, action_, cause));
  }

  hid_t own(hid_t object) { return opened_.emplace_back(check(object)); }

  /// Closes an object now, since that is when HDF5 writes what it has buffered.
  void finish(hid_t object) {
    std::erase(opened_, object);
    check(H5Idec_ref(object));
  }

  hid_t space(const Hdf5File::Shape& shape) {
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    return own(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  }

  hid_t block_of(hid_t dataset, const Hdf5File::Shape& first, const Hdf5File::Shape& shape) {
    const std::vector<hsize_t> start(first.begin(), first.end());
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    const hid_t whole = own(H5Dget_space(dataset));
    check(H5Sselect_hyperslab(whole, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
    return whole;
  }

  void write_attribute(hid_t file, const char* name, hid_t type, const void* value) {
    const hid_t scalar = own(H5Screate(H5S_SCALAR));
    check(
        H5Awrite(own(H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type, value));
  }

 private:
  const std::string& path_;
  std::string action_;
  std::vector<hid_t> opened_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

template <class Real>
hid_t native_type() {
  return std::is_same_v<Real, float> ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

}  // namespace

void require_disk_space(const std::filesystem::path& path, std::int64_t bytes) {
  // Unlike posix_fallocate, this never falls back to writing the whole file.
  const int file = creat(path.c_str(), 0666);
  const int cause = file < 0 || fallocate(file, 0, 0, bytes) != 0 ? errno : 0;
  if (file >= 0) {
    close(file);
    unlink(path.c_str());
  }
  if (cause == 0 || cause == EOPNOTSUPP) return;
  throw RunError(
      fmt::format("{}: cannot write {} bytes: {}", path.string(), bytes, std::strerror(cause)));
}

Hdf5File::Hdf5File(const std::filesystem::path& path, Mode mode) : path_(path.string()) {
  const Operation operation(path_, "open it as an HDF5 file");
  file_ = operation.check(mode == Mode::create
                              ? H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)
                              : H5Fopen(path_.c_str(),
                                        mode == Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR,
                                        H5P_DEFAULT));
}

Hdf5File::~Hdf5File() {
  if (file_ < 0) return;
  const Operation quiet(path_, "close it");
  H5Fclose(file_);
}

void Hdf5File::close() {
  const Operation operation(path_, "finish writing it");
  operation.check(H5Fclose(std::exchange(file_, -1)));
}

void Hdf5File::write_attribute(const char* name, std::int64_t value) {
  Operation(path_, fmt::format("write {}", name))
      .write_attribute(file_, name, H5T_NATIVE_INT64, &value);
}

void Hdf5File::write_attribute(const char* name, double value) {
  Operation(path_, fmt::format("write {}", name))
      .write_attribute(file_, name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::write_attribute(const char* name, const std::string& value) {
  Operation operation(path_, fmt::format("write {}", name));
  const hid_t text = operation.own(H5Tcopy(H5T_C_S1));
  operation.check(H5Tset_size(text, H5T_VARIABLE));
  operation.check(H5Tset_cset(text, H5T_CSET_UTF8));
  const char* const characters = value.c_str();
  operation.write_attribute(file_, name, text, &characters);
}

bool Hdf5File::has_dataset(const char* name) const {
  const Operation operation(path_, fmt::format("look for {}", name));
  return operation.check(H5Lexists(file_, name, H5P_DEFAULT)) > 0;
}

Hdf5File::Shape Hdf5File::shape(const char* name) const {
  Operation operation(path_, fmt::format("read the shape of {}", name));
  const hid_t space =
      operation.own(H5Dget_space(operation.own(H5Dopen2(file_, name, H5P_DEFAULT))));
  std::vector<hsize_t> sizes(operation.check(H5Sget_simple_extent_ndims(space)));
  operation.check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return {sizes.begin(), sizes.end()};
}

template <class Real>
void Hdf5File::create_dataset(const char* name, const Shape& shape) {
  Operation operation(path_, fmt::format("create {}", name));
  operation.own(H5Dcreate2(file_, name, native_type<Real>(), operation.space(shape), H5P_DEFAULT,
                           H5P_DEFAULT, H5P_DEFAULT));
}

template <class Real>
void Hdf5File::write(const char* name, const Shape& first, const Shape& shape, const Real* values) {
  Operation operation(path_, fmt::format("write {}", name));
  const hid_t dataset = operation.own(H5Dopen2(file_, name, H5P_DEFAULT));
  operation.check(H5Dwrite(dataset, native_type<Real>(), operation.space(shape),
                           operation.block_of(dataset, first, shape), H5P_DEFAULT, values));
  operation.finish(dataset);
}

template <class Real>
void Hdf5File::read(const char* name, const Shape& first, const Shape& shape, Real* values) const {
  Operation operation(path_, fmt::format("read {}", name));
  const hid_t dataset = operation.own(H5Dopen2(file_, name, H5P_DEFAULT));
  operation.check(H5Dread(dataset, native_type<Real>(), operation.space(shape),
                          operation.block_of(dataset, first, shape), H5P_DEFAULT, values));
}

template void Hdf5File::create_dataset<float>(const char*, const Shape&);
template void Hdf5File::create_dataset<double>(const char*, const Shape&);
template void Hdf5File::write(const char*, const Shape&, const Shape&, const float*);
template void Hdf5File::write(const char*, const Shape&, const Shape&, const double*);
template void Hdf5File::read(const char*, const Shape&, const Shape&, float*) const;
template void Hdf5File::read(const char*, const Shape&, const Shape&, double*) const;

}  // namespace kmiso
