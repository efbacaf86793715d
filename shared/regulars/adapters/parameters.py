"""A stack's secrets and further settings, in SSM Parameter Store."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mypy_boto3_ssm import SSMClient


def parameters_under(path: str, ssm: "SSMClient") -> dict[str, Any]:
    """Decrypted, each by the last segment of its name in lower case."""
    pages = ssm.get_paginator("get_parameters_by_path").paginate(Path=path, WithDecryption=True)
    return {found["Name"].rpartition("/")[2].lower(): found for page in pages for found in page["Parameters"]}
