"""What check.py and benchmark.py share. Their one argument is cuatlas or cuatlas-probe; they write into the current
folder."""
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent / "fixtures" / "run"
PYTHON = [sys.executable, str(HERE / "programs.py")]


def watched(name):
    return [sys.argv[1], "run", "-o", name + ".json", "--"]


def output_of(command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=300).stdout


def record(name, command):
    """The program's output, and its report."""
    return output_of(watched(name) + command), json.loads(Path(name + ".json").read_text())


def compile_program(source):
    subprocess.run(["nvcc", "-arch=native", "-std=c++17", str(source), "-o", source.stem], check=True)
    return "./" + source.stem
