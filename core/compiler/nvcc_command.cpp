#include "core/compiler/nvcc_command.h"

#include "core/base/text.h"

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

/// Options whose value makes nvcc write a file, or that we set ourselves.
bool isDroppedWithValue(std::string_view name)
{
    return isOneOf(name, {"-MF", "--dependency-output", "-MT", "--dependency-target-name", "-keep-dir", "--keep-dir",
                          "-time", "--time", "-t", "--threads", "-fdevice-time-trace", "--fdevice-time-trace",
                          "-run-args", "--run-args", "-Xlinker", "--linker-options", "-Xarchive", "--archive-options"});
}

bool isDropped(std::string_view name)
{
    return isOneOf(name, {"-MD",
                          "--generate-dependencies-with-compile",
                          "-MMD",
                          "-MP",
                          "--generate-nonsystem-dependencies-with-compile",
                          "--generate-dependency-targets",
                          "-keep",
                          "--keep",
                          "-save-temps",
                          "--save-temps",
                          "-objtemp",
                          "--objdir-as-tempdir",
                          "-clean",
                          "--clean-targets",
                          "-run",
                          "--run",
                          "-v",
                          "--verbose",
                          "-link",
                          "--link",
                          "-shared",
                          "--shared",
                          "-res-usage",
                          "--resource-usage",
                          "-gen-opt-lto",
                          "--gen-opt-lto"});
}

/// Kept options whose value is the next word and may start with a dash. Any other value is known by not being a file.
bool passesOnOptions(std::string_view name)
{
    return name.starts_with("-X") || (name.starts_with("--") && name.ends_with("-options"));
}

bool takesFile(std::string_view name)
{
    return isOneOf(name, {"-include", "--pre-include", "-ccbin", "--compiler-bindir", "-D", "--define-macro"});
}

bool looksLikeInput(const std::string& word)
{
    return contains(word, ".so.") ||
           isOneOf(std::filesystem::path(word).extension().native(),
                   {".cu", ".c", ".cc", ".cpp", ".cxx", ".C", ".o", ".obj", ".a", ".so", ".ptx", ".cubin", ".fatbin"});
}

Words splitList(std::string_view text, std::string_view separators)
{
    const std::vector<std::string_view> items = split(text, separators);
    return {items.begin(), items.end()};
}

/// The host compiler's own ways to write a dependency file or keep temporary ones.
std::string withoutHostOutputs(const std::string& options)
{
    if (!contains(options, "-M") && !contains(options, "-save-temps"))
        return options;
    std::string kept;
    const Words items = splitList(options, ", ");
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (isOneOf(items[i], {"-MF", "-MT", "-MQ"}))
            ++i;
        else if (!items[i].starts_with("-M") && !items[i].starts_with("-save-temps"))
            kept += (kept.empty() ? "" : ",") + items[i];
    }
    return kept;
}

class ArgumentReader {
public:
    ArgumentReader(CudaCommand& command, Words arguments) : m_command(command), m_words(std::move(arguments)) {}

    void read()
    {
        while (takeWord()) {
            if (m_word.starts_with('@'))
                insertResponseFile(m_word.substr(1));
            else if (!m_word.starts_with('-'))
                readOperand();
            else if (!readPhase() && !readArchitecture() && !readPaths())
                readFlag();
        }
        if (const std::string options = ArgumentReader(m_command, m_nvlinkOptions).readNvlinkOptions();
            !options.empty())
            m_command.flags.insert(m_command.flags.end(), {"-Xnvlink", options});
        if (m_arch)
            addTargets(*m_arch, m_codes.empty() ? Words{m_archSpelling} : m_codes);
        // -arch alone also keeps the PTX, and for sm_90a that of plain compute_90.
        if (m_arch && m_codes.empty() && m_archSpelling.starts_with("sm_"))
            m_command.embeddedPtx.insert(m_command.embeddedPtx.end(), {*m_arch, {m_arch->number}});
    }

private:
    bool takeWord()
    {
        if (m_next >= m_words.size())
            return false;
        m_word = m_words[m_next++];
        m_name = m_word.substr(0, m_word.find('='));
        return true;
    }

