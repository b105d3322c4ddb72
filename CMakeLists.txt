cmake_minimum_required(VERSION 3.28)
project(marrow LANGUAGES C CXX)

option(MARROW_TESTS "Build the GoogleTest suite and the benchmarks" OFF)
option(MARROW_SANITIZE "Build with ASan and UBSan (native only)" OFF)
set(MARROW_SOURCES_DIR "" CACHE PATH "Debian's source archives of the libraries that are built here")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  # -msse4.2 is what turns on Eigen's SIMD. Relaxed SIMD is left out: Node 20 cannot load it.
  set(target_flags -flto -fwasm-exceptions -msimd128 -msse4.2)
  add_link_options(-Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
elseif(MARROW_SANITIZE)
  set(target_flags -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Eigen's SIMD is slow to compile, and the wasm build tests it.
  add_compile_definitions(_GLIBCXX_ASSERTIONS EIGEN_DONT_VECTORIZE)
  # Coverage for libFuzzer, so that the tests and the fuzzer share one build.
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
add_compile_options(${target_flags})
add_link_options(${target_flags})

include(cmake/dependencies.cmake)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE src)
target_link_libraries(settings INTERFACE Eigen3::Eigen)
# Unaligned, Eigen's types lie in memory exactly as JavaScript's flat arrays do. Zero for
# EIGEN_MAX_ALIGN_BYTES as well would turn its SIMD off.
target_compile_definitions(settings INTERFACE EIGEN_MAX_STATIC_ALIGN_BYTES=0 EIGEN_NO_IO)
target_compile_options(settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# Under the sanitizers nearly all of the compile time goes on Eigen's templates, so each folder of a
# library is built as one file.
function(marrow_group_by_folder target)
  if(NOT MARROW_SANITIZE)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Each of these folders of src/ is a library, a wasm file and a package entry of its own.
set(features body grad render ik)

# Apps download the wasm, so only the files with hot loops are built for speed.
include(cmake/hot_sources.cmake)
file(GLOB_RECURSE compact_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cpp)
list(REMOVE_ITEM compact_sources ${hot_sources} ${warm_sources})
list(JOIN features "|" feature_pattern)
list(FILTER compact_sources EXCLUDE REGEX "^src/(${feature_pattern})/")
foreach(part hot warm compact)
  add_library(${part} OBJECT ${${part}_sources})
  marrow_group_by_folder(${part} ${${part}_sources})
  target_link_libraries(${part}
    PRIVATE settings ZLIB::ZLIB nlohmann_json::nlohmann_json FastFloat::fast_float libdeflate stb)
  target_precompile_headers(${part} PRIVATE <Eigen/Geometry> <algorithm> <map> <span> <string>)
endforeach()
if(EMSCRIPTEN)
  target_compile_options(hot PRIVATE -O2 -fno-unroll-loops -fno-vectorize)
  target_compile_options(warm PRIVATE -Os -fno-unroll-loops -fno-vectorize)
  target_compile_options(compact PRIVATE -Oz)
endif()
add_library(marrow STATIC $<TARGET_OBJECTS:hot> $<TARGET_OBJECTS:warm> $<TARGET_OBJECTS:compact>)
target_link_libraries(marrow PUBLIC settings PRIVATE ZLIB::ZLIB libdeflate)

# Built for speed, except the files named, which have no hot loop.
function(marrow_feature name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name}_library STATIC ${sources})
  marrow_group_by_folder(${name}_library ${sources})
  target_link_libraries(${name}_library
    PUBLIC marrow PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json FastFloat::fast_float)
  target_precompile_headers(${name}_library PRIVATE <Eigen/Geometry> <algorithm> <map> <span> <string>)
  if(EMSCRIPTEN AND ARGN)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -Oz SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()
foreach(feature ${features})
  add_subdirectory(src/${feature})
  list(APPEND feature_libraries ${feature}_library)
endforeach()
# These work mostly on 3-vectors, which are slower in Eigen's SIMD than as plain numbers. The setting
# changes no type's layout, and matrices on the heap keep their SIMD.
foreach(feature grad ik)
  target_compile_definitions(${feature}_library PUBLIC EIGEN_UNALIGNED_VECTORIZE=0)
endforeach()

if(EMSCRIPTEN)
  add_subdirectory(bindings)
endif()
if(MARROW_TESTS)
  add_subdirectory(tests/cpp)
  add_subdirectory(bench/cpp)
  if(MARROW_SANITIZE)
    add_subdirectory(tests/fuzz)
  endif()
endif()
