marrow_feature(ik)
