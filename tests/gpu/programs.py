"""The Python programs that check.py and benchmark.py run. Each prints what it asked for, as JSON."""
import json
import os
import sys
import time


def transformer():
    import torch
    torch.manual_seed(1)
    layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 6).cuda().bfloat16()
    optimiser = torch.optim.AdamW(model.parameters())
    batch = torch.randn(32, 512, 1024, device="cuda", dtype=torch.bfloat16)

    def step():
        optimiser.zero_grad()
        model(batch).square().mean().backward()
        optimiser.step()
    return torch, step


def train(steps):
    torch, step = transformer()
    step()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(int(steps) - 1):
        step()
    torch.cuda.synchronize()
    return {"reserved": torch.cuda.max_memory_reserved(), "seconds": time.perf_counter() - start}


def profiled(steps):
    """The launches of the same program, as PyTorch's own profiler sees them."""
    import torch
    torch.empty(1, device="cuda")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        train(steps)
    path = f"trace-{os.getpid()}.json"
    profile.export_chrome_trace(path)
    with open(path) as trace:
        kernels = [event["args"] for event in json.load(trace)["traceEvents"] if event.get("cat") == "kernel"]
    return [[kernel["block"], kernel["shared memory"]] for kernel in kernels]


def triton_variants():
    global tl
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def product(a, b, c, depth, SIDE: tl.constexpr, STEP: tl.constexpr):
        side = tl.arange(0, SIDE)
        step = tl.arange(0, STEP)
        total = tl.zeros((SIDE, SIDE), tl.float32)
        for at in range(0, depth, STEP):
            total += tl.dot(tl.load(a + side[:, None] * depth + at + step[None, :]),
                            tl.load(b + (at + step[:, None]) * SIDE + side[None, :]))
        tl.store(c + side[:, None] * SIDE + side[None, :], total)

    given = torch.zeros(512, 512, device="cuda", dtype=torch.float16)
    result = torch.zeros(512, 512, device="cuda")
    asked = []
    variants = (32, 32, 2, 2, 3), (64, 64, 4, 3, 5), (128, 128, 8, 3, 7), (128, 128, 8, 5, 1)
    for side, step, warps, stages, times in variants:
        try:
            for _ in range(times):
                made = product[(1,)](given, given, result, 512, side, step, num_warps=warps, num_stages=stages)
            asked.append([[32 * warps, 1, 1], made.metadata.shared, times])
        except triton.runtime.errors.OutOfResources as error:
            print(error, file=sys.stderr)
    torch.cuda.synchronize()
    return {"launches": sorted(asked), "reserved": torch.cuda.max_memory_reserved()}


def cupy_blur():
    import cupy
    blur = cupy.RawKernel("""extern "C" __global__ void blur(float* out) {
        __shared__ float fixed[300];
        extern __shared__ float more[];
        fixed[threadIdx.x] = more[threadIdx.x] = out[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = fixed[7] + more[3];
    }""", "blur")
    image = cupy.zeros(50_000_000, "float32")
    for _ in range(4):
        blur((10,), (64, 2), (image,), shared_mem=512)
    image.sum().get()
    return {"launches": [[[64, 2, 1], 512, 4]], "reserved": cupy.get_default_memory_pool().total_bytes()}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
