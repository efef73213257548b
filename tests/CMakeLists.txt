find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(KMISO_TEST_RANKS 2 3 4 CACHE STRING "The numbers of ranks on which the MPI tests run")
# Open MPI otherwise refuses root, and more ranks than cores.
set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_PROC_BIND=false OMP_WAIT_POLICY=passive)

function(kmiso_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1800)
endfunction()

# Suites whose names end in OnRanks also run under mpiexec.
function(kmiso_add_suite name library)
  add_executable(${name}_tests main.cpp ${ARGN})
  target_link_libraries(${name}_tests PRIVATE ${library} kmiso_own_flags GTest::gmock fmt::fmt)
  kmiso_add_test(${name} ${name}_tests)
  foreach(ranks IN LISTS KMISO_TEST_RANKS)
    kmiso_add_test(${name}_on_${ranks}_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                   ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${name}_tests> --gtest_filter=*OnRanks* --gtest_brief=1)
    set_tests_properties(${name}_on_${ranks}_ranks PROPERTIES PROCESSORS ${ranks})
  endforeach()
endfunction()

kmiso_add_suite(core kmiso::core
  core/config_test.cpp
  core/decomposition_test.cpp
  core/files_test.cpp
  core/halo_test.cpp
  core/loops_test.cpp
  core/stencil_test.cpp)
if(TARGET kmiso_kokkos_kernels)
  target_sources(core_tests PRIVATE core/kokkos_kernels_test.cpp)
  target_link_libraries(core_tests PRIVATE kmiso_kokkos_kernels)
endif()

kmiso_add_suite(solvers kmiso::kmiso
  solvers/boundaries_test.cpp
  solvers/clock_test.cpp
  solvers/exact_solutions_test.cpp
  solvers/invariance_test.cpp
  solvers/miso_reference_test.cpp
  solvers/resume_test.cpp
  solvers/safeguards_test.cpp
  solvers/simulation_test.cpp
  solvers/sources_test.cpp)

function(kmiso_add_pytest name folder)
  kmiso_add_test(${name} ${CMAKE_COMMAND} -E env KMISO=$<TARGET_FILE:kmiso>
                 MPIEXEC=${MPIEXEC_EXECUTABLE} PYTHONPATH=${PROJECT_SOURCE_DIR}/python
                 ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/${folder})
endfunction()

kmiso_add_pytest(program tests/program)
kmiso_add_pytest(verification tests/verification)
kmiso_add_pytest(python python/tests)

add_executable(failing_rank program/failing_rank.cpp)
target_link_libraries(failing_rank PRIVATE kmiso::kmiso kmiso_own_flags)

if(TARGET kmiso_bench)
  kmiso_add_test(benchmarks kmiso_bench --benchmark_filter=32x32x32 --benchmark_min_time=0.001)
  set_tests_properties(benchmarks PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR")
endif()

# Each mistake must fail to compile, for the reason given.
function(kmiso_add_mistake name reason)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL must_not_compile/${name}.cpp)
  target_link_libraries(${name} PRIVATE kmiso::core)
  target_compile_definitions(${name} PRIVATE KMISO_MAKE_MISTAKE)
  kmiso_add_test(refuses_${name} ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${name})
  set_tests_properties(refuses_${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${reason}"
                       RESOURCE_LOCK build_folder)
  # Without the mistake, the same file compiles.
  target_sources(core_tests PRIVATE must_not_compile/${name}.cpp)
endfunction()

kmiso_add_mistake(captured_this "[Ii]mplicit capture of [^ ]*this")
if(KMISO_BACKEND MATCHES "CUDA|HIP")
  kmiso_add_mistake(host_field_in_kernel "__host__ function")
endif()

# Configures a project afresh, with this build's Kokkos and compiler.
function(kmiso_add_configure_test name source expected)
  kmiso_add_test(${name} ${CMAKE_COMMAND} --fresh -S ${source} -B ${CMAKE_CURRENT_BINARY_DIR}/${name}
                 -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                 -DKokkos_DIR=${Kokkos_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

set(absent_backends CUDA HIP SYCL OPENMP)
list(REMOVE_ITEM absent_backends ${Kokkos_DEVICES})
foreach(backend IN LISTS absent_backends)
  kmiso_add_configure_test(refuses_absent_${backend} ${PROJECT_SOURCE_DIR}
    "Error.*Kokkos_ENABLE_${backend} is ON.*spack install kokkos" -DKokkos_ENABLE_${backend}=ON)
endforeach()
kmiso_add_configure_test(takes_parents_kokkos ${CMAKE_CURRENT_SOURCE_DIR}/parent
  "backend ${KMISO_BACKEND}.*Build files have been written")
