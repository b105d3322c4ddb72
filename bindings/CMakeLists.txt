file(GLOB shared_sources CONFIGURE_DEPENDS *.cpp)
add_library(bindings OBJECT ${shared_sources})
target_include_directories(bindings PUBLIC .)
target_link_libraries(bindings PUBLIC marrow)
# Marshalling is never the hot loop, so it is built for size.
target_compile_options(bindings PUBLIC -Oz)
target_precompile_headers(bindings PRIVATE <Eigen/Geometry> <emscripten/bind.h> <map> <span>)

function(marrow_bindings folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${folder}_bindings OBJECT ${sources})
  target_link_libraries(${folder}_bindings PUBLIC bindings)
  target_precompile_headers(${folder}_bindings REUSE_FROM bindings)
endfunction()

# Each of these folders becomes one wasm file, with only the C++ that its bindings reach.
foreach(module core play tools fbx image studio ${features})
  marrow_bindings(${module})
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
marrow_bindings(three)
target_link_libraries(core PRIVATE play_bindings three_bindings)
# The player matches joints and gives vertices out as the core does.
target_sources(play PRIVATE core/matching.cpp core/skin.cpp)
# It runs these once for a character or a clip, so it takes copies that are built for size.
set(play_set_up base/geometry base/rotation humanoid/chains humanoid/names model/clip model/skinned_mesh mesh/morphs)
list(TRANSFORM play_set_up REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
target_sources(play PRIVATE ${play_set_up})

# These two have size budgets. Their loops are each within one file, so they lose little without
# inlining across files. Functions of like names are alike, so gzip does better with them side by
# side; asking for the symbol map keeps the names until they have been sorted.
target_link_options(core PRIVATE -Wl,-mllvm,-inline-threshold=0)
target_link_options(play PRIVATE -Wl,-mllvm,-inline-threshold=-30)
foreach(module core play)
  target_link_options(${module} PRIVATE
    --emit-symbol-map -sBINARYEN_EXTRA_PASSES=--converge,--reorder-functions-by-name)
endforeach()
