#include "core/base/stoppable.h"

#include <ostream>
#include <vector>

namespace cuatlas {
namespace {

class StoppableBuffer : public std::streambuf {
public:
    StoppableBuffer(std::ostream& out, const std::stop_token& stop) : m_out(out), m_stop(stop)
    {
        setp(m_bytes.data(), m_bytes.data() + m_bytes.size());
    }

protected:
    int sync() override
    {
        throwIfStopped(m_stop);
        m_out.write(pbase(), pptr() - pbase());
        setp(pbase(), epptr());
        return 0;
    }

    int_type overflow(int_type next) override
    {
        sync();
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

private:
    std::ostream& m_out;
    const std::stop_token& m_stop;
    std::vector<char> m_bytes = std::vector<char>(1 << 16);
};

} // namespace

void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw ExportStopped();
}

void writeUntilStopped(std::ostream& out, const std::stop_token& stop, const std::function<void(std::ostream&)>& write)
{
    StoppableBuffer buffer(out, stop);
    std::ostream stoppable(&buffer);
    // Else a stream swallows what its buffer throws.
    stoppable.exceptions(std::ios::badbit);
    write(stoppable);
    stoppable.flush();
}

} // namespace cuatlas
