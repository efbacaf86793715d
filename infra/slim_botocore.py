"""Cuts the layer's botocore down to the services that a function calls, without their manuals.

Every cold start would otherwise list some 400 services' folders, and parse megabytes that it never uses.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path
from typing import Any

SERVICES = ("bedrock-runtime", "dynamodb", "lambda", "sqs", "ssm")


def _without_manual(value: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in value.items() if not (name == "documentation" and isinstance(part, str))}


def _write(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, separators=(",", ":")))


def slim(data: Path) -> None:
    for folder in data.iterdir():
        if folder.is_dir() and folder.name not in SERVICES:
            shutil.rmtree(folder)
    prefixes = set()
    for packed in data.glob("*/*/service-2.json.gz"):
        model = json.loads(gzip.decompress(packed.read_bytes()), object_hook=_without_manual)
        prefixes.add(model["metadata"]["endpointPrefix"])
        _write(packed.with_suffix(""), model)
        packed.unlink()
    endpoints = json.loads((data / "endpoints.json").read_bytes())
    for partition in endpoints["partitions"]:
        partition["services"] = {name: known for name, known in partition["services"].items() if name in prefixes}
    _write(data / "endpoints.json", endpoints)


if __name__ == "__main__":
    slim(Path(sys.argv[1]))
