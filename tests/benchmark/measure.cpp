#include "benchmark/measure.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

namespace cuatlas::benchmark {
namespace {

void keepToCores(std::size_t cores)
{
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    for (int core = CPU_SETSIZE - 1; std::size_t(CPU_COUNT(&set)) > cores; --core)
        CPU_CLR(core, &set);
    sched_setaffinity(0, sizeof set, &set);
}

double secondsIn(const timeval& time)
{
    return double(time.tv_sec) + double(time.tv_usec) / 1e6;
}

Cost measure(const std::function<void()>& work, std::size_t cores, const std::string& name)
{
    std::fflush(nullptr);
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
        keepToCores(cores);
        work();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        throw std::runtime_error("this failed: " + name);
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            secondsIn(usage.ru_utime) + secondsIn(usage.ru_stime), double(usage.ru_maxrss) * 1024 / 1e6};
}

} // namespace

Cost costOf(const std::function<void()>& work, std::size_t cores)
{
    return measure(work, cores, "a child process");
}

Cost costOf(const std::vector<std::string>& command, std::size_t cores)
{
    std::string line;
    std::vector<char*> arguments;
    for (const std::string& word : command) {
        line += word + " ";
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    const auto execute = [&] {
        const int nothing = open("/dev/null", O_WRONLY);
        dup2(nothing, STDOUT_FILENO);
        dup2(nothing, STDERR_FILENO);
        execvp(arguments.front(), arguments.data());
        _exit(127);
    };
    return measure(execute, cores, line);
}

Cost medianOf(std::vector<Cost> costs)
{
    const auto median = [&](double Cost::*figure) {
        std::ranges::sort(costs, {}, figure);
        return costs[costs.size() / 2].*figure;
    };
    return {median(&Cost::seconds), median(&Cost::cpuSeconds), median(&Cost::megabytes)};
}

std::pair<Cost, Cost> inTurns(int rounds, const std::function<Cost()>& first, const std::function<Cost()>& second)
{
    std::vector<Cost> firsts;
    std::vector<Cost> seconds;
    for (int round = 0; round < rounds; ++round) {
        firsts.push_back(first());
        seconds.push_back(second());
    }
    return {medianOf(firsts), medianOf(seconds)};
}

} // namespace cuatlas::benchmark
