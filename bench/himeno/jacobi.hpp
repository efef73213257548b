// The Himeno benchmark (R. Himeno, RIKEN): Jacobi iterations of a 19-point pressure equation, in
// float. It uses only kmiso's core, and docs/core.md walks through it.
#pragma once

#include "kmiso/core/halo.hpp"

namespace himeno {

/// The standard sizes count the fixed outer layer, and have the fastest axis first.
struct Size {
  const char* name;
  std::array<int, 3> points;
};
inline constexpr std::array<Size, 5> sizes = {{{"XS", {64, 32, 32}},
                                               {"S", {128, 64, 64}},
                                               {"M", {256, 128, 128}},
                                               {"L", {512, 256, 256}},
                                               {"XL", {1024, 512, 512}}}};

inline constexpr int flops_per_cell = 34;
/// Twelve coefficients and the pressure are read, and the new pressure is written.
inline constexpr int values_per_cell = 14;

/// The components of the coefficients' field.
namespace coefficient {
inline constexpr int upper = 0;   ///< Three: of the neighbours above, along x, y and z.
inline constexpr int lower = 3;   ///< Three: of those below.
inline constexpr int cross = 6;   ///< Three: of the diagonals in xy, yz and zx.
inline constexpr int centre = 9;  ///< The inverse of the cell's own.
inline constexpr int source = 10;
inline constexpr int mask = 11;
inline constexpr int count = 12;
}  // namespace coefficient

/// The inner points.
kmiso::Grid grid_of(const std::array<int, 3>& points);

/// All ranks of the communicator use it together.
class Jacobi {
 public:
  Jacobi(const kmiso::ExecutionSpace& space, const kmiso::Communicator& ranks,
         const kmiso::Grid& grid);

  /// One iteration. Returns the sum of the squared residuals.
  double iterate();

  const kmiso::Decomposition& block() const { return block_; }
  const kmiso::Field<float>& coefficients() const { return coefficients_; }

 private:
  kmiso::ExecutionSpace space_;
  const kmiso::Communicator& ranks_;
  kmiso::Decomposition block_;
  kmiso::Layout layout_;
  kmiso::Field<float> coefficients_;
  kmiso::Field<float> pressure_;
  kmiso::Field<float> next_;
  kmiso::Field<float> squares_;  ///< Of the residuals, summed over short columns.
  kmiso::Halo<float> halo_;
};

}  // namespace himeno
