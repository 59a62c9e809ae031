"""From a kubeconfig's context to a connection. The file is only ever read."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlsplit

import urllib3
import yaml
from kubernetes.client import Configuration
from kubernetes.config import kube_config
from kubernetes.config.config_exception import ConfigException

from vcspec.target_api import InputError, TargetError, suggestion
from vcspec_e2e.kube.api import Api, Headers
from vcspec_e2e.kube.resources import Object

_LIBRARY: Any = kube_config  # it has no annotations


class _Merger(_LIBRARY.KubeConfigMerger):  # type: ignore[misc]
    def load_config(self, path: str) -> None:
        """As for kubectl, an empty file adds nothing."""
        with open(path, "rb") as file:
            if yaml.safe_load(file) is not None:
                super().load_config(path)


class _Loader(_LIBRARY.KubeConfigLoader):  # type: ignore[misc]
    def _load_from_exec_plugin(self) -> object:
        """The library only logs a plugin's failure, and goes on as nobody or as someone else."""
        complaints: list[logging.LogRecord] = []
        keep: Any = complaints.append  # as a filter, it also keeps them from being printed
        logging.root.addFilter(keep)
        try:
            loaded: object = super()._load_from_exec_plugin()
        finally:
            logging.root.removeFilter(keep)
        if complaints and not loaded:
            command = self._user["exec"].safe_get("command")
            cause = complaints[-1].getMessage()[:600]
            raise TargetError(f"the credential plugin {command} failed: {cause}")
        return loaded


@contextmanager
def connect(context: str, kubeconfig: Path | None = None) -> Iterator[Api]:
    if not context:
        raise InputError("name a context, as in cluster:staging; the current one is never assumed")
    files = str(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    # The library writes embedded keys to files, and would keep them until the interpreter ends.
    with TemporaryDirectory(prefix="vcspec-") as keys:
        configuration, headers = _load(files, context, keys)
        if not configuration.verify_ssl:  # the kubeconfig's own choice, made once
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        with closing(Api(configuration, headers)) as api:
            yield api


def _load(files: str, context: str, keys: str) -> tuple[Configuration, Headers]:
    """No error quotes the file, since any line of it may hold a token."""
    configuration = Configuration()
    try:
        merged = _Merger(files).config
        if merged is None:
            raise InputError(f"{files}: no such kubeconfig, or an empty one")
        names = [entry["name"] for entry in merged.value.get("contexts") or []]
        if context not in names:
            raise InputError(f"{files}: no context '{context}'{suggestion(context, names)}")
        loader = _Loader(merged, context, config_base_path=None, temp_file_path=keys)
        configuration.host = ""  # the library would fall back to http://localhost
        loader.load_and_set(configuration)
        server = urlsplit(configuration.host)
        if server.scheme not in ("http", "https") or not server.hostname:
            raise InputError(f"{files}: the context '{context}' names no http or https server")
        if proxy := getattr(loader, "proxy", None):
            configuration.proxy, configuration.no_proxy = _proxy(proxy, files), None
        elif server.hostname in ("127.0.0.1", "::1", "localhost"):  # as kubectl does
            configuration.proxy = None
        return configuration, _impersonation(loader._user.value if loader._user else {}, files)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"{mark.name}:{mark.line + 1}" if mark else files
        raise InputError(f"{place}: not valid YAML") from None
    except ConfigException as error:
        raise InputError(f"{files}: {error}") from None
    except OSError as error:
        raise InputError(f"{files}: {error.strerror}") from None
    except (AttributeError, KeyError, TypeError, ValueError, yaml.YAMLError):
        raise InputError(f"{files}: not a kubeconfig in UTF-8") from None


def _proxy(url: str, files: str) -> str:
    scheme, _, rest = url.partition("://")
    if scheme not in ("http", "https", "socks5", "socks5h") or not rest:
        raise InputError(f"{files}: proxy-url must begin with http://, https:// or socks5://")
    return f"socks5h://{rest}" if scheme == "socks5" else url  # kubectl has it resolve names


def _impersonation(user: Object, files: str) -> Headers:
    """The library ignores these keys, which would leave us more rights than the user chose."""
    extras = (user.get("as-user-extra") or {}).items()
    wanted = {
        "Impersonate-User": [user.get("as")],
        "Impersonate-Uid": [user.get("as-uid")],
        "Impersonate-Group": user.get("as-groups") or [],
        **{f"Impersonate-Extra-{quote(key, safe='')}": values for key, values in extras},
    }
    headers = [(name, value) for name, values in wanted.items() for value in values if value]
    if not all(isinstance(values, list) for values in wanted.values()) or not all(
        isinstance(value, str) and value.isprintable() for _, value in headers
    ):
        raise InputError(
            f"{files}: as and as-uid take text, as-groups and as-user-extra lists of it"
        )
    return [(name, value.encode().decode("latin-1")) for name, value in headers]
