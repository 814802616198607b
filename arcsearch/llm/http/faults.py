"""Sorting a server's errors by what can be done about them.

The status, the codes and the fields decide. A message may quote a prompt or a link, so it is never searched for words.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arcsearch.llm.http.waits import asked_wait, limit_reset
from arcsearch.llm.messages import Json

Kind = Literal[
    "passing",
    "unreachable",
    # Of one request.
    "overflow",
    "flagged",  # its content
    "rejected",  # its form, or for no stated reason
    "pictures",
    # Of one request or of all: only the other requests can tell.
    "denied",
    "missing",
    # Of every request.
    "key",
    "model",
    "quota",
]

_CODES: dict[Kind, str] = {
    "flagged": """invalid_prompt content_filter content_policy_violation responsibleaipolicyviolation bio_policy
        cyber_policy misalignment_policy_violation image_content_policy_violation moderation_blocked
        data_inspection_failed""",
    "overflow": """context_length_exceeded exceed_context_size_error request_too_large string_above_max_length
        string_too_long""",
    "quota": """insufficient_quota billing_hard_limit_reached billing_not_active billing_error credit_balance_exhausted
        exceeded_current_quota_error enforced_spend_limit_reached contract_spend_limit_reached organization_on_hold
        linked_organization_spend_limit_reached openrouter_key_limit openrouter_workspace_budget
        openrouter_guardrail_budget organization_usage_limit_exceeded organization_spend_limit_exceeded
        project_spend_limit_exceeded api_key_spend_limit_exceeded""",
    "key": """invalid_api_key api_key_invalid authentication_error permission_error account_deactivated
        unsupported_country_region_territory""",
    "model": "model_not_found model_decommissioned deploymentnotfound operationnotsupported",
    "rejected": "weight_exceeds_budget",
    "passing": "rate_limit_exceeded in_flight_budget_exhausted",
}
_STATUSES: dict[int, Kind] = {401: "key", 402: "quota", 403: "denied", 413: "overflow"}
_STATUSES |= dict.fromkeys((404, 405, 501), "missing")
_STATUSES |= dict.fromkeys((408, 409, 425, 429, 498), "passing")
# The status that an error inside a 200 stands for, where its code is no number.
_STATUS_OF_CODE = {"invalid_request_error": 400, "not_found_error": 404, "rate_limit_error": 429}
_STATUS_OF_CODE |= {"rate_limit_exceeded": 429, "too_many_requests": 429, "overloaded_error": 529}
_TIMED_OUT = (408, 499, 504, 520, 524)  # a gateway gave up, and the model behind it may have gone on
_OVERLOADED = (503, 529)
_LONGEST_MESSAGE = 400


class _Wording(NamedTuple):
    opening: str  # a regular expression; its group, if it has one, is the parameter
    kind: Kind | None = None  # else the status decides
    parameter: str = ""
    too_large: bool = False


# Some servers have no code for these faults. Each has one fixed sentence, which counts only as a message's opening.
_WORDINGS = (
    _Wording(r"This (?:model|endpoint)'s maximum (?:context|prompt) length is \d", "overflow", too_large=True),
    _Wording(r"'max_tokens' or 'max_completion_tokens' is too large: \d", "overflow", too_large=True),  # vLLM
    _Wording(r"Requested token count exceeds the model's maximum context", "overflow", too_large=True),  # SGLang
    _Wording(r"input length and `max_tokens` exceed context limit", "overflow", too_large=True),  # Anthropic
    _Wording(r"(?:The )?prompt is too long: \d", "overflow"),  # Anthropic, Fireworks
    _Wording(r"The (?:\w+ )?(?:prompt|input) \([^)]+\) is longer than the", "overflow"),  # vLLM, SGLang
    _Wording(r"The input token count (?:\(\d+\) )?exceeds the maximum", "overflow"),  # Gemini
    _Wording(r"the input length exceeds the context length", "overflow"),  # Ollama
    _Wording(r"Prompt contains \d+ tokens.{0,40}, too large for model", "overflow"),  # Mistral
    _Wording(r"Input validation error: `inputs` tokens \+ `max_new_tokens`", "overflow", too_large=True),  # Together
    _Wording(r"Trying to keep the first \d+ tokens when context", "overflow"),  # LM Studio
    _Wording(r"litellm\.ContextWindowExceededError: ", "overflow", too_large=True),
    _Wording(r"API key (?:not valid|expired)\. |Please pass a valid API key", "key"),  # Gemini
    _Wording(r"Your credit balance is too low to access", "quota"),  # Anthropic, as is the next
    _Wording(r"You have reached your specified (?:workspace )?API usage limits", "quota"),
    _Wording(r"\S+ is not a valid model ID$|Model Not Exist$", "model"),  # OpenRouter, DeepSeek
    _Wording(r"This request requires more credits, or fewer max_tokens", too_large=True),  # OpenRouter
    _Wording(r"Request too large for ", too_large=True),  # OpenAI, Groq: more than a minute's tokens
    _Wording(r'\S+ does not support tools$|tools param requires --jinja|"auto" tool choice req', "rejected", "tools"),
    _Wording(r"No endpoints found that support tool use", "rejected", "tools"),  # OpenRouter
    _Wording(r"image input is not supported", "pictures"),  # llama.cpp, with status 500
    _Wording(r"No endpoints found that support image input", "pictures"),  # OpenRouter
    _Wording(r"\S+ is not a multimodal model|At most \d+ image\(s\) may be provided", "pictures"),  # vLLM
    _Wording(r"[Tt]his model (?:does not support|is missing data required for) image input", "pictures"),  # Ollama
    _Wording(r"Invalid content type\. image_url is only supported by certain models", "pictures"),  # OpenAI
    _Wording(r"Failed to deserialize the JSON body.{0,60}unknown variant `image_url`", "pictures"),  # DeepSeek
    _Wording(r"Invalid grammar specification", "rejected", "structured_outputs"),  # vLLM
    _Wording(r"(?:Unsupported (?:parameter|value): '|Unrecognized request argument supplied: )(\w+)"),  # Azure
    _Wording(r"property '(\w+)' is unsupported"),  # Groq
    _Wording(r'Invalid JSON payload received\. Unknown name "(\w+)"'),  # Gemini
    _Wording(r"`(\w+)` (?:may only|is not supported|is deprecated)"),  # Anthropic, as is the next
    _Wording(r"(max_tokens|temperature|top_[kp]|thinking|output_config|messages|\w+(?=: Extra inputs))[\w.]*: "),
)


@dataclass
class Fault(Exception):
    """One failed try. The endpoint decides which of the public errors it becomes."""

    kind: Kind
    message: str
    retry_after: float | None = None
    parameter: str = ""  # the top-level field that the server blames
    too_large: bool = False  # with a lower token cap the request may pass
    unbilled: bool = False  # the server turned the request away; otherwise nobody knows what it used
    codes: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return self.message

    def hints_at(self, field: str) -> bool:
        """Ground for trying without a field of the client's own, and for nothing else: the try is the judge."""
        return self.parameter == field or (not self.parameter and bool(re.search(rf"\b{field}\b", self.message)))


