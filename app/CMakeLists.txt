# The part without kernels, which a GPU build can leave to the host compiler.
add_library(kmiso_app_host OBJECT
  compare/compare.cpp
  compare/norms.cpp
  compare/patterns.cpp
  compare/state_file.cpp
  doctor/report.cpp
  late_driver.cpp
  main.cpp
  progress.cpp
  signals.cpp)
target_link_libraries(kmiso_app_host
  PRIVATE kmiso_storage kmiso_own_flags CLI11::CLI11 fmt::fmt ${KMISO_YAML_TARGET})

add_executable(kmiso commands.cpp doctor/doctor.cpp doctor/probes.cpp $<TARGET_OBJECTS:kmiso_app_host>)
target_link_libraries(kmiso PRIVATE kmiso::kmiso kmiso_own_flags fmt::fmt ${KMISO_YAML_TARGET})

if(KMISO_BACKEND STREQUAL "CUDA")
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(kmiso_app_host PRIVATE KMISO_LATE_DRIVER)
  target_include_directories(kmiso_app_host SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_options(kmiso PRIVATE -Wl,--as-needed)
endif()
