#include "base/file.hpp"

#include <gtest/gtest.h>

#include "recipe/refusal.hpp"

#ifndef _WIN32
#include <sys/resource.h>

#include <csignal>
#endif

namespace ecotone::detail {
namespace {

namespace fs = std::filesystem;
using testing::refusal_of;
using testing::says;
using testing::ScratchFolder;

std::ptrdiff_t files_in(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

void replace(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

TEST(File, ReadsUpToItsLimit) {
  const ScratchFolder folder;
  const std::string bytes = std::string(100'000, '\0') + "\r\n\x1a";
  const fs::path path = folder.write("a", bytes);
  EXPECT_EQ(read_file(path_from_utf8(path_to_utf8(path)), bytes.size()), bytes);
  EXPECT_EQ(refusal_of([&] { (void)read_file(path, bytes.size() - 1); }).kind(), ErrorKind::limit);
  EXPECT_TRUE(says(refusal_of([&] { (void)read_file(folder.path(), 9); }), "is a folder"));
  EXPECT_TRUE(says(refusal_of([&] { (void)read_file(folder.path() / "b", 9); }), "écotone 地図"));
}

TEST(File, IsReplacedOnlyOnCommit) {
  const ScratchFolder folder;
  const fs::path path = folder.write("a", "old");
  AtomicFile(path).write("abandoned");
  EXPECT_EQ(read_file(path, 9), "old");
  replace(path, "new");
  EXPECT_EQ(read_file(path, 9), "new");
  EXPECT_EQ(files_in(folder), 1);

  EXPECT_TRUE(says(refusal_of([&] { replace(folder.path(), ""); }), "is a folder"));
  EXPECT_TRUE(says(refusal_of([&] { replace(folder.path() / "b/c", ""); }), "does not exist"));
}

#ifndef _WIN32
TEST(File, EndlessInputIsRefused) {
  EXPECT_EQ(refusal_of([] { (void)read_file("/dev/zero", 1 << 20); }).kind(), ErrorKind::limit);
}

TEST(File, KeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const fs::path link = folder.path() / "link";
  fs::create_symlink("a", link);
  replace(link, "first");
  fs::permissions(link, fs::perms::owner_all);
  replace(link, "second");
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(read_file(folder.path() / "a", 9), "second");
  EXPECT_EQ(fs::status(link).permissions(), fs::perms::owner_all);

  fs::permissions(link, fs::perms::owner_read);
  EXPECT_TRUE(says(refusal_of([&] { replace(link, ""); }), "read-only"));
}

TEST(File, RunningOutOfRoomLeavesTheOldOne) {
  const ScratchFolder folder;
  const fs::path path = folder.write("a", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit cramped{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &cramped);
  const Error buffered = refusal_of([&] { replace(path, std::string(200, 'x')); });
  const Error streamed = refusal_of([&] { replace(path, std::string(200'000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(buffered.kind(), ErrorKind::file);
  EXPECT_EQ(streamed.kind(), ErrorKind::file);
  EXPECT_EQ(read_file(path, 9), "old");
  EXPECT_EQ(files_in(folder), 1);
}
#endif

}  // namespace
}  // namespace ecotone::detail
