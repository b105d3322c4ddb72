find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(FastFloat REQUIRED)

include(FetchContent)

# Unpacks Debian's archive, or clones the commit where there is none. The libraries' own CMake files
# are not used: under Emscripten they take minutes to configure.
macro(marrow_fetch name archive sha256 repository tag)
  if(EXISTS "${MARROW_SOURCES_DIR}/${archive}")
    FetchContent_Declare(${name} SOURCE_SUBDIR none
      URL "${MARROW_SOURCES_DIR}/${archive}" URL_HASH SHA256=${sha256})
  else()
    FetchContent_Declare(${name} SOURCE_SUBDIR none
      GIT_REPOSITORY ${repository} GIT_TAG ${tag})
  endif()
  FetchContent_MakeAvailable(${name})
endmacro()

marrow_fetch(stb libstb_0.0~git20241109.5c20573+ds.orig.tar.xz
  a3a5820445a7dd063516bb542a5cd54ced8efc9c5a30bfbaae1bab6dec2c1a74
  https://github.com/nothings/stb.git 5c20573)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE "${stb_SOURCE_DIR}")

# It inflates a whole buffer twice as fast as zlib, which is kept for streams.
marrow_fetch(libdeflate libdeflate_1.23.orig.tar.gz
  1ab18349b9fb0ce8a0ca4116bded725be7dcbfa709e19f6f983d99df1fb8b25f
  https://github.com/ebiggers/libdeflate.git v1.23)
set(libdeflate_sources
  adler32.c deflate_decompress.c utils.c zlib_decompress.c arm/cpu_features.c x86/cpu_features.c)
list(TRANSFORM libdeflate_sources PREPEND "${libdeflate_SOURCE_DIR}/lib/")
add_library(libdeflate STATIC ${libdeflate_sources})
target_include_directories(libdeflate SYSTEM PUBLIC "${libdeflate_SOURCE_DIR}")
target_compile_options(libdeflate PRIVATE -O2)

if(NOT EMSCRIPTEN)
  find_package(ZLIB REQUIRED)
  if(MARROW_TESTS)
    find_package(GTest REQUIRED)
    find_package(benchmark REQUIRED)
  endif()
  return()
endif()

set(zlib_archive "zlib_1.3.dfsg+really1.3.1.orig.tar.gz")
if(EXISTS "${MARROW_SOURCES_DIR}/${zlib_archive}")
  marrow_fetch(zlib ${zlib_archive}
    60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb "" "")
  # This release has flaws in gzwrite and crc32_combine. The first is not built, the second not called.
  set(zlib_sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
  list(TRANSFORM zlib_sources PREPEND "${zlib_SOURCE_DIR}/")
  add_library(zlib STATIC ${zlib_sources})
  target_include_directories(zlib SYSTEM PUBLIC "${zlib_SOURCE_DIR}")
  # CRC tables do not compress, so they are computed on first use instead of shipped.
  target_compile_definitions(zlib PRIVATE DYNAMIC_CRC_TABLE NO_GZIP)
  target_compile_options(zlib PRIVATE -Os)
else()
  add_library(zlib INTERFACE)
  target_compile_options(zlib INTERFACE --use-port=zlib)
  target_link_options(zlib INTERFACE --use-port=zlib)
endif()
add_library(ZLIB::ZLIB ALIAS zlib)

if(MARROW_TESTS)
  marrow_fetch(googletest googletest_1.16.0.orig.tar.gz
    2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01
    https://github.com/google/googletest.git v1.16.0)
  set(gtest_dir "${googletest_SOURCE_DIR}/googletest")
  add_library(gtest STATIC EXCLUDE_FROM_ALL "${gtest_dir}/src/gtest-all.cc" "${gtest_dir}/src/gtest_main.cc")
  target_include_directories(gtest SYSTEM PUBLIC "${gtest_dir}/include" PRIVATE "${gtest_dir}")
  add_library(GTest::gtest_main ALIAS gtest)

  marrow_fetch(benchmark benchmark_1.9.1.orig.tar.gz
    32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981
    https://github.com/google/benchmark.git v1.9.1)
  file(GLOB benchmark_sources "${benchmark_SOURCE_DIR}/src/*.cc")
  add_library(benchmark STATIC EXCLUDE_FROM_ALL ${benchmark_sources})
  target_include_directories(benchmark SYSTEM PUBLIC "${benchmark_SOURCE_DIR}/include")
  target_compile_definitions(benchmark
    PUBLIC BENCHMARK_STATIC_DEFINE PRIVATE HAVE_STD_REGEX BENCHMARK_VERSION="1.9.1")
  add_library(benchmark::benchmark_main ALIAS benchmark)
endif()

# Lets a test or benchmark run under Node.
function(marrow_run_in_node target)
  set_target_properties(${target} PROPERTIES SUFFIX .cjs)
  target_link_options(${target} PRIVATE -sNODERAWFS -sEXIT_RUNTIME)
endfunction()
