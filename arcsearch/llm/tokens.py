"""Token counts without a tokenizer: every model has its own, and a bound is all that caps need."""

import re

from arcsearch.llm.messages import Request

# Some tokenizers give each digit and mark of a grid its own token; none merges a word with a number.
_FINEST = re.compile(rb" ?[A-Za-z]{1,4}|.", re.DOTALL)
_COARSEST = re.compile(r"[^\W\d]+|\d{1,3}|[^\w\s]+")
_TEMPLATE_TOKENS = 8  # around each message
_DEFAULT_SYSTEM_TOKENS = 64  # some chat templates add a system prompt of their own


def tokens_at_most(text: str) -> int:
    """A high estimate. Only random letters, which prompts do not hold, take more."""
    return len(_FINEST.findall(text.encode("utf-8", "replace")))


def tokens_at_least(text: str) -> int:
    """A low estimate. A mark and the word after it are sometimes one token, hence the discount."""
    return len(_COARSEST.findall(text)) * 3 // 4


def prompt_at_most(request: Request) -> int:
    texts = [f"{tool.name} {tool.description} {tool.parameters}" for tool in request.tools]
    for message in request.messages:
        texts += [message.content + message.reasoning, *(call.name + call.arguments for call in message.tool_calls)]
    return _DEFAULT_SYSTEM_TOKENS + sum(_TEMPLATE_TOKENS + tokens_at_most(text) for text in texts)


def prompt_at_least(request: Request) -> int:
    return sum(tokens_at_least(message.content) for message in request.messages)
