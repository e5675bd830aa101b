"""Tells PyInstaller of the data files, and of the modules that are imported by name."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("nova_luna")
# Without any of its extras `envs` cannot be searched, but must still be there to say so.
hiddenimports = [*collect_submodules("nova_luna", on_error="ignore"), "nova_luna.envs"]
