#include "import/formats.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace ecotone::detail::importing {
namespace {

using namespace std::string_view_literals;

constexpr std::pair<std::string_view, ImageFormat> signatures[] = {
    {"\xff\xd8\xff", ImageFormat::jpeg},
    {"\x76\x2f\x31\x01", ImageFormat::exr},
    {"II*\0"sv, ImageFormat::tiff},
    {"MM\0*"sv, ImageFormat::tiff},
    {"II+\0"sv, ImageFormat::tiff},
    {"MM\0+"sv, ImageFormat::tiff},
    {"BM", ImageFormat::bmp},
};

bool is_archive(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("\x1f\x8b\x08");
}

}  // namespace

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  return lower;
}

std::string extension_of(std::string_view name) {
  return in_lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

std::optional<SampleType> raw_type_of(std::string_view extension) {
  if (extension == ".r8") return SampleType::uint8;
  if (extension == ".r16" || extension == ".raw") return SampleType::uint16;
  if (extension == ".r32" || extension == ".f32") return SampleType::float32;
  return std::nullopt;
}

ImageFormat format_of(const recipe::ImageFile& file, const ImportSettings& settings) {
  const std::string extension = extension_of(file.name);
  const std::string_view bytes = file.bytes;
  if (bytes.empty()) fail(ErrorKind::data, "it is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    fail(ErrorKind::data, "it is a Git LFS pointer; fetch the image with 'git lfs pull'");
  }
  if (bytes.starts_with("\x89PNG")) return ImageFormat::png;
  // These extensions come first, since a few heights can equal a short signature.
  if (raw_type_of(extension)) return ImageFormat::raw;
  if (extension == ".hgt" && !is_archive(bytes)) return ImageFormat::hgt;
  for (const auto& [signature, format] : signatures) {
    // Two bytes prove too little against a recipe that says the file is raw.
    if (bytes.starts_with(signature) && (signature.size() > 2 || !settings.sample_type))
      return format;
  }
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return ImageFormat::webp;
  if (extension == ".asc" || is_asc(bytes)) return ImageFormat::asc;
  if (extension == ".tga") return ImageFormat::tga;
  if (is_archive(bytes)) fail(ErrorKind::data, "it is an archive; unpack it first");
  if (settings.sample_type) return ImageFormat::raw;
  fail(ErrorKind::data,
       "it is damaged, or not a PNG, JPEG, WebP, BMP, TGA, TIFF, EXR, .hgt or .asc file; if it "
       "holds raw heights, give the input a 'sample_type'");
}

}  // namespace ecotone::detail::importing
