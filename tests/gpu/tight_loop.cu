// Prints the nanoseconds that each launch takes, in the quickest of several bursts.
#include <algorithm>
#include <chrono>
#include <cstdio>

__global__ void nothing() {}

int main()
{
    // Few enough for the driver's queue, so that the host's own time is measured.
    constexpr int burst = 500;
    std::chrono::duration<double, std::nano> least = std::chrono::hours(1);
    for (int round = 0; round < 200; ++round) {
        cudaDeviceSynchronize();
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < burst; ++i)
            nothing<<<1, 32>>>();
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
    printf("%.0f\n", least.count() / burst);
}
