"""Lists the data files and the lazily imported modules for PyInstaller."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("nova_luna")
# `envs` fails to import when no extra is installed. Bundle it anyway, for its error message.
hiddenimports = [*collect_submodules("nova_luna", on_error="ignore"), "nova_luna.envs"]
