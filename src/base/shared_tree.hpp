#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "base/shared_map.hpp"

namespace ecotone::detail::inline base {

/// A persistent ordered map: an AVL tree whose copies share their nodes. Copying is O(1), and a
/// change copies only the shared nodes on the way to it.
template <class Key, class Value>
class SharedTree {
 public:
  using Entry = std::pair<Key, Value>;

  /// The last entry whose key is not above this one, or null.
  [[nodiscard]] const Entry* at_or_before(const Key& key) const {
    const Entry* found = nullptr;
    for (const Node* node = root_.get(); node != nullptr;) {
      const bool fits = !(key < node->entry.first);
      if (fits) found = &node->entry;
      node = node->children[fits].get();
    }
    return found;
  }
  /// The first entry whose key is not below this one, or null.
  [[nodiscard]] const Entry* at_or_after(const Key& key) const {
    const Entry* found = nullptr;
    for (const Node* node = root_.get(); node != nullptr;) {
      const bool fits = !(node->entry.first < key);
      if (fits) found = &node->entry;
      node = node->children[!fits].get();
    }
    return found;
  }

  /// Adds the key with a default value if it is absent. If it throws, it has added nothing.
  Value& operator[](const Key& key) { return find_or_add(root_, key); }
  /// The key must be present. If this throws, only copies of the tree are still of use.
  void erase(const Key& key) { erase_from(root_, key); }

  /// Calls `visit(key, value)` in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    visit_all(root_.get(), visit);
  }

 private:
  struct Node {
    Entry entry{};
    std::array<std::shared_ptr<Node>, 2> children{};
    int height = 1;
  };
  using Link = std::shared_ptr<Node>;

  static int height_of(const Link& link) { return link ? link->height : 0; }
  static void measure(Node& node) {
    node.height = 1 + std::max(height_of(node.children[0]), height_of(node.children[1]));
  }

  /// Rotates one of the node's children into its place.
  static void lift(Link& link, bool side) {
    Node& parent = unshared(link);
    Node& child = unshared(parent.children[side]);
    Link lifted = std::exchange(parent.children[side], std::move(child.children[!side]));
    child.children[!side] = std::exchange(link, std::move(lifted));
    measure(parent);
    measure(child);
  }

  /// The node is not shared.
  static void balance(Link& link) {
    measure(*link);
    const int lean = height_of(link->children[1]) - height_of(link->children[0]);
    if (lean >= -1 && lean <= 1) return;
    const bool side = lean > 0;
    Link& taller = link->children[side];
    if (height_of(taller->children[!side]) > height_of(taller->children[side])) lift(taller, !side);
    lift(link, side);
  }

  /// Its rotations allocate nothing, since they move only nodes on the way to the key.
  static Value& find_or_add(Link& link, const Key& key) {
    if (!link) {
      link = std::make_shared<Node>(Node{.entry = {key, Value()}});
      return link->entry.second;
    }
    Node& node = unshared(link);
    if (node.entry.first == key) return node.entry.second;
    Value& value = find_or_add(node.children[node.entry.first < key], key);
    balance(link);
    return value;
  }

  static void erase_from(Link& link, const Key& key) {
    Node& node = unshared(link);
    if (node.entry.first != key) {
      erase_from(node.children[node.entry.first < key], key);
    } else if (node.children[0] && node.children[1]) {
      const Node* next = node.children[1].get();
      while (next->children[0]) next = next->children[0].get();
      node.entry = next->entry;
      erase_from(node.children[1], node.entry.first);
    } else {
      link = Link(node.children[node.children[0] == nullptr]);
      return;
    }
    balance(link);
  }

  template <class Visit>
  static void visit_all(const Node* node, const Visit& visit) {
    for (; node != nullptr; node = node->children[1].get()) {
      visit_all(node->children[0].get(), visit);
      visit(node->entry.first, node->entry.second);
    }
  }

  Link root_;
};

}  // namespace ecotone::detail::inline base
