#pragma once

#include <map>
#include <string>
#include <vector>

#include "fbx/document.h"
#include "model/material.h"

namespace marrow::fbx {

/// An image that is embedded, or else named by paths from the machine that wrote the file.
struct ImageFile {
  std::string relative_path;
  std::string path;
  std::string_view content;         // in the file's bytes, for a binary file
  std::vector<std::string> base64;  // for a text file, in pieces
};

/// Where a material's maps lie on a mesh. glTF has one set for all, so the first map decides.
struct UvMapping {
  std::string_view set;
  Affine transform = Affine::Identity();
};

/// The materials that meshes use, numbered as they are first asked for.
class MaterialList {
 public:
  explicit MaterialList(const Document& document);

  /// Null is for faces that have no material.
  uint32_t index_of(const Object* material);

  std::vector<Material> materials;
  std::vector<UvMapping> mappings;  // for each material
  std::vector<ImageFile> images;

 private:
  void add(const Object& source);
  int32_t image_of(const Object& texture);

  const Document& document_;
  std::map<const Object*, uint32_t> indices_;
  std::map<std::string_view, const Record*> contents_;  // by path
  std::map<std::pair<std::string_view, const Record*>, int32_t> image_indices_;
};

}  // namespace marrow::fbx
