#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/save.hpp"

namespace ecotone {

StagedSave::StagedSave(const WorldView& world, const std::filesystem::path& file) {
  const std::vector<std::byte> bytes = save_to_bytes(world);
  file_ = std::make_unique<detail::AtomicFile>(file);
  file_->write(bytes);
  file_->finish();
}
StagedSave::StagedSave(StagedSave&&) noexcept = default;
StagedSave& StagedSave::operator=(StagedSave&&) noexcept = default;
StagedSave::~StagedSave() = default;

void StagedSave::commit() {
  if (!file_) detail::fail(ErrorKind::argument, "the save is already committed");
  file_->commit();
  file_.reset();
}

}  // namespace ecotone