    std::string value()
    {
        if (m_name.size() < m_word.size())
            return m_word.substr(m_name.size() + 1);
        return m_next < m_words.size() ? m_words[m_next++] : "";
    }

    /// "-Idir", "-I dir", "-I=dir" and "--include-path=dir".
    std::optional<std::string> letterValue(std::string_view letter, std::string_view longName)
    {
        if (m_name == letter || m_name == longName)
            return value();
        return m_word.starts_with(letter) ? std::optional(m_word.substr(letter.size())) : std::nullopt;
    }

    void insertResponseFile(const std::string& name)
    {
        const Words words = m_command.readResponseFile(name);
        m_words.insert(m_words.begin() + std::ptrdiff_t(m_next), words.begin(), words.end());
    }

    void readOperand()
    {
        std::error_code ignored;
        const bool isInput = looksLikeInput(m_word) ||
                             std::filesystem::is_regular_file(resolvedPath(m_command.directory, m_word), ignored);
        (isInput ? m_command.inputs : m_command.flags).push_back(m_word);
    }

    bool readPhase()
    {
        using Phase = CudaCommand::Phase;
        if (isOneOf(m_name, {"-dc", "--device-c", "-dw", "--device-w"})) {
            m_command.phase = Phase::Compile;
            m_command.relocatable = m_name.ends_with('c') || m_command.extensible;
        } else if (isOneOf(m_name, {"-c", "--compile", "-cubin", "--cubin", "-fatbin", "--fatbin", "-ptx", "--ptx"})) {
            m_command.phase = m_command.phase == Phase::Link ? Phase::Compile : m_command.phase;
        } else if (isOneOf(m_name, {"-dlink", "--device-link"})) {
            m_command.phase = Phase::DeviceLink;
        } else if (isOneOf(m_name, {"-lib", "--lib"})) {
            m_command.phase = Phase::Library;
        } else if (isOneOf(m_name,
                           {"-E", "--preprocess", "-M", "-MM", "--generate-dependencies", "-cuda", "--cuda",
                            "--generate-nonsystem-dependencies", "-dryrun", "--dryrun", "-optix-ir", "--optix-ir"})) {
            m_command.phase = Phase::Other;
        } else if (isOneOf(m_name, {"-rdc", "--relocatable-device-code"})) {
            m_command.relocatable = value() == "true" || m_command.extensible;
        } else if (isOneOf(m_name, {"-ewp", "--extensible-whole-program"})) {
            m_command.relocatable = m_command.extensible = true;
        } else if (isOneOf(m_name, {"-x", "--x"})) {
            m_command.inputsAreCuda = value() == "cu";
        } else {
            return false;
        }
        return true;
    }

    void addTargets(Arch source, const Words& codes)
    {
        for (const std::string& spelling : codes) {
            const auto code = Arch::parse(spelling);
            if (!code)
                continue;
            m_command.linkTimeOptimised |= spelling.starts_with("lto_");
            if (spelling.starts_with("compute_"))
                m_command.embeddedPtx.push_back(*code);
            const CodeTarget target{source, *code, !spelling.starts_with("sm_")};
            const auto known = std::ranges::find_if(m_command.targets, [&](const CodeTarget& other) {
                return other.code == *code && other.source == source;
            });
            if (known == m_command.targets.end())
                m_command.targets.push_back(target);
            else if (known->intermediate)
                *known = target;
        }
    }

