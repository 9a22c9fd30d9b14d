#include "keep.h"

#include "journal.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace cuatlas::preload {
namespace {

/// The line markers with which the preprocessor enters a file.
std::string enteredFiles(std::string_view text)
{
    std::string markers;
    for (std::size_t at = text.find("\n# 1 \""); at != text.npos; at = text.find("\n# 1 \"", at + 1))
        markers += text.substr(at, text.find('\n', at + 1) - at);
    return markers;
}

class Keeper {
public:
    Keeper(Invocation tool, std::string id, std::string commandId)
        : m_tool(std::move(tool)), m_id(std::move(id)), m_commandId(std::move(commandId))
    {
    }

    void keep(int status)
    {
        // A child that it forked has the same exit handlers.
        if (getpid() != m_process)
            return;
        fflush(nullptr);
        const std::string name = nameOf(m_tool.program);
        m_fields = {m_commandId, name, std::to_string(status)};
        if (name == "cicc")
            keepFrontEnd();
        else if (name == "ptxas")
            keepAssembly(status == 0);
        else if (name == "cudafe++")
            keepHostPass();
        else if (status == 0 && m_tool.has({"-c", "-dc", "--device-c"}) && optimisesAtLink())
            addFile(kept::object, contentsOf(output()));
        note(RecordKind::Tool, m_fields);
    }

private:
    std::string output() const { return m_tool.valueOf({"-o", "--output-file"}); }

    bool optimisesAtLink() const
    {
        for (const std::string& word : m_tool.arguments)
            if (isOneOf(word, {"-dlto", "--dlink-time-opt"}) || word.find("lto_") != word.npos)
                return true;
        return false;
    }

    void add(const char* name, const std::string& value) { m_fields.insert(m_fields.end(), {name, value}); }

    void addFile(const char* name, std::string_view contents)
    {
        if (contents.empty())
            return;
        const std::string file = m_id + "-" + std::to_string(m_fields.size());
        writeContents(settings.folder + ("/" + file), contents, 0600);
        add(name, file);
    }

    void addSource()
    {
        add(kept::source, m_tool.valueOf({"--orig_src_file_name"}));
        addFile(kept::moduleId, contentsOf(m_tool.valueOf({"--module_id_file_name"})));
    }

    void keepFrontEnd()
    {
        addSource();
        add(kept::arch, m_tool.valueOf({"-arch"}));
        add(kept::ptxPath, output());
        if (output().ends_with(".ptx"))
            addFile(kept::ptx, contentsOf(output()));
        addFile(kept::declarations, contentsOf(m_tool.valueOf({"--gen_device_file_name"})));
        for (const std::string& input : m_tool.operands({".ii"}))
            addFile(kept::lineMarkers, enteredFiles(contentsOf(input)));
    }

    void keepAssembly(bool accepted)
    {
        add(kept::arch, m_tool.valueOf({"-arch", "--gpu-name"}));
        for (const std::string& input : m_tool.operands({".ptx", ".s"})) {
            add(kept::ptxPath, input);
            // clang's, which no cicc has kept.
            if (input.ends_with(".s"))
                addFile(kept::ptx, contentsOf(input));
        }
        if (accepted)
            addFile(kept::cubin, contentsOf(output()));
    }

    void keepHostPass()
    {
        if (!m_tool.has({"--device-c", "--partial-link"}))
            return;
        addSource();
        const std::string host = contentsOf(m_tool.valueOf({"--gen_c_file_name"}));
        addFile(kept::hostArrays, std::string_view(host).substr(std::min(host.find(hostArraysStart), host.size())));
    }

    Invocation m_tool;
    std::string m_id;
    std::string m_commandId;
    pid_t m_process = getpid();
    std::vector<std::string> m_fields;
};

} // namespace

void keepAtExit(const Invocation& tool, const std::string& id, const std::string& commandId)
{
    on_exit(
        [](int status, void* keeper) {
            try {
                static_cast<Keeper*>(keeper)->keep(status);
            } catch (const std::exception&) {
                return;
            }
        },
        new Keeper(tool, id, commandId));
}

} // namespace cuatlas::preload
