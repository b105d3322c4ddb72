marrow_feature(ik body_plan.cpp json.cpp plan_read.cpp plan_write.cpp rigid_fit.cpp
  people/bone_lengths.cpp people/poses_clip.cpp people/skeleton_fit.cpp people/skeleton_model.cpp
  people/skeleton_plan.cpp people/person_fit.cpp landmarks/axes.cpp landmarks/layouts.cpp
  landmarks/point_names.cpp landmarks/recording.cpp)
