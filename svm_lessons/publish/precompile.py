"""Run inside Pyodide at build time. Shipping bytecode spares each reader seconds of compiling."""

import importlib.util
import marshal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = ("/tests/", "/include/", "/f2py/", ".pyi", ".pxd", ".a")
HEADER = importlib.util.MAGIC_NUMBER + bytes(12)


def repack(archives: list[Path], target: Path) -> None:
    files = {}
    for path in archives:
        with ZipFile(path) as archive:
            for name in archive.namelist():
                if any(name.endswith(part) or (part[0] == "/" and part in name) for part in UNUSED):
                    continue
                data = archive.read(name)
                if name.endswith(".py"):
                    # Level 2 drops docstrings, which nobody can read in a worker.
                    code = compile(data, name, "exec", dont_inherit=True, optimize=2)
                    name, data = name + "c", HEADER + marshal.dumps(code)
                files[name] = data
        path.unlink()
    with ZipFile(target, "w", ZIP_DEFLATED) as packed:
        for name, data in files.items():
            packed.writestr(name, data)


if __name__ == "__main__":
    runtime = Path("/runtime")
    repack([runtime / "python_stdlib.zip"], runtime / "python_stdlib.zip")
    repack(sorted(runtime.glob("*.whl")), runtime / "packages.zip")
