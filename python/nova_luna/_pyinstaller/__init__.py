"""What PyInstaller calls, through an entry point, to find the package's hook."""


def hook_folders() -> list[str]:
    return list(__path__)
