find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(KMISO_TEST_RANKS 2 3 4 CACHE STRING "The numbers of ranks on which the MPI tests run")
# Open MPI otherwise refuses root, and more ranks than cores.
set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_PROC_BIND=false OMP_WAIT_POLICY=passive
  # Open MPI then starts without looking for network cards.
  OMPI_MCA_pml=ob1
  # MPI never frees all that it takes.
  ASAN_OPTIONS=detect_leaks=0)

function(kmiso_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  # An Open MPI job that ends removes folders which one that starts beside it has just made.
  set(session ${CMAKE_CURRENT_BINARY_DIR}/mpi/${name})
  file(MAKE_DIRECTORY ${session})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800
                       ENVIRONMENT "${test_environment};OMPI_MCA_orte_tmpdir_base=${session}")
endfunction()

# Suites whose names end in OnRanks also run under mpiexec.
function(kmiso_add_suite name library)
  add_executable(${name}_tests main.cpp ${ARGN})
  target_link_libraries(${name}_tests PRIVATE ${library} kmiso_own_flags GTest::gmock fmt::fmt)
  kmiso_precompile(${name}_tests <gmock/gmock.h> <random>)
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
  core/device_test.cpp
  core/elementary_test.cpp
  core/files_test.cpp
  core/halo_test.cpp
  core/loops_test.cpp
  core/stencil_test.cpp)

if(TARGET kmiso_himeno)
  target_sources(core_tests PRIVATE core/himeno_test.cpp)
  target_link_libraries(core_tests PRIVATE kmiso_himeno)
endif()

kmiso_add_suite(solvers kmiso::kmiso
  solvers/boundaries_test.cpp
  solvers/clock_test.cpp
  solvers/embedding_test.cpp
  solvers/exact_solutions_test.cpp
  solvers/gas_law_test.cpp
  solvers/heating_test.cpp
  solvers/invariance_test.cpp
  solvers/magnetic_terms_test.cpp
  solvers/miso_reference_test.cpp
  solvers/mistakes_test.cpp
  solvers/reconstruction_test.cpp
  solvers/resume_test.cpp
  solvers/safeguards_test.cpp
  solvers/simulation_test.cpp
  solvers/solar_model_test.cpp
  solvers/sources_test.cpp
  solvers/tables_test.cpp
  solvers/transfer_test.cpp)
if(TARGET kmiso::kokkos_kernels)
  target_sources(solvers_tests PRIVATE solvers/elliptic_test.cpp)
endif()

function(kmiso_add_pytest name folder)
  kmiso_add_test(${name} ${CMAKE_COMMAND} -E env KMISO=$<TARGET_FILE:kmiso>
                 KMISO_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
                 MPIEXEC=${MPIEXEC_EXECUTABLE}
                 PYTHONPATH=${PROJECT_SOURCE_DIR}/python
                 ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/${folder})
endfunction()

kmiso_add_pytest(program tests/program)
kmiso_add_pytest(verification tests/verification)
kmiso_add_pytest(demos tests/demos)
kmiso_add_pytest(configure tests/configure)
if(KMISO_INSTALL)
  kmiso_add_pytest(package tests/package)
endif()
kmiso_add_pytest(python python/tests)

add_executable(failing_rank program/failing_rank.cpp)
target_link_libraries(failing_rank PRIVATE kmiso::kmiso kmiso_own_flags)
add_executable(planted_fault program/planted_fault.cpp)
target_link_libraries(planted_fault PRIVATE kmiso::core kmiso_own_flags)
foreach(example IN ITEMS coupled_host custom_problem heat_equation three_files)
  add_subdirectory(../examples/${example} ${example})
endforeach()

add_executable(c_test bindings/c_test.c)
target_link_libraries(c_test PRIVATE kmiso::kmiso m)
kmiso_add_test(c_interface ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:c_test>)
if(KMISO_FORTRAN)
  add_subdirectory(../examples/fortran_driver fortran_driver)
  add_executable(fortran_test bindings/fortran_test.f90)
  target_link_libraries(fortran_test PRIVATE kmiso::fortran)
  kmiso_add_test(fortran_module fortran_test)
