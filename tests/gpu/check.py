"""Holds `cuatlas run` against what programs asked of a real GPU. It needs nvcc, PyTorch, Triton and CuPy."""
import json
import random
import sys
import traceback
from collections import Counter

from harness import FIXTURES, PYTHON, compile_program, output_of, record

MIB = 1 << 20


def seeded_rows():
    """The text of limits.rows."""
    pick = random.Random(16).choice
    for number in range(240):
        kind, fixed, more, opt_in, dynamic = "plain", pick([1, 16, 100, 4099, 20000]), 1, 0, pick([0, 64])
        grid, block = (1, 1, 1), (pick([32, 100, 256]), 1, 1)
        taken, near = -(-fixed // 16) * 16, pick([-16, -1, 0, 0, 1, 1, 16])
        if number % 8 == 0:
            block = pick([(1024, 1, 1), (1025, 1, 1), (32, 32, 1), (32, 33, 1), (1, 1024, 1), (1, 1, 64), (1, 1, 65),
                          (16, 1, 64), (0, 1, 1), (2048, 1, 1)])
        elif number % 8 == 1:
            grid = pick([(0, 1, 1), (1, 65535, 1), (1, 65536, 1), (1, 1, 65535), (1, 1, 65536), (65536, 1, 1)])
        elif number % 8 == 2:
            kind, more = "bounded", pick([32, 100, 256, 512])
            block = (more + near, 1, 1)
        elif number % 8 in (3, 4):
            more, cap = pick([(60, 896), (68, 768), (80, 640), (110, 512), (150, 384), (190, 256)])
            block = (cap + pick([0, 0, 1, 1, 32, 128, -32]), 1, 1)
        elif number % 8 == 5:
            dynamic = 49152 - taken + near
        elif number % 8 == 6:
            opt_in = pick([50000, 65536, 100001, 200000])
            dynamic = opt_in + near
        else:
            opt_in = 232448 - taken + near
            dynamic = pick([opt_in, opt_in, 60000, 1000])
        yield f"ROW({', '.join(map(str, (kind, number, fixed, more, opt_in, *grid, *block, dynamic)))})\n"


def kernels_of(report, name=""):
    return [kernel for module in report["modules"] for kernel in module["kernels"] if name in kernel["name"]]


def launches_of(report, name):
    return sorted([launch["block"], launch["dynamic_shared"], launch["count"]]
                  for kernel in kernels_of(report, name) for launch in kernel["launches"])


def allocated(report, function=""):
    return sum(use.get("asked", use["size"]) for use in report["run"]["memory"][0]["peak"]["uses"]
               if "allocations" in use and function in use.get("function", ""))


def expect(what, ours, theirs):
    print(f"  {what}: {ours}" + ("" if ours == theirs else f", but it should be {theirs}"))
    return ours == theirs


def is_whole(report):
    peak = report["run"]["memory"][0]["peak"]
    unknown = sum(use["size"] for use in peak["uses"] if use["kind"] == "unknown")
    print(f"  peak: {peak['total']:,} bytes, {1 - unknown / peak['total']:.1%} named")
    return expect("not seen", report["unread"], [])


def limits():
    answers, report = record("limits", [compile_program(FIXTURES / "limits.cu")])
    with open("limits.txt", "w") as saved:
        saved.write(answers)
    refused = {int(line.split()[0]): not line.endswith("cudaSuccess") for line in answers.splitlines()}
    ours = {int(kernel["name"].split("<")[1].split(",")[0]): [(bool(it["faults"]), bool(it["error"]))
                                                              for it in kernel["launches"]]
            for kernel in kernels_of(report, "<")}
    print(f"  {len(refused)} launches, {sum(refused.values())} refused")
    return [expect("rows", (FIXTURES / "limits.rows").read_text() == "".join(seeded_rows()), True),
            expect("verdicts that differ", [n for n, it in refused.items() if ours.get(n) != [(it, it)]], [])]


def solver():
    said, report = record("solver", [compile_program(FIXTURES / "solver.cu")])
    failed = record("solver-failed", ["./solver", "more"])[1]["run"]["memory"][0]["failed_allocation"]
    print(f"  the device's count, and the program's last error: {said.strip()}")
    sizes = {"makeField": 2048, "makeScratch": 200, "makeParticles": 256, "makeIndex": 300, "makeTexture": 64}
    return [is_whole(report),
            expect("diffuse", launches_of(report, "diffuse"), [[[32, 8, 1], 115456, 100], [[64, 1, 1], 256, 10]]),
            expect("clusters", [it.get("cluster") for it in kernels_of(report, "exchange(")[0]["launches"]],
                   [[2, 1, 1]] * 2),
            expect("report", launches_of(report, "report("), []),
            expect("MiB", {name: allocated(report, name) / MIB for name in sizes}, sizes),
            expect("failed in", failed["function"], "solver::makeField")]


def pytorch():
    said, report = record("pytorch", PYTHON + ["train", "3"])
    ours = Counter()
    for kernel in kernels_of(report):
        fixed = sum(it["size"] for region in kernel["regions"] if region["space"] == "shared"
                    for it in region["allocations"] if it["kind"] != "reserved")
        for launch in kernel["launches"]:
            ours[tuple(launch["block"]), fixed + launch["dynamic_shared"]] += launch["count"]
    # Its profiler is also the one that the recorder must give way to.
    seen, given_way = record("profiled", PYTHON + ["profiled", "3"])
    theirs = Counter((tuple(block), shared) for block, shared in json.loads(seen))
    print(f"  {len(report['modules'])} modules, {sum(ours.values())} launches in {len(ours)} shapes")
    print(f"  {allocated(report) - json.loads(said)['reserved']:,} bytes allocated past PyTorch's allocator")
    return [is_whole(report), expect("launches that differ", [dict(ours - theirs), dict(theirs - ours)], [{}, {}]),
            expect("holds PyTorch's reserve", allocated(report) >= json.loads(said)["reserved"], True),
            expect("complete under a profiler", given_way["complete"], False)]


def jit(program, kernel):
    said, report = record(program, PYTHON + [program])
    return [is_whole(report), expect(kernel, launches_of(report, kernel), json.loads(said)["launches"]),
            expect("allocated", allocated(report), json.loads(said)["reserved"])]


def main():
    if sys.argv[1] == "--rows":
        sys.stdout.writelines(seeded_rows())
        return 0
    print(output_of(["nvidia-smi", "-L"]), end="")
    passed = True
    for name, check in (("Limits", limits), ("C++", solver), ("PyTorch", pytorch),
                        ("Triton", lambda: jit("triton_variants", "product")),
                        ("CuPy", lambda: jit("cupy_blur", "blur"))):
        print(name, flush=True)
        try:
            passed &= all(check())
        except Exception:
            traceback.print_exc()
            passed = False
    print("All agree." if passed else "Something differs.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
