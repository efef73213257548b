include(CMakePackageConfigHelpers)

set(libraries kmiso_kernel_flags kmiso_core kmiso_solvers)
if(KMISO_FORTRAN)
  list(APPEND libraries kmiso_fortran)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/fortran/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kmiso/fortran)
endif()
set(programs kmiso)
if(KMISO_BUILD_BENCHMARKS)
  list(APPEND programs kmiso_bench)
endif()

# kmiso's own libraries are found from where the prefix is now, and others where they were.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(target IN LISTS libraries programs)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN" "$ORIGIN/${to_libraries}")
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endforeach()
install(TARGETS ${libraries} EXPORT kmisoTargets FILE_SET HEADERS)
install(TARGETS ${programs})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kmiso)
install(EXPORT kmisoTargets NAMESPACE kmiso:: DESTINATION ${package_dir})
configure_package_config_file(cmake/kmisoConfig.cmake.in package/kmisoConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/kmisoConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES cmake/backend_checks.cmake cmake/dependencies.cmake cmake/kokkos.cmake
        DESTINATION ${package_dir})

install(DIRECTORY configs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/kmiso
        REGEX "/(build[^/]*|data|runs)$" EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/kmiso)
