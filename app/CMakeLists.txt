# CLI11 is slow to compile, so main.cpp stays away from Kokkos and a GPU compiler.
add_library(kmiso_arguments OBJECT main.cpp)
target_link_libraries(kmiso_arguments PRIVATE kmiso_host kmiso_own_flags CLI11::CLI11 fmt::fmt)

add_executable(kmiso commands.cpp progress.cpp signals.cpp $<TARGET_OBJECTS:kmiso_arguments>)
target_link_libraries(kmiso PRIVATE kmiso::kmiso kmiso_own_flags fmt::fmt)
