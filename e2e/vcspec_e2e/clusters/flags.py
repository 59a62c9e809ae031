"""Reads the command lines of Volcano's components."""

from collections.abc import Mapping


def flag_value(arguments: list[str], flag: str) -> str | None:
    """Of `--flag=VALUE` or `--flag VALUE`."""
    words = [part for word in arguments for part in word.split("=", 1)]
    return words[words.index(flag) + 1] if flag in words[:-1] else None


def with_flags(arguments: list[str], flags: Mapping[str, object]) -> list[str]:
    """In place of any that it has under those names."""
    kept, skipping = [], False
    for word in arguments:
        if not skipping and word.partition("=")[0] not in flags:
            kept.append(word)
        skipping = word in flags
    return [*(f"{flag}={value}" for flag, value in flags.items()), *kept]


def has_controller(arguments: list[str], name: str, default: str = "*") -> bool:
    """As Volcano's `--controllers` decides it: by the first mention, or else by a star."""
    gates = (flag_value(arguments, "--controllers") or default).strip('"').split(",")
    mentions = [gate for gate in gates if gate.lstrip("+-") == name]
    return not mentions[0].startswith("-") if mentions else "*" in gates