    bool readArchitecture()
    {
        constexpr std::string_view listPunctuation = ",[]\"\\ ";
        if (isOneOf(m_name, {"-gencode", "--generate-code"})) {
            std::optional<Arch> source;
            Words codes;
            for (const std::string& item : splitList(value(), listPunctuation)) {
                if (item.starts_with("arch="))
                    source = Arch::parse(item.substr(5));
                else
                    codes.push_back(item.substr(item.find('=') + 1));
            }
            if (source)
                addTargets(*source, codes);
        } else if (isOneOf(m_name, {"-arch", "--gpu-architecture"})) {
            m_archSpelling = value();
            m_arch = Arch::parse(m_archSpelling);
            m_command.archKeyword = m_arch ? "" : m_archSpelling;
        } else if (isOneOf(m_name, {"-code", "--gpu-code"})) {
            std::ranges::copy(splitList(value(), listPunctuation), std::back_inserter(m_codes));
        } else if (isOneOf(m_name, {"-dlto", "--dlink-time-opt", "-lto", "--lto"})) {
            m_command.linkTimeOptimised = true;
        } else {
            return false;
        }
        return true;
    }

    bool readPaths()
    {
        // These only look like libraries.
        if (isOneOf(m_name, {"-lineinfo", "-ldir", "-link"}))
            return false;
        if (isOneOf(m_name, {"-o", "--output-file"})) {
            m_command.output = value();
        } else if (isOneOf(m_name, {"-optf", "--options-file"})) {
            const Words names = splitList(value(), ",");
            std::for_each(names.rbegin(), names.rend(), [&](const std::string& name) { insertResponseFile(name); });
        } else if (isOneOf(m_name, {"-odir", "--output-directory"})) {
            m_command.outputFolder = value();
        } else if (isOneOf(m_name, {"-isystem", "--system-include"})) {
            m_command.includeFolders.push_back(value());
            m_command.flags.insert(m_command.flags.end(), {"-isystem", m_command.includeFolders.back()});
        } else if (const auto include = letterValue("-I", "--include-path")) {
            m_command.includeFolders.push_back(*include);
            m_command.flags.push_back("-I" + *include);
        } else {
            return readLibrary();
        }
        return true;
    }

    bool readLibrary()
    {
        if (const auto folder = letterValue("-L", "--library-path")) {
            m_command.libraryFolders.push_back(*folder);
        } else if (const auto libraries = letterValue("-l", "--library")) {
            std::ranges::copy(splitList(*libraries, ","), std::back_inserter(m_command.libraries));
        } else {
            return false;
        }
        return true;
    }

    /// Takes out the libraries and objects, which we find ourselves, and returns the other options.
    std::string readNvlinkOptions()
    {
        std::string kept;
        while (takeWord())
            if (!m_word.starts_with('-') && looksLikeInput(m_word))
                m_command.inputs.push_back(m_word);
            else if (isOneOf(m_name, {"-lto", "-lineinfo"}) || !readLibrary())
                kept += (kept.empty() ? "" : ",") + m_word;
        return kept;
    }

    void readFlag()
    {
        if (isDroppedWithValue(m_name)) {
            value();
        } else if (isOneOf(m_name, {"-Xcompiler", "--compiler-options"})) {
            if (const std::string options = withoutHostOutputs(value()); !options.empty())
                m_command.flags.insert(m_command.flags.end(), {m_name, options});
        } else if (isOneOf(m_name, {"-Xnvlink", "--nvlink-options"})) {
            m_nvlinkOptions = m_nvlinkOptions + splitList(value(), ", ");
        } else if (passesOnOptions(m_name) || takesFile(m_name)) {
            m_command.flags.insert(m_command.flags.end(), {m_name, value()});
        } else if (!isDropped(m_name) && !m_word.starts_with("-Wl,") && !m_word.starts_with("-Wp,-M")) {
            m_command.debug |= isOneOf(m_name, {"-G", "--device-debug"});
            m_command.flags.push_back(m_word);
        }
    }

    CudaCommand& m_command;
    Words m_words;
    std::size_t m_next = 0;
    std::string m_word;
    /// `m_word` up to its "=".
    std::string m_name;
    std::optional<Arch> m_arch;
    std::string m_archSpelling;
    Words m_codes;
    Words m_nvlinkOptions;
};

} // namespace

void readNvccArguments(CudaCommand& command, const Words& arguments)
{
    ArgumentReader(command, arguments).read();
}

} // namespace cuatlas
