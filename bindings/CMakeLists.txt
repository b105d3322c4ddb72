file(GLOB shared_sources CONFIGURE_DEPENDS *.cpp)
add_library(bindings OBJECT ${shared_sources})
target_include_directories(bindings PUBLIC .)
target_link_libraries(bindings PUBLIC marrow)
# Marshalling is never the hot loop, so it is built for size.
target_compile_options(bindings PUBLIC -Oz)
target_precompile_headers(bindings PRIVATE <Eigen/Geometry> <emscripten/bind.h> <map> <span>)

# Each folder here becomes one wasm file, with only the C++ that its bindings reach.
foreach(module core play tools fbx image studio ${features})
  file(GLOB module_sources CONFIGURE_DEPENDS ${module}/*.cpp)
  add_library(${module}_bindings OBJECT ${module_sources})
  target_link_libraries(${module}_bindings PUBLIC bindings)
  target_precompile_headers(${module}_bindings REUSE_FROM bindings)
  add_executable(${module})
  target_link_libraries(${module} PRIVATE bindings ${module}_bindings)
  set_target_properties(${module} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/dist/wasm")
  target_link_options(${module} PRIVATE
    -Oz -lembind -sMALLOC=emmalloc --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
    # No eval, so that a strict Content-Security-Policy allows it.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
    # web/src/core/runtime.ts compiles the wasm, and the glue then starts it without waiting.
    -sWASM_ASYNC_COMPILATION=0 -sINCOMING_MODULE_JS_API=[]
    "--pre-js=${CMAKE_CURRENT_SOURCE_DIR}/use_compiled_module.js"
    "--js-library=${CMAKE_CURRENT_SOURCE_DIR}/leave_out.js"
    # The tests fill the heap through these.
    -sEXPORTED_FUNCTIONS=_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore)
endforeach()

foreach(feature ${features})
  target_link_libraries(${feature} PRIVATE ${feature}_library)
  target_link_options(${feature} PRIVATE -O2)
endforeach()

# The drop-in embeds one file: the core, and what only CozyClay calls.
target_link_libraries(studio PRIVATE core_bindings)
# Most of the player's code is the core's too, so an app that needs both loads one file.
target_link_libraries(core PRIVATE play_bindings)
# The player matches joints and gives vertices out as the core does.
target_sources(play PRIVATE core/matching.cpp core/skin.cpp)
