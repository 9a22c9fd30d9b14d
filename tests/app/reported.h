#pragma once

#include <nlohmann/json.hpp>

// Looks things up in a JSON report.

namespace cuatlas::test {

/// Of every module, the launches of the kernels whose name has `part` in it.
inline std::vector<nlohmann::json> launchesIn(const nlohmann::json& report, const std::string& part)
{
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& module : report.at("modules"))
        for (const nlohmann::json& kernel : module.at("kernels"))
            if (kernel.at("name").get<std::string>().find(part) != std::string::npos && kernel.contains("launches"))
                found.insert(found.end(), kernel["launches"].begin(), kernel["launches"].end());
    return found;
}

/// "[64,1,1] 256 10; …": the block, the dynamic bytes and the count of each.
inline std::string shapesIn(const nlohmann::json& report, const std::string& part)
{
    std::string text;
    for (const nlohmann::json& launch : launchesIn(report, part))
        text += (text.empty() ? "" : "; ") + launch["block"].dump() + " " + launch["dynamic_shared"].dump() + " " +
                launch["count"].dump();
    return text;
}

} // namespace cuatlas::test
