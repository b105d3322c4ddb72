file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(marrow_bench EXCLUDE_FROM_ALL ${bench_sources})
target_link_libraries(marrow_bench PRIVATE marrow ${feature_libraries} benchmark::benchmark_main)
if(EMSCRIPTEN)
  marrow_run_in_node(marrow_bench)
endif()

# The IK solver's dense rival, which bench/js/ik.mjs builds and runs. It links as ik.wasm does.
add_executable(marrow_ik_race EXCLUDE_FROM_ALL ik/race.cpp)
target_link_libraries(marrow_ik_race PRIVATE ik_library nlohmann_json::nlohmann_json)
if(EMSCRIPTEN)
  marrow_run_in_node(marrow_ik_race)
  target_link_options(marrow_ik_race PRIVATE -O2)
endif()
