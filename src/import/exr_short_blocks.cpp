#include "import/exr_short_blocks.hpp"

#include <Iex.h>
#include <ImfHuf.h>
#include <OpenEXRConfig.h>
#include <zlib.h>

#include <string>
#include <vector>

#include "import/bytes.hpp"

namespace ecotone::detail::importing {
namespace {

std::size_t run_length_bytes(std::string_view packed) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < packed.size();) {
    const std::size_t count = packed[i] & 0xff;
    size += count < 128 ? count + 1 : 256 - count;
    i += count < 128 ? 2 : 257 - count;
  }
  return size;
}

std::size_t inflated_bytes(std::string_view packed, std::size_t most) {
  std::vector<Bytef> unpacked(most);
  auto size = static_cast<uLongf>(most);
  uncompress(unpacked.data(), &size, reinterpret_cast<const Bytef*>(packed.data()),
             static_cast<uLong>(packed.size()));
  return size;
}

/// The Huffman decoder reads zeros past the end of its code. It has done so if other bits there
/// change the result.
bool huffman_runs_out(std::string_view piz, std::size_t words) {
  constexpr std::size_t bit_count_place = 12;
  const std::uint32_t first = number_at(piz, 0, 2);
  const std::uint32_t last = number_at(piz, 2, 2);
  const std::size_t start = 4 + (first <= last ? last - first + 1 : 0);
  std::string code(piz.substr(start + 4, number_at(piz, start, 4)));
  const auto decoded = [&] {
    std::vector<unsigned short> result(words);
    Imf::hufUncompress(code.data(), static_cast<int>(code.size()), result.data(),
                       static_cast<int>(words));
    return result;
  };
  const std::vector<unsigned short> as_written = decoded();
  const std::uint32_t more_bits = number_at(code, bit_count_place, 4) + 8;
  code.replace(bit_count_place, 4, reinterpret_cast<const char*>(&more_bits), 4).push_back('\xaa');
  try {
    return decoded() != as_written;
  } catch (const Iex::BaseExc&) {
    return false;
  }
}

}  // namespace

bool unpacks_short(Imf::Compression method, std::string_view packed, std::size_t needed) {
  constexpr bool library_checks = OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303;
  // What compression would not shrink is stored as it is.
  if (library_checks || packed.size() >= needed) return false;
  if (packed.empty()) return true;
  switch (method) {
    case Imf::NO_COMPRESSION: return true;
    case Imf::RLE_COMPRESSION: return run_length_bytes(packed) < needed;
    case Imf::ZIPS_COMPRESSION:
    case Imf::ZIP_COMPRESSION: return inflated_bytes(packed, needed) < needed;
    case Imf::PIZ_COMPRESSION: return huffman_runs_out(packed, needed / 2);
    default: return false;
  }
}

}  // namespace ecotone::detail::importing
