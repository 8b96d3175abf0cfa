#include "base/shared_tree.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

namespace ecotone::test {
namespace {

TEST(SharedTree, EachCopyAgreesWithAPlainMap) {
  using Entries = std::vector<std::pair<int, int>>;
  std::vector<std::pair<detail::SharedTree<int, int>, std::map<int, int>>> copies(4);
  std::mt19937 random(1);
  for (int i = 0; i < 6000; ++i) {
    auto& [tree, plain] = copies[random() % copies.size()];
    const int key = static_cast<int>(random() % 100);
    if (random() % 20 == 0) {
      copies[random() % copies.size()] = {tree, plain};
    } else if (random() % 2 == 0 && plain.erase(key) > 0) {
      tree.erase(key);
    } else {
      tree[key] = plain[key] = i;
    }
    Entries entries;
    tree.for_each([&](int at, int value) { entries.emplace_back(at, value); });
    ASSERT_EQ(entries, Entries(plain.begin(), plain.end()));

    const int probe = static_cast<int>(random() % 100);
    const auto key_of = [](const auto* entry) { return entry != nullptr ? entry->first : -1; };
    const auto from = plain.lower_bound(probe);
    const auto past = plain.upper_bound(probe);
    ASSERT_EQ(key_of(tree.at_or_after(probe)), from != plain.end() ? from->first : -1);
    ASSERT_EQ(key_of(tree.at_or_before(probe)),
              past != plain.begin() ? std::prev(past)->first : -1);
  }
}

}  // namespace
}  // namespace ecotone::test
