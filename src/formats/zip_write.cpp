#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/deflate.h"
#include "formats/zip.h"

namespace marrow {
namespace {

constexpr uint16_t kPlainVersion = 20;
constexpr uint16_t kZip64Version = 45;
constexpr uint16_t kUtf8Name = 0x800;
constexpr uint16_t kFirstOfJanuary1980 = 0x21;
constexpr size_t kMaxNameBytes = 0xffff;

template <class T>
void put(Bytes& out, std::initializer_list<uint64_t> fields) {
  for (const uint64_t field : fields) append_value(out, static_cast<T>(field));
}

}  // namespace

void ZipWriter::add_records(std::string_view name, size_t size, size_t stored_size, uint32_t crc) {
  check_limit(++count_, limits::kArchiveMembers, "the member count");
  check_limit(name.size(), kMaxNameBytes, "the length of a member's name");
  const bool compress = options_.deflate != nullptr;
  const bool ascii = std::ranges::all_of(as_byte_view(name), [](uint8_t c) { return c < 0x80; });
  const bool zip64 = options_.zip64_headers;
  const uint16_t version = zip64 ? kZip64Version : kPlainVersion;
  const auto describe = [&](Bytes& out, bool sizes_follow) {
    put<uint16_t>(out, {version, ascii ? 0U : kUtf8Name, compress ? zip::kDeflated : zip::kStored,
                        0, kFirstOfJanuary1980});
    put<uint32_t>(out, {crc, sizes_follow ? zip::kSeeZip64 : stored_size,
                        sizes_follow ? zip::kSeeZip64 : size});
    put<uint16_t>(out, {name.size(), sizes_follow ? 20U : 0U});
  };

  put<uint32_t>(directory_, {zip::kCentralSignature});
  put<uint16_t>(directory_, {version});
  describe(directory_, false);
  put<uint16_t>(directory_, {0, 0, 0});  // comment, disk, internal attributes
  put<uint32_t>(directory_, {0, elsewhere_ + body_.size()});
  append(directory_, as_byte_view(name));

  put<uint32_t>(body_, {zip::kLocalSignature});
  describe(body_, zip64);
  append(body_, as_byte_view(name));
  if (zip64) {
    put<uint16_t>(body_, {zip::kZip64Field, 16});
    put<uint64_t>(body_, {size, stored_size});
  }
}

Bytes ZipWriter::add_elsewhere(std::string_view name, size_t size, uint32_t crc) {
  add_records(name, size, size, crc);
  elsewhere_ += body_.size() + size;
  return std::exchange(body_, {});
}

void ZipWriter::add(std::string_view name, ByteView content) {
  const Bytes deflated = options_.deflate != nullptr ? options_.deflate(content) : Bytes();
  const ByteView stored = options_.deflate != nullptr ? deflated : content;
  add_records(name, content.size(), stored.size(), crc32_of(content));
  // What could not be read back is not written.
  check_limit(
      static_cast<double>(body_.size() + directory_.size()) + static_cast<double>(stored.size()),
      limits::kFileBytes, "the archive's size in bytes");
  append(body_, stored);
}

Bytes ZipWriter::finish() && {
  const size_t directory_bytes = directory_.size();
  put<uint32_t>(directory_, {zip::kEndSignature});
  put<uint16_t>(directory_, {0, 0, count_, count_});
  put<uint32_t>(directory_, {directory_bytes, elsewhere_ + body_.size()});
  put<uint16_t>(directory_, {0});
  body_.reserve(body_.size() + directory_.size());
  append(body_, directory_);
  return std::move(body_);
}

}  // namespace marrow
