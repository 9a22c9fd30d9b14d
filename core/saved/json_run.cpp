#include "core/saved/json_launches.h"
#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

void writeMoment(JsonWriter& json, const MemoryMoment& moment)
{
    json.member("milliseconds", moment.milliseconds);
    json.member("total", moment.total);
    json.key("uses").array(moment.uses, [&](const MemoryUse& use) {
        json.object([&] {
            json.member("kind", use.kind);
            json.member("size", use.size);
            json.ifSet("function", use.function);
            json.ifSet("callers", use.callers);
            json.ifSet("allocations", use.allocations);
            json.ifSet("asked", use.asked);
        });
    });
}

void writeMemory(JsonWriter& json, const ProcessMemory& memory)
{
    json.member("process", memory.process);
    json.member("device", memory.device);
    json.member("gpu", memory.gpu);
    json.member("arch", memory.arch.name());
    json.member("capacity", memory.capacity);
    json.member("counts_others", memory.countsOthers);
    json.key("peak").object([&] { writeMoment(json, memory.peak); });
    if (memory.failed)
        json.key("failed_allocation").object([&] {
            json.member("size", memory.failed->size);
            json.textOrNull("function", memory.failed->function);
            json.member("count", memory.failed->count);
            json.member("fatal", memory.failed->isFatal);
            json.key("held").object([&] { writeMoment(json, memory.failed->held); });
        });
    json.key("timeline").array(memory.timeline, [&](const MemorySample& sample) {
        json.object([&] {
            json.member("milliseconds", sample.milliseconds);
            json.member("total", sample.total);
        });
    });
}

} // namespace

void writeRun(JsonWriter& json, const Run& run)
{
    json.object([&] {
        json.member("command", run.command);
        json.member("exit_code", run.exitCode);
        json.member("signal", run.signal);
        json.key("memory").array(run.memory,
                                 [&](const ProcessMemory& memory) { json.object([&] { writeMemory(json, memory); }); });
    });
}

} // namespace cuatlas
