#include "core/analysis/caveats.h"

#include "core/model/text.h"

#include <algorithm>

namespace cuatlas {

std::string usedBytesText(const Gauge& gauge)
{
    if (!gauge.used)
        return {};
    return bytesText(*gauge.used - gauge.reserved) + " used" +
           (gauge.reserved > 0 ? " + " + grouped(gauge.reserved) + " reserved" : "");
}

std::string unmappedText(const Snapshot& snapshot)
{
    const auto count = std::ranges::count_if(snapshot.unread, &Unread::isLoss);
    return count == 0 ? "" : counted(std::uint64_t(count), "input") + " not mapped";
}

} // namespace cuatlas
