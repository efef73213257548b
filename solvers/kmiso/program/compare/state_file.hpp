#pragma once

#include <array>
#include <functional>
#include <optional>

#include "kmiso/core/config/input.hpp"
#include "kmiso/core/hdf5_file.hpp"

namespace kmiso::program {

/// Indices or sizes along x, y and z.
using Triple = std::array<std::int64_t, 3>;

struct Block {
  Triple first;
  Triple size;

  std::int64_t cells() const { return size[0] * size[1] * size[2]; }
  /// The indices of the n-th cell, with x fastest.
  Triple cell(std::int64_t n) const {
    return {first[0] + n % size[0], first[1] + n / size[0] % size[1],
            first[2] + n / size[0] / size[1]};
  }
};

/// Visits a block in parts that are small enough to hold, until `visit` returns false.
bool all_parts(const Block& whole, const std::function<bool(const Block&)>& visit);

/// A snapshot, or any file with some of its datasets. Throws InputError if it is not one.
class StateFile {
 public:
  explicit StateFile(const std::filesystem::path& path);

  const std::string& path() const { return file_.path(); }
  const Block& whole() const { return whole_; }
  /// The fields, in the order of a snapshot and then of the alphabet.
  const std::vector<std::string>& fields() const { return fields_; }
  bool has(const std::string& field) const;
  /// The relative rounding of a field: 0 for integers.
  double epsilon(const std::string& field) const;
  bool holds_means() const { return file_.has_attribute("mean"); }
  /// Nothing if it is missing, or is not a number.
  std::optional<double> number(const char* attribute) const;
  const Input& config() const { return config_; }
  std::optional<double> coordinate(int axis, std::int64_t index) const;
  bool is_periodic(int axis) const;
  int ranks(int axis) const;

  std::vector<double> read(const std::string& field, const Block& block) const;

 private:
  Hdf5File file_;
  Block whole_{};
  std::vector<std::string> fields_;
  Input config_;
};

}  // namespace kmiso::program
