#include "import/exr_file.hpp"

#include <Iex.h>
#include <ImathFun.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStringAttribute.h>
#include <ImfTileDescription.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <set>

#include "base/fail.hpp"
#include "import/bytes.hpp"
#include "import/exr_short_blocks.hpp"

namespace ecotone::detail::importing {
namespace {

constexpr std::size_t most_channels = 1024;
constexpr std::int64_t most_block_bytes = std::int64_t{256} << 20;

class ExrStream final : public Imf::IStream {
 public:
  explicit ExrStream(std::string_view bytes) : IStream(""), bytes_(bytes) {}

  bool read(char into[], int count) override {
    if (count < 0 || rest().size() < static_cast<std::size_t>(count)) {
      throw Iex::InputExc(ends_too_soon);
    }
    last_read_ = rest().substr(0, static_cast<std::size_t>(count));
    place_ += last_read_.copy(into, last_read_.size());
    return !rest().empty();
  }
  std::uint64_t tellg() override { return place_; }
  void seekg(std::uint64_t place) override { place_ = place; }

  [[nodiscard]] std::string_view rest() const {
    return bytes_.substr(static_cast<std::size_t>(std::min<std::uint64_t>(place_, bytes_.size())));
  }
  [[nodiscard]] std::string_view last_read() const { return last_read_; }

 private:
  std::string_view bytes_;
  std::string_view last_read_;
  std::uint64_t place_ = 0;
};

/// Turns OpenEXR's exceptions into ours.
template <class Call>
void calling_openexr(const Call& call) {
  try {
    call();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    // The cause follows the stream's empty name.
    constexpr std::string_view name = "\"\". ";
    const std::string_view text = error.what();
    const std::size_t found = text.rfind(name);
    refuse_damaged("EXR", text.substr(found == std::string_view::npos ? 0 : found + name.size()));
  }
}

/// OpenEXR allocates what an attribute claims to need before it reads it. It ignores the claims of
/// most types that it knows, so a wrong one would have it find attributes that were not checked.
void check_attribute_sizes(std::string_view header, int version) {
  while (!header.starts_with('\0')) {
    const std::size_t type_start = header.find('\0') + 1;
    const std::size_t type_end = header.find('\0', type_start);
    const std::uint64_t size = std::uint64_t{type_end} + 5 + number_at(header, type_end + 1, 4);
    if (type_end == std::string_view::npos || size > header.size())
      refuse_damaged("EXR", ends_too_soon);
    if (const char* type = &header[type_start]; Imf::Attribute::knownType(type)) {
      ExrStream value(header.substr(0, static_cast<std::size_t>(size)).substr(type_end + 5));
      const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type));
      attribute->readValueFrom(value, static_cast<int>(value.rest().size()), version);
      if (!value.rest().empty()) refuse_damaged("EXR", "an attribute has the wrong size");
    }
    header.remove_prefix(static_cast<std::size_t>(size));
  }
}

std::int64_t exr_width(const Imath::Box2i& box) { return std::int64_t{box.max.x} - box.min.x + 1; }
std::int64_t exr_height(const Imath::Box2i& box) { return std::int64_t{box.max.y} - box.min.y + 1; }

bool is_tiled(const Imf::Header& header) { return header.type() == Imf::TILEDIMAGE; }

/// The pixels that are compressed together.
Imath::V2i64 block_size(const Imf::Header& header) {
  if (is_tiled(header)) return {header.tileDescription().xSize, header.tileDescription().ySize};
  const std::int64_t width = exr_width(header.dataWindow());
  switch (header.compression()) {
    case Imf::NO_COMPRESSION:
    case Imf::RLE_COMPRESSION:
    case Imf::ZIPS_COMPRESSION: return {width, 1};
    case Imf::ZIP_COMPRESSION:
    case Imf::PXR24_COMPRESSION: return {width, 16};
    case Imf::DWAB_COMPRESSION: return {width, 256};
    default: return {width, 32};
  }
}

std::size_t unpacked_bytes(const Imf::Header& header, const Imath::Box2i& block) {
  std::int64_t bytes = 0;
  for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
    const Imf::Channel& channel = each.channel();
    const std::int64_t rows = Imath::divp(block.max.y, channel.ySampling) -
                              Imath::divp(block.min.y - 1, channel.ySampling);
    bytes += rows * (exr_width(block) / channel.xSampling) * (channel.type == Imf::HALF ? 2 : 4);
  }
  return static_cast<std::size_t>(bytes);
}

/// Some channels of one block.
class ExrBlock {
 public:
  ExrBlock(const Imf::Header& header, std::vector<std::string> names)
      : header_(header), names_(std::move(names)), samples_(names_.size()), row_(names_.size()) {}

  /// Where OpenEXR is to put these pixels.
  Imf::FrameBuffer buffer_for(const Imath::Box2i& box) {
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      samples_[i].resize(static_cast<std::size_t>(exr_width(box) * exr_height(box)));
      row_[i].resize(static_cast<std::size_t>(exr_width(box)));
      buffer.insert(names_[i], Imf::Slice::Make(is_whole(i) ? Imf::UINT : Imf::FLOAT,
                                                samples_[i].data(), box));
    }
    return buffer;
  }

  const ExrRow& row(std::size_t y) {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const bool whole = is_whole(i);
      const std::uint32_t* bits = &samples_[i][y * row_[i].size()];
      for (double& value : row_[i]) {
        value = whole ? static_cast<double>(*bits) : std::bit_cast<float>(*bits);
        ++bits;
      }
    }
    return row_;
  }

 private:
  [[nodiscard]] bool is_whole(std::size_t i) const {
    return header_.channels()[names_[i]].type == Imf::UINT;
  }

  const Imf::Header& header_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::uint32_t>> samples_;
  ExrRow row_;
};

}  // namespace

