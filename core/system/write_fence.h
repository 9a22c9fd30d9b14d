#pragma once

#include <string>
#include <vector>

namespace cuatlas {

/// A Landlock rule set that forbids writing outside some folders. It backs up our own care not to write into a
/// project, and does nothing on a kernel without Landlock or with no folder named.
class WriteFence {
public:
    explicit WriteFence(const std::vector<std::string>& writableFolders);
    ~WriteFence();
    WriteFence(const WriteFence&) = delete;
    WriteFence& operator=(const WriteFence&) = delete;

    /// Whether this kernel can make one. CUATLAS_NO_FENCE=1 shows what cuatlas does where it cannot.
    static bool isAvailable();

    /// Confines the calling process for good. Safe between fork and exec.
    void enclose() const;

private:
    int m_ruleSet = -1;
};

} // namespace cuatlas
