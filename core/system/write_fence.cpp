#include "core/system/write_fence.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace cuatlas {
namespace {

// The kernel's interface, restated because the headers of older systems lack all or part of it.
constexpr long createRuleSet = 444;
constexpr long addRule = 445;
constexpr long restrictSelf = 446;
constexpr unsigned askVersion = 1;
constexpr int pathBeneath = 1;

constexpr std::uint64_t writeToFile = 1U << 1;
/// Removing a file or folder, and making each of the seven kinds of entry.
constexpr std::uint64_t changeEntries = 0x1FF0;
constexpr std::uint64_t moveBetweenFolders = 1U << 13;
constexpr std::uint64_t truncateFile = 1U << 14;

struct [[gnu::packed]] PathRule {
    std::uint64_t allowed;
    std::int32_t folder;
};

long fenceVersion()
{
    return std::getenv("CUATLAS_NO_FENCE") != nullptr ? 0 : syscall(createRuleSet, nullptr, 0, askVersion);
}

} // namespace

bool WriteFence::isAvailable()
{
    return fenceVersion() >= 1;
}

WriteFence::WriteFence(const std::vector<std::string>& writableFolders)
{
    const long version = writableFolders.empty() ? 0 : fenceVersion();
    if (version < 1)
        return;
    const std::uint64_t writes =
        writeToFile | changeEntries | (version >= 2 ? moveBetweenFolders : 0) | (version >= 3 ? truncateFile : 0);
    m_ruleSet = int(syscall(createRuleSet, &writes, sizeof writes, 0));

    std::vector<std::string> folders = writableFolders;
    folders.emplace_back("/dev");
    for (const std::string& folder : folders) {
        const PathRule rule{writes, open(folder.c_str(), O_PATH | O_CLOEXEC)};
        if (rule.folder < 0)
            continue;
        syscall(addRule, m_ruleSet, pathBeneath, &rule, 0);
        close(rule.folder);
    }
}

WriteFence::~WriteFence()
{
    if (m_ruleSet >= 0)
        close(m_ruleSet);
}

void WriteFence::enclose() const
{
    if (m_ruleSet >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        syscall(restrictSelf, m_ruleSet, 0);
}

} // namespace cuatlas
