# kmiso_kernel_flags reaches all code that launches kernels, users' too.
# kmiso_own_flags is for kmiso's own targets.
add_library(kmiso_kernel_flags INTERFACE)
add_library(kmiso_own_flags INTERFACE)

set(uses_nvcc OFF)
if(KMISO_BACKEND STREQUAL "CUDA" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(uses_nvcc ON)
endif()

# A kernel that captures `this` works on a CPU and reads a host address on a GPU.
if(uses_nvcc)
  set(kernel_flags --expt-relaxed-constexpr
      --Werror=ext-lambda-captures-this,cross-execution-space-call
      "SHELL:-Xcudafe --diag_error=20011" "SHELL:-Xcudafe --diag_error=20014")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC is silent about a macro from a system header unless it forgets where the text came from.
  set(kernel_flags -Werror=deprecated -ftrack-macro-expansion=0)
else()
  set(kernel_flags -Werror=deprecated-this-capture)
endif()

# A compiler may fuse a multiply and an add in one copy of a loop body and not in another, which
# would make results depend on the rank layout.
list(APPEND kernel_flags -ffp-contract=off)
if(uses_nvcc)
  list(APPEND kernel_flags --fmad=false)
endif()
target_compile_options(kmiso_kernel_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${kernel_flags}>")
target_compile_features(kmiso_kernel_flags INTERFACE cxx_std_20)

target_compile_options(kmiso_own_flags INTERFACE -Wall -Wextra -fno-math-errno
                       $<$<BOOL:${KMISO_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these falsely, inside its own string and intrinsics headers.
  target_compile_options(kmiso_own_flags INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(uses_nvcc)
  # fmt 9 turns constexpr off under nvcc, and then fails its own C++20 format checks.
  target_compile_definitions(kmiso_own_flags INTERFACE FMT_USE_CONSTEXPR=1)
endif()
# A GPU build gains nothing from it, and is often made on another machine than the one it runs on.
if(KMISO_NATIVE AND NOT KMISO_BACKEND MATCHES "CUDA|HIP|SYCL")
  target_compile_options(kmiso_own_flags INTERFACE -march=native)
endif()
