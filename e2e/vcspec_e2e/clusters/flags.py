"""Reads the command lines of Volcano's components."""


def flag_value(arguments: list[str], flag: str) -> str | None:
    """Of `--flag=VALUE` or `--flag VALUE`."""
    words = [part for word in arguments for part in word.split("=", 1)]
    return words[words.index(flag) + 1] if flag in words[:-1] else None


def has_controller(arguments: list[str], name: str, default: str = "*") -> bool:
    """As Volcano's `--controllers` decides it: by the first mention, or else by a star."""
    gates = (flag_value(arguments, "--controllers") or default).strip('"').split(",")
    mentions = [gate for gate in gates if gate.lstrip("+-") == name]
    return not mentions[0].startswith("-") if mentions else "*" in gates
