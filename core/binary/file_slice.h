#pragma once

#include "core/binary/byte_view.h"

#include <functional>
#include <memory>

namespace cuatlas {

/// A range of a file, read on demand. It is not mapped: a linker that truncates a mapped file kills its reader.
/// Nor is it held open unless asked, since an archive can name thousands of files.
class FileSlice {
public:
    /// The whole of a regular file. Throws InputError, as every member does.
    explicit FileSlice(const std::string& path);

    const std::string& path() const { return m_file->path; }
    Bytes size() const { return m_size; }

    FileSlice slice(Bytes offset, Bytes length) const;
    std::string read(Bytes offset, Bytes length) const;
    void readInto(char* target, Bytes offset, Bytes length) const;
    std::string readAll() const { return read(0, m_size); }
    /// The first `length` bytes, or fewer where it is shorter.
    std::string head(Bytes length) const { return read(0, std::min(length, m_size)); }

    /// Runs `reads` without opening the file for each of them, and checks only at the end that it has not changed.
    void keepOpenFor(const std::function<void()>& reads) const;
    /// Calls `read` for each number below `count`: on all cores where this slice is large enough to be worth a thread.
    void forEachPart(std::size_t count, const std::function<void(std::size_t)>& read) const;

private:
    struct Identity {
        std::string path;
        std::uint64_t inode = 0;
        std::int64_t modified = 0;
    };

    std::shared_ptr<const Identity> m_file;
    Bytes m_offset = 0;
    Bytes m_size = 0;
};

} // namespace cuatlas
