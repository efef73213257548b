// Refuses users' functions that would work on a CPU and fail on a GPU.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include "kmiso/core/error.hpp"

namespace kmiso::detail {

template <class Function>
inline constexpr bool is_std_function = false;
template <class Signature>
inline constexpr bool is_std_function<std::function<Signature>> = true;

/// True if two copies of an object differ as those of a filled std::vector do.
bool copy_shows_vector(std::span<const std::byte> first, std::span<const std::byte> second);

/// `role` names the function in the message.
template <class Function>
void check_plug_in([[maybe_unused]] const Function& function,
                   [[maybe_unused]] const std::string& role) {
#ifndef KMISO_HOST_ONLY
  static_assert(std::is_class_v<Function> && !is_std_function<Function>,
                "kmiso: a GPU cannot call a function pointer or a std::function. Pass a "
                "KOKKOS_LAMBDA, or a struct with a KOKKOS_FUNCTION call operator");
  static_assert(!std::is_polymorphic_v<Function>,
                "kmiso: a GPU cannot call the virtual functions of a host object. Pass a "
                "KOKKOS_LAMBDA, or a struct without virtual functions");
  static_assert(!std::is_class_v<Function> || std::is_copy_constructible_v<Function>,
                "kmiso: a kernel gets a copy of its function, which so cannot own an array. Hold "
                "the data in a Kokkos::View or a kmiso::Field, which are handles");
  // No trait sees a lambda's captures, but a handle's copy has the same bytes and a vector's has
  // not.
  if constexpr (std::is_copy_constructible_v<Function> && !std::is_trivially_copyable_v<Function>) {
    const auto first = std::make_unique<Function>(function);
    const auto second = std::make_unique<Function>(function);
    if (copy_shows_vector(std::as_bytes(std::span(first.get(), 1)),
                          std::as_bytes(std::span(second.get(), 1)))) {
      throw InputError(role +
                       " holds a std::vector, whose elements a GPU cannot read. Copy them to a "
                       "Kokkos::View, and capture that");
    }
  }
#endif
}

}  // namespace kmiso::detail
