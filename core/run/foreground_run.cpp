#include "core/run/foreground_run.h"

#include "core/base/foreground.h"
#include "core/base/text.h"
#include "core/run/user_run.h"

#include <iostream>

namespace cuatlas {

int runInForeground(const std::vector<std::string>& command, const std::string& speaker,
                    const std::function<void(SnapshotPtr)>& write)
{
    const Foreground foreground;
    int status = 0;
    {
        const UserRun run(command);
        status = foreground.runCommand(command, run.environment());
        const int mapping = foreground.runApart([&] {
            Snapshot snapshot;
            try {
                snapshot = run.map(status);
            } catch (const std::exception& error) {
                snapshot.unread.push_back({command.front(), causeOf(error), Unread::Cause::NotSeen});
                std::cerr << printable(speaker + ": there is no map: " + causeOf(error)) << '\n';
            }
            try {
                write(std::make_shared<const Snapshot>(std::move(snapshot)));
            } catch (const std::exception& error) {
                std::cerr << printable(speaker + ": " + causeOf(error)) << '\n';
            }
        });
        if (mapping != 0 && !Foreground::wasInterrupted())
            std::cerr << speaker << ": making the map crashed. The program was not affected.\n";
    }
    return Foreground::passOn(status);
}

} // namespace cuatlas
