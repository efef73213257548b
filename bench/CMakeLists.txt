find_package(benchmark REQUIRED)

add_executable(kmiso_bench bandwidth.cpp halo.cpp kernels.cpp main.cpp output.cpp steps.cpp)
target_link_libraries(kmiso_bench PRIVATE kmiso::kmiso kmiso_own_flags benchmark::benchmark fmt::fmt)
