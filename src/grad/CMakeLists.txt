marrow_feature(grad)
