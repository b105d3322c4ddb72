file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_executable(marrow_fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(marrow_fuzz PRIVATE marrow ${feature_libraries})
# Only the library's coverage should steer the search.
target_compile_options(marrow_fuzz PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
target_precompile_headers(marrow_fuzz PRIVATE <Eigen/Geometry> <algorithm> <map> <span> <string>)
target_link_options(marrow_fuzz PRIVATE -fsanitize=fuzzer)
