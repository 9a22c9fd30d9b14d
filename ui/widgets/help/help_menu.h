#pragma once

class QMenuBar;

namespace cuatlas {

void addHelpMenu(QMenuBar* bar);

} // namespace cuatlas
