#include "command.hpp"
#include "ecotone/recipe.hpp"

namespace ecotone::cli {
namespace {

class SchemaCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.name = "schema",
            .summary = "Print the JSON Schema with which editors complete and check recipes",
            .examples = {"> recipe.schema.json"}};
  }

  void run(Console& console) override { console.print(recipe_schema()); }
};

const bool schema_registered = register_command(std::make_unique<SchemaCommand>());

}  // namespace
}  // namespace ecotone::cli
