"""From a kubeconfig's context to a connection. The file is only ever read."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import urllib3
import yaml
from kubernetes.client import Configuration
from kubernetes.config import kube_config
from kubernetes.config.config_exception import ConfigException

from vcspec.target_api import InputError, suggestion
from vcspec_e2e.kube.api import Api

_LIBRARY: Any = kube_config  # it has no annotations


@contextmanager
def connect(context: str, kubeconfig: Path | None = None) -> Iterator[Api]:
    if not context:
        raise InputError("name a context, as in cluster:staging; the current one is never assumed")
    files = str(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    # The library writes embedded keys to files, and would keep them until the interpreter ends.
    with TemporaryDirectory(prefix="vcspec-") as keys:
        configuration = _load(files, context, keys)
        if not configuration.verify_ssl:  # the kubeconfig's own choice, made once
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        with closing(Api(configuration)) as api:
            yield api


def _load(files: str, context: str, keys: str) -> Configuration:
    """No error quotes the file, since any line of it may hold a token."""
    configuration = Configuration()
    logging.disable(logging.ERROR)  # it logs what a failed credential plugin printed
    try:
        merged = _LIBRARY.KubeConfigMerger(files).config
        if merged is None:
            raise InputError(f"{files}: no such kubeconfig")
        names = [entry["name"] for entry in merged.value.get("contexts") or []]
        if context not in names:
            raise InputError(f"{files}: no context '{context}'{suggestion(context, names)}")
        loader = _LIBRARY.KubeConfigLoader(
            merged, context, config_base_path=None, temp_file_path=keys
        )
        configuration.host = ""  # the library would fall back to http://localhost
        loader.load_and_set(configuration)
        server = urlsplit(configuration.host)
        if server.scheme not in ("http", "https") or not server.hostname:
            raise InputError(f"{files}: the context '{context}' names no http or https server")
        if server.hostname in ("127.0.0.1", "::1", "localhost"):  # as kubectl does
            configuration.proxy = None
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
    finally:
        logging.disable(logging.NOTSET)
    return configuration
