#pragma once

namespace ecotone {

/// Call it on a background thread that the game's main thread wakes, such as one that calls
/// `TerrainScene::work`. It then no longer takes that thread's core in the middle of a frame. Its
/// share of the processor stays the same. Only Linux needs this; elsewhere it does nothing.
void yield_to_main_thread();

}  // namespace ecotone
