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


def test_only_the_local_engine_imports_torch_and_only_tracking_imports_mlflow():
    code = "import sys, runner.__main__ as m; m.main(['model=oracle'])"
    code += "; print({'torch', 'mlflow'} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout.endswith("set()\n")
