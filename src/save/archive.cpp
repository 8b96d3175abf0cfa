#include "save/archive.hpp"

#include <zstd.h>

#include <cstring>
#include <new>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::save {
namespace {

constexpr std::string_view subject = "the save";
constexpr std::string_view signature = "ECOTONE\x1a";
constexpr std::uint32_t save_format = 2;
constexpr std::size_t size_offset = signature.size() + sizeof(save_format);
constexpr std::size_t header_bytes = size_offset + sizeof(std::uint64_t);
constexpr std::size_t checksum_bytes = sizeof(std::uint64_t);
constexpr std::size_t tag_bytes = 4;
/// zstd spends at least 4 bytes on a block of 128 KiB.
constexpr std::uint64_t best_compression = 32'768;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void check_save_size(std::uint64_t bytes) {
  if (bytes > limits::save_bytes) {
    fail(ErrorKind::limit, "the save is larger than the limit of {} bytes", limits::save_bytes);
  }
}

struct PackedSection {
  std::string_view tag;
  std::size_t size;
  std::span<const std::byte> packed;
};

PackedSection next_section(ByteReader& in) {
  const PackedSection section{as_text(in.raw(tag_bytes)),
                              static_cast<std::size_t>(in.natural(most_section_bytes)), in.block()};
  if (section.size > section.packed.size() * best_compression) {
    in.refuse("a part is shorter than it says");
  }
  return section;
}

struct Envelope {
  std::uint32_t format;
  /// The bytes between the header and the checksum.
  std::span<const std::byte> sections;
};

Envelope checked_envelope(std::span<const std::byte> bytes) {
  if (bytes.empty()) fail(ErrorKind::data, "the save is empty");
  if (!signature.starts_with(as_text(bytes).substr(0, signature.size()))) {
    fail(ErrorKind::data, "this is not an Ecotone save, or its start is damaged");
  }
  if (bytes.size() < header_bytes + checksum_bytes) {
    fail(ErrorKind::data, "the save is truncated: it has only {} bytes", bytes.size());
  }
  ByteReader in(bytes.subspan(signature.size()), subject);
  const auto format = in.fixed<std::uint32_t>();
  if (format > save_format) {
    fail(
        ErrorKind::data,
        "the save is in format {}, from a newer release of Ecotone; this one reads up to format {}",
        format, save_format);
  }
  const auto size = in.fixed<std::uint64_t>();
  if (size > bytes.size()) {
    fail(ErrorKind::data, "the save is truncated: it has {} of its {} bytes", bytes.size(), size);
  }
  if (size < bytes.size()) in.refuse("it is longer than it says");
  const std::span<const std::byte> sections = in.raw(in.left() - checksum_bytes);
  if (in.fixed<std::uint64_t>() != hash_bytes(bytes.first(bytes.size() - checksum_bytes))) {
    in.refuse("its checksum does not match");
  }
  return {format, sections};
}

}  // namespace

ArchiveWriter::ArchiveWriter() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!compressor_) throw std::bad_alloc();
  out_.raw(std::as_bytes(std::span(signature)));
  out_.fixed(save_format);
  out_.fixed(std::uint64_t{0});
}

void ArchiveWriter::add(std::string_view tag, std::span<const std::byte> contents) {
  if (contents.size() > most_section_bytes) {
    fail(ErrorKind::limit, "a part of the save is larger than the limit of {} bytes",
         most_section_bytes);
  }
  check_save_size(unpacked_bytes_ += contents.size());
  std::vector<std::byte> packed(ZSTD_compressBound(contents.size()));
  const std::size_t size = ZSTD_compressCCtx(compressor_.get(), packed.data(), packed.size(),
                                             contents.data(), contents.size(), ZSTD_CLEVEL_DEFAULT);
  // The buffer fits the worst case, so compression can fail only for lack of memory.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  out_.raw(std::as_bytes(std::span(tag)));
  out_.natural(contents.size());
  out_.block(std::span(packed).first(size));
}

std::vector<std::byte> ArchiveWriter::finish() {
  const std::uint64_t size = std::uint64_t{out_.bytes().size()} + checksum_bytes;
  check_save_size(size);
  std::memcpy(&out_.bytes()[size_offset], &size, sizeof(size));
  out_.fixed(hash_bytes(out_.bytes()));
  return std::move(out_.bytes());
}

std::uint32_t read_archive(
    std::span<const std::byte> bytes,
    const std::function<bool(std::string_view tag, ByteReader& contents)>& visit) {
  const auto [format, sections] = checked_envelope(bytes);
  ByteReader in(sections, subject);
  std::uint64_t unpacked_bytes = 0;
  for (ByteReader ahead = in; ahead.left() > 0;) {
    check_save_size(unpacked_bytes += next_section(ahead).size);
  }
  while (in.left() > 0) {
    const auto [tag, size, packed] = next_section(in);
    // Not zeroed, so that a false size commits no memory.
    const std::unique_ptr<std::byte[]> unpacked(new std::byte[size]);
    if (ZSTD_decompress(unpacked.get(), size, packed.data(), packed.size()) != size) {
      in.refuse("a part does not unpack");
    }
    ByteReader contents({unpacked.get(), size}, subject);
    if (visit(tag, contents)) {
      contents.expect_end();
    } else if (tag[0] < 'a' || tag[0] > 'z') {
      fail(ErrorKind::data, "the save has a part that needs a newer release of Ecotone");
    }
  }
  return format;
}

}  // namespace ecotone::detail::save
