# The pinned build and test tools. scripts/toolchain.sh installs them into a user cache.
channels: [conda-forge]
dependencies:
  - emscripten=4.0.9
  - clang=21.1.8
  - clang-format=21.1.8
  - clang-tools=21.1.8
  - python=3.13
  - numpy=2
  - nodejs=24
  - cmake=4.2.3
  - ninja=1.13.2
  - eigen=5.0.1
  - nlohmann_json=3.12.0
  - fast_float=8.1.0
  - gtest=1.17.0
  - benchmark=1.9.5