ExrFile::ExrFile(std::string_view bytes) : bytes_(bytes) {
  ExrStream stream(bytes);
  stream.seekg(8);
  int version = static_cast<int>(number_at(bytes, 4, 4));
  std::set<std::string> taken;
  do {
    if (parts_.size() == most_channels) {
      fail(ErrorKind::limit, "it has more parts than the limit of {}", most_channels);
    }
    Imf::Header& header = parts_.emplace_back();
    calling_openexr([&] {
      check_attribute_sizes(stream.rest(), version);
      header.readFrom(stream, version);
      if (Imf::isMultiPart(version) || Imf::isNonImage(version)) return;
      header.insert("type", Imf::StringAttribute(Imf::isTiled(version) ? Imf::TILEDIMAGE
                                                                       : Imf::SCANLINEIMAGE));
    });
    if (!header.hasType() || !Imf::isImage(header.type())) continue;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
      if (channels_.size() == most_channels) {
        fail(ErrorKind::limit, "it has more channels than the limit of {}", most_channels);
      }
      const std::string name = each.name();
      const bool repeated = !taken.insert(name).second && header.hasName();
      channels_.push_back({repeated ? header.name() + '.' + name : name, name, parts_.size() - 1});
    }
  } while (Imf::isMultiPart(version) && !stream.rest().starts_with('\0'));
  if (channels_.empty()) {
    if (!Imf::isNonImage(version)) refuse_damaged("EXR", "it has no channels");
    fail(ErrorKind::data, "it is a deep EXR; save it as a flat image");
  }
}

ExrFrame ExrFile::frame(std::span<const std::size_t> chosen) const {
  const std::size_t part = channels_[chosen[0]].part;
  const Imf::Header& header = parts_[part];
  const Imath::Box2i& stored = header.dataWindow();
  const Imath::Box2i& shown = header.displayWindow();
  (void)checked_size(exr_width(stored), exr_height(stored));
  if (header.compression() > Imf::DWAB_COMPRESSION) {
    fail(ErrorKind::data, "its compression is a newer one, such as HTJ2K; save it with ZIP or PIZ");
  }
  calling_openexr([&] { header.sanityCheck(is_tiled(header)); });
  for (const std::size_t index : chosen) {
    const ExrChannel& channel = channels_[index];
    if (channel.part != part) {
      fail(ErrorKind::data, "its colours lie in different parts; give the input a 'channel'");
    }
    const Imf::Channel& form = header.channels()[channel.stored_name];
    if (form.xSampling != 1 || form.ySampling != 1) {
      fail(ErrorKind::data, "its channel {} is subsampled; save it as RGB or grey", channel.name);
    }
  }
  const Imath::V2i64 block = block_size(header);
  std::int64_t pixel_bytes = 0;
  for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
    pixel_bytes += each.channel().type == Imf::HALF ? 2 : 4;
  }
  if (block.x > most_block_bytes / pixel_bytes / block.y) {
    fail(ErrorKind::limit, "a block of its pixels is larger than the limit of {} bytes",
         most_block_bytes);
  }
  const Imath::Box2i& whole =
      shown.intersects(stored.min) && shown.intersects(stored.max) ? shown : stored;
  return {checked_size(exr_width(whole), exr_height(whole)),
          {stored.min.x - whole.min.x, stored.min.y - whole.min.y}};
}

void ExrFile::read(std::span<const std::size_t> chosen,
                   const std::function<void(Cell, const ExrRow&)>& visit) const {
  const std::size_t number = channels_[chosen[0]].part;
  const Imf::Header& header = parts_[number];
  const Imath::Box2i& window = header.dataWindow();
  std::vector<std::string> names;
  for (const std::size_t index : chosen) names.push_back(channels_[index].stored_name);
  ExrBlock block(header, std::move(names));
  ExrStream stream(bytes_);
  const auto pass_on = [&](const Imath::Box2i& box) {
    if (unpacks_short(header.compression(), stream.last_read(), unpacked_bytes(header, box))) {
      refuse_damaged("EXR", "a block of pixels has the wrong size");
    }
    for (int y = 0; y < exr_height(box); ++y) {
      visit({box.min.x - window.min.x, box.min.y - window.min.y + y},
            block.row(static_cast<std::size_t>(y)));
    }
  };

  calling_openexr([&] {
    constexpr int threads = 0;
    constexpr bool mends_offsets = false;
    Imf::MultiPartInputFile file(stream, threads, mends_offsets);
    if (is_tiled(header)) {
      Imf::TiledInputPart part(file, static_cast<int>(number));
      for (int y = 0; y < part.numYTiles(); ++y) {
        for (int x = 0; x < part.numXTiles(); ++x) {
          const Imath::Box2i box = part.dataWindowForTile(x, y);
          part.setFrameBuffer(block.buffer_for(box));
          part.readTile(x, y);
          pass_on(box);
        }
      }
      return;
    }
    Imf::InputPart part(file, static_cast<int>(number));
    const auto lines = static_cast<int>(block_size(header).y);
    for (int top = window.min.y; top <= window.max.y; top += lines) {
      const Imath::Box2i box({window.min.x, top},
                             {window.max.x, std::min(top + lines - 1, window.max.y)});
      part.setFrameBuffer(block.buffer_for(box));
      part.readPixels(box.min.y, box.max.y);
      pass_on(box);
    }
  });
}

}  // namespace ecotone::detail::importing