def classify(status: int, body: object, headers: Mapping[str, str] | None = None) -> Fault:
    """The fault that an error body stands for. With status 200 the body's own code decides."""
    error = _error_in(body)
    metadata = _fields(error.get("metadata"))
    upstream = _error_in(metadata["raw"]) if metadata.get("raw") else {}  # OpenRouter passes on its provider's error
    codes, inside = _codes(error), status == 200
    status = _meant_status(error, codes) if inside else status
    headers = {
        name.lower(): str(value) for name, value in {**_fields(metadata.get("headers")), **(headers or {})}.items()
    }
    if (wait := asked_wait(headers, error)) is None:
        wait = asked_wait({}, upstream)
    wording = _wording(error) or _wording(upstream) or _Wording("")

    kind = _by_fields(error, codes)
    if kind is None and upstream and (theirs := _by_fields(upstream, _codes(upstream)) or wording.kind):
        kind = theirs if theirs in ("flagged", "overflow") else None  # that provider's key and quota are not ours
    elif kind is None and _STATUSES.get(status) != "passing":
        kind = "passing" if status == 402 and wait is not None else wording.kind
    kind = kind or _STATUSES.get(status) or ("rejected" if 300 <= status < 500 else "passing")
    if kind == "passing" and headers.get("x-should-retry") == "false" and (wait is None or status == 413):
        kind = "rejected"

    message = _message(error) + (f" ({_message(upstream)})" if upstream else "")
    turned_away = kind != "passing" or 400 <= status < 500 or status in _OVERLOADED or not inside
    return Fault(
        kind,
        f"HTTP {status}: {''.join(filter(str.isprintable, message[:_LONGEST_MESSAGE]))}",
        limit_reset(headers) if wait is None and status == 429 else wait,
        _parameter(error) or wording.parameter,
        wording.too_large or bool(codes & {"context_length_exceeded", "weight_exceeds_budget"}),
        turned_away and status not in _TIMED_OUT,
        codes,
    )


