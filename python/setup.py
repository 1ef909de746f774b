"""Builds the C parts with the project's own configure and make. docs/python.md describes the two variables."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.install import install

SOURCE = Path(__file__).resolve().parent.parent
PREFIX = os.environ.get("TALLY_PREFIX")
BUNDLE = "_bundle"
MADE_BY_A_BUILD = {"autom4te.cache", "bin", "config.log", "config.status", "configure", "lib", "Makefile", "obj"}
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")  # as in native.h


def version() -> str:
    header = SOURCE / "src/include/papi.h"
    if not header.exists():
        sys.exit("tally is built inside Tally's source tree: give pip that tree's python folder, or its git URL")
    return str(re.findall(r'#define TALLY_VERSION "(.*)"', header.read_text("utf-8"))[0])


def run(folder: Path, *command: str) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is missing: install it")
    if subprocess.run(command, cwd=folder).returncode != 0:
        sys.exit(f"this failed, for the reason above: {shlex.join(command)}")


def make(folder: Path, *targets: str) -> None:
    """Works among links to the source, which may be read-only, configured already, or have spaces in its path."""
    for entry in SOURCE.iterdir():
        if entry.name not in MADE_BY_A_BUILD:
            (folder / entry.name).symlink_to(entry)
    if (SOURCE / "configure").exists() and not (SOURCE / ".git").exists():
        shutil.copy(SOURCE / "configure", folder)
    else:
        run(folder, "autoconf")
    options = ["--sysconfdir=/etc", "--disable-static", "--disable-rpath", "--without-expat", "--without-dw", "FC=no"]
    options += ["--without-jansson" if PREFIX else "--with-jansson"]
    run(folder, "sh", "./configure", "-q", *options, *shlex.split(os.environ.get("TALLY_CONFIGURE", "")))
    run(folder, "make", "-s", f"-j{len(os.sched_getaffinity(0))}", "-f", "Makefile", "-f", "python/parts.mk", *targets)


def installed_library_folder(prefix: Path) -> Path:
    found = [*prefix.glob("lib*/libpapi.so"), *prefix.glob("lib/*/libpapi.so")]
    if not found or not (prefix / "include/papi_ext.h").exists():
        sys.exit(f"TALLY_PREFIX: {prefix} holds no Tally with a libpapi.so; unset it to build one into the package")
    return found[0].parent


class BuildWithLibrary(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        bundle = Path(self.get_ext_fullpath(extension.name)).parent / BUNDLE
        shutil.rmtree(bundle, ignore_errors=True)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if PREFIX:
                prefix = Path(PREFIX).resolve()
                libraries = linked = installed_library_folder(prefix)
                run_path = str(libraries)
                make(folder, "obj/utils/leaves.a")
            else:
                prefix, libraries, linked = Path(BUNDLE), Path(BUNDLE, "lib"), folder / "lib"
                run_path = f"$ORIGIN/{libraries}"
                make(folder, "obj/utils/leaves.a", "lib/libpapi.so", "bundle")
                shutil.copytree(folder / "bundle", bundle)
            extension.define_macros += [("TALLY_PREFIX", f'"{prefix}"'), ("TALLY_LIBDIR", f'"{libraries}"')]
            # By its path, since Python's own -L may lead to a PAPI.
            extension.extra_objects = [str(folder / "obj/utils/leaves.a"), str(linked / "libpapi.so")]
            if prefix != Path("/usr"):
                self.compiler.linker_so.insert(self.first_flag(), f"-Wl,-rpath,{run_path}")
                extension.extra_link_args = ["-Wl,--disable-new-dtags"]
            self.force = True
            super().build_extension(extension)

    def first_flag(self) -> int:
        """Our run path goes before Python's own, such as that of a conda environment with a PAPI in it."""
        return next(index for index, word in enumerate(self.compiler.linker_so) if word.startswith("-"))


class Install(install):  # type: ignore[misc]
    install_layout = prefix_option = None  # Debian's setuptools reads these, but only Debian's Python sets them


native = Extension(
    "tally._native",
    sorted(map(str, Path("native").glob("*.c"))),
    include_dirs=[str(SOURCE / "src/include"), str(SOURCE / "src")],
    extra_compile_args=["-std=c11", "-fvisibility=hidden"],
    libraries=["m"],
    py_limited_api=STABLE_ABI,
)
setup(
    version=version(),
    ext_modules=[native],
    cmdclass={"build_ext": BuildWithLibrary, "install": Install},
    options={"bdist_wheel": {"py_limited_api": "cp39"}} if STABLE_ABI else {},
)
