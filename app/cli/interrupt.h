#pragma once

#include <stop_token>

namespace cuatlas {

/// From the first call on, Ctrl+C, SIGTERM and SIGHUP request a stop here instead of ending the process, so that
/// compilers are ended and scratch folders removed. Two seconds later it ends all the same.
std::stop_token interruptToken();

/// Ends the process two seconds from now, unless it has ended by then.
void exitAfterGrace(int status);

} // namespace cuatlas
