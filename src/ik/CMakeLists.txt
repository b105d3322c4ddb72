marrow_feature(ik body_plan.cpp json.cpp plan_read.cpp plan_write.cpp rigid_fit.cpp)
