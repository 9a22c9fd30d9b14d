"""What `cuatlas run` costs on a real GPU: for a PyTorch model, and for each launch in a tight loop."""
import json
import time

from harness import HERE, PYTHON, compile_program, output_of, watched

ROUNDS = 2
STEPS = 300


def timed(command):
    start = time.perf_counter()
    said = json.loads(output_of(command))
    return time.perf_counter() - start, said["seconds"]


def main():
    loop = [compile_program(HERE / "tight_loop.cu")]
    bare, seen = (min(int(output_of(start + loop)) for _ in range(ROUNDS)) for start in ([], watched("loop")))
    print(f"A launch: {bare} ns bare, {seen} ns watched, {seen - bare} ns more", flush=True)

    train = PYTHON + ["train", str(STEPS)]
    rounds = [timed(train) + timed(watched("train") + train) for _ in range(ROUNDS)]
    whole, steps, whole_seen, steps_seen = map(min, zip(*rounds))
    print(f"{STEPS} training steps: {steps:.2f} s bare, {steps_seen:.2f} s watched, {steps_seen / steps:.3f} times")
    print(f"With start-up and the map: {whole:.2f} s bare, {whole_seen:.2f} s watched, {whole_seen / whole:.3f} times")


if __name__ == "__main__":
    main()
