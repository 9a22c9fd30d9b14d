#include "core/log/tool_runs.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

namespace cuatlas {
namespace {

/// cuobjdump's figures under the names that the other two tools use.
Figures translated(const Figures& figures)
{
    static const std::map<std::string_view, std::string_view> names{
        {"GLOBAL", "gmem"}, {"REG", "registers"}, {"STACK", "stack"}, {"SHARED", "smem"}};
    Figures result;
    for (const auto& [name, value] : figures) {
        if (const auto known = names.find(name); known != names.end())
            result.emplace(known->second, value);
        else if (name.starts_with("CONSTANT["))
            result.emplace("cmem" + name.substr(name.find('[')), value);
    }
    return result;
}

/// Follows the lines of one project.
class Stream {
public:
    explicit Stream(std::vector<ToolRun>& runs) : m_runs(runs) {}

    void read(std::string_view line)
    {
        const auto message = parseToolMessage(line);
        if (auto refusal = parseRefusal(line))
            readRefusal(std::move(*refusal), message ? message->arch : std::nullopt);
        else if (message)
            readMessage(*message);
        else if (contains(line, "bytes stack frame") && m_open && m_function)
            run().functions[*m_function].figures.merge(parseFigures(line));
        else if (!readCuobjdump(line))
            readBuildOutput(line);
    }

private:
    ToolRun& run() { return m_runs[*m_open]; }

    void startRun(std::string_view tool, std::optional<Arch> arch)
    {
        m_open = m_runs.size();
        m_function.reset();
        m_functionOfSymbol = decltype(m_functionOfSymbol)();
        m_refusedSubjects.clear();
        m_runs.push_back({.tool = std::string(tool),
                          .source = tool == "nvlink" ? "" : m_source,
                          .arch = arch ? arch : m_commandArch});
    }

    bool continues(std::string_view tool, std::optional<Arch> arch)
    {
        return m_open && run().tool == tool && (!arch || !run().arch || arch == run().arch);
    }

    LoggedFunction& function(std::string_view symbol)
    {
        const auto [entry, isNew] = m_functionOfSymbol.try_emplace(std::string(symbol), run().functions.size());
        if (isNew)
            run().functions.push_back({.symbol = entry->first, .stackUnbounded = m_unbounded.erase(entry->first) > 0});
        m_function = entry->second;
        return run().functions[entry->second];
    }

    /// Whether the figures of the open run can be those that `refusal` complains of.
    bool explains(const Refusal& refusal)
    {
        if (refusal.role != Role::User)
            return m_functionOfSymbol.contains(refusal.kernel);
        return std::ranges::any_of(run().figures, [&](const auto& figure) {
            return figure.first.starts_with("cmem") && figure.second == refusal.size;
        });
    }

    // The tools print their errors ahead of their figures; old ones, after.
    void readRefusal(Refusal refusal, std::optional<Arch> arch)
    {
        const std::pair subject(refusal.role, refusal.kernel);
        const bool joins = continues(refusal.tool, arch) && !m_refusedSubjects.contains(subject) &&
                           (run().figures.empty() || (explains(refusal) && refusal.role == Role::User));
        if (!joins)
            startRun(refusal.tool, arch);
        m_refusedSubjects.insert(subject);
        run().refusals.push_back(std::move(refusal));
        m_refused = m_open;
    }

    /// Whether the open run holds only errors that these module figures can belong to.
    bool awaits(const ToolMessage& message, const Figures& figures)
    {
        if (!continues(message.tool, message.arch) || !run().figures.empty() || !run().functions.empty())
            return false;
        const auto bank = figures.find("cmem[3]");
        return std::ranges::none_of(run().refusals, [&](const Refusal& refusal) {
            return refusal.role == Role::User && bank != figures.end() && bank->second <= constantBankLimit;
        });
    }

    void readMessage(const ToolMessage& message)
    {
        const std::string_view text = message.text;
        if (contains(text, "cannot be statically determined")) {
            m_unbounded.emplace(quotedText(text));
        } else if (contains(text, "bytes gmem")) {
            Figures figures = parseFigures(text);
            if (!awaits(message, figures))
                startRun(message.tool, message.arch);
            run().figures = std::move(figures);
        } else if (text.starts_with("Compiling entry function")) {
            const auto arch = Arch::parse(quotedText(text, 1));
            if (!continues(message.tool, m_function ? arch : std::nullopt))
                startRun(message.tool, arch);
            run().arch = arch ? arch : run().arch;
            function(quotedText(text)).isKernel = true;
        } else if (text.starts_with("Function properties for")) {
            if (!continues(message.tool, message.arch))
                startRun(message.tool, message.arch);
            function(message.tool == "nvlink" ? quotedText(text) : text.substr(text.rfind(' ') + 1));
        } else if (contains(text, " registers") && (text.starts_with("Used") || text.starts_with("used"))) {
            readUsage(message);
        }
    }

