# The kinds of target that kmiso is made of.

# Files without kernels, which a GPU build leaves to the host compiler. They become part of `owner`.
function(kmiso_add_host_part name owner)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/core ${PROJECT_BINARY_DIR}/core
                             ${PROJECT_SOURCE_DIR}/solvers)
  target_compile_definitions(${name} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(${name} PRIVATE kmiso_own_flags MPI::MPI_C kmiso::dependencies)
  target_sources(${owner} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Users link it as kmiso::<alias>.
function(kmiso_add_library name alias file_name)
  add_library(${name} ${ARGN})
  add_library(kmiso::${alias} ALIAS ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${alias} OUTPUT_NAME ${file_name}
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})
endfunction()
