#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"

struct ZSTD_CCtx_s;

/// The container format of a save: a header, tagged and compressed sections, and a checksum.
namespace ecotone::detail::save {

/// Of one section, unpacked.
inline constexpr std::size_t most_section_bytes = std::size_t{1} << 30;

class ArchiveWriter {
 public:
  ArchiveWriter();

  /// `tag` is four letters. Releases that do not know it skip it if the first is lower case, and
  /// refuse the save otherwise.
  void add(std::string_view tag, std::span<const std::byte> contents);
  [[nodiscard]] std::vector<std::byte> finish();

 private:
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
  ByteWriter out_;
  std::uint64_t unpacked_bytes_ = 0;
};

/// Verifies the file, then unpacks one section at a time. `visit` reads a section to its end, or
/// returns false if it does not know the tag. Returns the save's format.
std::uint32_t read_archive(
    std::span<const std::byte> bytes,
    const std::function<bool(std::string_view tag, ByteReader& contents)>& visit);

}  // namespace ecotone::detail::save