endif()

if(TARGET kmiso_bench)
  kmiso_add_pytest(benchmarks tests/bench)
endif()

# Without its mistakes, each of these files compiles.
add_library(no_mistakes OBJECT must_not_compile/captured_this.cpp must_not_compile/nvcc_rules.cpp
            must_not_compile/plug_ins.cpp)
target_link_libraries(no_mistakes PRIVATE kmiso::kmiso)

function(kmiso_add_mistake_target target file mistake)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL must_not_compile/${file}.cpp)
  target_link_libraries(${target} PRIVATE kmiso::kmiso)
  target_compile_definitions(${target} PRIVATE MISTAKE_${mistake})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  kmiso_add_test(${target} ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${target})
  set_tests_properties(${target} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

# Each mistake must fail to compile, for the reason given.
function(kmiso_add_mistake file mistake reason)
  kmiso_add_mistake_target(refuses_${mistake} ${file} ${mistake})
  set_tests_properties(refuses_${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${reason}")
endfunction()

set(captures_this "[Ii]mplicit capture of [^ ]*this")
kmiso_add_mistake(captured_this captured_this "${captures_this}")
kmiso_add_mistake(plug_ins std_function "kmiso: a GPU cannot call a function pointer")
kmiso_add_mistake(plug_ins owning_array "kmiso: a kernel gets a copy of its function")
kmiso_add_mistake(plug_ins virtual_functions "kmiso: a GPU cannot call the virtual")
kmiso_add_mistake(plug_ins other_precision "kmiso: a source is .* in the problem.*s precision")
if(KMISO_USES_NVCC)
  kmiso_add_mistake(nvcc_rules host_field_in_kernel "__host__ function")
  kmiso_add_mistake(nvcc_rules host_function_in_kernel "__host__ function")
  kmiso_add_mistake(nvcc_rules lambda_in_private_member "private or protected access")
endif()
kmiso_add_mistake_target(host_only_allows_this captured_this captured_this)
set_target_properties(host_only_allows_this PROPERTIES KMISO_HOST_ONLY ON)

if(HDF5_C_LIBRARY)
  set(hdf5_hint -DHDF5_C_LIBRARY=${HDF5_C_LIBRARY})
endif()

# Configures a project afresh, with this build's Kokkos and compiler.
function(kmiso_add_configure_test name source expected)
  kmiso_add_test(${name} ${CMAKE_COMMAND} --fresh -S ${source} -B ${CMAKE_CURRENT_BINARY_DIR}/${name}
                 -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                 -DKokkos_DIR=${Kokkos_DIR} ${hdf5_hint} ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

set(absent_backends CUDA HIP SYCL OPENMP)
list(REMOVE_ITEM absent_backends ${Kokkos_DEVICES})
foreach(backend IN LISTS absent_backends)
  kmiso_add_configure_test(refuses_absent_${backend} ${PROJECT_SOURCE_DIR}
    "Error.*Kokkos_ENABLE_${backend} is ON.*spack install kokkos" -DKokkos_ENABLE_${backend}=ON)
endforeach()
kmiso_add_configure_test(takes_parents_kokkos ${CMAKE_CURRENT_SOURCE_DIR}/parent
  "backend ${KMISO_BACKEND}, architecture .*, Kokkos .*, MPI [0-9].*Build files have been written")

find_program(KMISO_CLANG clang++)
if(KMISO_CLANG AND KMISO_BACKEND STREQUAL "SERIAL")
  kmiso_add_test(clang_refuses_captured_this ${CMAKE_CTEST_COMMAND}
                 --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/parent ${CMAKE_CURRENT_BINARY_DIR}/clang
                 --build-generator ${CMAKE_GENERATOR} --build-target mistake
                 --build-options -DCMAKE_CXX_COMPILER=${KMISO_CLANG} -DKokkos_DIR=${Kokkos_DIR} ${hdf5_hint})
  set_tests_properties(clang_refuses_captured_this PROPERTIES
                       PASS_REGULAR_EXPRESSION "error[^\n]*${captures_this}")
endif()
