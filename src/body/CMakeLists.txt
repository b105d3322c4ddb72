marrow_feature(body body_file.cpp body_motion.cpp ranged_archive.cpp smpl_file.cpp soma_file.cpp)
