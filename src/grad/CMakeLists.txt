marrow_feature(grad mesh_selection.cpp)
