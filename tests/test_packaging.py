import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support import ROOT, cli, write


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall("site")
    write("conf/benchmark/mine.yaml", "defaults: [sample, _self_]\nname: mine")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert cli("model=oracle", "benchmark=mine", env=env).result.metrics["accuracy"] == 1
    assert str(Path("site/runner/conf").resolve()) in cli("--info", "searchpath", env=env).out


def test_a_run_on_an_api_imports_neither_torch_nor_mlflow(api):
    code = "import sys, runner.__main__ as m\n"
    code += "print(m.main(sys.argv[1:]), {'torch', 'mlflow'} & set(sys.modules))"
    ran = subprocess.run(
        [sys.executable, "-c", code, *api.exam()], capture_output=True, text=True, check=True
    )
    assert ran.stdout.endswith("0 set()\n")
