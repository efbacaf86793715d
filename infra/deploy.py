"""`make deploy`: check the settings, build, store the secrets, deploy, and publish the business."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3

from infra.stack_config import StackConfig
from infra.tools import INVOKE_ENV, REGULARS, ROOT, SAM
from regulars.cli.stack import aws_errors, runner_variables, stack_outputs
from regulars.domain.errors import BadInput, RegularsError
from regulars.settings import found_settings

# The parameters that are not settings. One that is not given keeps its deployed value.
_STACK_PARAMETERS = ("AlarmEmail", "RunnerConcurrency", "RequestsPerSecond", "LogRetentionDays")


@aws_errors()
def deploy(stack: str, architecture: str, overrides: list[str]) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]{0,39}", stack):
        raise BadInput("STACK must start with a letter, and have at most 40 letters, digits and hyphens.")
    if architecture not in ("arm64", "x86_64"):
        raise BadInput("ARCHITECTURE must be arm64 or x86_64.")
    chosen = dict(override.partition("=")[::2] for override in overrides)
    if unknown := chosen.keys() - _STACK_PARAMETERS:
        raise BadInput(f"PARAMETERS takes {', '.join(_STACK_PARAMETERS)}, not {min(unknown)}. Settings go in .env.")
    session = boto3.Session()
    config = StackConfig.plan(stack, session)

    _sam("build", {"Architecture": architecture})
    # SSM comes first, so that no function starts without its secrets.
    parameters = config.parameters | chosen | {"Architecture": architecture, "SettingsVersion": config.store(session)}
    _sam("deploy", parameters, "--stack-name", stack, "--s3-prefix", stack, "--region", session.region_name)
    pushed = subprocess.run([REGULARS, "push"], env=os.environ | {"REGULARS_STACK": stack})

    outputs = stack_outputs(stack, session)
    INVOKE_ENV.write_text(json.dumps({"Parameters": runner_variables(outputs, session)}, indent=2))
    print(f"\nWebhooks  {outputs['ApiUrl']}/webhook/message (or /messenger, /instagram, /whatsapp, /sms, /resend)")
    print(f"Console   {outputs['ConsoleUrl']}")
    print(f"Its key   aws ssm get-parameter --with-decryption --name {config.path}/DASH_KEY")
    print(f"API key   aws ssm get-parameter --with-decryption --name {config.path}/REGULARS_API_KEY")
    if pushed.returncode:
        raise RegularsError(
            f"The stack is up, but the business was not published: REGULARS_STACK={stack} regulars push"
        )


def _sam(command: str, parameters: dict[str, str], *options: str) -> None:
    with TemporaryDirectory() as scratch:
        # On a command line, SAM would take a value's spaces and quotes apart.
        file = Path(scratch, "parameters.yaml")
        file.write_text(json.dumps(parameters, ensure_ascii=False), encoding="utf-8")
        arguments = [str(SAM), command, "--parameter-overrides", f"file://{file}", *options]
        if subprocess.run(arguments, cwd=ROOT).returncode:
            raise RegularsError(f"sam {command} failed, for the reason above.")


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    named = found_settings().get("regulars_stack")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", default=named or "regulars")
    parser.add_argument("parameters", nargs="*", metavar="Name=value")
    arguments = parser.parse_args()
    try:
        deploy(arguments.stack, os.environ.get("ARCHITECTURE", "arm64"), arguments.parameters)
    except RegularsError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