def _by_fields(error: Json, codes: frozenset[str]) -> Kind | None:
    if _fields(error.get("metadata")).keys() & {"flagged_input", "reasons", "patterns"}:  # OpenRouter's filters
        return "flagged"
    violations = (each for detail in _records(error.get("details")) for each in _records(detail.get("violations")))
    if any("PerDay" in str(each.get("quotaId")) for each in violations):  # Gemini, whose retryDelay is then too short
        return "quota"
    return next((kind for kind, known in _CODES.items() if codes.intersection(known.split())), None)


def _error_in(body: object) -> Json:
    if isinstance(body, str):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            return {"message": body}
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if isinstance(body, dict) and body.get("error"):
        return body["error"] if isinstance(body["error"], dict) else body | {"message": body["error"]}
    return body if isinstance(body, dict) else {"message": body}


def _codes(error: Json) -> frozenset[str]:
    places = [error, *(each for name in ("metadata", "innererror", "details") for each in _records(error.get(name)))]
    names = ("code", "type", "status", "reason", "error_code", "error_type", "limit_source")
    return frozenset(code.lower() for place in places for name in names if isinstance(code := place.get(name), str))


def _meant_status(error: Json, codes: frozenset[str]) -> int:
    if re.fullmatch(r"[45]\d\d", str(error.get("code"))):
        return int(error["code"])
    is_invalid = any(code.startswith("invalid_") or "image" in code.split("_") for code in codes)
    return next((status for code, status in _STATUS_OF_CODE.items() if code in codes), 400 if is_invalid else 200)


def _message(error: Json) -> str:
    return " ".join(str(error.get("message") or error.get("detail") or error.get("code") or "no message").split())


def _wording(error: Json) -> _Wording | None:
    message = _message(error)[:_LONGEST_MESSAGE]
    for wording in _WORDINGS if error else ():
        if found := re.match(wording.opening, message):
            return wording._replace(parameter=found[1]) if found.lastindex else wording
    return None


def _parameter(error: Json) -> str:
    """OpenAI's `param`, or the place in a FastAPI server's list of faults."""
    faults = _records(error.get("detail") or _fields(error.get("message")).get("detail"))
    places = (each["loc"] for each in faults if isinstance(each.get("loc"), list))
    path = error.get("param") or next((part for place in places for part in place if part != "body"), "")
    return re.split(r"[.\[]", str(path).removeprefix("body."))[0]


def _fields(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _records(value: object) -> list[Json]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
