"""Install the packages in the given folder, and the sources, in every way that a user might."""

import shutil
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from installation import (
    MAIN_JOB,
    ROOT,
    CheckError,
    Installation,
    expect,
    package_files,
    with_old_rust,
    with_rust,
    without_rust,
)

INSTALLERS = ("pip", "uv")
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


@contextmanager
def step(title: str) -> Iterator[None]:
    started = time.monotonic()
    try:
        yield
    except CheckError as error:
        # Print the failure now, because the other thread keeps running for a while.
        print(f"FAILED: {title}: {error}", file=sys.stderr, flush=True)
        sys.exit(f"FAILED: {title}")
    print(f"{time.monotonic() - started:4.0f} s  {title}", flush=True)


class Checks:
    def __init__(self, dist: Path, scratch: Path) -> None:
        patterns = ["*-abi3-*.whl", "*-py3-none-any.whl", "*.tar.gz"]
        [self.native], [self.pure], [sdist] = map(dist.glob, patterns)
        self.scratch = scratch
        self.rust, self.no_rust = with_rust(scratch), without_rust(scratch)
        self.old_rust = with_old_rust(scratch)

        def git_url(site: Installation) -> str:
            clone = Path(tempfile.mkdtemp(dir=scratch))
            site.run("git", "clone", "--bare", ROOT, clone)
            return f"git+{clone.as_uri()}"

        # Each installation gets its own copy, so that it cannot reuse a cached wheel from another.
        # The sdist comes first, so that cargo really compiles the files inside it.
        self.sources: dict[str, Callable[[Installation], str | Path]] = {
            "the sdist": lambda site: shutil.copy(sdist, site.folder),
            "a folder": Installation.checkout,
            "a git URL": git_url,
        }

    def builds_of_the_core(self) -> None:
        for name, source in self.sources.items():
            for installer in INSTALLERS:
                with step(f"{installer}: {name} with Rust gives the core"):
                    site = Installation(self.scratch, installer, self.rust)
                    site.install(source(site))
                    site.try_out("rust")
        for installer in INSTALLERS:
            with step(f"{installer}: the advice of --version turns the twin into the core"):
                site = Installation(self.scratch, installer, self.rust)
                sdist = self.sources["the sdist"](site)
                site.install(sdist, NOVA_LUNA_BUILD="python")
                advice = "--force-reinstall --no-cache-dir"
                expect(site.run(site.bin / "nova-luna", "--version"), advice)
                site.install("--no-deps", *advice.split(), sdist, NOVA_LUNA_BUILD="rust")
                expect(site.run(site.bin / "nova-luna", "--version"), "backend: rust")
        with step("make run with Rust"):
            self.make_run(Installation(self.scratch, machine=self.rust), "rust")
        for installer in INSTALLERS:
            with step(f"{installer}: a failed Rust build is an error"):
                site = Installation(self.scratch, installer, self.rust)
                checkout = site.checkout()
                (checkout / "rust" / "bindings" / "src" / "lib.rs").write_text("not Rust")
                expect(site.install(checkout, fails=True), "The Rust core did not build")

    def builds_of_the_twin(self) -> None:
        for installer in INSTALLERS:
            for name, source in self.sources.items():
                with step(f"{installer}: {name} without Rust gives the twin"):
                    site = Installation(self.scratch, installer, self.no_rust)
                    site.install(source(site))
                    site.try_out("python")
            with step(
                f"{installer}: an old Rust gives the twin, or an error if the core is forced"
            ):
                site = Installation(self.scratch, installer, self.old_rust)
                checkout = site.checkout()
                expect(site.install(checkout, fails=True, NOVA_LUNA_BUILD="rust"), "1.65.0")
                site.install(checkout)
                site.try_out("python")
        with step("pip: an editable install without Rust gives the twin"):
            site = Installation(self.scratch, "pip", self.no_rust)
            site.install("--editable", site.checkout())
            site.try_out("python")
        with step("make run with an old Rust"):
            self.make_run(Installation(self.scratch, machine=self.old_rust), "python")

    def make_run(self, site: Installation, backend: str) -> None:
        checkout = site.checkout()
        site.run("make", "-C", checkout, "run", "GAMES=20", f"PYTHON={sys.executable}")
        expect(site.run(checkout / ".venv/bin/nova-luna", "--version"), f"backend: {backend}")

    def wheels(self) -> None:
        for wheel, backend in (self.native, "rust"), (self.pure, "python"):
            for installer in INSTALLERS:
                with step(f"{installer}: {wheel.name}"):
                    site = Installation(self.scratch, installer, self.no_rust)
                    site.install(wheel)
                    site.try_out(backend)
            with step(f"an import from {wheel.name} as a zip file gives the twin"):
                self.zip_file(wheel)

    def zip_file(self, wheel: Path) -> None:
        site = Installation(self.scratch)
        site.install(*SETTINGS["project"]["dependencies"])
        archive, job = (shutil.copy(file, site.folder) for file in (wheel, MAIN_JOB))
        site.run(site.bin / "python", job, "python", *package_files(), PYTHONPATH=str(archive))

    def programs(self) -> None:
        site = Installation(self.scratch)
        with step("a PyInstaller bundle"):
            site.install(self.native, "pyinstaller")
            job = shutil.copy(MAIN_JOB, site.folder)
            site.run(site.bin / "pyinstaller", job, PYINSTALLER_CONFIG_DIR=str(site.folder))
            site.run(site.folder / "dist" / "main_job" / "main_job", "rust", *package_files())
        with step("a typed program"):
            site.install("mypy")
            program = shutil.copy(ROOT / "tests" / "packaging" / "typed_program.py", site.folder)
            site.run(site.bin / "mypy", "--strict", program)
            site.run(site.bin / "python", program)

    def tests_of_the_twin(self) -> None:
        with step("the tests, without the extension"):
            site = Installation(self.scratch, machine=self.no_rust)
            site.install(self.pure, *SETTINGS["dependency-groups"]["test"])
            options = ["-q", "--numprocesses=auto", "--dist=worksteal", "--without-extension"]
            print(site.run(site.bin / "python", "-m", "pytest", *options, ROOT / "tests"), end="")


def main(dist: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        checks = Checks(dist, Path(scratch))
        parts = checks.builds_of_the_core, checks.programs, checks.wheels, checks.builds_of_the_twin
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda part: part(), parts))
        checks.tests_of_the_twin()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
