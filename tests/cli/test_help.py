import re
import subprocess
import sys
from importlib.metadata import version


def test_help_lists_the_main_job_first(run_earmark):
    commands = re.findall(r"^  ([a-z]+)  ", run_earmark("--help").stdout, re.MULTILINE)
    assert commands[:2] == ["transcribe", "download"]
    assert commands.index("score") < commands.index("bench") < commands.index("report")


def test_help_gives_each_commands_whole_summary(run_earmark):
    assert "spelled as you list them." in " ".join(run_earmark("--help").stdout.split())


def test_the_version_is_that_of_the_installed_package(run_earmark):
    done = run_earmark("--version")
    assert (done.returncode, done.stdout) == (0, f"earmark {version('earmark')}\n")


def test_the_commands_are_declared_without_loading_a_heavy_library():
    script = "import sys, earmark.cli.running; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "earmark.cli.commands.transcribe" in loaded
    assert {"av", "fastapi", "numpy", "onnxruntime", "pyarrow", "pydantic"}.isdisjoint(loaded)
