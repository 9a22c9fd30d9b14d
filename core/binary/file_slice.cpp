#include "core/binary/file_slice.h"

#include "core/base/parallel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace cuatlas {
namespace {

[[noreturn]] void throwSystemError()
{
    throw InputError(std::generic_category().message(errno));
}

enum class Opening : std::uint8_t { First, Again };

class OpenFile {
public:
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    OpenFile(const std::string& path, Opening opening)
        : m_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
    {
        // A linker deletes its output before it writes it anew.
        if (m_descriptor < 0 && opening == Opening::Again && (errno == ENOENT || errno == ENOTDIR || errno == ESTALE))
            throw ChangedWhileRead();
        if (m_descriptor < 0)
            throwSystemError();
    }
    ~OpenFile() { close(m_descriptor); }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor() const { return m_descriptor; }

    struct stat status() const
    {
        struct stat now {};
        fstat(m_descriptor, &now);
        return now;
    }

private:
    int m_descriptor;
};

std::int64_t modifiedTime(const struct stat& status)
{
    return std::int64_t(std::uint64_t(status.st_mtim.tv_sec) * 1'000'000'000 + std::uint64_t(status.st_mtim.tv_nsec));
}

struct KeptFile {
    KeptFile(std::shared_ptr<const void> itsIdentity, const std::string& path)
        : identity(std::move(itsIdentity)), file(path, Opening::Again)
    {
    }

    std::shared_ptr<const void> identity;
    OpenFile file;
};

thread_local std::weak_ptr<KeptFile> keptFile;

} // namespace

FileSlice::FileSlice(const std::string& path)
{
    const struct stat status = OpenFile(path, Opening::First).status();
    if (!S_ISREG(status.st_mode))
        throw InputError("not a regular file");
    m_file = std::make_shared<Identity>(Identity{path, status.st_ino, modifiedTime(status)});
    m_size = Bytes(status.st_size);
}

FileSlice FileSlice::slice(Bytes offset, Bytes length) const
{
    requireWithin(offset, length, m_size);
    FileSlice part = *this;
    part.m_offset += offset;
    part.m_size = length;
    return part;
}

std::string FileSlice::read(Bytes offset, Bytes length) const
{
    requireWithin(offset, length, m_size);
    std::string bytes(length, '\0');
    readInto(bytes.data(), offset, length);
    return bytes;
}

void FileSlice::readInto(char* target, Bytes offset, Bytes length) const
{
    requireWithin(offset, length, m_size);
    const std::shared_ptr<KeptFile> kept = keptFile.lock();
    std::optional<OpenFile> opened;
    const OpenFile& file = kept && kept->identity == m_file ? kept->file : opened.emplace(m_file->path, Opening::Again);
    Bytes done = 0;
    ssize_t count = 1;
    while (done < length && (count > 0 || (count < 0 && errno == EINTR))) {
        count = pread(file.descriptor(), target + done, length - done, off_t(m_offset + offset + done));
        done += Bytes(std::max<ssize_t>(count, 0));
    }
    // Asked afterwards, so that a write in the middle of the read is noticed too.
    const auto changed = [&](const struct stat& now) {
        return now.st_ino != m_file->inode || modifiedTime(now) != m_file->modified;
    };
    if (count == 0 || (opened && changed(file.status())))
        throw ChangedWhileRead();
    if (count < 0)
        throwSystemError();
}

void FileSlice::keepOpenFor(const std::function<void()>& reads) const
{
    const std::weak_ptr<KeptFile> outer = keptFile;
    std::exception_ptr fault;
    try {
        const auto kept = std::make_shared<KeptFile>(m_file, m_file->path);
        keptFile = kept;
        reads();
    } catch (const InputError&) {
        fault = std::current_exception();
    }
    // A change explains any other fault, so it is looked for first.
    head(0);
    keptFile = outer;
    if (fault)
        std::rethrow_exception(fault);
}

void FileSlice::forEachPart(std::size_t count, const std::function<void(std::size_t)>& read) const
{
    constexpr Bytes large = 16 << 20;
    if (m_size >= large)
        return forEachInParallel(count, [&](std::size_t part) { keepOpenFor([&] { read(part); }); });
    for (std::size_t part = 0; part < count; ++part)
        read(part);
}

} // namespace cuatlas
