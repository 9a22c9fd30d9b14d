#pragma once

namespace cuatlas {

/// For a program that is about to end: kills every tool that runs for it, also one that no stop token reaches, and lets
/// no other start. Returns at once.
void stopAllTools();

} // namespace cuatlas
