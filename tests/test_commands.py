"""`svm-lessons` and `svm-lessons book`, and the wheel that carries them."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from svm_lessons import cli
from svm_lessons.publish import BuildError, build


def test_a_second_copy_keeps_the_learners_edits(tmp_path):
    folder = tmp_path / "mes leçons"
    cli.copy_lessons(folder)
    (folder / "04_dual.ipynb").write_text("mine", "utf-8")
    (folder / "08_smo.ipynb").unlink()
    cli.copy_lessons(folder)
    assert (folder / "04_dual.ipynb").read_text("utf-8") == "mine"
    assert (folder / "08_smo.ipynb").exists()


@pytest.mark.parametrize(
    ("arguments", "folder", "passed"),
    [
        ([], "my-svm-lessons", []),
        (["--port", "8890"], "my-svm-lessons", ["--port", "8890"]),
        (["here", "--port", "8890"], "here", ["--port", "8890"]),
        (["--no-browser", "here"], "here", ["--no-browser"]),
        (["--port=1", "here"], "here", ["--port=1"]),
    ],
)
def test_options_go_to_jupyter(tmp_path, monkeypatch, arguments, folder, passed):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.append)
    cli.main(arguments)
    assert (tmp_path / folder / "00_start_here.ipynb").exists()
    assert launched[0][0] == f"--ServerApp.root_dir={tmp_path / folder}"
    assert launched[0][3:] == passed


def write(folder, name, code):
    cells = [nbformat.v4.new_markdown_cell(f"# About {name}"), nbformat.v4.new_code_cell(code)]
    folder.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{name}.ipynb")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_building_again_and_failing_lose_nothing(npm, tmp_path, capsys):
    source, out = tmp_path / "leçons ici", tmp_path / "my site"
    write(source, "first", "import svm_lessons as svm\nsvm.show(svm.boards.Bound())")
    write(source, "second", "print('one')")
    out.mkdir()
    (out / "CNAME").write_text("mine", "utf-8")
    build(source, out)
    assert "svm-board" in (out / "first.html").read_text("utf-8")

    before = contents(out)
    for code, why in [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('x')", "warning"),
    ]:
        write(source, "second", code)
        with pytest.raises(BuildError, match=f"(?s)second.ipynb.*{why}"):
            build(source, out)
        assert contents(out) == before

    (source / "second.ipynb").unlink()
    write(source, "third", "print('new')")
    capsys.readouterr()
    build(source, out)
    assert "Reusing first.ipynb" in capsys.readouterr().out
    assert "About third" in (out / "index.html").read_text("utf-8")
    assert not (out / "second.html").exists() and (out / "CNAME").exists()


def test_a_file_that_is_not_ours_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine", "utf-8")
    with pytest.raises(SystemExit, match="index.html is in the way"):
        cli.main(["book", "--out", str(tmp_path)])
    assert contents(tmp_path) == {tmp_path / "index.html": b"mine"}


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SVM_LESSONS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(SystemExit, match="needs npm.*Node.js"):
        cli.main(["book", "--out", str(tmp_path / "site")])


def test_the_wheel_carries_the_course(tmp_path):
    root = Path(__file__).parent.parent
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    code = (
        "import svm_lessons as svm, svm_lessons.cli as cli, pathlib;"
        "assert pathlib.Path(svm.__file__).resolve().is_relative_to(pathlib.Path.cwd());"
        "svm.Playground(svm.datasets.penguins('Adelie', 'Gentoo'));"
        "cli.copy_lessons(pathlib.Path('out'))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert len([*tmp_path.glob("out/*.ipynb")]) == len([*root.glob("notebooks/*.ipynb")])
