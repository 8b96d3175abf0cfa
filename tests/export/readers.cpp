#include "export/readers.hpp"

#include <png.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace ecotone::test {
namespace {

/// A plain decoder of GIF89a, for files without interlacing or a global palette.
class GifReader {
 public:
  explicit GifReader(std::string bytes) : bytes_(std::move(bytes)) {}

  std::vector<Frame> frames() {
    if (take(6) != "GIF89a") throw std::runtime_error("not a GIF");
    screen_.width = word();
    screen_.height = word();
    screen_.pixels.resize(static_cast<std::size_t>(screen_.width) * screen_.height);
    if ((take(3)[0] & 0x80) != 0) throw std::runtime_error("a global palette");
    std::vector<Frame> frames;
    for (int kind = byte(); kind != ';'; kind = byte()) {
      if (kind == '!') {
        read_extension();
      } else {
        read_image();
        frames.push_back({screen_, delay_});
      }
    }
    return frames;
  }

 private:
  int byte() { return static_cast<unsigned char>(bytes_.at(next_++)); }
  int word() {
    const int low = byte();
    return low + 256 * byte();
  }
  std::string take(std::size_t count) { return bytes_.substr((next_ += count) - count, count); }
  std::string blocks() {
    std::string joined;
    while (const int size = byte()) joined += take(size);
    return joined;
  }

  void read_extension() {
    const int label = byte();
    GifReader control(blocks());
    if (label != 0xf9) return;
    const int flags = control.byte();
    if ((flags >> 2 & 7) > 1) throw std::runtime_error("a frame that is not left in place");
    delay_ = control.word();
    transparent_ = (flags & 1) != 0 ? control.byte() : -1;
  }

  void read_image() {
    const int left = word();
    const int top = word();
    const int width = word();
    const int height = word();
    std::vector<Color> palette(2U << (byte() & 7));
    for (Color& color : palette) {
      for (std::uint8_t* channel : {&color.r, &color.g, &color.b}) *channel = byte();
    }
    const int least_bits = byte();
    const std::string indices = decompress(blocks(), least_bits);
    for (int i = 0; i < width * height; ++i) {
      const int index = static_cast<unsigned char>(indices.at(i));
      if (index == transparent_) continue;
      screen_.pixels.at((top + i / width) * screen_.width + left + i % width) = palette.at(index);
    }
  }

  static std::string decompress(const std::string& data, int least_bits) {
    const std::size_t clear = std::size_t{1} << least_bits;
    std::vector<std::string> table(clear + 2);
    for (std::size_t i = 0; i < clear; ++i) table[i] = std::string(1, static_cast<char>(i));
    std::string out;
    std::string previous;
    int bits = least_bits + 1;
    for (std::size_t bit = 0;;) {
      std::size_t code = 0;
      for (int i = 0; i < bits; ++i, ++bit) code |= (data.at(bit / 8) >> bit % 8 & 1U) << i;
      if (code == clear + 1) return out;
      if (code == clear) {
        table.resize(clear + 2);
        bits = least_bits + 1;
        previous.clear();
        continue;
      }
      std::string entry = code < table.size() ? table[code] : previous + previous.at(0);
      if (!previous.empty() && table.size() < 4096) table.push_back(previous + entry[0]);
      if (table.size() == std::size_t{1} << bits && bits < 12) ++bits;
      out += entry;
      previous = std::move(entry);
    }
  }

  std::string bytes_;
  std::size_t next_ = 0;
  Image screen_;
  int delay_ = 0;
  int transparent_ = -1;
};

}  // namespace

std::string read_bytes(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& file) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> row(1);
  bool quoted = false;
  char before = 0;
  for (const char c : read_bytes(file)) {
    if (c == '"') {
      if (!quoted && before == '"') row.back() += c;
      quoted = !quoted;
    } else if (!quoted && c == ',') {
      row.emplace_back();
    } else if (!quoted && c == '\n') {
      rows.push_back(std::exchange(row, std::vector<std::string>(1)));
    } else {
      row.back() += c;
    }
    before = c;
  }
  return rows;
}

Image read_png(const std::filesystem::path& file) {
  const std::string bytes = read_bytes(file);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
    throw std::runtime_error(png.message);
  }
  png.format = PNG_FORMAT_RGB;
  Image image{static_cast<int>(png.width), static_cast<int>(png.height),
              std::vector<Color>(std::size_t{png.width} * png.height)};
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(png.message);
  }
  return image;
}

std::vector<Frame> read_gif(const std::filesystem::path& file) {
  return GifReader(read_bytes(file)).frames();
}

int gap(Color a, Color b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

void ExportTest::SetUp() {
  folder = std::filesystem::temp_directory_path() /
           ("ecotone-export-" + std::to_string(std::random_device()()));
  ASSERT_TRUE(std::filesystem::create_directory(folder));
}

void ExportTest::TearDown() { std::filesystem::remove_all(folder); }

void ExportTest::expect_refusal(ErrorKind kind, const std::string& words,
                                const std::function<void()>& call) {
  try {
    call();
    ADD_FAILURE() << "not refused: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    EXPECT_NE(error.cause().find(words), std::string::npos) << error.what();
  }
}

}  // namespace ecotone::test
