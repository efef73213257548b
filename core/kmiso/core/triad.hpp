#pragma once

#include "kmiso/core/loops.hpp"

namespace kmiso {

/// The yardstick of memory bandwidth: result = first + 3·second.
template <class Real>
void triad(const ExecutionSpace& space, const Real* first, const Real* second, Real* result,
           std::int64_t size);

}  // namespace kmiso
