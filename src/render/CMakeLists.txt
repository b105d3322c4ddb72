marrow_feature(render)
