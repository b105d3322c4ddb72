#include "formats/fbx_write.h"

#include "base/limits.h"
#include "formats/deflate.h"

namespace marrow::fbx {
namespace {

constexpr int32_t kWrittenVersion = 7400;
constexpr size_t kEmptyRecordBytes = 13;
// Below this, zlib's own header and checksum undo what it saves.
constexpr size_t kLeastDeflatedBytes = 128;

// Autodesk's reader checks these three against each other by an unpublished rule, so every
// independent writer gives this one matching set.
constexpr std::string_view kFileId =
    "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view kCreationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFooterId =
    "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";

constexpr std::string_view kLastBytes =
    "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
constexpr size_t kFooterAlignment = 16;
constexpr size_t kFooterZeros = 120;

}  // namespace

Field::Field(bool value) : bytes_{'C', value} {}
Field::Field(int32_t value) : bytes_{'I'} { append_value(bytes_, value); }
Field::Field(int64_t value) : bytes_{'L'} { append_value(bytes_, value); }
Field::Field(double value) : bytes_{'D'} { append_value(bytes_, value); }
Field::Field(std::string_view text) { set_sized('S', as_byte_view(text)); }
Field::Field(const Bytes& raw) { set_sized('R', raw); }

Field::Field(const std::vector<int32_t>& values) {
  set_array('i', values.size(), as_byte_view(std::span(values)));
}
Field::Field(const std::vector<int64_t>& values) {
  set_array('l', values.size(), as_byte_view(std::span(values)));
}
Field::Field(const std::vector<float>& values) {
  set_array('f', values.size(), as_byte_view(std::span(values)));
}
Field::Field(const std::vector<double>& values) {
  set_array('d', values.size(), as_byte_view(std::span(values)));
}

void Field::set_sized(char letter, ByteView data) {
  append_value(bytes_, letter);
  append_value(bytes_, static_cast<uint32_t>(data.size()));
  append(bytes_, data);
}

void Field::set_array(char letter, size_t count, ByteView data) {
  const Bytes packed = data.size() < kLeastDeflatedBytes ? Bytes() : deflate_zlib(data);
  if (!packed.empty()) data = packed;
  append_value(bytes_, letter);
  for (const size_t word : {count, size_t{!packed.empty()}, data.size()})
    append_value(bytes_, static_cast<uint32_t>(word));
  append(bytes_, data);
}

RecordWriter::RecordWriter(std::string_view creator) {
  append(out_, as_byte_view(kBinaryMagic));
  out_.push_back(0);
  append_value(out_, kWrittenVersion);
  branch("FBXHeaderExtension", {}, [&] {
    leaf("FBXHeaderVersion", {1003});
    leaf("FBXVersion", {kWrittenVersion});
    leaf("EncryptionType", {0});
    branch("CreationTimeStamp", {}, [&] {
      leaf("Version", {1000});
      leaf("Year", {1970});
      for (const char* part : {"Month", "Day"}) leaf(part, {1});
      leaf("Hour", {10});
      for (const char* part : {"Minute", "Second", "Millisecond"}) leaf(part, {0});
    });
    leaf("Creator", {creator});
  });
  leaf("FileId", {Bytes(kFileId.begin(), kFileId.end())});
  leaf("CreationTime", {kCreationTime});
  leaf("Creator", {creator});
}

void RecordWriter::set_count(size_t at, size_t count) {
  check_limit(count, limits::kWrittenBytes, "the FBX's size in bytes");
  const auto word = static_cast<uint32_t>(count);
  std::memcpy(&out_[at], &word, sizeof word);
}

size_t RecordWriter::begin_record(std::string_view name, Fields fields) {
  const size_t start = out_.size();
  out_.resize(start + kEmptyRecordBytes);
  out_.back() = static_cast<uint8_t>(name.size());
  append(out_, as_byte_view(name));
  const size_t first_field = out_.size();
  for (const Field& field : fields) append(out_, field.bytes());
  set_count(start + 4, fields.size());
  set_count(start + 8, out_.size() - first_field);
  return start;
}

void RecordWriter::leaf(std::string_view name, Fields fields) {
  const size_t start = begin_record(name, fields);
  set_count(start, out_.size());
}

size_t RecordWriter::leaf_for_count(std::string_view name) {
  leaf(name, {0});
  return out_.size() - sizeof(int32_t);
}

void RecordWriter::branch(std::string_view name, Fields fields,
                          FunctionRef<void()> write_children) {
  const size_t start = begin_record(name, fields);
  write_children();
  out_.resize(out_.size() + kEmptyRecordBytes);
  set_count(start, out_.size());
}

Bytes RecordWriter::finish() && {
  out_.resize(out_.size() + kEmptyRecordBytes);
  append(out_, as_byte_view(kFooterId));
  append_value(out_, int32_t{0});
  out_.resize((out_.size() / kFooterAlignment + 1) * kFooterAlignment);
  append_value(out_, kWrittenVersion);
  out_.resize(out_.size() + kFooterZeros);
  append(out_, as_byte_view(kLastBytes));
  return std::move(out_);
}

}  // namespace marrow::fbx
