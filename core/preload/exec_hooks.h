#pragma once

namespace cuatlas::preload {

/// From now on, a program that this process starts is traced too, even where it is given an environment of its own.
void followChildren();

} // namespace cuatlas::preload
