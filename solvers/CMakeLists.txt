# The part without kernels, which a GPU build can leave to the host compiler.
add_library(kmiso_storage
  kmiso/simulation/clock.cpp
  kmiso/storage/history_file.cpp
  kmiso/storage/keys.cpp
  kmiso/storage/miso_folder.cpp
  kmiso/storage/restart_points.cpp
  kmiso/storage/rewind.cpp
  kmiso/storage/run_folder.cpp
  kmiso/storage/run_record.cpp
  kmiso/storage/xdmf.cpp)
target_include_directories(kmiso_storage PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kmiso_storage PUBLIC kmiso_host PRIVATE kmiso_own_flags fmt::fmt)

add_library(kmiso_solvers
  kmiso/boundaries/boundary.cpp
  kmiso/problems/alfven_wave.cpp
  kmiso/problems/atmosphere.cpp
  kmiso/problems/blast.cpp
  kmiso/problems/catalogue.cpp
  kmiso/problems/field_loop.cpp
  kmiso/problems/from_file.cpp
  kmiso/problems/kelvin_helmholtz.cpp
  kmiso/problems/linear_wave.cpp
  kmiso/problems/orszag_tang.cpp
  kmiso/problems/rayleigh_taylor.cpp
  kmiso/problems/rotor.cpp
  kmiso/problems/shock_interactions.cpp
  kmiso/problems/shock_tube.cpp
  kmiso/problems/smooth_vortices.cpp
  kmiso/schemes/catalogue.cpp
  kmiso/simulation/culprit.cpp
  kmiso/simulation/diagnostics.cpp
  kmiso/simulation/environment.cpp
  kmiso/simulation/keys.cpp
  kmiso/simulation/recorder.cpp
  kmiso/simulation/simulation.cpp
  kmiso/simulation/start.cpp
  kmiso/simulation/stepper.cpp
  kmiso/storage/means.cpp
  kmiso/storage/miso_fields.cpp
  kmiso/storage/state_files.cpp)
target_link_libraries(kmiso_solvers PUBLIC kmiso_storage kmiso_core PRIVATE kmiso_own_flags fmt::fmt)
add_library(kmiso::kmiso ALIAS kmiso_solvers)

# The schemes are the heavy files, so each precision is compiled on its own.
foreach(real IN ITEMS float double)
  add_library(kmiso_schemes_${real} OBJECT
    kmiso/schemes/central/central_scheme.cpp
    kmiso/schemes/central/miso_scheme.cpp
    kmiso/schemes/godunov/hlld_scheme.cpp)
  target_compile_definitions(kmiso_schemes_${real} PRIVATE KMISO_REAL=${real})
  target_include_directories(kmiso_schemes_${real} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(kmiso_schemes_${real} PRIVATE kmiso_core kmiso_own_flags)
  if(BUILD_SHARED_LIBS)
    set_target_properties(kmiso_schemes_${real} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_sources(kmiso_solvers PRIVATE $<TARGET_OBJECTS:kmiso_schemes_${real}>)
endforeach()
