# Stops a configuration that would build something else than was asked for.

# CMake keeps the compiler and the libraries that it first found for a folder.
function(kmiso_check_build_folder backend)
  if(KMISO_CONFIGURED_BACKEND AND NOT KMISO_CONFIGURED_BACKEND STREQUAL backend)
    message(FATAL_ERROR
      "This build folder was configured for ${KMISO_CONFIGURED_BACKEND}, not ${backend}.\n"
      "Use another folder for each backend, as the presets do, or add --fresh to the cmake command.")
  endif()
endfunction()

# CMake prefers a Kokkos_DIR that it has cached, and looks elsewhere if Kokkos_ROOT has a typo.
function(kmiso_check_kokkos_root)
  file(REAL_PATH "${Kokkos_DIR}" found)
  foreach(root IN LISTS Kokkos_ROOT)
    file(REAL_PATH "${root}" root EXPAND_TILDE)
    cmake_path(IS_PREFIX root "${found}" is_inside)
    if(is_inside)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR
    "Kokkos_ROOT is ${Kokkos_ROOT}, but the Kokkos found is in ${Kokkos_DIR}.\n"
    "Check that Kokkos is installed under that prefix, and add --fresh to the cmake command.")
endfunction()

# Kokkos' nvcc_wrapper calls $CUDA_ROOT/bin/nvcc, or else the nvcc on the path.
function(kmiso_require_cuda_compiler cause)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang|NVHPC")
    return()
  elseif(DEFINED ENV{CUDA_ROOT})
    find_program(nvcc nvcc PATHS $ENV{CUDA_ROOT}/bin NO_DEFAULT_PATH NO_CACHE)
  else()
    find_program(nvcc nvcc PATHS ENV PATH NO_DEFAULT_PATH NO_CACHE)
  endif()
  if(NOT nvcc)
    message(FATAL_ERROR
      "${cause}, but there is no CUDA compiler.\n"
      "Put nvcc on the PATH (module load cuda, or spack load cuda), or set CUDA_ROOT to the toolkit. "
      "You also need a Kokkos that was built with it, for example\n"
      "  spack install kokkos +cuda +wrapper cuda_arch=90 (with your GPU's architecture)")
  endif()
endfunction()

# Kokkos sends each file that uses it to nvcc, unless it is told not to.
function(kmiso_require_kernels_reach_nvcc)
  get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT launcher MATCHES "kokkos_launch_compiler" AND NOT version MATCHES "nvcc"
     AND NOT CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper")
    message(FATAL_ERROR
      "Kernels would go to ${CMAKE_CXX_COMPILER}, not to nvcc.\n"
      "Leave Kokkos_LAUNCH_COMPILER on, or set CMAKE_CXX_COMPILER to Kokkos' nvcc_wrapper.")
  endif()
endfunction()

# Sets KMISO_ARCHITECTURE. An installed Kokkos has fixed it, whatever is asked for now.
function(kmiso_check_architecture is_installed)
  set(built "${Kokkos_ARCH}")
  get_cmake_property(options CACHE_VARIABLES)
  list(FILTER options INCLUDE REGEX "^Kokkos_ARCH_")
  set(wanted "")
  foreach(option IN LISTS options)
    string(REPLACE "Kokkos_ARCH_" "" name ${option})
    if("$CACHE{${option}}" AND NOT is_installed)
      list(APPEND built ${name})
    elseif("$CACHE{${option}}" AND NOT name IN_LIST built)
      list(APPEND wanted ${option})
    endif()
  endforeach()
  if(PROJECT_IS_TOP_LEVEL AND KMISO_BACKEND STREQUAL "CUDA" AND CMAKE_CUDA_ARCHITECTURES)
    string(REGEX REPLACE "-real|-virtual" "" number "${CMAKE_CUDA_ARCHITECTURES}")
    if(NOT built MATCHES "[A-Z]${number}(;|$)")
      list(APPEND wanted "CMAKE_CUDA_ARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}")
    endif()
  endif()
  list(REMOVE_DUPLICATES built)
  list(JOIN built " " names)
  if(NOT names)
    set(names "generic")
  endif()
  set(cure "  spack install kokkos +cuda +wrapper cuda_arch=90 (with your GPU's architecture)")
  if(wanted)
    message(FATAL_ERROR
      "${wanted} would be ignored: the Kokkos in ${Kokkos_DIR} fixes the architecture, as ${names}.\n"
      "Leave the option out and add --fresh, or install a Kokkos for that architecture, for example\n${cure}")
  endif()
  if(is_installed AND KMISO_BACKEND STREQUAL "CUDA" AND NOT names MATCHES
     "(KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL|RUBIN)[0-9]")
    message(FATAL_ERROR
      "The Kokkos in ${Kokkos_DIR} names no GPU architecture, as happens on a login node without a GPU.\n"
      "Install one that does, with -DKokkos_ARCH_HOPPER90=ON or the like, or with\n${cure}")
  endif()
  set(KMISO_ARCHITECTURE "${names}" PARENT_SCOPE)
endfunction()
