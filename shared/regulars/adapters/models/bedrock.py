"""Amazon Bedrock's Converse API."""

import json
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, ParamValidationError

from regulars.adapters.http import within
from regulars.adapters.models.hosted import Completion, Ending, Question
from regulars.adapters.payload import Payload
from regulars.domain.errors import Refused, ServiceError, Unavailable
from regulars.settings import Settings

_ENDINGS: dict[str, Ending] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "guardrail_intervened": "refused",
    "content_filtered": "refused",
}
_INPUT_COUNTS = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
# Other models reject a request that holds a cache point.
_CACHING_MODELS = ("anthropic.claude", "amazon.nova")


class Bedrock:
    name = "bedrock"
    default_model = ""  # Ids differ by Region, so the settings insist on LLM_MODEL.
    shows_schema = True

    def __init__(self, settings: Settings, session: boto3.Session) -> None:
        self._settings = settings
        config = Config(connect_timeout=5, read_timeout=settings.llm_timeout_seconds, retries={"total_max_attempts": 1})
        self._client = session.client("bedrock-runtime", config=config)

    def complete(self, question: Question, seconds: float) -> Completion:
        if seconds <= 0:
            raise Unavailable(self.name, "no time was left to ask")
        try:
            answer = Payload(within(seconds, lambda: self._client.converse(**self._request(question))))
        except ClientError as error:
            raise _fault(self.name, error) from None
        except (NoCredentialsError, ParamValidationError) as error:
            raise Refused(self.name, f"check the AWS set-up ({type(error).__name__})", cause="account") from None
        except (BotoCoreError, TimeoutError) as error:
            raise Unavailable(self.name, f"it did not answer ({type(error).__name__})") from None
        stop = answer["stopReason"].text
        texts = [block["text"].text for block in answer["output"]["message"]["content"]]
        return Completion(
            text="" if stop.startswith("malformed") else "".join(texts),
            ending=_ENDINGS.get(stop, "finished"),
            input_tokens=sum(answer["usage"][count].number for count in _INPUT_COUNTS),
            output_tokens=answer["usage"]["outputTokens"].number,
        )

    def _request(self, question: Question) -> dict[str, Any]:
        images = [
            {"image": {"format": image.media_type.removeprefix("image/"), "source": {"bytes": image.data}}}
            for image in question.images
        ]
        request: dict[str, Any] = {
            "modelId": question.model,
            "messages": [{"role": "user", "content": [*images, {"text": question.user}]}],
            "inferenceConfig": {"maxTokens": self._settings.llm_max_tokens},
        }
        if question.system:
            request["system"] = [{"text": question.system}]
            if any(family in question.model for family in _CACHING_MODELS):
                request["system"].append({"cachePoint": {"type": "default"}})
        if question.schema:
            schema = {"name": "answer", "schema": json.dumps(question.schema, separators=(",", ":"))}
            request["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": {"jsonSchema": schema}}}
        if self._settings.llm_extra_body:
            request["additionalModelRequestFields"] = self._settings.llm_extra_body
        return request


def _fault(service: str, error: ClientError) -> ServiceError:
    answer = Payload(error.response)
    status = answer["ResponseMetadata"]["HTTPStatusCode"].number
    code = answer["Error"]["Code"].code
    reason = f"HTTP {status}, code {code}"
    if status in (408, 429) or status >= 500:
        return Unavailable(service, reason)
    if status in (401, 403, 404) or code == "ServiceQuotaExceededException":
        return Refused(
            service, f"check LLM_MODEL, the account's access to it and its quota ({reason})", cause="account"
        )
    return Refused(service, reason)
