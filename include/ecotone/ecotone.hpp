#pragma once

#include "ecotone/changes.hpp"
#include "ecotone/error.hpp"
#include "ecotone/event.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/runtime.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scenario.hpp"
#include "ecotone/world.hpp"
