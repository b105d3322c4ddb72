marrow_feature(body)