    void readUsage(const ToolMessage& message)
    {
        if (!continues(message.tool, message.arch))
            startRun(message.tool, message.arch);
        // Old toolkits list a kernel's callees between its name and its figures.
        const auto waiting =
            std::find_if(run().functions.rbegin(), run().functions.rend(),
                         [&](const LoggedFunction& f) { return f.isKernel || run().tool == "nvlink"; });
        const bool named = waiting != run().functions.rend() && !waiting->figures.contains("registers");
        LoggedFunction& kernel =
            named ? *waiting : function("unnamed kernel " + std::to_string(run().functions.size() + 1));
        kernel.isKernel = true;
        kernel.figures.merge(parseFigures(message.text));
    }

    bool readCuobjdump(std::string_view line)
    {
        if (contains(line, "arch = sm_")) {
            const std::vector<Arch> named = architecturesNamed(line);
            m_commandArch = named.empty() ? std::nullopt : std::optional(named.front());
        } else if (const std::size_t member = line.find("member ");
                   member != std::string_view::npos && line.ends_with(".o:")) {
            line.remove_suffix(1);
            m_source = line.substr(line.rfind(':') + 1);
        } else if (contains(line, "GLOBAL:")) {
            Figures figures = translated(parseCuobjdumpFigures(line));
            if (!figures.contains("gmem"))
                return false;
            startRun("cuobjdump", std::nullopt);
            run().figures = std::move(figures);
        } else if (contains(line, "Function ") && line.ends_with(':')) {
            line.remove_suffix(1);
            m_dumpedFunction = line.substr(line.rfind(' ') + 1);
        } else if (contains(line, "REG:") && contains(line, "STACK:")) {
            if (!continues("cuobjdump", std::nullopt))
                startRun("cuobjdump", std::nullopt);
            LoggedFunction& dumped = function(m_dumpedFunction);
            dumped.figures = translated(parseCuobjdumpFigures(line));
            dumped.isKernel = dumped.figures.contains("cmem[0]");
            dumped.stackUnbounded = contains(line, "STACK:UNKNOWN");
        } else {
            return false;
        }
        return true;
    }

    void readBuildOutput(std::string_view line)
    {
        // In a parallel build, the file that was announced last need not be the one that failed.
        if (const auto failed = sourceThatFailed(line); failed && m_refused)
            m_runs[*std::exchange(m_refused, std::nullopt)].source = *failed;
        const auto source = sourceAnnounced(line);
        const bool command = contains(line, "nvcc") && contains(line, "sm_");
        if (!source && !command)
            return;
        const std::vector<Arch> named = architecturesNamed(line);
        m_commandArch = command && named.size() == 1 ? std::optional(named.front()) : std::nullopt;
        m_source = source.value_or("");
        m_open.reset();
    }

    std::vector<ToolRun>& m_runs;
    std::optional<std::size_t> m_open;
    std::optional<std::size_t> m_refused;
    std::optional<std::size_t> m_function;
    std::unordered_map<std::string, std::size_t> m_functionOfSymbol;
    std::set<std::pair<Role, std::string>> m_refusedSubjects;
    std::set<std::string> m_unbounded;
    std::string m_source;
    std::optional<Arch> m_commandArch;
    std::string m_dumpedFunction = "unnamed kernel";
};

} // namespace

std::vector<ToolRun> splitIntoRuns(std::string_view log)
{
    std::vector<ToolRun> runs;
    std::map<int, Stream> streams;
    // A terminal's progress lines end in a bare CR.
    const std::vector<std::string_view> lines = split(log, "\r\n");
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (lines[index].size() > longestName)
            continue;
        std::string line(trimmed(plainLine(lines[index])));
        const auto goesOn = [&](std::string_view next) {
            return next.starts_with("    ") && line.size() + next.size() <= longestName && !parseToolMessage(next);
        };
        constexpr int mostPieces = 100;
        for (int pieces = 1;
             pieces < mostPieces && index + 1 < lines.size() && isCutShort(line) && goesOn(lines[index + 1]); ++pieces)
            line = rejoined(line, trimmed(plainLine(lines[++index])));
        streams.try_emplace(streamOf(line), runs).first->second.read(line);
    }
    return runs;
}

} // namespace cuatlas
