add_executable(kmiso main.cpp late_driver.cpp)
target_link_libraries(kmiso PRIVATE kmiso::kmiso kmiso_own_flags)

# Without this, the linker keeps the driver's library although nothing needs it.
if(KMISO_BACKEND STREQUAL "CUDA" AND NOT BUILD_SHARED_LIBS)
  target_compile_definitions(kmiso PRIVATE KMISO_LATE_DRIVER)
  target_link_options(kmiso PRIVATE -Wl,--as-needed)
endif()
