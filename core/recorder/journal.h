#pragma once

#include "core/recorder/protocol.h"

#include <string>

namespace cuatlas::recorder {

/// Makes this process's journal in the run's folder. False where it cannot.
bool openJournal();
/// Only once it is open.
Journal& journal();
const std::string& runFolder();

/// Each text is stored once. Thread-safe.
Text stored(std::string_view text);
/// The first trouble stands.
void noteTrouble(Trouble trouble, std::string_view detail = {});
/// Where the list is full, notes that the record is no longer whole.
bool hasRoom(const auto& list)
{
    if (list.isFull())
        noteTrouble(Trouble::OutOfRoom);
    return !list.isFull();
}

Microseconds now();
/// Whether a file of this size can be written without the signal that would end the program.
bool mayWrite(std::size_t size);

} // namespace cuatlas::recorder
