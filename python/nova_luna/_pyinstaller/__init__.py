"""The entry point through which PyInstaller finds this package's hook."""


def hook_folders() -> list[str]:
    return list(__path__)
