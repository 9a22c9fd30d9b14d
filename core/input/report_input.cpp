#include "core/input/formats.h"

#include "core/binary/file_slice.h"
#include "core/reopen/json_reader.h"
#include "core/system/compression.h"

#include <istream>

namespace cuatlas {
namespace {

/// Reads a block at a time, with progress, and ends early after a stop.
class ReportBuffer : public std::streambuf {
public:
    ReportBuffer(Job& job, const InputFile& file) : m_job(job), m_step("Reading " + file.name), m_file(file.path)
    {
        requireReportSize(m_file.size());
    }

protected:
    int_type underflow() override
    {
        constexpr Bytes blockSize = 1 << 20;
        if (m_offset == m_file.size() || m_job.stop.stop_requested())
            return traits_type::eof();
        m_job.announce({m_step, m_offset / blockSize, m_file.size() / blockSize + 1});
        m_block = m_file.read(m_offset, std::min(blockSize, m_file.size() - m_offset));
        m_offset += m_block.size();
        setg(m_block.data(), m_block.data(), m_block.data() + m_block.size());
        return traits_type::to_int_type(m_block.front());
    }

private:
    Job& m_job;
    std::string m_step;
    FileSlice m_file;
    Bytes m_offset = 0;
    std::string m_block;
};

ReportSource sourceOf(const Job& job, const InputFile& file)
{
    return {.name = file.path.empty() ? file.name : file.path,
            .wants = [&job](std::optional<Arch> arch) { return job.wants(arch); }};
}

} // namespace

Snapshot mapReportFile(Job& job, const InputFile& file)
{
    ReportBuffer buffer(job, file);
    std::istream in(&buffer);
    return readJsonReport(in, sourceOf(job, file));
}

Snapshot mapCompressedReport(Job& job, const InputFile& file)
{
    ReportBuffer packed(job, file);
    UnpackingBuffer buffer(packed, FileSlice(file.path).head(4), requireReportSize);
    if (!looksLikeJsonReport(buffer.peek()))
        throw InputError("a compressed file that is not a cuatlas report; unpack it first");
    std::istream in(&buffer);
    return readJsonReport(in, sourceOf(job, file));
}

Snapshot mapReportText(Job& job, const InputFile& file, const std::string& text)
{
    return parseJsonReport(text, sourceOf(job, file));
}

} // namespace cuatlas
